"""How an artist inks, in terms that any line can be redrawn by."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite

import numpy as np
import shapely

from sketchdesk.drawing.arrays import Array, sample
from sketchdesk.drawing.ink import Mark, Solid, Stroke
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.polylines import Polylines

TAPER = 7  # line widths over which a loose end narrows
IRIS = 50  # working pixels; no narrower black is outlined, or one eye of a pair might be
SWEEP = 2  # line widths over which a change of weight is spread; less leaves a bold line lumpy
FULLEST = 0.55  # the share of the room to the next line that a line may fill
MOST_STRETCH = 2  # by which a drawing's own changes of weight are enlarged; more would enlarge its noise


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

    def widths(self, lines: Polylines, loose: Array, width: float) -> Array:
        """At each point of lines whose own widths are their third column, for a usual line of `width`.

        Points are about a pixel apart. `loose` says which ends touch nothing.
        """
        if not len(lines):
            return np.zeros(0)
        sweep, own = round(SWEEP * width) + 1, lines.points[:, 2].clip(0.1)

        def swept(values: Array) -> Array:
            return lines.mean_near(lines.mean_near(values, sweep), sweep)

        logs = swept(np.log(own / np.median(own)))
        logs *= min(self.swell / (float(logs.std()) + 1e-6), MOST_STRETCH)
        widths = width * np.exp(logs.clip(-2 * self.swell, 2 * self.swell))
        widths *= lines.mean_near(nib_weight(lines.tangents(sweep), self.nib, self.nib_angle), sweep // 2)
        # A bold hand lightens where lines crowd, as far as the weight that they came with.
        crowded = np.maximum(FULLEST * _room(lines, widths.max() / FULLEST), own)
        widths *= swept(np.minimum(crowded / widths, 1))

        to_ends = np.column_stack([lines.arc, lines.lengths[lines.owner] - lines.arc])
        reach = np.minimum(TAPER * width, lines.lengths / 2 + 1e-6)[lines.owner]
        near_tip = 1 - (np.where(loose[lines.owner], to_ends, np.inf).min(1) / reach).clip(0, 1)
        is_long = (lines.lengths > 3 * width)[lines.owner]  # a dot has no ends
        return np.asarray(widths * (1 - self.taper * is_long * near_tip**1.5))

    def blacks_of(self, solids: Sequence[Solid], width: float) -> Iterator[Mark]:
        """Each as it is, or as its outline if this hand fills none so wide."""
        widest = max(self.blacks * width, IRIS)
        for solid in solids:
            left, top, right, bottom = solid.bounds
            if not self.blacks or min(right - left, bottom - top) < widest or _is_narrow(solid, widest):
                yield solid
            else:
                yield from (Stroke(np.column_stack([ring, np.full(len(ring), width)])) for ring in solid.rings)


def _room(lines: Polylines, farthest: float) -> Array:
    """The distance sideways to the next line, up to `farthest`."""
    x, y = lines.points[:, :2].clip(0).astype(np.intp).T
    marked = np.zeros((y.max() + 3, x.max() + 3), np.uint8)
    marked[y, x] = marked[y + 1, x] = marked[y, x + 1] = 1
    room, across = np.full(len(x), farthest), 1j * lines.tangents(3)
    for distance in np.linspace(max(farthest, 3), 3, min(round(farthest), 40) + 1):
        is_met = sum(sample(marked, lines.positions + side * distance * across) for side in (-1, 1))
        room[np.asarray(is_met) > 0.5] = distance
    return room


def _is_narrow(solid: Solid, width: float) -> bool:
    edge, *holes = (ring for ring in outlines([solid], 0.5)[0].split() if len(ring) > 3)
    return bool(shapely.Polygon(edge, holes).buffer(-width / 2).is_empty)


def nib_weight(directions: Array, nib: float, angle: float) -> Array:
    """How wide an elliptical nib draws in each direction, over its usual width. Directions are unit complex numbers."""
    return np.asarray(np.sqrt(1 - nib * (directions**2 * np.exp(2j * np.radians(angle))).real))
