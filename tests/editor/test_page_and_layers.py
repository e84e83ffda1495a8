import numpy as np
import pytest
from PIL import Image

from helpers import agreement, is_inked
from sketchdesk.drawing.ink import scaling
from sketchdesk.editor import layers, marks, page
from sketchdesk.formats.paper import PAPERS, in_pixels
from sketchdesk.formats.raster import flattened

TURNS = {
    "right": (lambda session: page.rotate(session, 90), Image.Transpose.ROTATE_270),
    "over": (lambda session: page.rotate(session, 180), Image.Transpose.ROTATE_180),
    "across": (lambda session: page.flip(session, True), Image.Transpose.FLIP_LEFT_RIGHT),
    "down": (lambda session: page.flip(session, False), Image.Transpose.FLIP_TOP_BOTTOM),
}


def choose(editor, *names):
    editor.session.activate(editor.layer(names[-1]).id, [editor.layer(name).id for name in names])


def art(editor):
    return flattened(editor.document.finished())


@pytest.fixture
def two(blank):
    blank.draw((50, 100), (350, 100))
    layers.add(blank.session)
    blank.draw((50, 300), (350, 300))
    return blank


@pytest.mark.parametrize("name", TURNS)
def test_the_rough_the_colour_and_the_ink_turn_together_and_lose_nothing(cleaned, name):
    (turn, same), session = TURNS[name], cleaned.session
    cleaned.editor.colouring.fill_lasso(np.array([(20, 20), (90, 30), (40, 80)]), "colour")
    layers.set_locked(session, True)
    page.crop(session, (0, 0, 400, 350))
    before = flattened(cleaned.finish().document)
    turn(session)
    assert np.abs(np.asarray(flattened(cleaned.finish().document), int) - before.transpose(same)).max() < 20


def test_an_erasure_stays_with_its_line_when_the_page_is_turned_and_cleaned_again(cleaned):
    cleaned.erase((300, 120), radius=15)
    page.rotate(cleaned.session, 90)
    cleaned.finish().slide(simplify=0.4).finish()
    assert not is_inked(cleaned.marks, 280, 300) and is_inked(cleaned.marks, 280, 100)


def test_a_picture_is_resampled_once_however_often_it_is_turned(cleaned):
    before = cleaned.layer("Rough").picture.pixels
    for degrees in (20, 25, -45):
        page.rotate(cleaned.session, degrees)
    assert np.array_equal(cleaned.finish().layer("Rough").picture.pixels, before)


def test_what_is_cropped_away_is_kept_but_stays_out_of_an_exports_margins(two, tmp_path):
    page.crop(two.session, (0, 0, 400, 200))
    two.finish().export(tmp_path / "out.png", page_size=(100, 200), dpi=102).finish()
    with Image.open(tmp_path / "out.png") as image:
        assert np.ptp(np.nonzero(np.asarray(image) < 128)[0]) < 6
    page.crop(two.session, (0, 0, 400, 400))
    assert is_inked(two.finish().marks, 200, 300)


def test_lines_that_leave_the_page_end_flush_with_an_exports_margins(blank, tmp_path):
    for path in ([(100, -30), (160, 430)], [(200, -2), (380, -2)], [(300, 397)], [(20, 500), (90, 500)]):
        blank.draw(*path, size=16)
    blank.export(tmp_path / "out.png", page_size=(100, 200), dpi=101.6).finish()
    with Image.open(tmp_path / "out.png") as image:
        pixels = np.asarray(image, int)
    assert min(pixels[:200].min(), pixels[600:].min()) > 215
    assert np.abs(pixels[200:600] - art(blank)).max() < 128  # half a pixel


def test_a_page_resized_for_print_is_fitted_and_centred(two):
    before, size = art(two), in_pixels(PAPERS["B5"], 100)
    page.resize(two.session, size, 100)
    top = (size[1] - size[0]) // 2
    assert (two.finish().document.size, two.document.dpi) == ((717, 1012), (100, 100))
    assert agreement(before, art(two).crop((0, top, size[0], top + size[0])), 1) > 0.99


def test_a_page_past_the_limits_is_refused(two):
    before = two.document
    page.resize(two.session, (30_000, 30_000), None)
    assert two.finish().document is before and "refused" in two.warning


def test_a_stroke_drawn_while_the_page_turns_is_turned_with_it(two):
    page.flip(two.session, True)
    two.work()
    two.draw((20, 20), (20, 60))
    assert is_inked(two.finish().marks, 380, 40)


def test_an_imported_picture_is_not_inked_and_can_be_moved_and_scaled(two, rough):
    two.editor.opening.import_file(rough)
    assert [layer.kind for layer in two.finish().document.layers].count("ink") == 0
    marks.select_layers(two.session)
    before = np.array(two.session.layer.picture.box)
    marks.transform(two.session, scaling(0.5, 0.5, (30, 30)), "Scale")
    assert two.finish().session.layer.picture.box == pytest.approx(before / 2 + 30, abs=1)


def test_ink_moves_with_its_rough(cleaned):
    choose(cleaned, "Rough")
    marks.select_layers(cleaned.session)
    marks.transform(cleaned.session, scaling(1, 1, (0, 30)), "Move")
    assert is_inked(cleaned.finish().layer("Ink").marks, 100, 150)


def test_merging_and_duplicating_keep_the_look(two):
    before = art(two)
    layers.merge(two.session)
    assert two.finish().names == ["Pen"] and art(two) == before
    layers.duplicate(two.session)
    two.finish().erase((200, 100))
    assert two.names == ["Pen", "Pen copy"] and is_inked(two.layer("Pen").marks, 200, 100)
    assert not is_inked(two.marks, 200, 100)


def test_lines_merged_into_ink_survive_cleaning_again(cleaned):
    layers.add(cleaned.session)
    line = cleaned.draw((20, 380), (380, 380))
    layers.merge(cleaned.session)
    assert line in cleaned.finish().slide(simplify=0.3).finish().layer("Ink").marks


def test_layers_that_one_could_not_stand_for_are_not_merged(two):
    layers.set_opacity(two.session, two.session.layer, 0.5)
    layers.merge(two.session)
    assert len(two.finish().names) == 2 and "opacities differ" in two.warning


def test_nothing_changes_a_locked_layer_until_it_is_unlocked(two):
    session = two.session
    layers.set_locked(session, True)
    before = two.document
    for edit in (layers.merge, layers.delete, lambda _: two.draw((9, 9), (50, 9)), lambda _: two.erase((200, 300))):
        edit(session)
        assert two.finish().document is before and "locked" in two.warning
    session.notices.answer("Unlock")
    two.erase((200, 300))
    assert len(two.marks) == 2


def test_a_draft_is_not_exported(two):
    layers.set_draft(two.session, True)
    assert art(two).getpixel((200, 300)) == 255 and art(two).getpixel((200, 100)) == 0


def test_a_selection_and_clean_take_several_layers(two):
    choose(two, "Pen", "Pen 2")
    marks.select_all(two.session)
    marks.transform(two.session, scaling(1, 1, (0, 20)), "Move")
    assert is_inked(two.layer("Pen").marks, 200, 120) and is_inked(two.layer("Pen 2").marks, 200, 320)
    two.cleaning.clean()
    (ink,) = two.finish().document.finished().layers
    assert ink.kind == "ink" and is_inked(ink.marks, 200, 120) and is_inked(ink.marks, 200, 320)
