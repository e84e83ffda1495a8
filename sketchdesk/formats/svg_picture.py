"""Reads an SVG as a picture."""

from pathlib import Path
from xml.etree import ElementTree

import resvg_py

EDGE = 1400  # pixels on the longer side


def rasterise_svg(path: Path) -> bytes:
    """A PNG of the drawing. Pictures that it links to are left out, so that no other file is read."""
    root = ElementTree.parse(path).getroot()
    for element in root.iter():
        for name, value in list(element.attrib.items()):
            if name.rpartition("}")[2] == "href" and not value.startswith(("#", "data:image/")):
                del element.attrib[name]
    has_text = any(element.tag.rpartition("}")[2] == "text" for element in root.iter())
    text = ElementTree.tostring(root, encoding="unicode")
    return bytes(resvg_py.svg_to_bytes(text, width=EDGE, height=EDGE, dpi=96, skip_system_fonts=not has_text))
