import pytest
from PySide6.QtWidgets import QFileDialog

from artist import Artist
from sketchdesk.ui.features import FEATURES
from sketchdesk.ui.launch import prepare_process
from sketchdesk.ui.shell.window import Window
from sketchdesk.ui.widgets import dialogs


@pytest.fixture
def answer(monkeypatch):
    """Sets the button that the user presses when asked, and returns the questions."""

    def set_answer(button):
        questions = []
        monkeypatch.setattr(
            dialogs,
            "ask",
            lambda _, question, answers: questions.append(question) or (button in answers and button) or None,
        )
        return questions

    return set_answer


@pytest.fixture
def choose(monkeypatch):
    """Sets the file that the user picks in the next dialogs."""

    def set_file(path):
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))

    return set_file


@pytest.fixture
def launch(qtbot, answer):
    artists = []
    answer("Discard")

    def open_window(file=None):
        prepare_process()
        window = Window(FEATURES)
        with qtbot.waitActive(window):
            window.show()
        window.greet(file)
        artists.append(Artist(window))
        artists[-1].wait()
        return artists[-1]

    yield open_window
    answer("Discard")
    for artist in artists:
        if artist.window.isVisible():
            artist.window.close()
            artist.wait(lambda artist=artist: not artist.window.isVisible())
        artist.window.deleteLater()


@pytest.fixture
def artist(launch):
    """At a blank page."""
    artist = launch()
    artist.do("blank")
    return artist
