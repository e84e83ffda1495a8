"""All that the canvas knows of a tool."""

from typing import Protocol

from PySide6.QtGui import QCursor, QPainter

from sketchdesk.ui.canvas.pointer import Touch


class Tool(Protocol):
    edits: bool  # whether a drag reads or changes the document, so that jobs' results must wait for the lift

    def claims(self, touch: Touch) -> bool:
        """For a tool on standby: whether it takes this touch from the current tool."""

    def cursor(self, touch: Touch | None = None) -> QCursor: ...

    def press(self, touch: Touch) -> None:
        """A drag begins."""

    def drag(self, touch: Touch) -> None:
        """The pen moves while down. A shortcut may have changed the document or the selection since the press."""

    def lift(self, touch: Touch) -> None:
        """The drag ends."""

    def abandon(self) -> None:
        """The drag ends, and must change nothing more."""

    def escape(self) -> bool:
        """Whether the tool had a use for the Esc key."""

    def paint(self, painter: QPainter) -> None:
        """Draws over the page, in screen coordinates."""
