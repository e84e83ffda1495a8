"""How an artist inks, in terms that any line can be redrawn by."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite

import numpy as np
import shapely

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Mark, Solid, Stroke
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.polylines import Polylines

TAPER = 7  # line widths over which a loose end narrows
FINE_LINE = 3  # working pixels; a finer hand still fills the pupils that this one would
MOST_STRETCH = 2.5  # by which a drawing's own changes of weight are enlarged; more would enlarge its noise


@dataclass(frozen=True)
class Hand:
    width: float  # of a usual line, as a share of the page's shorter side
    swell: float  # the deviation of log width, apart from what the nib and the taper cause
    taper: float  # 0 for blunt ends, and 1 for ends that come to a point
    nib: float  # 0 for a round one, and towards 1 for a flat one
    nib_angle: float  # degrees anticlockwise from level, of the nib's edge: lines that run this way are thinnest
    blacks: float  # the widest area that is filled, in line widths. A wider one is outlined; 0 for no limit
    pages: int = 1  # that it was measured on

    def __post_init__(self) -> None:
        shares = self.width, self.swell / 2, self.taper, self.nib
        if not (all(0 <= share <= 1 for share in shares) and isfinite(self.nib_angle) and self.blacks >= 0):
            raise ValueError(self)

    def weights(self, lines: Polylines, loose: Array, drawn: Array, width: float) -> Array:
        """At each point, a line's width over `width`. `drawn` is the same, before this hand took it up."""
        logs = np.log(drawn.clip(0.1))
        stretch = min(self.swell / (float(logs.std()) + 1e-6), MOST_STRETCH) if len(logs) else 0
        to_ends = np.column_stack([lines.arc, lines.lengths[lines.owner] - lines.arc])
        reach = np.minimum(TAPER * width, lines.lengths / 2 + 1e-6)[lines.owner]
        near_tip = 1 - (np.where(loose[lines.owner], to_ends, np.inf).min(1) / reach).clip(0, 1)
        is_long = (lines.lengths > 3 * width)[lines.owner]  # a dot has no ends
        tapered = 1 - self.taper * is_long * near_tip**1.5
        swollen = np.exp((stretch * logs).clip(-2.5 * self.swell, 2.5 * self.swell))
        return np.asarray(swollen * tapered * nib_weight(lines.tangents(3), self.nib, self.nib_angle))

    def blacks_of(self, solids: Sequence[Solid], width: float) -> Iterator[Mark]:
        """Each as it is, or as its outline if this hand fills none so wide."""
        widest = self.blacks * max(width, FINE_LINE)
        for solid in solids:
            left, top, right, bottom = solid.bounds
            if not self.blacks or min(right - left, bottom - top) < widest or _is_narrow(solid, widest):
                yield solid
            else:
                yield from (Stroke(np.column_stack([ring, np.full(len(ring), width)])) for ring in solid.rings)


def _is_narrow(solid: Solid, width: float) -> bool:
    edge, *holes = (ring for ring in outlines([solid], 0.5)[0].split() if len(ring) > 3)
    return bool(shapely.Polygon(edge, holes).buffer(-width / 2).is_empty)


def nib_weight(directions: Array, nib: float, angle: float) -> Array:
    """How wide an elliptical nib draws in each direction, over its usual width. Directions are unit complex numbers."""
    return np.asarray(np.sqrt(1 - nib * (directions**2 * np.exp(2j * np.radians(angle))).real))
