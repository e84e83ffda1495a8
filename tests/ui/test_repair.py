import numpy as np
import pytest
from PySide6.QtCore import Qt

from artist import Type, dense
from helpers import is_inked
from sketchdesk.drawing.cutting import probe

LINE = [(300, 400), (1300, 400)]
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
RING = [
    (800 + (200 + 8 * np.sin(5 * turn)) * np.cos(turn), 600 + 200 * np.sin(turn)) for turn in np.arange(0, 6.5, 0.1)
]


def trace(artist, path):
    for index, place in enumerate(dense(path)):
        artist.tablet(Type.TabletMove if index else Type.TabletPress, place)


def test_shift_draws_straight_and_a_shift_click_carries_on(artist):
    artist.drag([(300, 400), (600, 600), (900, 410)], keys=SHIFT)
    artist.drag([(900, 800)], keys=SHIFT)
    first, second = artist.marks
    assert np.allclose(first.controls[:, 1], 400) and np.allclose(second.controls[0, :2], first.controls[-1, :2])
    assert second.controls[-1, :2] == pytest.approx([900, 800])


def test_rectangles_and_ellipses(artist):
    artist.press("U")
    artist.drag([(100, 100), (500, 300)])
    artist.drag([(50, 50)])
    artist.press("O")
    artist.drag([(1000, 1000), (600, 900)], keys=SHIFT)
    box, ring = artist.marks
    assert box.controls[::3].round(6).tolist() == [
        [100, 100, 4],
        [500, 100, 4],
        [500, 300, 4],
        [100, 300, 4],
        [100, 100, 4],
    ]
    assert np.abs(probe(ring).positions - (800 + 800j)) == pytest.approx(200, abs=0.1)


def test_holding_still_snaps_and_moving_on_takes_that_back(artist):
    hold = artist.canvas.tool.hold
    hold.setInterval(1)
    for goes_on in (False, True):
        trace(artist, RING)
        artist.watch(lambda: not hold.isActive())
        end = (1400, 900) if goes_on else RING[-1]
        artist.tablet(Type.TabletMove, end)
        artist.tablet(Type.TabletRelease, end)
    snapped, free = artist.marks
    assert np.ptp(np.abs(probe(snapped).positions - snapped.controls[:-1:3, :2].mean(0) @ [1, 1j])) < 0.2
    assert free.controls[-1, :2] == pytest.approx([1400, 900], abs=1)
    artist.drawing.pen_options.snaps.click()
    trace(artist, RING)
    assert not hold.isActive()
    artist.tablet(Type.TabletRelease, RING[-1])


def test_a_brush_shows_as_it_goes_and_escape_takes_it_back(artist):
    artist.session.settings.pen_size = 16
    artist.draw(LINE, pressure=1)
    artist.session.settings.repair_strength, before = 1, artist.session.document
    artist.press("T")
    for ending in ("Esc", None):
        trace(artist, [(500, 400), (1100, 400), (500, 400)])
        artist.wait()
        assert artist.sees((800, 417), 0) < 100 and artist.session.document is before
        artist.press(ending) if ending else None
        artist.tablet(Type.TabletRelease, (500, 400))
        artist.wait()
        assert (artist.sees((800, 417), 0) == 255) == bool(ending)
    artist.drag([(600, 400), (1100, 400)], keys=SHIFT)
    assert artist.session.undo_label == "Thin"
    artist.press("Ctrl+Z")
    artist.press("Ctrl+Z")
    assert artist.session.document is before and artist.sees((800, 417), 0) == 255


def test_redraw_says_when_it_found_no_line(artist):
    artist.draw(LINE)
    artist.press("D")
    artist.draw([(500, 800), (900, 800)])
    assert artist.window.status.currentMessage().startswith("Nothing was redrawn")
    artist.draw([(500, 405), (600, 390), (800, 300), (1000, 390), (1100, 395)])
    assert len(artist.marks) == 1 and artist.sees((800, 400)) == 255 and artist.sees((800, 305), 4) < 160


@pytest.mark.parametrize("keeps_joints", [True, False])
def test_a_pull_on_a_joint_moves_both_lines(artist, keeps_joints):
    artist.draw(LINE)
    artist.draw([(800, 400), (800, 800)])
    artist.press("A")
    artist.drawing.repair_options.keeps_joints.setChecked(keeps_joints)
    artist.drag([(800, 403), (800, 303)])
    assert [is_inked([mark], 800, 303, 5) for mark in artist.marks] == [keeps_joints, True]


def test_control_points_are_added_moved_and_removed_through_undo(artist):
    artist.session.settings.pen_taper = 0
    artist.drag(LINE, keys=SHIFT)
    artist.press("N")
    artist.drag([(800, 400)])
    artist.drag([(800, 400), (800, 200)])
    artist.drag([(800, 200), (900, 200)])
    assert artist.marks[0].controls[::3, :2].round().tolist() == [[300, 400], [900, 200], [1300, 400]]
    artist.press("Ctrl+Z")
    artist.drag([(800, 200)], keys=CONTROL)
    assert len(artist.marks[0].controls) == 4 and artist.session.undo_label == "Remove Point"
    artist.press("Esc")
    assert artist.canvas.tool.line is None
