"""SVG paths as a stroke drawing, in the coordinates of the file's viewBox."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.sketch import MOST_POINTS, Sketch
from sketchdesk.formats.svg_picture import parse_svg

CURVE_POINTS = 12


def read_svg_paths(path: Path) -> Iterator[Sketch]:
    import svgelements as svg

    try:
        root = parse_svg(path)
        _refuse_multiplying_uses(root)
        if box := root.attrib.pop("viewBox", None):  # or the library would scale everything to the page
            root.attrib["width"], root.attrib["height"] = box.replace(",", " ").split()[2:]
        document = svg.SVG.parse(io.BytesIO(ElementTree.tostring(root)))
        shapes = [
            shape
            for shape in document.elements()
            if isinstance(shape, svg.Shape) and shape.values.get("visibility") != "hidden"
        ]
        # A shape with no pen is a background or a fill, unless the drawing has nothing else.
        stroked = [shape for shape in shapes if shape.stroke is not None and shape.stroke.value is not None]
        strokes: list[list[tuple[float, float]]] = []
        for shape in stroked or [shape for shape in shapes if not isinstance(shape, svg.Rect)]:
            for segment in abs(svg.Path(shape)):
                if isinstance(segment, svg.Move) or not strokes:
                    strokes.append([])
                is_curved = isinstance(segment, svg.Curve)
                strokes[-1] += (
                    map(tuple, segment.npoint(np.linspace(0, 1, CURVE_POINTS + 1)[1:]))
                    if is_curved
                    else [tuple(segment.end)]
                )
        return iter([Sketch(Polylines.of([np.array(points, float) for points in strokes if len(points) > 1]))])
    except (
        OSError,
        ValueError,
        SyntaxError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        raise SketchDeskError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _refuse_multiplying_uses(root: ElementTree.Element) -> None:
    """Nested <use> elements multiply, so a small file can stand for billions of shapes."""
    by_id, sizes = {element.get("id"): element for element in root.iter()}, dict[ElementTree.Element, float]()

    def size(element: ElementTree.Element) -> float:
        if element not in sizes:
            sizes[element] = math.inf  # for an element that uses itself
            links = (
                by_id.get(value[1:])
                for name, value in element.attrib.items()
                if name.endswith("href") and element.tag.endswith("use")
            )
            sizes[element] = 1 + sum(size(child) for child in (*element, *links) if child is not None)
        return sizes[element]

    if size(root) > MOST_POINTS / 10:
        raise ValueError(f"it is over the limit of {MOST_POINTS // 10:,} elements")
