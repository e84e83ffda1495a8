"""What is exported is what is on the screen, less the drafts, and it never replaces a source."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from helpers import BUCKET
from sketchdesk.editor import layers


def exported(editor, *places):
    """The darkest grey near each place."""
    editor.export(path := Path("out.png").absolute()).finish()
    grey = np.asarray(Image.open(path).convert("L"))
    return [int(grey[y - 2 : y + 3, x - 2 : x + 3].min()) for x, y in places]


def test_export_waits_for_cleaning(start, page):
    editor = start()
    editor.editor.opening.open(page)
    editor.work()
    editor.results.popleft()()
    assert editor.names == ["Rough"] and exported(editor, (100, 120), (100, 20)) == [0, 255]


def test_export_waits_for_the_cleaning_of_an_import(blank, page):
    blank.editor.opening.import_file(page)
    blank.finish().cleaning.clean()
    assert exported(blank, (100, 120)) == [0]


def test_export_does_not_write_a_blank_page_when_cleaning_is_cancelled(start, page, tmp_path):
    editor = start()
    editor.editor.opening.open(page)
    editor.work()
    editor.results.popleft()()
    editor.export(tmp_path / "out.png").session.escape()
    assert "Nothing was exported" in editor.finish().warning and not (tmp_path / "out.png").exists()


@pytest.fixture
def two_lines(blank):
    blank.draw((50, 100), (350, 100), size=5)
    blank.draw((50, 200), (350, 200), size=5)
    return blank


@pytest.mark.parametrize("ink_is_shown", [True, False])
def test_strokes_added_to_a_rough_after_clean_are_exported(two_lines, ink_is_shown):
    two_lines.cleaning.clean()
    layers.set_visible(two_lines.finish().session, two_lines.layer("Ink"), ink_is_shown)
    two_lines.session.activate(two_lines.layer("Pen").id)
    two_lines.draw((50, 300), (350, 300), size=5)
    assert exported(two_lines, (200, 300), (200, 100)) == [0, 0 if ink_is_shown else 255]


def test_clean_selection_leaves_the_other_strokes_black(two_lines):
    two_lines.select(20, 80, 380, 120)
    two_lines.cleaning.clean()
    assert exported(two_lines, (200, 100), (200, 200)) == [0, 0]
    assert [(layer.name, len(layer.marks), layer.opacity) for layer in two_lines.document.layers] == [
        ("Pen", 1, 1),
        ("Rough", 1, 0.25),
        ("Ink", 1, 1),
    ]


def test_deleting_the_ink_gives_the_rough_back(two_lines):
    two_lines.cleaning.clean()
    layers.delete(two_lines.finish().session)
    assert exported(two_lines, (200, 100)) == [0] and two_lines.layer("Pen").opacity == 1


def test_a_translation_of_ink_is_exported_without_the_rough(blank):
    for path in BUCKET:
        blank.draw(*path)
    blank.cleaning.clean()
    translating = blank.finish().editor.translating
    translating.word = "mug"
    translating.translate()
    blank.finish()
    translating.apply()
    blank.finish().export(Path("out.svg").absolute()).finish()
    svg = Path("out.svg").read_text()
    assert blank.names == ["Pen", "Ink", "Mug"] and svg.count("<g ") == 1 and 'label="Mug"' in svg


def reopened(editor, start, tmp_path):
    editor.save(tmp_path / "page.ora").finish()
    return start().open(tmp_path / "page.ora")


def recovered(editor, start, tmp_path):
    editor.editor.recovery.autosave()
    editor.finish().kill()
    (editor := start()).editor.opening.offer_recovery()
    editor.session.notices.answer("Recover")
    return editor.finish()


@pytest.mark.parametrize("later", [lambda editor, *_: editor, reopened, recovered])
def test_the_scan_is_neither_suggested_nor_replaced(cleaned, start, page, tmp_path, later):
    editor, scan = later(cleaned, start, tmp_path), page.read_bytes()
    editor.export(tmp_path / "absent" / ".." / "page.png").finish()
    assert editor.suggestions[-1] == tmp_path / "page ink.png"
    assert "never replaced" in editor.warning and page.read_bytes() == scan
    assert not editor.export(tmp_path / "other.png").finish().warning


def test_a_version_1_document_does_not_suggest_the_name_of_its_scan(start, page, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "api-1.ora", tmp_path / "page.ora")
    editor = start().open(tmp_path / "page.ora").export(tmp_path / "out.png").finish()
    assert not editor.suggestions[-1].exists()
