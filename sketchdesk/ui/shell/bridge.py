"""What the editor needs from Qt: a way back to the GUI thread, and dialogs for its questions."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from sketchdesk.editor.jobs import Callback
from sketchdesk.ui.widgets import dialogs


class Mailbox(QObject):
    """Makes calls on the GUI thread that were posted from any other."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callback) -> None:
        self._posted.emit(call)

    def _call(self, call: Callback) -> None:
        call()


class DialogPrompts:
    def __init__(self, window: QWidget) -> None:
        self._window = window

    def ask(self, question: str, answers: Sequence[str]) -> str | None:
        return dialogs.ask(self._window, question, answers)

    def choose_target(self, title: str, suggestion: Path, description: str) -> Path | None:
        kinds = f"{description} (*{suggestion.suffix})"
        chosen = QFileDialog.getSaveFileName(self._window, title, str(suggestion), kinds)[0]
        return Path(chosen) if chosen else None

    def choose_page(self, count: int) -> int | None:
        question = f"This file has {count} pages. To clean them all, use Clean Many Pages.\n\nOpen page:"
        page, accepted = QInputDialog.getInt(self._window, "Open", question, 1, 1, count)
        return page if accepted else None
