"""The resolution that a PDF page needs: that of its finest content."""

import ctypes
import io
import math
import re
from typing import Any

import pypdfium2
from pypdfium2 import raw

VECTOR_DPI = 300
FEWEST_PIXELS = 8  # on a side; a smaller picture is a tint or a rule, and has no resolution of its own
SMALL = 0.05  # of the page; pictures that cover less are logos and stamps...
SMALL_DPI = 600  # ...and raise the resolution only this far, which shows all that the eye could see of them
MOST_ADDED = 50_000_000  # pixels to which stamps may enlarge a scan; phone apps make pages over a metre high

Size = tuple[int, int]


def size_and_dpi(pdf: Any, index: int) -> tuple[tuple[float, float], float]:
    """The page's size in inches, and the resolution to draw it at."""
    page, objects = pdf[index], _objects(pdf, index)
    unit = next(filter(None, (_number(entries, b"UserUnit", objects) for entries in objects.values())), 1) / 72
    width, height = (side * unit for side in page.get_size())
    masks, shares, has_vectors = _mask_sizes(objects), dict[float, float](), _has_drawn_annotations(page)
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            own = item.get_px_size()
            across, down = map(max, own, masks.get(own, own), strict=True)
            a, b, c, d = (value * unit for value in _matrix_to_page(item).get()[:4])
            if min(across, down) >= FEWEST_PIXELS and (area := abs(a * d - b * c)):
                dpi = round(max(across / math.hypot(a, b), down / math.hypot(c, d)), 2)
                shares[dpi] = shares.get(dpi, 0) + area / (width * height)  # some scanners cut a page into bands
        else:
            has_vectors = has_vectors or _is_drawn(item)
    scan = max((dpi for dpi, share in shares.items() if share >= SMALL), default=0)
    is_scanned = sum(shares.values()) > 0.5
    rest = max([VECTOR_DPI * (has_vectors or not is_scanned), *(min(dpi, SMALL_DPI) for dpi in shares)])
    if is_scanned:
        rest = min(rest, math.isqrt(int(MOST_ADDED / (width * height))))
    return (width, height), max(scan, rest)


def _matrix_to_page(item: Any) -> Any:
    matrix = item.get_matrix()
    return matrix if item.container is None else matrix.multiply(_matrix_to_page(item.container))


def _is_drawn(item: Any) -> bool:
    """Not so the unseen text that OCR adds to a scan, nor the plain sheet that some programs lay under it."""
    if item.type == raw.FPDF_PAGEOBJ_TEXT:
        return bool(raw.FPDFTextObj_GetTextRenderMode(item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    if item.type != raw.FPDF_PAGEOBJ_PATH:
        return False
    is_stroked, colour = ctypes.c_int(), [ctypes.c_uint() for _ in "RGBA"]
    raw.FPDFPath_GetDrawMode(item, ctypes.c_int(), is_stroked)
    raw.FPDFPageObj_GetFillColor(item, *colour)
    return bool(is_stroked) or raw.FPDFPath_CountSegments(item) > 5 or any(part.value < 255 for part in colour[:3])


def _has_drawn_annotations(page: Any) -> bool:
    """Note-taking apps keep their pen strokes as annotations."""
    kinds = set()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    return bool(kinds - {raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP})


def _objects(pdf: Any, index: int) -> dict[bytes, bytes]:
    """The text of each object that the page uses, by number and without its stream.

    PDFium tells neither UserUnit nor a mask's size. But it writes a copy of the page with every dictionary in clear.
    """
    with pypdfium2.PdfDocument.new() as copy:
        copy.import_pages(pdf, [index])
        copy.save(stream := io.BytesIO())
    return dict(re.findall(rb"\n(\d+) 0 obj\s*(.*?)(?:stream\r|endobj)", stream.getbuffer(), re.DOTALL))


def _number(entries: bytes, key: bytes, objects: dict[bytes, bytes]) -> float:
    """0 if there is none."""
    if not (found := re.search(rb"/%s\s+(\d*\.?\d+)(\s+0\s+R)?" % key, entries)):
        return 0
    return float(objects.get(found[1], 0) if found[2] else found[1])


def _mask_sizes(objects: dict[bytes, bytes]) -> dict[Size, Size]:
    """By the size of the picture that is masked. Compact scans hold their lines in a fine mask over coarse colour."""

    def size(entries: bytes) -> Size:
        return int(_number(entries, b"Width", objects)), int(_number(entries, b"Height", objects))

    links = ((entries, re.search(rb"/S?Mask\s+(\d+)\s+0\s+R", entries)) for entries in objects.values())
    return dict(sorted((size(entries), size(objects.get(link[1], b""))) for entries, link in links if link))
