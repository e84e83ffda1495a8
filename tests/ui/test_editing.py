import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from helpers import is_inked

AROUND_FIRST = [(250, 250), (650, 250), (650, 550), (250, 550)]


@pytest.fixture
def two_lines(artist):
    artist.draw([(300, 300), (600, 500)])
    artist.draw([(700, 560), (1100, 560)])
    artist.press("L")
    artist.drag(AROUND_FIRST)
    return artist


def ends(stroke):
    return stroke.controls[[0, -1], :2].ravel().tolist()


def test_lasso_rectangle_and_click_select(two_lines):
    artist, (first, second) = two_lines, two_lines.marks
    assert artist.session.selection.marks == (first,)
    artist.press("S")
    artist.drag([(1200, 700), (680, 400)])
    assert artist.session.selection.marks == (second,)
    artist.drag([(450, 400)], keys=Qt.KeyboardModifier.ShiftModifier)
    assert artist.session.selection.marks == (first, second)
    artist.press("Esc")
    assert not artist.session.selection.marks


def test_move_scale_and_rotate(two_lines):
    artist = two_lines
    artist.drag([(450, 400), (550, 450)])
    assert ends(artist.marks[0]) == pytest.approx([400, 350, 700, 550], abs=0.1)
    left, top, right, bottom = artist.session.selection.box
    artist.drag([(right, bottom), (2 * right - left, 2 * bottom - top)])
    assert np.ptp(artist.marks[0].samples[:, :2], axis=0) == pytest.approx([600, 400], abs=0.1)
    left, top, right, bottom = artist.session.selection.box
    x, y = (left + right) / 2, (top + bottom) / 2
    artist.drag([(x, top - 26 / artist.canvas.view.zoom), (x + 300, y)])
    assert np.ptp(artist.marks[0].samples[:, :2], axis=0) == pytest.approx([400, 600], abs=0.1)
    assert ends(artist.marks[1]) == pytest.approx([700, 560, 1100, 560])


def test_copy_paste_cut_and_delete(two_lines):
    artist = two_lines
    artist.press("Ctrl+C")
    data = QGuiApplication.clipboard().mimeData()
    assert data.hasImage() and b"<path" in data.data("image/svg+xml").data()
    artist.press("Ctrl+V")
    assert len(artist.marks) == 3 and artist.session.selection.marks == artist.marks[2:]
    assert np.array_equal(artist.marks[0].samples, artist.marks[2].samples)
    artist.press("Ctrl+X")
    artist.press("Ctrl+A")
    artist.press("Del")
    assert not artist.marks
    QGuiApplication.clipboard().clear()


def test_thicken_join_and_reshape(two_lines):
    artist, width = two_lines, two_lines.marks[0].controls[:, 2].max()
    artist.press("Ctrl+]")
    assert artist.marks[0].controls[:, 2].max() == pytest.approx(1.25 * width)
    artist.press("Ctrl+A")
    artist.press("Ctrl+J")
    assert len(artist.marks) == 1 and is_inked(artist.marks, 650, 540, 12)
    artist.press("A")
    artist.drag([(950, 560), (950, 620)])
    assert is_inked(artist.marks, 950, 620) and is_inked(artist.marks, 450, 400)


def test_layers_and_undo_of_every_edit(two_lines):
    artist, panel = two_lines, two_lines.layers.panel
    edits = [
        lambda: artist.do("recolour"),
        lambda: artist.do("new_layer"),
        lambda: panel.list.item(0).setText("<b>Top</b>"),
        lambda: panel.opacity.bar.setValue(40),
        lambda: artist.do("lower_layer"),
        lambda: panel.list.item(0).setCheckState(Qt.CheckState.Unchecked),
        lambda: panel.list.model().moveRow(panel.list.rootIndex(), 1, panel.list.rootIndex(), 0),
    ]
    states = [artist.session.document]
    for edit in edits:
        edit()
        states.append(artist.session.document)
    assert [(layer.name, layer.visible, layer.opacity) for layer in states[-1].layers] == [
        ("Pen", False, 1),
        ("<b>Top</b>", True, 0.4),
    ]
    artist.wait()
    assert artist.sees((900, 560)) == 255
    artist.do("delete_layer")
    assert artist.layer_names == ["Pen"]
    for state in reversed(states):
        artist.press("Ctrl+Z")
        assert artist.session.document is state
    for state in states[1:]:
        artist.press("Ctrl+Y")
        assert artist.session.document is state


def test_the_pen_lands_under_the_cursor_in_any_view(artist):
    for keys in ("6", "6", "M", "Ctrl++"):
        artist.press(keys)
    assert artist.canvas.view.mirrored and artist.canvas.view.scale_rotation.imag
    artist.drag([(800, 600), (810, 610)], Qt.MouseButton.MiddleButton)
    artist.drag([(800, 600), (950, 650)])
    assert [ends(mark) for mark in artist.marks] == [pytest.approx([800, 600, 950, 650])]
    assert artist.sees((875, 625)) < 120 and artist.sees((875, 680)) == 255


def test_shortcuts_do_not_clash_and_the_window_fits_a_laptop(artist):
    keys = [key.toString() for action in artist.window.bench.actions.values() for key in action.shortcuts()]
    assert all(keys) and len(keys) == len(set(keys)) == sum(
        len(entry.keys.split("; ")) for entry in artist.window.bench.entries.values() if entry.keys
    )
    least = artist.window.minimumSizeHint()
    assert least.width() <= 1366 and least.height() <= 700


def test_theme_pen_and_layout_are_remembered(launch):
    artist = launch()
    artist.do("theme_dark")
    artist.drawing.pen_options.sliders["Taper"].bar.setValue(90)
    artist.layers.panel.parent().hide()
    artist.window.close()
    again = launch()
    assert again.window.palette().window().color().lightness() < 80
    assert again.session.settings.pen.taper == 0.9 and not again.layers.panel.isVisible()
