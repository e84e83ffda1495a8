"""One set of limits. Readers check them before they decode anything, and the writer and the editor keep within them."""

import numpy as np

from sketchdesk.drawing.document import MOST_LAYERS, MOST_MARKS, MOST_PIXELS, Document

LONGEST_SIDE = 32_000  # pixels; OpenCV cannot warp a longer one
MOST_PAGES = 2000
MOST_PICTURE_PIXELS = 2 * MOST_PIXELS  # in all of a document's pictures
FARTHEST = 1e8  # pixels from the page's corner
LARGEST_ARCHIVE = 4_000_000_000  # bytes, unpacked
LARGEST_TEXT = 64_000_000  # bytes of SVG, XML or JSON


def check_size(size: tuple[int, int]) -> None:
    width, height = size
    if width * height > MOST_PIXELS or max(size) > LONGEST_SIDE:
        raise ValueError(f"{width}x{height} is over the limit of {MOST_PIXELS:,} pixels, or {LONGEST_SIDE:,} on a side")
    if min(size) < 1:
        raise ValueError(f"{width}x{height} has no pixels")


def check_layer_count(count: int) -> None:
    if count > MOST_LAYERS:
        raise ValueError(f"it is over the limit of {MOST_LAYERS} layers")


def check_mark_count(count: int) -> None:
    if count > MOST_MARKS:
        raise ValueError(f"a layer is over the limit of {MOST_MARKS:,} strokes")


def check_picture_pixels(count: int) -> None:
    if count > MOST_PICTURE_PIXELS:
        raise ValueError(f"its layers are over the limit of {MOST_PICTURE_PIXELS:,} pixels in all")


def check_archive_size(size: int) -> None:
    if size > LARGEST_ARCHIVE:
        raise ValueError(f"unpacked, it is over the limit of {LARGEST_ARCHIVE // 10**9} GB")


def check_member_size(name: str, size: int, most: int) -> None:
    if size > most:
        raise ValueError(f"its {name} is over the limit of {most // 10**6} MB")


def check_document(document: Document) -> None:
    """Raises ValueError for a document that could not be opened again. It is quick enough for every edit."""
    check_size(document.size)
    check_layer_count(len(document.layers))
    sizes = [layer.picture.pixels.shape[:2] for layer in document.layers if layer.picture]
    for height, width in sizes:
        check_size((width, height))
    check_picture_pixels(sum(height * width for height, width in sizes))
    for layer in document.layers:
        corrections = layer.cleaning.corrections if layer.cleaning else ()
        check_mark_count(max(len(layer.marks), sum(len(each.marks) for each in corrections)))
        if not (np.abs(layer.bounds) < FARTHEST).all():
            raise ValueError(f"a stroke is over the limit of {FARTHEST:,.0f} pixels from the page")
