"""Keys and clicks that arrive in the middle of something else."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from artist import LEFT, Type

LINE = [(300, 300), (600, 500)]


@pytest.fixture
def selected(artist):
    artist.draw(LINE)
    artist.press("Ctrl+A")
    return artist


@pytest.mark.parametrize(("keys", "left"), [("Del", 0), ("Ctrl+Z", 0), ("Esc", 1), ("Ctrl+]", 1), ("Ctrl+Shift+N", 1)])
def test_a_shortcut_during_a_drag_ends_the_move(selected, keys, left):
    selected.mouse(Type.MouseButtonPress, (450, 400))
    selected.mouse(Type.MouseMove, (500, 400))
    selected.press(keys)
    selected.mouse(Type.MouseMove, (550, 400))
    selected.mouse(Type.MouseButtonRelease, (550, 400))
    marks = selected.session.document.layers[0].marks
    assert [mark.controls[0, 0] for mark in marks] == [pytest.approx(300)] * left


@pytest.mark.parametrize("keys", ["E", "Ctrl+Z"])
def test_a_shortcut_does_not_lose_the_stroke_that_is_being_drawn(artist, keys):
    artist.do("new_layer")
    artist.tablet(Type.TabletPress, LINE[0])
    artist.press(keys)
    artist.tablet(Type.TabletMove, LINE[1])
    artist.tablet(Type.TabletRelease, LINE[1])
    assert len(artist.marks) == 1


@pytest.mark.parametrize("corner", [(-1, -1), (1, -1), (1, 1), (-1, 1)])
def test_a_dot_scales_from_the_corner_that_was_taken_and_within_bounds(artist, corner):
    artist.draw([dot := np.array([800, 600])])
    artist.press("Ctrl+A")
    width, handle = artist.marks[0].controls[0, 2], np.multiply(corner, 12 / artist.canvas.view.zoom)
    artist.drag([dot + handle, dot + 3 * handle])
    assert artist.marks[0].controls[0] == pytest.approx([*(dot + handle), 2 * width])
    for _ in range(4):
        left, top, right, bottom = artist.session.selection.box
        middle, half = np.array([left + right, top + bottom]) / 2, max((right - left) / 2, abs(handle[0]))
        for kind, reach in ((Type.MouseButtonPress, half), (Type.MouseButtonRelease, 1e6)):
            artist.mouse(kind, middle + np.multiply(corner, reach))
    assert 1754 < artist.marks[0].controls[0, 2] <= 4 * 1754 + 1


def click(widget):
    QTest.mouseClick(widget, LEFT)


@pytest.mark.parametrize(
    "touch",
    [
        lambda artist: click(artist.clean.panel.sliders["gaps"].bar),
        lambda artist: click(artist.clean.panel.hatching),
        lambda artist: click(artist.layers.panel.list.viewport()),
        lambda artist: click(artist.drawing.pen_options.sliders["Size"].bar),
    ],
)
def test_space_and_the_arrows_move_the_view_after_a_click_on_a_panel(artist, touch):
    touch(artist)
    state, view = (artist.editor.cleaning.options, artist.session.settings.pen), artist.canvas.view
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Left)
    assert artist.canvas.view.shift == view.shift + 60
    QTest.keyPress(QApplication.focusWidget(), Qt.Key.Key_Space)
    artist.drag([(500, 500), (520, 500)])
    QTest.keyRelease(QApplication.focusWidget(), Qt.Key.Key_Space)
    assert not artist.marks and artist.canvas.view.shift.real > view.shift.real + 60
    assert (artist.editor.cleaning.options, artist.session.settings.pen) == state


def test_space_pans_while_a_slider_has_the_keyboard(artist):
    (slider := artist.clean.panel.sliders["gaps"].bar).setFocus(Qt.FocusReason.TabFocusReason)
    QTest.keyPress(slider, Qt.Key.Key_Space)
    artist.drag(LINE)
    assert not artist.marks


def test_escape_does_not_stop_a_batch_but_cancel_does(artist, rough, tmp_path):
    (pages := tmp_path / "pages").mkdir()
    for number in range(40):
        shutil.copy(rough, pages / f"{number}.png")
    (dialog := artist.clean.batch).offer([pages])
    dialog.start.click()
    artist.window.bench.actions["escape"].trigger()
    artist.watch(lambda: dialog.log.count() > 2 or dialog.summary.text())
    assert not dialog.summary.text()
    artist.window.status.cancel.click()
    artist.wait()
    assert dialog.summary.text().startswith("Stopped.")


def test_a_banner_does_not_move_the_page_under_the_pen(artist):
    artist.tablet(Type.TabletPress, LINE[0])
    artist.session.warn("Something", holds=lambda: True)
    assert not artist.warning
    artist.tablet(Type.TabletRelease, LINE[1])
    assert artist.warning == "Something"
