"""Copy, paste and drop. Other programs get PNG and SVG, and SketchDesk gets the strokes themselves."""

import math
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import scaling, transformed
from sketchdesk.formats import layer_data
from sketchdesk.formats.limits import LONGEST_SIDE
from sketchdesk.formats.raster import flattened, png_bytes
from sketchdesk.formats.scan import scan_of_array
from sketchdesk.formats.svg import svg_bytes
from sketchdesk.ui import editing
from sketchdesk.ui.desk import Desk
from sketchdesk.ui.files import Files
from sketchdesk.ui.images import pixels_of, qt_image

STROKES = "application/x-sketchdesk-strokes"


def copy(desk: Desk, files: Files) -> None:
    """The selection, or with none the finished line art of the whole page."""
    document, selection = desk.document, desk.selection
    marks = selection.marks or tuple(mark for layer in document.finished().layers for mark in layer.marks)
    strokes = layer_data.encode_marks(marks)

    def render(_: object) -> tuple[QImage, dict[str, bytes]]:
        page = document.finished()
        if selection.marks:
            left, top, right, bottom = selection.box
            width, height = (min(math.ceil(side) + 2, LONGEST_SIDE // 4) for side in (right - left, bottom - top))
            page = Document(
                (width, height), document.dpi, (Layer("Ink", transformed(marks, scaling(1, 1, (1 - left, 1 - top)))),)
            )
        image = flattened(page)
        return qt_image(image), {
            "image/png": png_bytes(image, page.dpi),
            "image/svg+xml": svg_bytes(page, centre_lines=False),
        }

    def offer(image: QImage | None, others: dict[str, bytes]) -> None:
        data = QMimeData()
        for kind, content in (others | {STROKES: strokes}).items():
            data.setData(kind, content)
        if image:
            data.setImageData(image)
        QGuiApplication.clipboard().setMimeData(data)

    def complete(rendered: tuple[QImage, dict[str, bytes]]) -> None:
        if _strokes_in(QGuiApplication.clipboard().mimeData()) == strokes:  # or something else has been copied since
            offer(*rendered)
            desk.said.emit("Copied the selection." if selection.marks else "Copied the line art.")

    offer(None, {})  # at once, so that a quick paste finds it
    files.writing.submit(render, complete)


def cut(desk: Desk, files: Files) -> None:
    copy(desk, files)
    editing.delete(desk, "Cut")


def can_take(data: QMimeData | None) -> bool:
    return data is not None and (data.hasFormat(STROKES) or data.hasImage() or bool(local_files(data)))


def take(data: QMimeData | None, desk: Desk, files: Files) -> None:
    if data is None or not can_take(data):
        desk.said.emit("There is no picture or drawing to paste.")
    elif (strokes := _strokes_in(data)) and desk.has_page:
        try:
            desk.add_marks(layer_data.decode_marks(strokes), "Paste", select=True)
        except (ValueError, LookupError, TypeError):
            desk.warned.emit("The strokes on the clipboard are damaged.")
    elif paths := local_files(data):
        files.open(paths[0])
    elif data.hasImage():
        image = QImage(data.imageData())
        files.take_scan(lambda: scan_of_array(pixels_of(image)), "Pasted")


def _strokes_in(data: QMimeData | None) -> bytes:
    return bytes(data.data(STROKES).data()) if data and data.hasFormat(STROKES) else b""


def local_files(data: QMimeData) -> list[Path]:
    """Only files on this computer: a link is never fetched."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
