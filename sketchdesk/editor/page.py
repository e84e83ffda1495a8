"""Edits that move the whole page, or whole layers on it."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document, box_of_layers
from sketchdesk.drawing.ink import Box, corners_of, move, scaling
from sketchdesk.drawing.page import fitted_page, moved_layer, moved_page
from sketchdesk.editor.session import Session
from sketchdesk.editor.slow_edits import DocumentEdit
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.limits import check_size

Size = tuple[int, int]


class PageEdit(DocumentEdit):
    activity = "Changing the page"
    moves_page = True


def rotate(session: Session, degrees: float) -> None:
    """Clockwise. The page grows to keep its corners."""
    cosine, sine = (round(each(math.radians(degrees)), 12) for each in (math.cos, math.sin))
    _turn(session, np.array([[cosine, -sine], [sine, cosine]]), "Rotate Page")


def flip(session: Session, is_horizontal: bool) -> None:
    _turn(session, np.diag([-1.0, 1.0] if is_horizontal else [1.0, -1.0]), "Flip Page")


def crop(session: Session, box: Box) -> None:
    """A box that passes the edge adds paper. What is cut off is kept, out of sight."""
    left, top, right, bottom = map(round, box)
    size, page = (right - left, bottom - top), session.document.size

    def cropped(document: Document) -> Document:
        if document.size != page:
            raise SketchDeskError("The page has changed, so it was not cropped.")
        check_size(size)
        return moved_page(document, scaling(1, 1, (-left, -top)), size, document.dpi)

    _submit(session, "Crop", cropped)


def resize(session: Session, size: Size, dpi: float | None, scales_drawing: bool = True) -> None:
    """The drawing goes in the middle. With no `dpi`, the page keeps its resolution."""

    def resized(document: Document) -> Document:
        check_size(size)
        resolution = (dpi, dpi) if dpi else document.dpi
        if scales_drawing:
            return fitted_page(document, size, resolution)
        # It keeps its size on paper if that is known, and otherwise its pixels.
        factors = np.divide(resolution, document.dpi) if resolution and document.dpi else np.ones(2)
        across, down = np.rint((size - factors * document.size) / 2)
        return moved_page(document, scaling(factors[0], factors[1], (across, down)), size, resolution)

    _submit(session, "Resize Page", resized)


def set_resolution(session: Session, dpi: float) -> None:
    """Sets how large the page prints, and changes no pixel."""
    if (dpi, dpi) != session.document.dpi:
        session.edit(replace(session.document, dpi=(dpi, dpi)), "Print Size")


def box_of_art(document: Document) -> Box | None:
    """Around the lines that are shown, within the page."""
    if not (lines := [layer for layer in document.finished().layers if layer.holds_lines and layer.marks]):
        return None
    left, top, right, bottom = np.clip(box_of_layers(lines), 0, document.size * 2).tolist()
    return (left, top, right, bottom) if left < right and top < bottom else None


def move_layers(session: Session, ids: frozenset[str], matrix: Array, label: str) -> None:
    def moved(document: Document) -> Document:
        together = document.linked_to(ids)
        return replace(
            document,
            layers=tuple(moved_layer(each, matrix) if each.id in together else each for each in document.layers),
        )

    session.submit(DocumentEdit(label=label, change=moved))


def _turn(session: Session, linear: Array, label: str) -> None:
    def turned(document: Document) -> Document:
        corners = move(corners_of((0, 0, *document.size)), np.column_stack([linear, (0, 0)]))
        width, height = np.rint(np.ptp(corners, axis=0)).astype(int).tolist()
        check_size((width, height))
        dpi = document.dpi[::-1] if document.dpi and not linear[0, 0] else document.dpi
        return moved_page(document, np.column_stack([linear, -corners.min(0)]), (width, height), dpi)

    _submit(session, label, turned)


def _submit(session: Session, label: str, change: Callable[[Document], Document]) -> None:
    session.submit(PageEdit(label=label, change=change))
