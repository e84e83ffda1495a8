"""Paper sizes, by name and in millimetres. This module imports nothing heavy, so that help can list them at once."""

import re
from collections.abc import Sequence
from numbers import Real

from sketchdesk.errors import SketchDeskError

Millimetres = tuple[float, float]  # width and height

MM_PER_INCH = 25.4
SCREEN_DPI = 96  # CSS's, for a page that states none
PRINT_DPI = 300
# The B sizes are the Japanese ones, in which comics are drawn and printed.
PAPERS: dict[str, Millimetres] = {
    "A3": (297, 420),
    "A4": (210, 297),
    "A5": (148, 210),
    "A6": (105, 148),
    "B4": (257, 364),
    "B5": (182, 257),
    "B6": (128, 182),
    "ISO-B4": (250, 353),
    "ISO-B5": (176, 250),
    "Letter": (215.9, 279.4),
    "Legal": (215.9, 355.6),
    "Tabloid": (279.4, 431.8),
    "US-Comic": (168.275, 260.35),
}
UNITS = {"mm": 1, "cm": 10, "in": MM_PER_INCH}
_LENGTH = r"(\d+[.,]?\d*|[.,]\d+) *"


def paper_size(given: str | Sequence[float]) -> Millimetres:
    """From a name such as "A4" or "B5-landscape", lengths such as "182x257mm" or "11x17in", or millimetres."""
    sides = _parsed(given) if isinstance(given, str) else given
    is_pair = isinstance(sides, Sequence) and len(sides) == 2
    if not is_pair or not all(isinstance(side, Real) and 1 <= float(side) < 1e5 for side in sides):
        raise SketchDeskError(f"the page size must be like 182x257mm, or one of {', '.join(PAPERS)}, not {given!r}")
    return float(sides[0]), float(sides[1])


def in_pixels(paper: Millimetres, dpi: float) -> tuple[int, int]:
    return round(paper[0] * dpi / MM_PER_INCH), round(paper[1] * dpi / MM_PER_INCH)


def in_millimetres(size: tuple[int, int], dpi: tuple[float, float] | None) -> Millimetres:
    across, down = dpi or (SCREEN_DPI, SCREEN_DPI)
    return size[0] * MM_PER_INCH / across, size[1] * MM_PER_INCH / down


def _parsed(text: str) -> Sequence[float]:
    text = text.strip().lower()
    if match := re.fullmatch(rf"{_LENGTH}(mm|cm|in)? *[x\u00d7] *{_LENGTH}(mm|cm|in)", text):
        lengths = (match[1], match[2] or match[4]), (match[3], match[4])
        return [float(number.replace(",", ".")) * UNITS[unit] for number, unit in lengths]
    name = re.sub("[ _]+", "-", text).removeprefix("jis-").removesuffix("-portrait")
    upright = {key.lower(): sides for key, sides in PAPERS.items()}.get(name.removesuffix("-landscape"), ())
    return upright[::-1] if name.endswith("-landscape") else upright
