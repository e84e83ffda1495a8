"""Reads an SVG as a picture."""

import re
from pathlib import Path
from xml.etree import ElementTree

import resvg_py

from sketchdesk.formats.limits import LARGEST_TEXT

EDGE = 1400  # pixels on the longer side
EMBEDDED_PICTURE = re.compile("data:image/(png|jpe?g|gif|webp)[;,]")  # not SVG, which could link onwards
INCHES = {"mm": 1 / 25.4, "cm": 1 / 2.54, "in": 1, "pt": 1 / 72}


def tag_of(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def parse_svg(path: Path) -> ElementTree.Element:
    if path.stat().st_size > LARGEST_TEXT:
        raise ValueError(f"it is over the limit of {LARGEST_TEXT // 10**6} MB for SVG")
    return self_contained(path.read_bytes())


def self_contained(svg: bytes) -> ElementTree.Element:
    """Links to anything outside the file are removed, so that no other file is read."""
    root = ElementTree.fromstring(svg)
    if tag_of(root) != "svg":
        raise ValueError("it is XML, but not SVG")
    for element in root.iter():
        for name, value in list(element.attrib.items()):
            if name.rpartition("}")[2] == "href" and not value.startswith("#") and not EMBEDDED_PICTURE.match(value):
                del element.attrib[name]
    return root


def rasterise_svg(path: Path) -> tuple[bytes, float]:
    """A PNG of the drawing, and its dpi, which is 0 unless the page has a physical size."""
    root = parse_svg(path)
    png = draw_svg(root, (EDGE, EDGE))
    sides = [re.fullmatch(r"\s*([\d.]+)\s*(mm|cm|in|pt)\s*", root.get(side, "")) for side in ("width", "height")]
    inches = [float(side[1]) * INCHES[side[2]] for side in sides if side]
    return png, EDGE / max(inches) if len(inches) == 2 and max(inches) else 0


def natural_size(root: ElementTree.Element, page: tuple[int, int]) -> tuple[int, int]:
    """In pixels. An SVG that states none has its viewBox's, or else fills `page`."""
    from svgelements import Length

    box = [float(side) for side in root.get("viewBox", "").replace(",", " ").split()[2:]] or list(page)
    width, height = (
        round(float(Length(root.get(side, "100%")).value(ppi=96, relative_length=whole, font_size=16)))
        for side, whole in zip(("width", "height"), box, strict=True)
    )
    return width, height


def draw_svg(root: ElementTree.Element, within: tuple[int, int]) -> bytes:
    """As a PNG."""
    has_text = any(tag_of(element) == "text" for element in root.iter())
    text, (width, height) = ElementTree.tostring(root, encoding="unicode"), within
    return bytes(resvg_py.svg_to_bytes(text, width=width, height=height, dpi=96, skip_system_fonts=not has_text))
