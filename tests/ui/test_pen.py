import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from artist import Type, dense
from helpers import is_inked
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.ink import Sample

LINE = [(300, 400), (900, 400)]


def test_a_stroke_keeps_pressure_tilt_and_time(artist):
    artist.drawing.pen_options.set_colour("#c02040")
    artist.session.settings.pen_size = 20
    artist.draw(LINE, pressure=(0.2, 1))
    (stroke,) = artist.marks
    widths = probe(stroke).points[:, 2]
    assert stroke.colour == "#c02040" and widths[len(widths) * 3 // 4] > 1.5 * widths[len(widths) // 4]
    assert stroke.samples[[0, -1], Sample.PRESSURE] == pytest.approx([0.2, 1])
    assert stroke.samples[0, Sample.TILT_X : Sample.TIME].tolist() == [12, -7] and stroke.samples[-1, Sample.TIME] > 0


def test_ink_shows_while_the_pen_is_down_and_never_blinks(artist):
    artist.tablet(Type.TabletPress, LINE[0])
    artist.tablet(Type.TabletMove, LINE[1])
    assert artist.sees((600, 400)) < 120 and not artist.marks
    artist.tablet(Type.TabletRelease, LINE[1])
    assert artist.sees((600, 400)) < 120
    artist.wait()
    assert artist.sees((600, 400)) < 120


def test_mouse_echoes_of_the_pen_leave_no_blobs(artist):
    for tablet, mouse, place in (
        (Type.TabletPress, Type.MouseButtonPress, LINE[0]),
        (Type.TabletMove, Type.MouseMove, LINE[1]),
        (Type.TabletRelease, Type.MouseButtonRelease, LINE[1]),
    ):
        assert artist.tablet(tablet, place, 0.3).isAccepted()
        artist.mouse(mouse, place)
    (stroke,) = artist.marks
    assert stroke.samples[:, Sample.PRESSURE].tolist() == pytest.approx([0.3, 0.3])


def test_a_late_echo_does_not_double_a_tap(artist):
    artist.draw([(500, 500)], wait=False)
    artist.mouse(Type.MouseButtonPress, (500, 500))
    artist.mouse(Type.MouseButtonRelease, (500, 500))
    assert len(artist.marks) == 1


def test_no_event_is_compressed_or_dropped(artist):
    assert not QApplication.testAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents)
    assert not QApplication.testAttribute(Qt.ApplicationAttribute.AA_CompressTabletEvents)
    artist.draw(LINE)
    assert np.allclose(artist.marks[0].samples[:, :2], dense(LINE))


def test_taps_double_clicks_and_flicks_all_leave_marks(artist):
    artist.draw([(200, 200)], pressure=0.02)
    artist.tablet(Type.TabletPress, (400, 200))
    artist.tablet(Type.TabletRelease, (412, 200))
    for press in (Type.MouseButtonPress, Type.MouseButtonDblClick):
        artist.mouse(press, (600, 200))
        artist.mouse(Type.MouseButtonRelease, (600, 200))
    assert len(artist.marks) == 4
    assert all(is_inked(artist.marks, x, 200) for x in (200, 406, 600))


def test_a_lost_lift_does_not_join_two_strokes(artist):
    artist.tablet(Type.TabletPress, (200, 200))
    artist.tablet(Type.TabletMove, (300, 200))
    artist.draw(LINE)
    assert len(artist.marks) == 2 and not is_inked(artist.marks, 300, 300)


@pytest.mark.parametrize(
    ("mode", "left"),
    [("part", [True, True, False, True]), ("whole", [False] * 4), ("crossing", [True, False, False, False])],
)
def test_the_erasers(artist, mode, left):
    artist.draw(LINE)
    artist.draw([(500, 300), (500, 500)])
    artist.drawing.eraser_options.mode.setCurrentIndex(artist.drawing.eraser_options.mode.findData(mode))
    artist.draw([(700, 350), (700, 450)], eraser=True)
    assert [is_inked(artist.marks, x, 400) for x in (400, 600, 700, 800)] == left
    assert is_inked(artist.marks, 500, 330) and artist.sees((700, 400)) == 255
    artist.press("Ctrl+Z")
    assert len(artist.marks) == 2 and artist.sees((700, 400)) < 160
