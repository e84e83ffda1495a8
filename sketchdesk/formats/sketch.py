"""One drawing from a stroke file."""

from dataclasses import dataclass

import numpy as np

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError

MOST_POINTS = 1_000_000
FARTHEST = 1e9


@dataclass(frozen=True, eq=False)
class Sketch:
    lines: Polylines  # x and y, in the file's own coordinates
    word: str = ""
    key: str = ""

    def __post_init__(self) -> None:
        if len(self.lines.points) > MOST_POINTS:
            raise SketchDeskError(f"the drawing is over the limit of {MOST_POINTS:,} points")
        if not (np.abs(self.lines.points) <= FARTHEST).all():
            raise SketchDeskError("the drawing has a coordinate that is missing or out of range")
