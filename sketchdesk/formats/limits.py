"""Limits that every reader checks before it decodes anything."""

from sketchdesk.drawing.document import MOST_PIXELS

LONGEST_SIDE = 32_000  # pixels; OpenCV cannot warp a longer one
MOST_PAGES = 2000
LARGEST_ARCHIVE = 4_000_000_000  # bytes, unpacked
LARGEST_TEXT = 64_000_000  # bytes of SVG, XML or JSON


def check_size(size: tuple[int, int]) -> None:
    width, height = size
    if width * height > MOST_PIXELS or max(size) > LONGEST_SIDE:
        raise ValueError(f"{width}x{height} is over the limit of {MOST_PIXELS:,} pixels, or {LONGEST_SIDE:,} on a side")
    if min(size) < 1:
        raise ValueError(f"{width}x{height} has no pixels")
