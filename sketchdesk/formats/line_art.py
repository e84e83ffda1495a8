"""Reads a picture of clean line art as marks."""

from pathlib import Path

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Ink
from sketchdesk.drawing.tracing.clean_art import trace_clean_art
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.scan import Scan, read_scan


def coverage(scan: Scan) -> Array:
    """From 0 on paper to 1 on the darkest ink."""
    grey = scan.grey()
    paper, ink = np.percentile(grey, 90), grey.min()
    return np.asarray((np.float32(paper) - grey) / np.float32(max(paper - ink, 64)))


def traced(drawing: Path) -> tuple[Ink, tuple[int, int]]:
    """The strokes of a picture of clean line art, and its size."""
    scan = read_scan(drawing)
    if marks := trace_clean_art(coverage(scan)):
        return marks, scan.size
    raise SketchDeskError(f"{drawing}: has no lines")
