"""Reads an SVG that holds nothing but open pen strokes, as those strokes."""

import io
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.ink import Stroke
from sketchdesk.formats.sketch import MOST_POINTS
from sketchdesk.formats.svg_picture import parse_svg

PLAIN_ELEMENTS = {"svg", "g", "defs", "style", "title", "desc", "metadata", "path", "line", "polyline"}
# Whatever makes the picture differ from its bare strokes.
EFFECTS = re.compile(r"url\(|@|dasharray\s*:\s*[.\d]|non-scaling|mix-blend-mode\s*:\s*(?!normal)\w")
FARTHEST = 10  # page sizes from the page; what lies further out is no drawing of a hand's


def read_svg_strokes(path: Path, size: tuple[int, int]) -> tuple[Stroke, ...]:
    """In the order of drawing, on a page of `size` pixels. There are none unless the file holds only such strokes."""
    import svgelements as svg

    try:
        root = parse_svg(path)
        if not _is_plain(root):
            return ()
        if not root.get("viewBox"):
            width, height = (svg.Length(root.attrib[side]).value(ppi=96) for side in ("width", "height"))
            root.set("viewBox", f"0 0 {float(width)} {float(height)}")
        root.attrib.update(width=str(size[0]), height=str(size[1]))
        strokes: list[Stroke] = []
        for shape in svg.SVG.parse(io.BytesIO(ElementTree.tostring(root)), reify=False).elements():
            if isinstance(shape, svg.Shape) and shape.values.get("visibility") not in ("hidden", "collapse"):
                strokes += _strokes_of(shape)
    except OSError, ValueError, SyntaxError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError:
        return ()  # it can still be cleaned as a picture
    is_sound = all(np.abs(stroke.controls).max() < FARTHEST * max(size) for stroke in strokes)
    return tuple(strokes) if is_sound and sum(len(each.controls) for each in strokes) <= 3 * MOST_POINTS else ()


def _is_plain(root: ElementTree.Element) -> bool:
    for element in root.iter():
        namespace, _, name = element.tag.rpartition("}")
        if namespace not in ("", "{http://www.w3.org/2000/svg"):
            continue  # an editor's own notes
        styles = ";".join([element.text or "", *(f"{key}:{value}" for key, value in element.attrib.items())])
        if name not in PLAIN_ELEMENTS or (name == "svg" and element is not root):
            return False
        if name not in ("title", "desc", "metadata") and EFFECTS.search(styles):
            return False
    return True


def _strokes_of(shape: Any) -> list[Stroke]:
    """Raises ValueError for a shape that is not a pen's."""
    import svgelements as svg

    def paints(colour: Any) -> bool:
        return colour is not None and colour.value is not None and colour.alpha > 0

    if paints(shape.fill) and not isinstance(shape, svg.SimpleLine):
        raise ValueError("it is filled")
    opacity = float(shape.values.get("opacity", 1))
    if not paints(shape.stroke) or shape.stroke_width <= 0 or opacity <= 0:
        return []
    if min(shape.stroke.red, shape.stroke.green, shape.stroke.blue) > 235:
        raise ValueError("it is white, and so hides other strokes")
    chains: list[list[complex]] = []
    for segment in shape.segments(transformed=False):
        if isinstance(segment, svg.Close):
            raise ValueError("it is closed")
        if isinstance(segment, svg.Move):
            chains.append([complex(segment.end)])
            continue
        for curve in segment.as_cubic_curves() if isinstance(segment, svg.Arc) else [segment]:
            start, end = chains[-1][-1], complex(curve.end)
            if isinstance(curve, svg.CubicBezier):
                chains[-1] += complex(curve.control1), complex(curve.control2), end
            else:
                control = complex(curve.control) if isinstance(curve, svg.QuadraticBezier) else (start + end) / 2
                chains[-1] += (start + 2 * control) / 3, (end + 2 * control) / 3, end
    to_page = shape.transform
    matrix: Array = np.array([[to_page.a, to_page.c, to_page.e], [to_page.b, to_page.d, to_page.f]], float)
    return [
        Stroke(
            np.column_stack([as_columns(np.array(chain)), np.full(len(chain), shape.stroke_width)]), shape.stroke.hexrgb
        ).transformed(matrix)
        for chain in chains
        if len(chain) > 1
    ]
