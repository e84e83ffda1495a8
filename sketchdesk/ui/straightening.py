"""Finds the page in a photo, lets the artist move its corners, and straightens the document."""

from dataclasses import replace

import numpy as np

from sketchdesk.cleanup.page.corners import find_corners
from sketchdesk.cleanup.page_finder import straightened_document
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document
from sketchdesk.formats.raster import flattened
from sketchdesk.formats.scan import Scan
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.cleaning import Cleaner
from sketchdesk.ui.tools.corners import Corners


class Straightener:
    def __init__(self, canvas: Canvas, cleaner: Cleaner) -> None:
        self.tool = Corners(canvas)
        self._canvas, self._desk, self._cleaner = canvas, canvas.desk, cleaner
        self._lane = canvas.desk.lane()

    def find_page(self) -> None:
        document = self._desk.document
        photos = tuple(replace(layer, opacity=1) for layer in document.layers if layer.picture)

        def show(corners: Array | None) -> None:
            if corners is None:
                self._desk.said.emit("No page edges were found. Drag the corners to where they are.")
            inset = np.array([[0.05, 0.05], [0.95, 0.05], [0.95, 0.95], [0.05, 0.95]]) * document.size
            self.tool.points = inset if corners is None else corners.astype(float)
            self._canvas.update()

        self.tool.points = np.zeros((0, 2))
        self._lane.submit(
            lambda _: find_corners(Scan(np.asarray(flattened(replace(document, layers=photos))))),
            show,
            "Finding the page",
        )

    def apply(self) -> None:
        document, corners = self._desk.document, self.tool.points.copy()

        def show(straight: Document) -> None:
            if self._desk.document is not document:
                self._desk.warned.emit("The drawing changed meanwhile, so it was not straightened.")
                return
            self._desk.edit(straight, "Straighten")
            layer = self._cleaner.ink_layer
            if not (layer and layer.cleaning and layer.cleaning.edited):
                self._cleaner.clean()

        if len(corners):
            self._cleaner.lane.cancel()
            self._lane.submit(lambda _: straightened_document(document, corners), show, "Straightening")
