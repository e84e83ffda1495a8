"""Two drawings being drawn together. Time runs from 0 to 1, and each draws the same share of its own length."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Box, box_around
from sketchdesk.drawing.polylines import Polylines

PACE = 2.0  # widths of the drawing that the pen covers in a second
SHORTEST, LONGEST = 0.6, 12  # seconds


@dataclass(frozen=True, eq=False)
class Playback:
    source: Polylines
    result: Polylines

    @cached_property
    def box(self) -> Box:
        """Around both, with a margin."""
        points = np.vstack([self.source.points[:, :2], self.result.points[:, :2]])
        return box_around(points, 0.06 * float(np.ptp(points, axis=0).max()) or 1)

    @property
    def size(self) -> float:
        left, top, right, bottom = self.box
        return max(right - left, bottom - top)

    @property
    def seconds(self) -> float:
        return float(
            np.clip(max(self.source.lengths.sum(), self.result.lengths.sum()) / self.size / PACE, SHORTEST, LONGEST)
        )

    @cached_property
    def stops(self) -> Array:
        """The start, and the time at which each of the source's strokes ends."""
        return stroke_times(self.source)

    def step(self, time: float, direction: int) -> float:
        ahead = self.stops[(self.stops - time) * direction > 1e-6]
        return float(ahead[0 if direction > 0 else -1]) if len(ahead) else time


def stroke_times(lines: Polylines) -> Array:
    ends = np.cumsum([0, *(lines.lengths + 1e-9)])
    times: Array = ends / max(ends[-1], 1e-9)
    return times
