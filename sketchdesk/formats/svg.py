"""Writes strokes as SVG: one path of cubic curves for each, on a page measured in millimetres."""

import re
import zlib
from collections.abc import Iterator
from xml.sax.saxutils import quoteattr

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.edges import edge_curves, is_uniform, usual_width
from sketchdesk.drawing.ink import BLACK, Stroke
from sketchdesk.formats.paper import in_millimetres

# An outline carries the stroke that it was made from, and a checksum that tells whether it still is that stroke's.
CENTRE_LINE, OUTLINE_CHECKSUM = "data-centre-line", "data-outline-crc"
NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def svg_bytes(document: Document, centre_lines: bool) -> bytes:
    """A stroke of varying width is a filled outline, unless `centre_lines` gives it one width to keep it a line."""
    (width, height), (across, down) = document.size, in_millimetres(document.size, document.dpi)
    page = f'width="{across:.4f}mm" height="{down:.4f}mm" viewBox="0 0 {width} {height}"'
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"',
        f'  {page} preserveAspectRatio="none" stroke-linecap="round" stroke-linejoin="round">',
    ]
    for layer in document.layers:
        name = quoteattr(NOT_XML.sub("", layer.name))
        opacity = f' opacity="{layer.opacity:.3g}"' if layer.opacity < 1 else ""
        lines += [
            f'<g inkscape:groupmode="layer" inkscape:label={name}{opacity}>',
            *_paths(layer, centre_lines),
            "</g>",
        ]
    return "\n".join([*lines, "</svg>\n"]).encode()


def path_data(chain: Array) -> str:
    numbers = chain[:, :2].round(2).ravel().tolist()
    return ("M%.8g %.8g" + "C%.8g %.8g %.8g %.8g %.8g %.8g" * (len(chain) // 3)) % tuple(numbers)


def checksum(outline: str) -> str:
    return f"{zlib.crc32(outline.encode()):08x}"


def _paths(layer: Layer, centre_lines: bool) -> Iterator[str]:
    as_line = [isinstance(mark, Stroke) and (centre_lines or is_uniform(mark)) for mark in layer.marks]
    edges = iter(edge_curves([mark for mark, is_line in zip(layer.marks, as_line, strict=True) if not is_line]))
    for mark, is_line in zip(layer.marks, as_line, strict=True):
        if is_line and isinstance(mark, Stroke):
            pen = f'fill="none" stroke="{mark.colour}" stroke-width="{usual_width(mark):.3g}"'
            yield f'<path {pen} d="{path_data(mark.controls)}"/>'
        else:
            fill = "" if mark.colour == BLACK else f'fill="{mark.colour}" '
            outline = "".join(path_data(ring) + "Z" for ring in next(edges))
            centre = f' {CENTRE_LINE}="{path_data(mark.controls)}"' if isinstance(mark, Stroke) else ""
            yield f'<path {fill}d="{outline}"{centre} {OUTLINE_CHECKSUM}="{checksum(outline)}"/>'
