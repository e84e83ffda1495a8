"""Reads an SVG as a picture."""

import re
from pathlib import Path
from xml.etree import ElementTree

import resvg_py

from sketchdesk.formats.limits import LARGEST_TEXT

EDGE = 1400  # pixels on the longer side
EMBEDDED_PICTURE = re.compile("data:image/(png|jpe?g|gif|webp)[;,]")  # not SVG, which could link onwards
INCHES = {"mm": 1 / 25.4, "cm": 1 / 2.54, "in": 1, "pt": 1 / 72}


def parse_svg(path: Path) -> ElementTree.Element:
    """Links to anything outside the file are removed, so that no other file is read."""
    if path.stat().st_size > LARGEST_TEXT:
        raise ValueError(f"it is over the limit of {LARGEST_TEXT // 10**6} MB for SVG")
    root = ElementTree.parse(path).getroot()
    if root.tag.rpartition("}")[2] != "svg":
        raise ValueError("it is XML, but not SVG")
    for element in root.iter():
        for name, value in list(element.attrib.items()):
            if name.rpartition("}")[2] == "href" and not value.startswith("#") and not EMBEDDED_PICTURE.match(value):
                del element.attrib[name]
    return root


def rasterise_svg(path: Path) -> tuple[bytes, float]:
    """A PNG of the drawing, and its dpi, which is 0 unless the page has a physical size."""
    root = parse_svg(path)
    has_text = any(element.tag.rpartition("}")[2] == "text" for element in root.iter())
    text = ElementTree.tostring(root, encoding="unicode")
    png = bytes(resvg_py.svg_to_bytes(text, width=EDGE, height=EDGE, dpi=96, skip_system_fonts=not has_text))
    sides = [re.fullmatch(r"\s*([\d.]+)\s*(mm|cm|in|pt)\s*", root.get(side, "")) for side in ("width", "height")]
    inches = [float(side[1]) * INCHES[side[2]] for side in sides if side]
    return png, EDGE / max(inches) if len(inches) == 2 and max(inches) else 0
