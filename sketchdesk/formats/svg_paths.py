"""SVG paths as a stroke drawing, in the coordinates of the file's viewBox."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.outlined_lines import are_lines, traced_lines
from sketchdesk.formats.sketch import MOST_POINTS, Sketch
from sketchdesk.formats.svg import CENTRE_LINE, OUTLINE_CHECKSUM, checksum
from sketchdesk.formats.svg_picture import parse_svg, tag_of

CURVE_POINTS = 12
NAMESPACE = "{http://www.w3.org/2000/svg}"
NEVER_DRAWN = ("marker", "mask", "metadata", "foreignObject", "font")  # the library knows of defs, clips and patterns


def read_svg_paths(path: Path) -> Iterator[Sketch]:
    import svgelements as svg

    try:
        root = parse_svg(path)
        _refuse_multiplying_uses(root)
        if box := root.attrib.pop("viewBox", None):  # or the library would scale everything to the page
            root.attrib["width"], root.attrib["height"] = box.replace(",", " ").split()[2:]
        _restore_centre_lines(root)
        _fit_symbols(root)
        _set_definitions_aside(root)
        shapes = list(_shown_shapes(svg.SVG.parse(io.BytesIO(ElementTree.tostring(root)))))
        return iter([Sketch(Polylines.of(_strokes(shapes)))])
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


def _strokes(shapes: list[Any]) -> list[Array]:
    """A broad shape with no pen is a background or a fill, unless the drawing has nothing else."""
    import svgelements as svg

    strokes, fills, inked = [], [], []
    for shape in shapes:
        if _shows(shape.stroke) and shape.stroke_width != 0:
            strokes += _subpaths(shape)
        elif _shows(shape.fill) and not isinstance(shape, svg.Rect) and (rings := _subpaths(shape)):
            fills.append(rings)
            inked.append(shape.fill.lightness < 0.9)
    if fills:
        everything = Sketch(Polylines.of([*strokes, *(ring for rings in fills for ring in rings)]))  # checks limits
        thin = are_lines(fills, float(np.ptp(everything.lines.points, axis=0).max()))
        strokes += traced_lines([rings for rings, *is_line in zip(fills, inked, thin, strict=True) if all(is_line)])
    return strokes or [ring for rings in fills for ring in rings]


def _subpaths(shape: Any) -> list[Array]:
    import svgelements as svg

    lines: list[list[tuple[float, float]]] = []
    for segment in abs(svg.Path(shape)):
        if isinstance(segment, svg.Move) or not lines:
            lines.append([])
        is_curved = isinstance(segment, svg.Curve)
        lines[-1] += (
            map(tuple, segment.npoint(np.linspace(0, 1, CURVE_POINTS + 1)[1:])) if is_curved else [tuple(segment.end)]
        )
    return [np.array(points, float) for points in lines if len(points) > 1]


def _shows(paint: Any) -> bool:
    return paint is not None and paint.value is not None and paint.alpha > 0


def _shown_shapes(element: Any) -> Iterator[Any]:
    import svgelements as svg

    opacity = element.values.get(svg.SVG_STRUCT_ATTRIB, {}).get("opacity", "").strip()
    if opacity and not opacity.strip("0.%"):
        return
    if isinstance(element, svg.Group | svg.Use):
        for child in element:
            yield from _shown_shapes(child)
    elif isinstance(element, svg.Shape) and element.values.get("visibility") not in ("hidden", "collapse"):
        yield element


def _restore_centre_lines(root: ElementTree.Element) -> None:
    """Our outlines become the strokes that they were made from, unless another editor has reshaped them."""
    for element in root.iter():
        if element.get(OUTLINE_CHECKSUM) == checksum(element.get("d", "")):
            element.attrib |= {"d": element.get(CENTRE_LINE, ""), "stroke": "black", "stroke-width": "1"}


def _fit_symbols(root: ElementTree.Element) -> None:
    """The library does not scale a symbol's viewBox to the size that <use> gives it."""
    import svgelements as svg

    symbols = {f"#{each.get('id')}": each for each in root.iter() if tag_of(each) == "symbol" and each.get("viewBox")}
    for use in root.iter():
        link = next((value for name, value in use.attrib.items() if name.endswith("href")), "")
        if tag_of(use) == "use" and link in symbols:
            symbol, box = symbols[link], svg.Viewbox(symbols[link].get("viewBox"))
            place = []
            for name, side in (("x", "width"), ("y", "height"), ("width", "width"), ("height", "height")):
                length = use.attrib.pop(name, "0" if name != side else symbol.get(name, "100%"))
                whole = svg.Length(root.get(side, getattr(box, side))).value(ppi=96, relative_length=1000)
                place.append(svg.Length(length).value(ppi=96, relative_length=whole))
            fit = box.viewbox_transform(*place, box.x, box.y, box.width, box.height, symbol.get("preserveAspectRatio"))
            use.set("transform", f"{use.get('transform', '')} {fit}")


def _set_definitions_aside(root: ElementTree.Element) -> None:
    """The library draws the children of any element that it does not know. In <defs>, only <use> reaches them."""
    for parent in list(root.iter()):
        for index, child in enumerate(parent):
            if tag_of(child) in ("symbol", *NEVER_DRAWN):
                parent[index] = ElementTree.Element(f"{NAMESPACE}defs")
                parent[index].append(child)
            if tag_of(child) in ("symbol", "a", "switch"):
                child.tag = f"{NAMESPACE}g"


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
