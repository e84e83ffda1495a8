"""What the artist did to the ink stays, whatever is done to it afterwards."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

import sketchdesk
from helpers import FAINT, STRAY, is_inked, pencil_page
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.edges import usual_width
from sketchdesk.drawing.ink import Solid, scaling
from sketchdesk.drawing.reshaping import bent
from sketchdesk.editor import layers, marks
from sketchdesk.editor.session import Selection
from sketchdesk.models import shelf
from sketchdesk.models.registry import installed_models


def at(ink, x, y):
    return [mark for mark in ink if is_inked([mark], x, y, 2)]


def width_at(ink, x, y):
    (mark,) = at(ink, x, y)
    return usual_width(mark)


@pytest.fixture
def edited(cleaned):
    """One line drawn, one erased in part, one deleted, one bent, and a shape filled."""
    cleaned.draw((50, 370), (350, 370))
    cleaned.erase((100, 100), (100, 140))
    cleaned.select(20, 200, 190, 240)
    marks.delete(cleaned.session)
    (line,) = at(cleaned.marks, 290, 220)
    marks.change(cleaned.session, {line: [bent(line, 290 + 220j, 290 + 260j, 70)]}, "Reshape")
    square = np.repeat([(20.0, 20), (50, 20), (50, 50), (20, 50), (20, 20)], 3, axis=0)[1:-1]
    marks.draw(cleaned.session, (Solid((square,)),), "Fill")
    return cleaned


def check_edits(editor, place=lambda x, y: (x, y)):
    ink = editor.layer("Ink")
    assert editor.names == ["Rough", "Ink"] and ink.visible and not editor.warning
    present, absent = [(200, 370), (60, 120), (300, 120), (290, 260), (35, 35)], [(100, 120), (100, 220), (290, 220)]
    assert [len(at(ink.marks, *map(round, place(*each)))) for each in present + absent] == [1] * 5 + [0] * 3


def on_a_patch(editor):
    editor.select(10, 90, 390, 280)
    editor.slide(simplify=0.2)


def with_another_model(editor):
    editor.slide(model=shelf.import_model(installed_models()["ink"]))


@pytest.mark.parametrize(
    "afterwards",
    [
        lambda editor: editor.slide(simplify=0.1),
        lambda editor: editor.slide(simplify=0.8),
        lambda editor: editor.slide(gaps=1),
        lambda editor: editor.slide(specks=1, weight="uniform", hatching=True),
        lambda editor: editor.cleaning.clean(),
        lambda editor: editor.brush("keep", *FAINT),
        lambda editor: editor.brush("remove", (50, 370), (350, 370)),
        lambda editor: editor.brush("connect", (200, 180), (200, 200)),
        lambda editor: editor.cleaning.clear_corrections(),
        on_a_patch,
        with_another_model,
    ],
)
def test_hand_edits_stay_as_they_are(edited, afterwards):
    own = {mark for place in ((200, 370), (60, 120), (290, 260), (35, 35)) for mark in at(edited.marks, *place)}
    before = edited.document
    afterwards(edited)
    check_edits(edited.finish())
    assert edited.document is not before and own <= set(edited.marks)


def test_hand_edits_stay_through_reopening(edited, start, tmp_path):
    edited.save(tmp_path / "work.ora").finish()
    check_edits(start().open(tmp_path / "work.ora").slide(simplify=0.3).finish())


def test_hand_edits_and_corrections_stay_through_straightening(edited):
    edited.brush("remove", *STRAY)
    before = edited.finish().document
    edited.editor.straightening.straighten(np.array([(10, 10), (390, 10), (390, 390), (10, 390)], float))
    edited.finish().slide(gaps=0.1).finish()
    check_edits(edited, lambda x, y: (x - 11.5, y - 11.5))
    assert not at(edited.marks, 188, 150)
    for _ in range(2):
        edited.session.undo()
    assert edited.document is before


def test_a_scaled_openraster_export_scales_its_corrections(edited, start, tmp_path):
    edited.brush("remove", *STRAY)
    edited.slide(line_width=3).export(tmp_path / "twice.ora", scale=2).finish()
    twice = start().open(tmp_path / "twice.ora").slide(gaps=0.1).finish()
    check_edits(twice, lambda x, y: (2 * x, 2 * y))
    assert not at(twice.marks, 400, 320) and twice.cleaning.options.line_width == 6


def test_line_width_restyles_the_ink_in_place(edited):
    places = [(200, 80), (60, 120), (290, 260), (200, 370)]  # the cleaner's, erased in part, bent, drawn
    before, (bent_line,) = [width_at(edited.marks, *each) for each in places], at(edited.marks, 290, 260)
    check_edits(edited.slide(line_width=3 * edited.cleaning.automatic_width).finish())
    assert np.divide([width_at(edited.marks, *each) for each in places], before) == pytest.approx([3, 3, 3, 1], 0.05)
    assert np.array_equal(at(edited.marks, 290, 260)[0].controls[:, :2], bent_line.controls[:, :2])
    edited.slide(line_width=None).finish()
    assert [width_at(edited.marks, *each) for each in places] == pytest.approx(before)


def test_line_width_works_without_the_rough(cleaned):
    cleaned.session.activate(cleaned.layer("Rough").id)
    layers.delete(cleaned.session)
    before = width_at(cleaned.marks, 80, 120)
    cleaned.slide(line_width=2 * cleaned.cleaning.automatic_width).finish()
    assert width_at(cleaned.marks, 80, 120) == pytest.approx(2 * before)
    assert "has been deleted" in cleaned.slide(simplify=0.9).finish().warning


def test_erasing_a_line_spares_its_neighbour_and_what_crosses_it(start, tmp_path):
    lines = [[(40, 120), (360, 120)], [(40, 128), (360, 128)], [(200, 60), (200, 200)]]
    Image.fromarray(pencil_page(lines, darkness=200)).save(tmp_path / "page.png")
    editor = start()
    editor.blank().slide(simplify=0.2).open(tmp_path / "page.png")
    editor.erase((100, 120), radius=1, mode="whole")
    editor.slide(simplify=0.25, line_width=2).finish()
    places = (100, 120), (300, 120), (100, 128), (300, 128), (200, 119)
    assert [is_inked(editor.marks, *each, 1) for each in places] == [False, False, True, True, True]


def test_a_line_drawn_over_the_cleaners_is_not_doubled(cleaned):
    drawn = cleaned.draw((40, 121), (150, 121))
    cleaned.slide(gaps=0.2).finish()
    assert at(cleaned.marks, 100, 121) == [drawn]
    assert all(is_inked(cleaned.marks, x, 120, 1) for x in range(45, 355))


def test_keep_brings_back_what_was_erased_and_connect_meets_the_artists_line(cleaned):
    cleaned.erase((100, 100), (100, 140))
    own = cleaned.draw((40, 260), (150, 260)), cleaned.draw((190, 260), (300, 260))
    cleaned.brush("keep", (80, 120), (120, 120))
    cleaned.brush("connect", (148, 260), (192, 260))
    for gaps in (None, 0.2):
        editor = cleaned.slide(gaps=gaps).finish() if gaps else cleaned.finish()
        assert all(is_inked(editor.marks, x, y, 1) for x in range(60, 280) for y in (120, 260))
        assert at(editor.marks, 100, 260) + at(editor.marks, 250, 260) == list(own)


def overdraw(editor, y):
    for shift in (0, 3, -2):
        editor.draw((50, y + shift), (350, y - shift))


@pytest.mark.parametrize("active", ["Ink", "Pen"])
def test_draw_clean_draw_clean(blank, active):
    overdraw(blank, 100)
    blank.cleaning.clean()
    blank.finish().session.activate(blank.layer(active).id)
    overdraw(blank, 200)
    assert len(blank.slide(gaps=0.5).finish().layer("Ink").marks) == 4
    blank.cleaning.clean()
    assert blank.finish().names == ["Pen", "Ink"]
    assert [len(layer.marks) for layer in blank.document.layers] == [6, 2]


def test_a_line_drawn_again_where_it_was_erased_is_cleaned_and_kept(blank):
    overdraw(blank, 100)
    blank.cleaning.clean()
    blank.finish().erase((200, 100), mode="whole")
    overdraw(blank, 105)
    blank.cleaning.clean()
    (line,) = blank.finish().slide(simplify=0.7).finish().marks
    assert probe(line).points[:, 1].mean() == pytest.approx(105, abs=1)


def test_a_slider_never_inks_a_layer(cleaned):
    layers.add(cleaned.session)
    cleaned.draw((50, 370), (350, 370))
    before = cleaned.document
    assert cleaned.slide(simplify=0.9).finish().document is before
    cleaned.cleaning.clean()
    assert cleaned.finish().layer("Ink 2").cleaning.options["simplify"] == 0.9


def test_an_automatic_width_is_stored_and_no_width_leaks(cleaned, start, page, tmp_path):
    automatic = cleaned.cleaning.automatic_width
    assert automatic == pytest.approx(width_at(cleaned.marks, 80, 120), 0.2)
    cleaned.slide(line_width=9).slide(line_width=None).save(tmp_path / "work.ora").finish()
    reopened = start().open(tmp_path / "work.ora").cleaning
    assert (reopened.options.line_width, reopened.automatic_width) == (None, automatic)

    cleaned.slide(line_width=9, specks=0.7).finish().slide(gaps=0.9).finish().session.undo()
    cleaned.answers = ["Discard"]
    options = cleaned.open(page).cleaning.options
    assert (options.line_width, options.specks, options.gaps) == (None, 0.7, 0.3)


def test_renaming_the_model_in_use_does_not_break_cleaning(cleaned):
    with_another_model(cleaned)
    cleaned.finish()
    shelf.rename_model(shelf.rename_model("ink 2", "first"), "second")
    assert cleaned.cleaning.options.model == "second"
    cleaned.brush("keep", *FAINT)
    assert at(cleaned.finish().marks, 200, 310) and not cleaned.slide(gaps=0.1).finish().warning


@pytest.fixture
def with_underdrawing(start, tmp_path):
    page = np.full((200, 240, 3), 245, np.uint8)
    for y, colour in ((40, (70, 70, 70)), (80, (70, 70, 70)), (160, (110, 170, 240))):
        cv2.line(page, (20, y), (220, y), colour, 2, cv2.LINE_AA)
    sketchdesk.clean(page, underdrawing="layer").save(tmp_path / "api.ora")
    return start().open(tmp_path / "api.ora")


def test_an_underdrawing_from_the_api_is_not_made_twice_and_keeps_its_edits(with_underdrawing):
    editor = with_underdrawing
    editor.session.activate(editor.layer("Underdrawing").id)
    editor.erase((120, 140), (120, 180))
    assert editor.slide(gaps=1).finish().names == ["Rough", "Underdrawing", "Ink"]
    assert [is_inked([replace(mark, colour="#000000") for mark in editor.marks], x, 160) for x in (60, 120)] == [1, 0]


def test_a_deleted_underdrawing_does_not_come_back(with_underdrawing):
    editor = with_underdrawing
    editor.session.activate(editor.layer("Underdrawing").id)
    layers.delete(editor.session)
    assert editor.slide(gaps=1).finish().names == ["Rough", "Ink"]


def test_a_moved_line_leaves_no_copy_behind(cleaned):
    cleaned.session.select(Selection(tuple(at(cleaned.marks, 100, 220))))
    marks.transform(cleaned.session, scaling(1, 1, (0, 40)), "Move")
    cleaned.session.select(Selection())
    cleaned.slide(simplify=0.4).finish()
    assert at(cleaned.marks, 100, 260) and not at(cleaned.marks, 100, 220)


def test_all_that_the_eraser_swept_stays_bare(cleaned):
    cleaned.slide(specks=0, simplify=0.1).finish().brush("remove", *STRAY)
    before = cleaned.finish().document
    cleaned.erase((300, 160), (250, 160), gesture="on bare paper")
    assert cleaned.document is before
    for path in (((100, 120), (100, 160)), ((100, 160), (250, 160))):
        cleaned.erase(*path, gesture="drag")
    cleaned.cleaning.clear_corrections()
    assert at(cleaned.finish().marks, 200, 80) and not at(cleaned.marks, 200, 160)


def test_a_slider_does_not_ink_the_rest_of_a_page_that_was_cleaned_in_part(cleaned):
    layers.delete(cleaned.session)
    cleaned.select(20, 200, 380, 240)
    cleaned.cleaning.clean()
    cleaned.finish().session.escape()
    assert width_at(cleaned.slide(line_width=8).finish().marks, 100, 220) == pytest.approx(8, 0.1)
    assert not at(cleaned.marks, 100, 120)
    cleaned.cleaning.clean()
    assert at(cleaned.finish().marks, 100, 120)


def test_a_second_scan_is_cleaned_as_the_first_was(cleaned, page):
    cleaned.slide(line_width=6).finish().editor.opening.import_file(page)
    assert cleaned.finish().names == ["Rough", "Ink", "page"], "it is not inked unasked"
    cleaned.cleaning.clean()
    assert cleaned.finish().layer("Ink 2").cleaning.options["line_width"] == 6
