"""The dialog in which words are taught, changed and forgotten."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QGridLayout,
    QListView,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from sketchdesk.drawing.playback import KEPT
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.editor.editor import Editor
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.translation import taught
from sketchdesk.translation.examples import examples_in
from sketchdesk.ui.features.translate.painting import paint_lines, polygons, thumbnail
from sketchdesk.ui.widgets import dialogs
from sketchdesk.ui.widgets.controls import button, note, row

PAD, EXAMPLE = 280, 72  # pixels
STEADYING = 2  # steps of 2 px over which a line on the pad is smoothed


class Pad(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(PAD, PAD)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._strokes: list[list[tuple[float, float]]] = []

    @property
    def lines(self) -> Polylines:
        even = Polylines.of([np.array(points) for points in self._strokes]).resampled(2)
        return Polylines(even.blur(even.points, STEADYING), even.counts)

    def clear(self) -> None:
        self._strokes = []
        self.update()
        self.changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._strokes.append([])
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._strokes:
            self._strokes[-1].append((event.position().x(), event.position().y()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            if not self._strokes:
                painter.setPen(QColor("#8a8e96"))
                painter.drawText(
                    QRectF(self.rect()), Qt.AlignmentFlag.AlignCenter, "Draw an example here,\nor drop files in"
                )
            paint_lines(painter, polygons(self.lines), KEPT, 2)


class TeachDialog(QDialog):
    """Closing it keeps what was put in, until it is taught."""

    changed = Signal(str)  # the word that was taught, or nothing if one was forgotten

    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent)
        self.setAcceptDrops(True)
        self.setWindowTitle("Teach a Word")
        self._translating, self._settings = editor.translating, editor.session.settings
        self.queue = editor.session.job_queue()
        self._drawings: list[Polylines] = []
        self._opened = ""  # the taught word whose examples these began as
        self.name = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        name = self.name.lineEdit()
        assert name
        name.setPlaceholderText("A new word, or a taught one to change")
        name.setMaxLength(taught.LONGEST_NAME)
        self.name.setCompleter(None)  # type: ignore[arg-type]
        self.pad, self.examples, self.advice = Pad(), QListWidget(), note()
        self.examples.setViewMode(QListView.ViewMode.IconMode)
        self.examples.setMovement(QListView.Movement.Static)
        self.examples.setResizeMode(QListView.ResizeMode.Adjust)
        self.examples.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.examples.setIconSize(QSize(EXAMPLE, EXAMPLE))
        self.examples.setSpacing(3)
        self.add, self.clear = button("Add This", self._add_drawn), button("Clear", self.pad.clear)
        self.from_page = button("From the Page", lambda: self._add([self._translating.strokes_in_hand()]))
        self.from_page.setToolTip("Add the selection, or the thing that you are drawing")
        self.from_files, self.remove = button("From Files…", self._browse), button("Remove", self._remove)
        self.forget, self.teach = button("Forget Word…", self._forget), button("Teach", self._teach, primary=True)
        layout = QGridLayout(self)
        layout.addWidget(self.name, 0, 0, 1, 2)
        layout.addWidget(self.pad, 1, 0)
        layout.addWidget(self.examples, 1, 1)
        layout.addWidget(row(self.add, self.clear, None), 2, 0)
        layout.addWidget(row(self.from_page, self.from_files, self.remove, None), 2, 1)
        layout.addWidget(self.advice, 3, 0, 1, 2)
        layout.addWidget(row(self.forget, None, button("Close", self.reject), self.teach), 4, 0, 1, 2)

        self.name.activated.connect(lambda index: self._open(self.name.itemText(index)))
        self.name.editTextChanged.connect(lambda: self._refresh())
        self.pad.changed.connect(self._refresh)
        self.examples.itemSelectionChanged.connect(self._refresh)

    def begin(self) -> None:
        typed = self.name.currentText()
        with QSignalBlocker(self.name):
            self.name.clear()
            self.name.addItems(list(taught.lessons()))
            self.name.setCurrentIndex(-1)
            self.name.setEditText(typed)
        self._refresh(" ".join(taught.problems()))
        self.show()
        self.raise_()

    def add_files(self, paths: Sequence[Path]) -> None:
        def read(cancel: CancelToken) -> tuple[list[Polylines], list[str]]:
            drawings, problems = [], []
            for path in paths:
                cancel.check()
                try:
                    drawings += examples_in(path)
                except SketchDeskError as error:
                    problems.append(str(error))
            return drawings, problems

        self.queue.submit(read, lambda found: self._add(found[0], " ".join(found[1][:3])), "Reading examples")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add_files([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def _browse(self) -> None:
        names = QFileDialog.getOpenFileNames(self, "Stroke Files or Line Images", str(self._settings.folder))[0]
        self.add_files([Path(name) for name in names])

    def _add_drawn(self) -> None:
        self._add([self.pad.lines])
        self.pad.clear()

    def _add(self, drawings: Sequence[Polylines], problem: str = "") -> None:
        for lines in [lines for lines in drawings if lines.lengths.sum()][: taught.MOST_EXAMPLES - len(self._drawings)]:
            self._drawings.append(lines)
            self.examples.addItem(QListWidgetItem(thumbnail(lines, EXAMPLE), ""))
        self._refresh(problem)

    def _remove(self) -> None:
        for index in sorted(map(self.examples.row, self.examples.selectedItems()), reverse=True):
            del self._drawings[index]
            self.examples.takeItem(index)
        self._refresh()

    def _open(self, word: str) -> None:
        """Examples that belong to no word yet are kept, and go to this one."""
        lesson, loose = taught.lessons().get(word), [] if self._opened else self._drawings
        if word != self._opened:
            self._opened, self._drawings = word, []
            self.examples.clear()
            self._add([*(lesson.drawings if lesson else []), *loose])

    def _teach(self) -> None:
        """Under another name than it was opened by, a word is renamed. A name that is taken gains the examples."""
        word, drawings = self.name.currentText(), [*self._drawings, self.pad.lines]
        is_same = taught.plain(word) == taught.plain(self._opened)
        try:
            lesson = (taught.store if is_same else taught.teach)(word, drawings)
            if self._opened and not is_same:
                taught.forget(self._opened)
        except SketchDeskError as error:
            self._refresh(str(error))
            return
        self._finish(lesson.word)

    def _forget(self) -> None:
        if dialogs.ask(self, f"Delete the word {self._opened} and its examples?", ["Delete"]):
            try:
                taught.forget(self._opened)
            except SketchDeskError as error:
                self._refresh(str(error))
                return
            self._finish("")

    def _finish(self, word: str) -> None:
        self._opened, self._drawings = "", []
        for widget in (self.examples, self.pad, self.name):
            widget.clear()
        self.accept()
        self.changed.emit(word)

    def _refresh(self, problem: str = "") -> None:
        is_drawn, word = bool(self.pad.lines.lengths.sum()), self.name.currentText().strip()
        needed = 0 if not self._opened and taught.is_taught(word) else taught.FEWEST_EXAMPLES
        missing = needed - len(self._drawings) - is_drawn
        ready = "More examples, of other shapes, suit more drawings." if word else "Give the word a name."
        self.advice.setText(problem or (f"Add {missing} more example{'s' * (missing > 1)}." if missing > 0 else ready))
        self.teach.setText("Rename" if self._opened and taught.plain(word) != taught.plain(self._opened) else "Teach")
        self.teach.setEnabled(missing <= 0 and bool(word))
        self.add.setEnabled(is_drawn)
        self.remove.setEnabled(bool(self.examples.selectedItems()))
        self.forget.setEnabled(bool(self._opened))
