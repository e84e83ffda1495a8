import errno
import os
import subprocess
import sys
import zipfile

import pytest
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from helpers import ink_of
from sketchdesk.formats.openraster import read_document
from sketchdesk.ui.widgets import dialogs

LINE = [(100, 100), (400, 300)]
DOOMED = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from artist import Artist
from sketchdesk.ui.features import FEATURES
from sketchdesk.ui.shell.window import Window

application = QApplication([])
artist = Artist(Window(FEATURES))
artist.window.show()
artist.window.greet(Path(sys.argv[1]))
artist.wait(lambda: artist.session.layer and artist.session.layer.cleaning)
artist.draw([(20, 20), (400, 20)])
artist.wait(artist.editor.recovery.file.exists)
print(len(artist.marks), flush=True)
application.exec()
"""


def test_work_is_recovered_after_a_kill_and_exported(launch, rough, choose, tmp_path):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", DOOMED, rough], stdout=subprocess.PIPE, env=environment) as doomed:
        try:
            count = int(doomed.stdout.readline())
            assert not launch().warning  # a living window's work is not offered
        finally:
            doomed.kill()
    artist = launch()
    assert "“rough”" in artist.warning
    artist.window.banner.buttons[0].click()
    artist.wait()
    assert artist.layer_names == ["Rough", "Ink"] and len(artist.marks) == count and artist.session.is_modified

    choose(tmp_path / "ink.png")
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().accept())
    artist.press("Ctrl+E")
    assert ink_of(Image.open(tmp_path / "ink.png"))[20, 200]
    choose(tmp_path / "work")
    artist.press("Ctrl+S")
    assert len(read_document(tmp_path / "work.ora").document.layers[1].marks) == count
    assert not list(tmp_path.glob("home/recovery/*.ora"))


@pytest.mark.parametrize(
    ("button", "closes", "saves"), [("Cancel", False, False), ("Discard", True, False), ("Save", True, True)]
)
def test_closing_asks_about_unsaved_work(artist, answer, choose, tmp_path, button, closes, saves):
    artist.draw(LINE)
    questions = answer(button)
    choose(tmp_path / "work.ora")
    artist.window.close()
    artist.wait(lambda: artist.window.isVisible() != closes)
    assert len(questions) == 1 and (tmp_path / "work.ora").exists() == saves


def test_cancelling_the_save_dialog_keeps_the_window_and_the_work(artist, answer, choose, rough):
    artist.draw(LINE)
    answer("Save")
    choose("")
    artist.window.close()
    artist.editor.opening.open(rough)
    artist.wait()
    assert artist.window.isVisible() and artist.layer_names == ["Pen"]


def test_undoing_back_to_the_saved_state_is_not_a_change(artist, choose, tmp_path):
    artist.draw(LINE)
    choose(tmp_path / "work.ora")
    artist.press("Ctrl+S")
    artist.draw(LINE)
    assert artist.window.isWindowModified()
    artist.press("Ctrl+Z")
    assert not artist.window.isWindowModified() and artist.session.settings.recent == [str(tmp_path / "work.ora")]


def test_a_full_disk_leaves_the_old_file_and_the_drawing(artist, choose, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    choose(path := tmp_path / "work.ora")
    artist.press("Ctrl+S")
    before = path.read_bytes()
    artist.draw(LINE)
    monkeypatch.setattr(os, "fsync", full)
    artist.press("Ctrl+S")
    assert "No space left" in artist.warning and artist.session.is_modified and artist.marks
    assert path.read_bytes() == before and not list(tmp_path.glob(".*"))


def test_a_file_that_is_not_ours_is_never_saved_over(launch, choose, rough, tmp_path):
    with zipfile.ZipFile(foreign := tmp_path / "krita.ora", "w") as archive:
        archive.writestr(
            "stack.xml", '<image w="480" h="440"><stack><layer name="Sketch" src="a.png"/></stack></image>'
        )
        archive.write(rough, "a.png")
    before = foreign.read_bytes()
    artist = launch(foreign)
    artist.draw(LINE)
    choose(foreign)
    artist.press("Ctrl+S")
    assert foreign.read_bytes() == before and "never replaced" in artist.warning
    choose(tmp_path / "mine.ora")
    artist.press("Ctrl+S")
    assert [layer.name for layer in read_document(tmp_path / "mine.ora").document.layers] == ["Sketch", "Pen"]


def test_damaged_settings_do_not_stop_the_window(launch, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "settings.json").write_text('{"pen_size": "wide"')
    assert launch().session.settings.pen.size == 4


def test_a_failed_autosave_is_tried_again_unasked(launch, monkeypatch):
    def fail_once(descriptor):
        monkeypatch.setattr(os, "fsync", fsync)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("sketchdesk.ui.features.files.feature.AUTOSAVE_DELAY", 200)
    artist, fsync = launch(), os.fsync
    artist.do("blank")
    monkeypatch.setattr(os, "fsync", fail_once)
    artist.draw(LINE, wait=False)
    artist.watch(lambda: "No space left" in artist.warning)
    artist.wait(lambda: not artist.warning)
    assert read_document(artist.editor.recovery.file).document.layers[0].marks


@pytest.mark.parametrize(("key", "expected"), [(Qt.Key.Key_Return, "Save As…"), (Qt.Key.Key_Escape, None)])
def test_no_key_gives_an_answer_that_destroys_work(qtbot, key, expected):
    QTimer.singleShot(0, lambda: QTest.keyClick(QApplication.activeModalWidget(), key))
    assert dialogs.ask(None, "<b>Which?", ("Save As…", "Replace")) == expected
