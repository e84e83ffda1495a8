"""What the artist does while a job is still running."""

import numpy as np
import pytest

from helpers import BUCKET, FAINT, STRAY, is_inked
from sketchdesk.editor import layers, marks


@pytest.mark.parametrize("has_run", [False, True])
def test_brush_pen_brush_keeps_all_three(cleaned, has_run):
    cleaned.brush("remove", *STRAY)
    if has_run:
        cleaned.work()
    drawn = cleaned.draw((50, 370), (350, 370))
    cleaned.brush("keep", *FAINT)
    ink = cleaned.finish().marks
    assert drawn in ink and is_inked(ink, 200, 310) and not is_inked(ink, 200, 160)


def test_undo_takes_back_only_the_pending_correction_and_redo_makes_it(cleaned):
    cleaned.draw((50, 370), (350, 370))
    before = cleaned.document
    cleaned.brush("remove", *STRAY)
    cleaned.work()
    assert cleaned.session.undo_label == "Remove"
    cleaned.session.undo()
    assert cleaned.finish().document is before and cleaned.session.redo_label == "Remove"
    cleaned.session.redo()
    assert not is_inked(cleaned.finish().marks, 200, 160)


def test_undo_of_a_later_stroke_leaves_the_pending_correction(cleaned):
    cleaned.brush("remove", *STRAY)
    drawn = cleaned.draw((50, 370), (350, 370))
    cleaned.work()
    cleaned.session.undo()
    assert drawn not in cleaned.finish().marks and not is_inked(cleaned.marks, 200, 160)


def test_a_sliders_drag_is_one_step_even_while_its_end_is_pending(cleaned):
    before = cleaned.document
    cleaned.slide("drag", line_width=4).finish().slide("drag", line_width=5).slide("drag", line_width=6)
    assert len(list(cleaned.session.pending)) == 1 and cleaned.cleaning.options.line_width == 6
    cleaned.session.undo()
    assert cleaned.finish().document is before


def test_a_result_keeps_the_name_and_the_look_given_meanwhile(cleaned):
    cleaned.slide(line_width=5).work()
    layers.rename(cleaned.session, cleaned.session.layer, "Lines")
    layers.set_opacity(cleaned.session, cleaned.session.layer, 0.5)
    ink = cleaned.finish().layer("Lines")
    assert ink.opacity == 0.5 and ink.cleaning.options["line_width"] == 5


def test_a_result_waits_for_the_end_of_a_drag(cleaned):
    before = cleaned.document
    cleaned.session.set_dragging(True)
    assert cleaned.slide(line_width=5).finish().document is before
    cleaned.erase((100, 100), (100, 140))
    cleaned.session.set_dragging(False)
    assert is_inked(cleaned.finish().marks, 200, 80) and not is_inked(cleaned.marks, 100, 120)
    assert cleaned.session.layer.cleaning.options["line_width"] == 5


def test_a_result_whose_layer_was_deleted_says_so(cleaned):
    cleaned.brush("remove", *STRAY)
    cleaned.work()
    layers.delete(cleaned.session)
    assert cleaned.finish().names == ["Rough"] and "Remove was not done" in cleaned.messages[-1]


def test_sliders_and_brushes_wait_for_the_first_clean(start, page):
    editor = start()
    editor.editor.opening.open(page)
    editor.work()
    editor.results.popleft()()
    editor.slide(line_width=5).brush("remove", *STRAY)
    assert editor.finish().names == ["Rough", "Ink"] and not is_inked(editor.marks, 200, 160)
    assert editor.cleaning.options.line_width == 5


def test_what_is_done_during_straightening_moves_with_the_page(cleaned):
    cleaned.editor.straightening.straighten(np.array([(50, 50), (390, 50), (390, 390), (50, 390)], float))
    cleaned.work()
    cleaned.draw((100, 370), (350, 370))
    cleaned.brush("remove", *STRAY)
    ink = cleaned.finish().marks
    assert is_inked(ink, 150, 319) and not is_inked(ink, 149, 110) and is_inked(ink, 100, 69)


@pytest.fixture
def translating(blank):
    translating = blank.editor.translating
    translating.word = "mug"
    translating.watch(True)
    for path in BUCKET[:2]:
        blank.draw(*path)
    blank.finish()
    return translating


def test_a_stroke_made_before_apply_finishes_does_not_cancel_it(blank, translating):
    translating.apply()
    drawn = blank.draw(*BUCKET[2])
    assert blank.finish().names == ["Pen", "Before mug", "Mug"]
    assert blank.layer("Pen").marks == (drawn,) and blank.layer("Pen").visible and translating.is_applied


def test_a_stroke_before_more_answers_does_not_break_live_translation(blank, translating):
    for count, path in enumerate((BUCKET[2], [(150, 200), (250, 210), (240, 260)]), 3):
        translating.shuffle()
        blank.draw(*path)
        assert not blank.finish().warning and len(translating.preview.marks) == count


def test_escape_deselects_before_it_cancels(cleaned):
    marks.select_all(cleaned.session)
    before = cleaned.slide(gaps=0.9).document
    cleaned.session.escape()
    assert cleaned.session.selection.is_empty and cleaned.session.pending
    cleaned.session.escape()
    assert cleaned.finish().document is before and cleaned.messages[-1] == "Cleaning was cancelled."


def test_a_banner_goes_with_its_cause(cleaned, start, tmp_path):
    assert "neither a file nor" in cleaned.slide(model="absent").finish().warning
    assert not cleaned.slide(gaps=0.5).finish().warning

    editor = start().blank()
    editor.draw((200, 200), size=2)
    editor.slide(specks=1).cleaning.clean()
    assert "looks blank" in editor.finish().warning
    assert not editor.slide(specks=0).finish().warning
