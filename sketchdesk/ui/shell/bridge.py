"""Between Qt and the editor: a way back to the GUI thread, files from the system, and dialogs for its questions."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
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


class FileRequests(QObject):
    """macOS hands over files from Finder and the Dock as events, one for each, and never as arguments."""

    def __init__(self, parent: QObject, open_files: Callable[[list[Path]], object]) -> None:
        super().__init__(parent)
        self._open_files, self._paths = open_files, list[Path]()
        self._gathering = QTimer(self, singleShot=True, interval=100)
        self._gathering.timeout.connect(self._hand_over)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return False
        self._paths.append(Path(event.file()))
        self._gathering.start()
        return True

    def _hand_over(self) -> None:
        paths, self._paths = self._paths, []
        self._open_files(paths)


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
        question = f"This file has {count} pages. Import page:"
        page, accepted = QInputDialog.getInt(self._window, "Import", question, 1, 1, count)
        return page if accepted else None
