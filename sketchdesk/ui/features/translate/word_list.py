"""Choosing a word: by typing it, or from pictures."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QIcon
from PySide6.QtWidgets import (
    QCompleter,
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QListView,
    QListWidget,
    QVBoxLayout,
    QWidget,
)

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.editor.translating import Translating
from sketchdesk.translation.topics import TOPICS
from sketchdesk.translation.words import OTHERS, TAUGHT, Entry
from sketchdesk.ui.features.translate.painting import thumbnail
from sketchdesk.ui.widgets.controls import button

PICTURE = 76  # pixels
SUGGESTED, ALL = "Like my drawing", "All"


class WordBox(QLineEdit):
    """Whatever is typed and not chosen gives way to the chosen word again."""

    entered = Signal(str)

    def __init__(self) -> None:
        super().__init__(placeholderText="Redraw it as…")
        self.entries: list[Entry] = []
        self._label, self._offered = "", QStringListModel(self)
        completer = QCompleter(self._offered, self)
        completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        completer.setMaxVisibleItems(12)
        self.setCompleter(completer)
        self.textEdited.connect(self._offer)
        completer.activated.connect(self.entered)
        self.returnPressed.connect(lambda: self.entered.emit(self.text()))

    def show_word(self, entry: Entry, even_while_typing: bool = False) -> None:
        self._label = entry.label if entry.word else ""
        if even_while_typing or not (self.hasFocus() and self.isModified()):
            self.setText(self._label)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.setText(self._label)

    def _offer(self, text: str) -> None:
        labels = [entry.label for entry in self.entries if entry.matches(text)]
        self._offered.setStringList(sorted(labels, key=lambda label: not label.casefold().startswith(text.casefold())))


class _Pictures(QStringListModel):
    """Each is painted when it first comes into view."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.drawings: dict[str, Polylines] = {}
        self._icons: dict[str, QIcon] = {}

    def forget(self) -> None:
        self.drawings, self._icons = {}, {}

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.DecorationRole:
            return super().data(index, role)
        label = super().data(index)
        if label not in self._icons and label in self.drawings:
            self._icons[label] = thumbnail(self.drawings[label], PICTURE)
        return self._icons.get(label) or thumbnail(Polylines.of([]), PICTURE)


class WordPictures(QDialog):
    chosen = Signal(Entry)
    teaching_wanted = Signal()

    def __init__(self, parent: QWidget, translating: Translating) -> None:
        super().__init__(parent)
        self.setWindowTitle("Redraw It As")
        self._translating = translating
        self._entries: Sequence[Entry] = []
        self._suggested: list[Entry] = []
        self.listed: list[Entry] = []
        self.search, self.topics, self.pictures = QLineEdit(placeholderText="Search"), QListWidget(), QListView()
        self._model = _Pictures(self)
        self.pictures.setModel(self._model)
        self.pictures.setViewMode(QListView.ViewMode.IconMode)
        self.pictures.setMovement(QListView.Movement.Static)
        self.pictures.setResizeMode(QListView.ResizeMode.Adjust)
        self.pictures.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.pictures.setIconSize(QSize(PICTURE, PICTURE))
        self.pictures.setGridSize(QSize(PICTURE + 32, PICTURE + 2 * self.fontMetrics().lineSpacing() + 8))
        self.pictures.setItemAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.pictures.setWordWrap(True)
        self.teach = button("Teach a Word…", self._teach)
        side, layout = QVBoxLayout(), QHBoxLayout(self)
        for widget in (self.search, self.topics, self.teach):
            widget.setFixedWidth(150)
            side.addWidget(widget)
        layout.addLayout(side)
        layout.addWidget(self.pictures)
        self.resize(QSize(860, 560).boundedTo(self.screen().availableSize() * 0.9))

        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(lambda: self._choose(0))
        self.topics.currentRowChanged.connect(lambda: self.search.clear() if self.search.text() else self._list())
        self.pictures.clicked.connect(lambda index: self._choose(index.row()))
        self.pictures.activated.connect(lambda index: self._choose(index.row()))

    def offer(self, entries: Sequence[Entry], suggested: list[Entry]) -> None:
        self._entries, self._suggested = entries, suggested
        self._model.forget()
        used = {entry.topic for entry in entries}
        self.topics.clear()
        self.topics.addItems(
            [*[SUGGESTED] * bool(suggested), ALL, *(each for each in (TAUGHT, *TOPICS, OTHERS) if each in used)]
        )
        self.topics.setCurrentRow(0)
        self.search.setFocus()
        self.open()

    def _list(self) -> None:
        topic = item.text() if (item := self.topics.currentItem()) else ""
        if text := self.search.text().strip():
            self.listed = [entry for entry in self._entries if entry.matches(text)]
        else:
            self.listed = (
                self._suggested
                if topic == SUGGESTED
                else [each for each in self._entries if topic in (ALL, each.topic)]
            )
        self._model.setStringList([entry.label for entry in self.listed])
        missing = [entry for entry in self.listed if entry.label not in self._model.drawings]

        def found(drawings: list[Polylines]) -> None:
            self._model.drawings.update(zip((entry.label for entry in missing), drawings, strict=True))
            self.pictures.viewport().update()

        self._translating.find_pictures(missing, found)

    def _choose(self, index: int) -> None:
        if self.isVisible() and index < len(self.listed):
            self.accept()
            self.chosen.emit(self.listed[index])

    def _teach(self) -> None:
        self.accept()
        self.teaching_wanted.emit()
