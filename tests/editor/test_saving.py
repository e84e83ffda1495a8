import errno
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from helpers import plain
from sketchdesk.drawing.document import Layer, Picture
from sketchdesk.drawing.ink import scaling
from sketchdesk.editor import marks
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.openraster import read_document, write_document

LINE, OTHER = ((50, 100), (350, 100)), ((50, 200), (350, 200))


def strokes_in(path):
    return sum(len(layer.marks) for layer in read_document(path).document.layers)


@pytest.fixture
def work(blank, tmp_path):
    blank.draw(*LINE)
    blank.save(tmp_path / "work.ora").finish()
    return tmp_path / "work.ora"


@pytest.mark.parametrize(("answer", "counts"), [(None, [3]), ("Replace", [2]), ("Save As…", [2, 3])])
def test_save_asks_before_replacing_what_another_window_saved(blank, work, start, tmp_path, answer, counts):
    other = start().open(work)
    other.draw(*OTHER), other.draw(*OTHER)
    other.save().finish()
    blank.draw(*OTHER)
    blank.answers = [answer]
    blank.save().target = tmp_path / "mine.ora"
    assert "changed by another" in blank.finish().questions[0] and blank.session.is_modified == (answer is None)
    assert [strokes_in(path) for path in sorted(tmp_path.glob("*.ora"))] == counts


def test_saves_in_a_row_do_not_take_each_other_for_another_window(blank, work):
    for _ in range(3):
        blank.draw(*OTHER)
        blank.save()
    assert not blank.finish().questions and strokes_in(work) == 4 and not blank.session.is_modified


def test_a_read_only_file_is_not_replaced(blank, work, tmp_path):
    work.chmod(0o444)
    blank.draw(*OTHER)
    assert "read-only" in blank.save().finish().questions[0]
    assert "read-only" in blank.save(work).finish().warning and strokes_in(work) == 1


def test_save_includes_the_edits_that_are_pending(cleaned, tmp_path):
    cleaned.slide(line_width=7).save(tmp_path / "work.ora").finish()
    assert read_document(tmp_path / "work.ora").document.layers[1].cleaning.options["line_width"] == 7


def test_an_import_that_could_not_be_opened_again_is_refused(blank, tmp_path):
    scan = np.broadcast_to(np.uint8(255), (7016, 4961))  # A4 at 600 dpi, in no memory
    for number in range(18):
        blank.session.edit(blank.document.with_layer(Layer.of_picture(str(number), Picture(scan))), "Import")
    assert len(blank.names) == 1 + 17 and "600,000,000 pixels" in blank.warning
    with pytest.raises(SketchDeskError, match="600,000,000 pixels"):
        write_document(tmp_path / "a.ora", blank.document.with_layer(Layer.of_picture("18", Picture(scan))))
    assert not list(tmp_path.glob("*.ora"))


@pytest.mark.parametrize("factor", [1e7, float("nan")])
def test_a_stroke_that_could_not_be_opened_again_is_refused(blank, factor):
    drawn = blank.draw(*LINE)
    marks.select_all(blank.session)
    marks.transform(blank.session, scaling(factor, factor), "Scale")
    assert blank.marks == (drawn,) and "Scale was refused" in blank.warning


def test_a_stroke_drawn_while_a_file_opens_is_asked_about(blank, page):
    blank.editor.opening.open(page)
    blank.session.set_dragging(True)
    blank.finish().draw(*LINE)
    blank.session.set_dragging(False)
    assert blank.finish().names == ["Pen"] and len(blank.questions) == 1


def test_reopening_after_saving_shows_what_was_saved(blank, work):
    blank.draw(*OTHER)
    blank.answers = ["Save"]
    assert len(blank.open(work).marks) == 2


def offered(start):
    editor = start()
    editor.editor.opening.offer_recovery()
    return editor


def autosaved(editor):
    editor.editor.recovery.autosave()
    return editor.finish()


def test_strokes_drawn_while_recover_loads_do_not_vanish(blank, start):
    blank.draw(*LINE)
    autosaved(blank).kill()
    editor = offered(start).blank()
    editor.session.notices.answer("Recover")
    drawn = editor.draw(*OTHER)
    assert editor.finish().marks == (drawn,) and len(editor.questions) == 1

    (orphan,) = editor.editor.recovery.orphans()
    editor.answers = ["Discard"]
    editor.editor.opening.recover(orphan)
    assert plain(editor.finish().document) == plain(blank.document) and not editor.editor.recovery.orphans()


def test_a_failed_autosave_is_tried_again(blank, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    blank.draw(*LINE)
    asked = []
    blank.editor.recovery.due.connect(lambda: asked.append(True))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space left" in autosaved(blank).warning and asked
    assert not autosaved(blank).warning and strokes_in(blank.editor.recovery.file) == 1


def test_an_autosave_from_before_a_save_is_not_offered(blank, work, start):
    blank.draw(*OTHER)
    autosaved(blank).draw(*OTHER)
    blank.save().draw(*OTHER)
    blank.work()
    blank.kill()
    assert strokes_in(work) == 3 and not offered(start).editor.recovery.orphans()


def test_work_that_another_window_has_saved_over_is_listed_but_not_offered(blank, work, start):
    blank.draw(*OTHER)
    autosaved(blank).kill()
    for path in (work, blank.editor.recovery.file):  # a disk's clock may tick more slowly than this test runs
        os.utime(path, (1e9, 1e9))
    editor = offered(start).open(work)
    assert "“work”" in editor.warning
    editor.draw(*OTHER)
    assert not editor.save().finish().warning
    assert [orphan.is_outdated for orphan in editor.editor.recovery.orphans()] == [True]


def test_a_version_1_autosave_is_offered_and_what_else_the_dead_left_is_removed(blank, start, tmp_path):
    blank.draw(*LINE)
    write_document((folder := tmp_path / "home" / "recovery") / "old.ora", blank.document, for_recovery=True)
    for name, text in {"old.name": "Fox", "old.lock": "1\npython\n", "gone.name": "", ".1.partial": ""}.items():
        (folder / name).write_text(text)
        os.utime(folder / name, (1e9, 1e9))
    editor = offered(start)
    assert "“Fox”" in editor.warning
    editor.session.notices.answer("Discard")
    editor.editor.close()
    assert not list(folder.iterdir())


KILLED = """
import os, sys
from pathlib import Path
from sketchdesk.files import atomic_write
if sys.argv[1] == "named":
    vars(os).pop("O_TMPFILE", None)
with atomic_write(Path("work.txt")) as stream:
    stream.write(sys.argv[2].encode())
    stream.flush()
    if sys.argv[2] == "killed":
        os._exit(0)
"""


@pytest.mark.parametrize(("kind", "texts"), [("unnamed", ["old", "killed"]), ("named", ["killed", "old"])])
def test_a_kill_leaves_no_partial_file(tmp_path, kind, texts):
    """Where the system has no unnamed files, the next write clears it away."""
    if kind == "unnamed" and not hasattr(os, "O_TMPFILE"):
        pytest.skip("needs Linux")
    for text in texts:
        subprocess.run([sys.executable, "-c", KILLED, kind, text], check=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"work.txt": "old"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"theme": "dark", "recent": ["a.png",], "pen_size": 9,}', "Every setting that could be read is in use"),
        ('{"pen_taper": "long", "theme": "dark", "recent": ["a.png"], "pen_size": 9}', "reset: pen_taper"),
    ],
)
def test_a_typo_in_the_settings_resets_no_others_and_is_told(start, tmp_path, text, said):
    (home := tmp_path / "home").mkdir()
    (home / "settings.json").write_text(text)
    editor = start()
    assert said in editor.warning
    editor.editor.close()
    stored = json.loads((home / "settings.json").read_text())
    assert (stored["theme"], stored["recent"], stored["pen_size"]) == ("dark", ["a.png"], 9)
    assert (home / "settings-damaged.json").read_text() == text and not start().warning


def test_a_drawing_that_has_imported_its_own_file_still_saves(blank, work):
    blank.editor.opening.import_file(work)
    assert not blank.finish().save().finish().warning
    assert [layer.kind for layer in read_document(work).document.layers] == ["pen", "picture"]


def test_two_openings_that_wait_together_are_asked_about_in_turn(cleaned, page):
    cleaned.session.set_dragging(True)
    cleaned.open(page).blank().slide(gaps=0.9)
    cleaned.answers = ["Discard", "Discard"]
    cleaned.session.set_dragging(False)
    assert cleaned.finish().names == ["Pen"] and cleaned.session.name == "Untitled"
