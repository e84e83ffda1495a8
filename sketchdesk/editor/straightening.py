"""Finds the page in a photo, and straightens the whole document to its corners."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sketchdesk.cleanup.page.corners import find_corners
from sketchdesk.cleanup.page.straightening import straightened, straightening
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document, Layer, Picture
from sketchdesk.drawing.warping import warped
from sketchdesk.editor.cleaning import Cleaning
from sketchdesk.editor.jobs import CancelPolicy
from sketchdesk.editor.session import Session
from sketchdesk.editor.slow_edits import Edit, SlowEdit
from sketchdesk.errors import CancelToken
from sketchdesk.formats.raster import flattened
from sketchdesk.formats.scan import Scan

INSET = np.array([[0.05, 0.05], [0.95, 0.05], [0.95, 0.95], [0.05, 0.95]])  # the corners offered when none are found


@dataclass(frozen=True, eq=False, kw_only=True)
class Straighten(SlowEdit):
    """Every layer moves with the page, and so do corrections and hand edits."""

    corners: Array
    page: tuple[int, int]  # the size of the page that they were placed on

    activity = "Straightening"
    moves_page = True

    def obstacle(self, document: Document) -> str:
        return "" if document.size == self.page else "The page has changed, so it was not straightened."

    def inputs(self, document: Document) -> object:
        return document

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        to_photo, size = straightening(document.size, self.corners)
        to_page = np.linalg.inv(to_photo)

        def moved(layer: Layer) -> Layer:
            cancel.check()
            if not layer.picture:
                return warped(layer, lambda points: cv2.perspectiveTransform(points[None].astype(float), to_page)[0])
            return replace(
                layer, picture=Picture(straightened(_photo(document, layer), self.corners).pixels, multiplies=True)
            )

        straight = replace(document, size=size, layers=tuple(map(moved, document.layers)))
        return lambda _: straight


class Straightening:
    def __init__(self, session: Session, cleaning: Cleaning) -> None:
        self._session, self._cleaning = session, cleaning
        self._queue = session.job_queue(CancelPolicy.BUTTON_OR_ESCAPE)
        session.closing.connect(self._queue.cancel)

    def find_page(self, show: Callable[[Array], object]) -> None:
        """Gives `show` the four corners."""
        document = self._session.document
        photos = [layer for layer in document.layers if layer.picture and layer.visible]

        def found(corners: Array | None) -> None:
            if corners is None:
                self._session.status_message.emit("No sheet was found. Drag the corners to where they are.")
            show(INSET * document.size if corners is None else corners.astype(float))

        self._queue.cancel()
        self._queue.submit(lambda _: find_corners(_photo(document, *photos)), found, "Finding the page")

    def straighten(self, corners: Array) -> None:
        """Then cleans the topmost photo again, in the same step of undo."""
        session, gesture = self._session, object()

        def clean_photo() -> None:
            photos = [layer for layer in reversed(session.document.layers) if layer.picture]
            inked = [layer for layer in photos if session.document.inks_of(layer.id)]
            for photo in (inked or [layer for layer in photos if layer.visible])[:1]:
                self._cleaning.clean_layer(photo.id, gesture, "Straighten")

        edit = Straighten(label="Straighten", gesture=gesture, corners=corners.copy(), page=session.document.size)
        session.submit(edit, clean_photo)


def _photo(document: Document, *layers: Layer) -> Scan:
    shown = tuple(replace(layer, visible=True, opacity=1) for layer in layers)
    return Scan(np.asarray(flattened(replace(document, layers=shown))))
