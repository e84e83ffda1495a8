"""Undo and redo, as a list of documents."""

from dataclasses import dataclass

from sketchdesk.drawing.document import Document

MOST_STEPS = 1000


@dataclass(frozen=True)
class _Step:
    document: Document
    label: str = ""
    gesture: object = None


class History:
    def __init__(self, document: Document) -> None:
        self._steps, self._at = [_Step(document)], 0

    @property
    def document(self) -> Document:
        return self._steps[self._at].document

    @property
    def undo_label(self) -> str | None:
        return self._steps[self._at].label if self._at else None

    @property
    def redo_label(self) -> str | None:
        return self._steps[self._at + 1].label if self._at + 1 < len(self._steps) else None

    def is_continued_by(self, gesture: object) -> bool:
        return gesture is not None and gesture == self._steps[self._at].gesture and self.redo_label is None

    def record(self, document: Document, label: str, gesture: object = None) -> None:
        """Successive edits of one `gesture`, such as a drag, are undone together."""
        self._steps[self._at + (not self.is_continued_by(gesture)) :] = [_Step(document, label, gesture)]
        del self._steps[: -MOST_STEPS - 1]
        self._at = len(self._steps) - 1

    def undo(self) -> None:
        self._at = max(self._at - 1, 0)

    def redo(self) -> None:
        self._at = min(self._at + 1, len(self._steps) - 1)
