"""Drawings out of stroke files, line images and arrays. Nothing here needs torch."""

from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.line_art import traced
from sketchdesk.formats.names import is_picture, natural_order
from sketchdesk.formats.sketch import Sketch
from sketchdesk.formats.sketch_rnn import lines_of
from sketchdesk.formats.stroke_files import read_sketches, stroke_suffix
from sketchdesk.translation.normal import normalised
from sketchdesk.translation.taught import MOST_EXAMPLES

MOST_DRAWINGS = 100_000  # of one word


def is_drawing(path: Path) -> bool:
    return bool(stroke_suffix(path)) or is_picture(path)


def drawings_in(path: Path, most: int = MOST_DRAWINGS) -> list[Polylines]:
    """Normalised. A picture is traced, and its strokes are ordered as a hand might draw them: the longest first."""
    if stroke_suffix(path) or not is_picture(path):
        drawn = (sketch.lines for sketch in read_sketches(path) if len(sketch.lines.points) > 1)
        return [normalised(lines) for lines in islice(drawn, most)]
    lines = centre_lines([mark for mark in traced(path)[0] if isinstance(mark, Stroke)], 0.3)
    strokes = [points for _, points in sorted(zip(-lines.lengths, lines.split(), strict=True), key=itemgetter(0))]
    downwards = [points if points[0, :2].sum() <= points[-1, :2].sum() else points[::-1] for points in strokes]
    return [normalised(Polylines.of(downwards))] if strokes else []


def examples_in(source: Path) -> list[Polylines]:
    """From a file or a folder, up to as many as a taught word can have."""
    paths = sorted(filter(is_drawing, source.glob("[!.]*")), key=natural_order) if source.is_dir() else [source]
    if not (
        found := list(islice((lines for path in paths for lines in drawings_in(path, MOST_EXAMPLES)), MOST_EXAMPLES))
    ):
        raise SketchDeskError(f"{source}: holds no drawings")
    return found


def sketch_of(drawing: Any) -> Sketch:
    """A stroke-5 or stroke-3 array, or a list of strokes that are each (points, 2)."""
    try:
        if isinstance(drawing, np.ndarray) and drawing.ndim == 2 and drawing.shape[1] != 2:
            return Sketch(lines_of(drawing, describes_next=False))
        strokes = [np.asarray(points, float) for points in drawing if len(points)]
        if any(points.ndim != 2 or points.shape[1] != 2 for points in strokes):
            raise ValueError("a stroke is not a list of (x, y) points")
        return Sketch(Polylines.of(strokes))
    except (ValueError, TypeError) as error:
        raise SketchDeskError(f"that is neither a stroke-5 array nor a list of strokes: {error}") from error
