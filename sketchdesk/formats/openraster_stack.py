"""OpenRaster's tree of layers and groups: as a flat list, and composed by the W3C's rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from sketchdesk.drawing.arrays import Array

NORMAL, MULTIPLY = "svg:src-over", "svg:multiply"
DARKENING = (MULTIPLY, "svg:darken", "krita:linear_burn")  # on white paper these are all alike
BAND = 1_000_000  # pixels that are composed at once, as floats

# Porter and Duff's shares of the source and of the backdrop, from the alpha of each.
OPERATORS: dict[str, Callable[[Array, Array], tuple[Array | int, Array | int]]] = {
    NORMAL: lambda source, backdrop: (1, 1 - source),
    "mypaint:spectral-wgm": lambda source, backdrop: (1, 1 - source),  # nearly: it mixes colours as pigments do
    "svg:plus": lambda source, backdrop: (1, 1),
    "svg:dst-in": lambda source, backdrop: (0, source),
    "svg:dst-out": lambda source, backdrop: (0, 1 - source),
    "svg:src-atop": lambda source, backdrop: (backdrop, 1 - source),
    "svg:dst-atop": lambda source, backdrop: (1 - backdrop, source),
}


@dataclass(frozen=True)
class Entry:
    """A layer, with what its groups hand down to it."""

    element: Element
    opacity: float = 1
    visible: bool = True
    origin: tuple[int, int] = (0, 0)
    multiplies: bool = False


def entries(group: Entry) -> Iterator[Entry]:
    """Top first."""
    for element in group.element:
        x, y = (round(float(element.get(axis, 0))) for axis in "xy")
        entry = Entry(
            element,
            group.opacity * _opacity(element),
            group.visible and _is_visible(element),
            (group.origin[0] + x, group.origin[1] + y),
            group.multiplies or _mode(element) in DARKENING,
        )
        if element.tag == "stack":
            yield from entries(entry)
        elif element.tag == "layer":
            yield entry


def is_svg(layer: Element) -> bool:
    return layer.attrib["src"].lower().endswith(".svg")


def is_plain(stack: Element, may_multiply: bool = True) -> bool:
    """Whether the flat list is sure to look like the tree."""

    def is_plain_member(element: Element) -> bool:
        if element.tag == "layer":
            return not is_svg(element) and (_mode(element) == NORMAL or (may_multiply and _mode(element) == MULTIPLY))
        if element.tag == "stack":
            is_moved = any(float(element.get(axis, 0)) for axis in "xy")  # editors disagree on what that does
            is_neutral = _mode(element) == NORMAL and _opacity(element) == 1 and not is_moved
            return is_neutral and is_plain(element, may_multiply and element.get("isolation") == "auto")
        return element.tag not in ("text", "filter")

    return all(is_plain_member(element) for element in stack if _is_visible(element))


def composed(
    root: Element, pictures: dict[Element, tuple[Image.Image, tuple[int, int]]], size: tuple[int, int]
) -> Image.Image:
    """For files from older editors, which have no merged picture. `pictures` has each layer's pixels and origin."""

    def lay(stack: Element, backdrop: Array, top: int) -> Array:
        for element in filter(_is_visible, reversed(stack)):
            if element in pictures:
                image, (x, y) = pictures[element]
                band = Image.new("RGBa", backdrop.shape[1::-1])
                rows = max(top - y, 0), min(top - y + band.height, image.height)
                if rows[0] < rows[1]:
                    part = image.crop((0, rows[0], image.width, rows[1]))
                    band.paste(part.convert("RGBA").convert("RGBa"), (x, y + rows[0] - top))
                source = np.asarray(band, np.float32) / 255
            elif element.tag != "stack":
                continue
            elif element.get("isolation") == "auto" and _mode(element) == NORMAL and _opacity(element) == 1:
                backdrop = lay(element, backdrop, top)
                continue
            else:
                source = lay(element, np.zeros_like(backdrop), top)
            backdrop = _combined(source * _opacity(element), backdrop, _mode(element))
        return backdrop

    page, rows = Image.new("RGBa", size), max(BAND // size[0], 1)
    for top in range(0, size[1], rows):
        band = lay(root, np.zeros((min(rows, size[1] - top), size[0], 4), np.float32), top)
        page.paste(Image.frombytes("RGBa", band.shape[1::-1], np.rint(band * 255).astype(np.uint8).tobytes()), (0, top))
    return page.convert("RGBA")


def _combined(source: Array, backdrop: Array, mode: str) -> Array:
    """Both are RGBA, with premultiplied colour."""
    above, below = source[..., 3:], backdrop[..., 3:]
    if mode not in OPERATORS:
        under, own = (each[..., :3] / each[..., 3:].clip(1e-6) for each in (backdrop, source))
        source, mode = np.dstack([above * (own + below * (_blend(mode)(under, own) - own)), above]), NORMAL
    of_source, of_backdrop = OPERATORS[mode](above, below)
    return np.asarray((of_source * source + of_backdrop * backdrop).clip(0, 1))


def _blend(mode: str) -> Callable[[Array, Array], Array]:
    """The W3C's blend modes are Photoshop's, under the same names."""
    from psd_tools.composite.blend import BLEND_FUNC
    from psd_tools.constants import BlendMode

    name = mode.partition(":")[2].upper().replace("-", "_")
    if name not in BlendMode.__members__ or BlendMode[name] not in BLEND_FUNC:
        raise ValueError(f"it has no merged picture, and uses the blend mode {mode!r}, which SketchDesk does not have")
    blend: Callable[[Array, Array], Array] = BLEND_FUNC[BlendMode[name]]
    return blend


def _mode(element: Element) -> str:
    return element.get("composite-op", NORMAL)


def _opacity(element: Element) -> float:
    return min(1, max(0, float(element.get("opacity", 1))))


def _is_visible(element: Element) -> bool:
    return element.get("visibility") != "hidden"
