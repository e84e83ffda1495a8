"""From ink to a coloured page on paper, through the window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDoubleSpinBox, QLineEdit, QSpinBox

from artist import LEFT
from helpers import is_inked
from sketchdesk.ui.features.colour.panel import STARTERS
from sketchdesk.ui.widgets.images import pixels_of

RED, BLUE, WHITE = "#d9433b", "#2f4f9e", "#ffffff"
ROOMS, OUTSIDE, GAP = [(400, 600), (800, 600), (1200, 600)], (100, 100), (400, 300)


@pytest.fixture
def rooms(artist):
    artist.session.settings.pen_taper = artist.session.settings.pen_smoothing = 0
    walls = [[(x, 290), (x, 910)] for x in (200, 600, 1000, 1400)]
    for wall in (*walls, [(190, 900), (1410, 900)], [(190, 300), (380, 300)], [(420, 300), (1410, 300)]):
        artist.draw(wall)
    artist.colour = next(each for each in artist.window.features if type(each).__name__ == "Colour")
    return artist


def choose_swatch(artist, colour):
    swatches = artist.colour.panel.starters
    QTest.mouseClick(swatches, LEFT, pos=swatches.place_of(STARTERS.index(colour)).center())


def seen(artist, *places):
    image = artist.canvas.grab().toImage()
    return [image.pixelColor(artist.on_screen(place).toPoint()).name() for place in places]


def in_dialog(artist, action, fill_in):
    def answer():
        dialog = QApplication.activeModalWidget()
        try:
            fill_in(dialog)
        finally:
            dialog.accept()

    QTimer.singleShot(0, answer)
    artist.do(action)


def on_b5(dialog):
    sizes = next(box for box in dialog.findChildren(QComboBox) if box.findData("B5") >= 0)
    sizes.setCurrentIndex(sizes.findData("B5"))
    next(box for box in dialog.findChildren(QSpinBox) if "dpi" in box.suffix()).setValue(100)


def test_flats_two_colours_and_the_rest_make_a_page_on_paper(rooms, choose, tmp_path):
    rooms.press("Ctrl+Shift+F")
    assert len(set(seen(rooms, *ROOMS, OUTSIDE))) == 4 and rooms.colour.panel.isVisible()
    for colour, room in ((RED, 0), (BLUE, 1)):
        choose_swatch(rooms, colour)
        rooms.drag([ROOMS[room]])
    rooms.colour.panel.rest.click()
    rooms.wait()
    assert seen(rooms, *ROOMS, OUTSIDE) == [RED, BLUE, BLUE, WHITE]
    choose(tmp_path / "page.png")
    in_dialog(rooms, "export", on_b5)
    with Image.open(tmp_path / "page.png") as image:
        assert image.size == (1012, 717) and image.getpixel((230, 350)) == (0xD9, 0x43, 0x3B)


def test_a_drag_of_the_bucket_is_one_step_and_alt_takes_a_colour(rooms):
    choose_swatch(rooms, RED)
    rooms.draw(ROOMS)
    assert seen(rooms, *ROOMS, OUTSIDE) == [RED, RED, RED, WHITE]
    choose_swatch(rooms, BLUE)
    rooms.drag(ROOMS[:1], keys=Qt.KeyboardModifier.AltModifier)
    assert rooms.editor.colouring.colour == RED
    choose_swatch(rooms, BLUE)
    rooms.drag(ROOMS[:1], keys=Qt.KeyboardModifier.ShiftModifier)
    assert seen(rooms, *ROOMS) == [BLUE] * 3
    rooms.press("Ctrl+Z")
    rooms.press("Ctrl+Z")
    assert rooms.layer_names == ["Pen"]


def test_the_area_under_the_bucket_is_outlined(rooms):
    rooms.press("G")
    QTest.mouseMove(rooms.canvas, rooms.on_screen(ROOMS[1]).toPoint())
    rooms.wait()
    assert rooms.colour.hover.outline.boundingRect().getCoords() == pytest.approx((600, 300, 1000, 900), abs=4)


def test_a_gap_is_shown_and_closed_with_a_click(rooms):
    rooms.press("Shift+G")
    assert rooms.colour.gap_count.text().startswith("Gaps: 1.") and seen(rooms, GAP) != [WHITE]
    rooms.drag([GAP])
    assert is_inked(rooms.marks, *GAP) and rooms.colour.gap_count.text().startswith("No gaps")


def test_the_lasso_spots_blacks_until_a_colour_is_chosen(rooms):
    loop = np.array([(-60, -60), (60, -60), (60, 60), (-60, 60)])
    rooms.press("F")
    rooms.draw(loop + ROOMS[0])
    choose_swatch(rooms, RED)
    rooms.draw(loop + ROOMS[1])
    assert seen(rooms, *ROOMS) == ["#000000", RED, WHITE] and rooms.layer_names == ["Colour", "Pen"]


def test_copy_gives_other_programs_the_art_on_nothing(rooms):
    rooms.do("flats")
    rooms.do("copy")
    alpha = pixels_of(QGuiApplication.clipboard().image())[..., 3]
    assert alpha[OUTSIDE[::-1]] == 0 and alpha[600, 600] == alpha[ROOMS[0][::-1]] == 255
    QGuiApplication.clipboard().clear()


def test_compare_shows_the_rough_without_its_flats(launch, rough):
    artist = launch(rough)
    artist.do("compare")
    before = seen(artist, (150, 250), (330, 250))
    artist.do("flats")
    after = seen(artist, (150, 250), (330, 250))
    assert after[0] == before[0] and after[1] != before[1]


def test_crop_gives_the_last_tool_back(rooms):
    rooms.press("G")
    rooms.press("Shift+C")
    rooms.drag([(150, 250), (1450, 950)])
    rooms.press("Return")
    assert rooms.session.document.size == (1300, 700) and rooms.session.tool == "bucket"


def test_a_page_that_is_nearly_square_stands_upright_on_paper(rooms):
    rooms.press("Shift+C")
    rooms.drag([(150, 250), (870, 950)])
    rooms.press("Return")
    in_dialog(rooms, "resize_page", on_b5)
    assert (rooms.session.document.size, rooms.session.document.dpi) == ((717, 1012), (100, 100))


def test_widths_in_millimetres_follow_the_print_size(artist):
    in_dialog(artist, "print_size", lambda dialog: dialog.findChildren(QDoubleSpinBox)[0].setValue(175.4))
    artist.do("millimetres")
    assert artist.session.document.size == (1754, 1240) and artist.session.width_unit == ("mm", pytest.approx(0.1))
    shown = [field.text() for field in artist.window.tool_options.currentWidget().findChildren(QLineEdit)]
    assert "0.40 mm" in shown


def test_the_layers_menu_locks_duplicates_and_merges(rooms):
    menu = {action.text().replace("&", ""): action for action in rooms.layers.panel.menu.actions()}
    for name, layers in (("Duplicate Layer", 2), ("Merge Down", 1), ("Lock", 1)):
        menu[name].trigger()
        rooms.wait()
        assert len(rooms.layer_names) == layers
    rooms.draw([(100, 100), (300, 100)])
    assert len(rooms.marks) == 14 and "locked" in rooms.warning


def test_a_layer_that_fills_the_view_can_still_be_rotated(rooms):
    rooms.do("flats")
    rooms.canvas.scale_rotate(1.05)
    rooms.press("Ctrl+T")
    knob = rooms.canvas.tool._handles()[1]
    assert rooms.canvas.rect().contains(round(knob.real), round(knob.imag))
    start = rooms.canvas.view.to_page(knob)
    rooms.drag([(start.real, start.imag), (start.real + 300, start.imag)])
    assert rooms.session.undo_label == "Rotate"


def test_a_picture_is_dragged_with_the_select_tool(artist, choose, rough):
    choose(rough)
    artist.do("import")
    artist.do("transform_layer")
    before = np.array(artist.session.layer.picture.box)
    middle = before.reshape(2, 2).mean(0)
    artist.drag([middle, np.add(middle, (200, 100))])
    assert artist.session.layer.picture.box == pytest.approx(np.add(before, (200, 100) * 2), abs=1)
