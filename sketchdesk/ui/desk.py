"""The state that the canvas and all panels share: the document, its history, the active layer and the selection."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import MOST_LAYERS, MOST_MARKS, Document, Layer
from sketchdesk.drawing.history import History
from sketchdesk.drawing.ink import Box, Ink, Mark, bounds_of, box_around
from sketchdesk.drawing.pen import PenStyle
from sketchdesk.ui.jobs import Lane
from sketchdesk.ui.settings import Settings

NO_PAGE = Document((1, 1))


@dataclass(frozen=True, eq=False)
class Selection:
    marks: Ink = ()  # of the active layer
    area: Array | None = None  # the edge that was drawn around them

    @cached_property
    def box(self) -> Box:
        return box_around(bounds_of(self.marks).reshape(-1, 2))


class Desk(QObject):
    changed = Signal()  # anything here
    opened = Signal()  # another document
    rewound = Signal()  # by undo or redo
    said = Signal(str)  # a passing remark, for the status bar
    warned = Signal(str)  # something that the user must see
    work_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = Settings.load()
        self.lanes: list[Lane] = []
        self.history = History(NO_PAGE)
        self.saved: Document | None = NO_PAGE
        self.name = ""
        self.path: Path | None = None  # where Save writes
        self.sources: list[Path] = []  # files that were read, and must never be written
        self.selection = Selection()
        self._active: str | None = None

    def lane(self) -> Lane:
        lane = Lane(self)
        lane.failed.connect(self.warned)
        lane.busy_changed.connect(self.work_changed)
        self.lanes.append(lane)
        return lane

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def has_page(self) -> bool:
        return self.document is not NO_PAGE

    @property
    def is_modified(self) -> bool:
        return self.document is not self.saved

    @property
    def layer(self) -> Layer | None:
        return self.document.find(self._active) or next(reversed(self.document.layers), None)

    @property
    def stroke_layer(self) -> Layer | None:
        """The active layer, if its strokes can be seen and so edited."""
        return layer if (layer := self.layer) and layer.visible and not layer.picture else None

    @property
    def pen(self) -> PenStyle:
        own = self.settings
        return PenStyle(own.pen_size, own.pen_colour, own.pen_smoothing, own.pen_taper, own.pen_firmness)

    def open(
        self, document: Document, name: str, path: Path | None = None, sources: Iterable[Path] = (), saved: bool = True
    ) -> None:
        self.history, self.saved = History(document), document if saved else None
        self.name, self.path, self.sources = name, path, list(sources)
        self._active, self.selection = None, Selection()
        self.opened.emit()
        self.changed.emit()

    def edit(
        self,
        document: Document,
        label: str,
        gesture: object = None,
        activate: str | None = None,
        select: Ink | None = None,
    ) -> None:
        """Every change to the document comes through here, so that every one can be undone."""
        if len(document.layers) > MOST_LAYERS or any(len(layer.marks) > MOST_MARKS for layer in document.layers):
            self.warned.emit(f"A drawing can have {MOST_LAYERS} layers, of {MOST_MARKS:,} strokes each.")
            return
        before = self.layer
        self.history.record(document, label, gesture)
        self._active = activate or (before.id if before else None)
        if select is not None:
            self.selection = Selection(select)
        self._settle(None if select is not None else before)

    def edit_marks(self, marks: Ink, label: str, gesture: object = None, select: Ink | None = None) -> None:
        assert self.layer
        self.edit(self.document.with_layer(self.layer.edited(marks)), label, gesture, select=select)

    def add_marks(self, marks: Ink, label: str, select: bool = False) -> None:
        """To the active layer, or to a new one if that is a scan or is hidden."""
        layer = self.stroke_layer or Layer(self.document.unused_name("Pen"))
        self.edit(
            self.document.with_layer(layer.edited(layer.marks + marks)),
            label,
            None,
            layer.id,
            marks if select else None,
        )

    def with_selection_as(self, marks: Iterable[Mark | None]) -> Ink:
        """The active layer's marks, with each selected one swapped for the next of `marks`."""
        assert self.layer
        swaps = dict(zip(self.selection.marks, marks, strict=True))
        return tuple(kept for mark in self.layer.marks if (kept := swaps.get(mark, mark)))

    def activate(self, layer_id: str) -> None:
        before, self._active = self.layer, layer_id
        self._settle(before)

    def select(self, selection: Selection) -> None:
        self.selection = selection
        self.changed.emit()

    def undo(self) -> None:
        self._rewind(self.history.undo)

    def redo(self) -> None:
        self._rewind(self.history.redo)

    def _rewind(self, step: Callable[[], None]) -> None:
        before = self.layer
        step()
        self.rewound.emit()
        self._settle(before)

    def _settle(self, before: Layer | None) -> None:
        """Marks that have left the active layer leave the selection too."""
        layer = self.stroke_layer
        if before and self.selection.marks and (not layer or layer.marks is not before.marks):
            present = set(layer.marks if layer else ())
            self.selection = replace(
                self.selection, marks=tuple(mark for mark in self.selection.marks if mark in present)
            )
        self.changed.emit()
