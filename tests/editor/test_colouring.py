"""The bucket, the lasso, flats and the palette, on a box with three rooms."""

from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from psd_tools import PSDImage

from helpers import is_inked, plain
from sketchdesk.drawing.colouring.picking import colour_at
from sketchdesk.editor import layers, marks, palette
from sketchdesk.formats.raster import flattened
from sketchdesk.formats.scan import read_scan

RED, BLUE, GREEN, WHITE = "#d9433b", "#2f4f9e", "#3f9b5a", "#ffffff"
LEFT, MIDDLE, RIGHT, OUTSIDE = (100, 200), (200, 200), (300, 200), (20, 20)
GAP = 100, 100


@pytest.fixture
def rooms(blank):
    """The left room has a gap in its top."""
    for wall in [[(x, 100), (x, 300)] for x in (50, 150, 250, 350)] + [[(50, 300), (350, 300)]]:
        blank.draw(*wall)
    blank.draw((50, 100), (92, 100))
    blank.draw((108, 100), (350, 100))
    return blank


def fill(editor, colour, *path, finish=True):
    colouring = editor.editor.colouring
    colouring.choose(colour)
    colouring.fill(np.array(path, float), start=colouring.start_at(complex(*path[0])))
    return editor.finish() if finish else editor


def lasso(editor, colour, mode, left, top, right, bottom):
    editor.editor.colouring.choose(colour)
    editor.editor.colouring.fill_lasso(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), mode)
    return editor.finish()


def make_flats(editor):
    editor.editor.colouring.make_flats()
    return editor.finish()


def seen(editor, *places):
    image = flattened(editor.document.finished()).convert("RGB")
    return ["#" + bytes(image.getpixel(place)).hex() for place in places]


def test_the_bucket_closes_a_gap_and_fills_under_the_lines_with_no_halo(rooms):
    fill(rooms, RED, LEFT)
    assert rooms.names == ["Colour", "Pen"] and seen(rooms, LEFT, MIDDLE, OUTSIDE) == [RED, WHITE, WHITE]
    row = np.asarray(flattened(rooms.document), int)[200]
    assert (row[50:150] <= (0xD9, 0x43, 0x3B)).all() and not np.ptp(np.vstack([row[:50], row[151:]]), axis=1).any()
    rooms.session.undo()
    assert rooms.names == ["Pen"] and not rooms.document.palette


def test_the_bucket_looks_at_all_the_ink_that_is_shown(rooms):
    layers.add(rooms.session)
    rooms.draw((150, 200), (250, 200))
    assert seen(fill(rooms, RED, (200, 150)), (200, 150), (200, 250), RIGHT) == [RED, WHITE, WHITE]
    layers.set_visible(rooms.session, rooms.layer("Pen 2"), False)
    assert seen(fill(rooms, BLUE, (200, 150)), (200, 150), (200, 250)) == [BLUE, BLUE]
    assert len(rooms.marks) == 1


def test_a_drag_passes_over_finished_colours(rooms):
    fill(make_flats(rooms), BLUE, MIDDLE)
    assert seen(fill(rooms, RED, LEFT, RIGHT), LEFT, MIDDLE, RIGHT) == [RED, BLUE, RED]


def test_a_drag_that_strays_out_of_a_figure_leaves_the_background_alone(rooms):
    assert seen(fill(rooms, RED, LEFT, (100, 350), (300, 350), RIGHT), LEFT, RIGHT, OUTSIDE) == [RED, RED, WHITE]
    assert seen(fill(rooms, BLUE, (200, 350), MIDDLE), MIDDLE, OUTSIDE) == [BLUE, BLUE]


def test_clicks_that_outrun_their_fills_share_one_layer(rooms):
    for colour, place in ((RED, LEFT), (BLUE, MIDDLE), (GREEN, LEFT)):
        fill(rooms, colour, place, finish=False)
    assert rooms.finish().names == ["Colour", "Pen"] and seen(rooms, LEFT, MIDDLE) == [GREEN, BLUE]


def test_a_fill_follows_lines_that_are_drawn_while_it_is_worked_out(rooms):
    fill(rooms, RED, (200, 150), finish=False).work()
    rooms.draw((150, 200), (250, 200))
    assert seen(rooms.finish(), (200, 150), (200, 250)) == [RED, WHITE]


def test_filling_a_face_again_keeps_its_eyes(rooms):
    lasso(lasso(fill(rooms, RED, MIDDLE), WHITE, "colour", 180, 130, 220, 170), GREEN, "colour", 192, 142, 208, 158)
    assert seen(fill(rooms, BLUE, MIDDLE), MIDDLE, (185, 150), (200, 150)) == [BLUE, WHITE, GREEN]


def test_what_was_covered_does_not_come_back_with_a_later_fill(rooms):
    lasso(lasso(rooms, GREEN, "colour", 192, 142, 208, 158), RED, "colour", 140, 90, 260, 310)
    assert seen(fill(rooms, BLUE, MIDDLE), (200, 150)) == [BLUE]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("ink", ["#000000"] * 3),
        ("colour", [RED, RED, RED]),
    ],
)
def test_the_lasso_fills_its_loop_with_ink_or_with_colour(rooms, mode, expected):
    assert seen(lasso(rooms, RED, mode, 40, 90, 245, 305), LEFT, MIDDLE, (200, 96)) == expected
    assert (rooms.names == ["Pen"]) == (mode == "ink")


def test_the_lasso_takes_whole_areas_or_parts_of_one(rooms):
    assert seen(lasso(rooms, RED, "areas", 40, 90, 210, 310), LEFT, MIDDLE) == [RED, WHITE]
    assert seen(lasso(rooms, BLUE, "within", 240, 150, 320, 250), RIGHT, (245, 200), (300, 280)) == [BLUE, WHITE, WHITE]


def test_the_eraser_cuts_fills_in_any_of_its_modes(rooms):
    fill(rooms, RED, MIDDLE).erase((160, 200), (240, 200), mode="whole")
    assert seen(rooms, MIDDLE, (200, 150), (200, 250)) == [WHITE, RED, RED]


def test_a_gap_is_closed_with_ink_only_by_a_click_near_it(rooms):
    colouring = rooms.editor.colouring
    colouring.close_gaps((complex(*MIDDLE), 12))
    assert not is_inked(rooms.finish().marks, *GAP)
    colouring.close_gaps((complex(*GAP), 12))
    colouring.set_gaps(0)
    assert seen(fill(rooms.finish(), RED, LEFT), GAP, LEFT, OUTSIDE) == ["#000000", RED, WHITE]


@pytest.mark.parametrize("has_flats", [True, False])
def test_the_rest_take_their_neighbours_colours_and_leave_the_artists_alone(rooms, has_flats):
    rooms.draw((50, 130), (150, 130))
    if has_flats:
        make_flats(rooms)
    lasso(fill(fill(fill(rooms, RED, LEFT), BLUE, MIDDLE), GREEN, OUTSIDE), WHITE, "colour", 290, 140, 310, 160)
    rooms.editor.colouring.fill_rest()
    places = (100, 115), LEFT, MIDDLE, RIGHT, (300, 150), OUTSIDE
    assert seen(rooms.finish(), *places) == [RED, RED, BLUE, BLUE, WHITE, GREEN]


def test_the_rest_need_a_colour_to_take(rooms):
    before = make_flats(rooms).document
    rooms.editor.colouring.fill_rest()
    assert rooms.finish().document is before and "Colour the main areas first" in rooms.messages[-1]


def test_flats_need_lines(blank):
    assert not make_flats(blank).document.is_coloured and "no lines" in blank.messages[-1]


def test_flats_made_again_follow_new_lines_and_keep_the_artists_colours(rooms):
    assert make_flats(make_flats(rooms)).names == ["Flats", "Pen"]
    lasso(fill(rooms, RED, LEFT), BLUE, "colour", 90, 140, 110, 160)
    old = rooms.marks
    rooms.draw((150, 200), (250, 200))
    assert make_flats(rooms).names == ["Flats", "Flats 2", "Pen"] and rooms.layer("Flats").marks == old
    left, eye, *others = seen(rooms, LEFT, (100, 150), (200, 150), (200, 250), OUTSIDE)
    assert (left, eye) == (RED, BLUE) and len(set(others)) == 3


def test_the_palette_is_saved_and_changes_every_fill(rooms, start, tmp_path):
    fill(fill(fill(rooms, RED, LEFT), BLUE, MIDDLE), RED, RIGHT)
    palette.change(rooms.session, RED, GREEN)
    rooms.save(tmp_path / "rooms.ora").finish()
    again = start().open(tmp_path / "rooms.ora")
    assert plain(again.document) == plain(rooms.document) and again.document.palette == (GREEN, BLUE)
    assert seen(again, LEFT, MIDDLE, RIGHT) == [GREEN, BLUE, GREEN]
    assert colour_at(again.document.layers, complex(*MIDDLE)) == BLUE


def test_a_colour_given_to_a_selection_joins_the_palette_in_the_same_step(rooms):
    fill(rooms, RED, LEFT).select(40, 90, 160, 310)
    marks.recolour(rooms.session, BLUE)
    assert seen(rooms, LEFT) == [BLUE] and rooms.document.palette == (RED, BLUE)
    rooms.session.undo()
    assert seen(rooms, LEFT) == [RED] and rooms.document.palette == (RED,)


@pytest.mark.parametrize("kind", ["png", "jpg", "tiff", "webp", "svg", "pdf", "psd", "ora"])
def test_every_format_has_the_colours_centred_on_its_paper(rooms, tmp_path, kind):
    path = tmp_path / f"page.{kind}"
    fill(make_flats(rooms), RED, MIDDLE).export(path, page_size=(100, 200), dpi=50).finish()
    pixels = read_scan(path).pixels.astype(int)
    height, width = pixels.shape[:2]
    assert height / width == pytest.approx(2, 0.01) and pixels[height // 8].min() > 250
    assert pixels[height // 2, width // 2] == pytest.approx((0xD9, 0x43, 0x3B), abs=3)
    if kind == "svg":
        assert b"<image" not in path.read_bytes()
    if kind == "pdf":
        with pypdfium2.PdfDocument(path) as pdf:
            assert pdf[0].get_size() == pytest.approx((100 * 72 / 25.4, 200 * 72 / 25.4), abs=0.05)
            assert not list(pdf[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    if kind == "psd":
        assert [layer.name for layer in PSDImage.open(path)] == ["Paper", "Flats", "Pen"]


@pytest.mark.parametrize("has_flats", [True, False])
def test_transparent_paper_is_clear_round_the_drawing_and_keeps_its_whites(rooms, tmp_path, has_flats):
    if has_flats:
        make_flats(rooms)
    fill(rooms, WHITE, MIDDLE).export(tmp_path / "clear.png", transparent=True).finish()
    with Image.open(tmp_path / "clear.png") as image:
        assert image.getpixel(OUTSIDE)[3] == 0 and image.getpixel(MIDDLE) == (255,) * 4


def test_cleaning_again_keeps_the_ink_over_its_flats(cleaned):
    flats = make_flats(cleaned).marks
    cleaned.editor.cleaning.set_options(replace(cleaned.cleaning.options, line_width=5.0))
    assert cleaned.finish().names == ["Rough", "Flats", "Ink"] and cleaned.layer("Flats").marks == flats
