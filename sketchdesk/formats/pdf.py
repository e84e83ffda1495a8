"""PDF: reads pages as pictures, and writes strokes as vectors."""

import threading
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

from PIL import Image, ImageColor

from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.edges import edge_curves
from sketchdesk.formats.limits import check_size
from sketchdesk.formats.paper import SCREEN_DPI

_pdfium = threading.Lock()  # the library may be used by one thread at a time


def count_pages(path: Path) -> int:
    with _pdfium, _open(path) as pdf:
        return len(pdf)


def render_page(path: Path, index: int) -> Image.Image:
    from sketchdesk.formats.pdf_resolution import size_and_dpi

    with _pdfium, _open(path) as pdf:
        page, (inches, dpi) = pdf[index], size_and_dpi(pdf, index)
        width, height = page.get_size()
        size = max(round(inches[0] * dpi), 1), max(round(inches[1] * dpi), 1)
        check_size(size)
        # The library rounds sizes up, so the scale stays a hair below the exact one.
        image: Image.Image = (
            page.render(min(size[0] / width, size[1] / height) - 1e-9, rev_byteorder=True).to_pil().copy()
        )
    image.info["dpi"] = dpi, dpi
    return image


def join_pages(paths: Iterable[Path], stream: BinaryIO) -> None:
    """Writes the pages of several PDFs as one. Each file is read before the next is asked for."""
    import pypdfium2

    with _pdfium:
        book = pypdfium2.PdfDocument.new()
    try:
        for path in paths:
            with _pdfium, _open(path) as pdf:
                book.import_pages(pdf)
        with _pdfium:
            book.save(stream)
    finally:
        with _pdfium:
            book.close()


def _open(path: Path) -> Any:
    import pypdfium2

    try:
        return pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise ValueError("the PDF needs a password" if locked else "the PDF is damaged or cut short") from error


def pdf_bytes(document: Document) -> bytes:
    """Each layer is a transparency group, so that its strokes do not darken where they cross."""
    (width, height), (across, down) = document.size, document.dpi or (SCREEN_DPI, SCREEN_DPI)
    layers = list(enumerate(document.layers, 5))
    forms = " ".join(f"/L{number} {number} 0 R" for number, _ in layers)
    states = " ".join(f"/O{number} <</ca {layer.opacity:.3f}>>" for number, layer in layers)
    to_points = f"{72 / across:.8f} 0 0 {-72 / down:.8f} 0 {72 * height / down:.4f} cm "
    form = f"/Type /XObject /Subtype /Form /BBox [0 0 {width} {height}] /Resources <<>> /Group <</S /Transparency>>"
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        b"<</Type /Pages /Kids [3 0 R] /Count 1>>",
        f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 {72 * width / across:.4f} {72 * height / down:.4f}]"
        f" /Contents 4 0 R /Resources <</XObject <<{forms}>> /ExtGState <<{states}>>>>>>".encode(),
        _stream("", to_points + " ".join(f"/O{number} gs /L{number} Do" for number, _ in layers)),
        *(_stream(form, _drawing(layer)) for _, layer in layers),
    ]
    body, table = bytearray(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"), b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    count = len(objects) + 1
    return bytes(body) + b"xref\n0 %d\n%strailer\n<</Size %d /Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (
        count,
        table,
        count,
        len(body),
    )


def _stream(entries: str, content: str) -> bytes:
    packed = zlib.compress(content.encode())
    return b"<<%s /Filter /FlateDecode /Length %d>>\nstream\n%s\nendstream" % (entries.encode(), len(packed), packed)


def _drawing(layer: Layer) -> str:
    parts = []
    for mark, rings in zip(layer.marks, edge_curves(layer.marks), strict=True):
        levels = [f"{level / 255:.3f}" for level in ImageColor.getrgb(mark.colour)]
        # Grey prints with the black plate alone, where RGB black would be built from four.
        parts.append(f"{levels[0]} g" if len(set(levels)) == 1 else f"{' '.join(levels)} rg")
        for ring in rings:
            parts.append(
                ("%.2f %.2f m " + ("%.2f " * 6 + "c ") * (len(ring) // 3) + "h") % tuple(ring.ravel().tolist())
            )
        parts.append("f\n")
    return " ".join(parts)
