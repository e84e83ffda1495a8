"""A folder or a PDF of pages, with no window."""

import gc
import os
import weakref

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from helpers import is_inked
from random_chapter import rule_at, write_chapter
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.drawing.document import Document
from sketchdesk.drawing.ink import Stroke
from sketchdesk.editor.chapter.exporting import Destination
from sketchdesk.editor.chapter.style import Style
from sketchdesk.formats.export import ExportOptions
from sketchdesk.formats.openraster import read_document

ACROSS = (60, 5), (140, 12)


@pytest.fixture
def scans(tmp_path):
    return write_chapter(tmp_path / "scans")


@pytest.fixture
def book(start, scans):
    return start().open(scans)


def turn(book, index):
    book.editor.chapter.turn_to(index)
    return book.finish()


def export(book, folder, kind, as_one=False, **options):
    book.editor.chapter_export.start(Destination(folder, kind, ExportOptions(**options), as_one))
    return book.finish()


def usual_width(book):
    return np.median(np.concatenate([mark.controls[:, 2] for mark in book.marks if isinstance(mark, Stroke)]))


def test_leafing_through_inks_each_page_in_order_and_writes_nothing(book, scans, request):
    gc.disable()  # the collector counts objects and not bytes, so it would let pages in a cycle pile up
    request.addfinalizer(gc.enable)
    assert [page.name for page in book.editor.chapter.pages] == ["p8", "p9", "p10", "p11", "p12"]
    pictures = []
    for index in range(5):
        assert is_inked(turn(book, index).marks, 100, rule_at(index)) and book.saving.is_safe
        pictures.append(weakref.ref(book.layer("Rough").picture))
    assert sum(bool(picture()) for picture in pictures) <= 3, "the last two, and the last that the editor cleaned"
    assert len(list(scans.iterdir())) == 5


def test_the_next_page_is_inked_before_it_is_asked_for(book):
    book.editor.chapter.step(1)
    assert book.session.name == "p9" and is_inked(book.marks, 100, rule_at(1)) and not book.session.pending


def test_a_page_keeps_its_corrections_and_its_undo(book, start, scans):
    book.draw(*ACROSS)
    book.erase((100, rule_at(0)))
    assert turn(turn(book, 3), 0).session.undo_label == "Erase" and not book.session.is_modified
    turn(turn(book, 1), 4).editor.close()
    again = start().open(scans)
    assert again.session.name == "p8" and is_inked(again.marks, *ACROSS[0])
    assert not is_inked(again.marks, 100, rule_at(0)) and not book.questions


def test_a_turn_waits_for_a_correction_that_is_being_worked_out(book, scans):
    book.brush("remove", (60, rule_at(0)), (140, rule_at(0)))
    turn(book, 1)
    assert not is_inked(read_document(scans / "drawings/p8.png.ora").document.layers[-1].marks, 100, rule_at(0))


def test_settings_reach_every_page_around_its_corrections_even_after_closing(book, start, scans):
    book.erase((100, rule_at(0)))
    turn(book, 4).slide(line_width=6.0, weight="uniform").editor.chapter.apply_to_all()
    book.finish().save().finish().editor.close()
    again = start().open(scans)
    assert [usual_width(turn(again, index)) for index in (4, 2, 0)] == pytest.approx([6] * 3, abs=0.3)
    assert not is_inked(again.marks, 100, rule_at(0))
    again.slide(line_width=3.0)
    assert usual_width(turn(turn(turn(again, 3), 4), 0)) == pytest.approx(3, abs=0.3), "a later choice stands"


@pytest.mark.parametrize(
    ("size", "dpi", "width"),
    [((4000, 3000), 300, 4), ((2000, 1000), 300, 4), ((4000, 6000), 600, 8), ((1000, 1500), 72, 2), ((9, 9), 0, 0.1)],
)
def test_one_line_width_is_one_on_paper(size, dpi, width):
    style = Style.of(Document((2000, 3000), (300, 300)), CleanOptions(line_width=4.0))
    assert style.options_for(Document(size, (dpi, dpi) if dpi else None)).line_width == pytest.approx(width, abs=0.3)


def test_a_pdf_opens_as_its_pages_and_is_exported_as_one(start, scans, tmp_path):
    first, *rest = (Image.open(scans / f"p{number}.png") for number in (8, 9, 10))
    first.save(tmp_path / "book.pdf", save_all=True, append_images=rest, resolution=300, quality=95)
    book = turn(start().open(tmp_path / "book.pdf"), 2)
    book.draw(*ACROSS)
    with pypdfium2.PdfDocument(export(book, tmp_path / "ink", "pdf", True) and tmp_path / "ink/book.pdf") as pdf:
        pages = [np.asarray(page.render(300 / 72).to_pil().convert("L")) for page in pdf]
    assert [int(page[15:, 100].argmin()) + 15 for page in pages] == pytest.approx([20, 40, 60], abs=2)
    assert [page[:12, 100].min() < 128 for page in pages] == [False, False, True]

    before, book.answers = (tmp_path / "book.pdf").read_bytes(), ["Replace"]
    assert "never replaced" in export(book, tmp_path, "pdf", True).warning
    assert (tmp_path / "book.pdf").read_bytes() == before


def test_numbered_files_share_one_paper_and_replace_nothing_unasked(book, tmp_path):
    export(book, tmp_path / "ink", "png", page_size=(20, 30), dpi=254)
    files = sorted((tmp_path / "ink").iterdir())
    assert [(file.name, Image.open(file).size) for file in files] == [
        (f"scans-00{n}.png", (200, 300)) for n in range(1, 6)
    ]
    export(book, tmp_path / "ink", "png")
    assert book.questions == ["Replace scans-001.png and 4 more?"] and Image.open(files[0]).size == (200, 300)


def test_a_damaged_page_is_named_keeps_its_number_and_can_be_passed(start, scans, tmp_path):
    for name in ("p8.png", "p10.png"):
        (scans / name).write_bytes(b"damaged")
    book = start().open(scans)
    assert book.session.name == "p9" and not book.warning
    assert "p10.png" in turn(book, 2).warning and book.session.name == "p9"
    book.editor.chapter.step(1)
    assert book.finish().session.name == "p11" and not book.warning
    assert "2 of 5" in export(book, tmp_path / "ink", "svg").warning
    assert sorted(file.stem[-1] for file in (tmp_path / "ink").iterdir()) == ["2", "4", "5"]
    assert "not written" in export(book, tmp_path / "one", "pdf", True).warning
    assert not list(tmp_path.glob("one/*"))


def test_an_empty_folder_is_refused_and_the_drawing_stays(blank, tmp_path):
    (tmp_path / "empty").mkdir()
    before = blank.document
    assert "holds no images" in blank.open(tmp_path / "empty").warning and blank.document is before


def test_a_page_that_cannot_be_saved_is_kept_and_is_not_dropped_unasked(book, scans):
    (scans / "drawings").write_text("a file in the folder's way")
    book.draw(*ACROSS)
    assert "“p8” could not be saved" in turn(turn(turn(book, 2), 3), 4).warning
    assert book.blank().finish().editor.chapter.pages and "p8" in book.questions[0]
    (scans / "drawings").unlink()
    book.session.notices.answer("Go to the Page")
    assert is_inked(book.finish().marks, *ACROSS[0]) and book.session.is_modified
    assert turn(book, 1).saving.is_safe and (scans / "drawings/p8.png.ora").exists()


def test_another_windows_work_on_a_page_is_not_saved_over(book, start, scans):
    other = start().open(scans)
    other.draw(*ACROSS)
    turn(other, 1)
    book.draw((50, 100), (150, 100))
    assert "another window" in turn(book, 1).warning
    assert is_inked(read_document(scans / "drawings/p8.png.ora").document.layers[-1].marks, *ACROSS[0])


def test_a_drawing_beside_its_scan_is_that_page(start, scans):
    (single := start().open(scans / "p10.png")).draw(*ACROSS)
    single.save(scans / "p10.ora").finish()
    book = start().open(scans)
    assert len(book.editor.chapter.pages) == 5 and is_inked(book.marks, *ACROSS[0])
    book.session.edit(book.document.without(book.layer("Ink").id), "Delete Layer")
    turn(book, 0)
    assert len(read_document(scans / "p10.ora").document.layers) == 1


def test_a_scan_that_was_replaced_after_it_was_drawn_on_is_pointed_out(book, start, scans):
    book.draw(*ACROSS)
    turn(book, 1)
    (scans / "p8.png").write_bytes((scans / "p12.png").read_bytes())
    assert "p8.png has changed" in start().open(scans).warning


def test_pages_in_a_read_only_place_are_saved_with_the_users_data(start, scans, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "access", lambda path, _: path != scans)
    (book := start().open(scans)).draw(*ACROSS)
    turn(book, 1)
    assert len(list(scans.iterdir())) == 5 and list(tmp_path.glob("home/chapters/*/p8.png.ora"))


def test_a_page_that_is_recovered_is_offered_its_place_in_the_chapter(book, start, scans):
    book.draw(*ACROSS)
    book.editor.recovery.autosave()
    book.finish().kill()
    (again := start()).editor.opening.offer_recovery()
    again.session.notices.answer("Recover")
    again.finish().save()
    assert again.suggestions == [scans / "drawings/p8.png.ora"]
