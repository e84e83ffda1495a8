"""The brushes that smooth, thicken and thin whatever they pass over."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, groupby

import numpy as np
import shapely

from sketchdesk.drawing import shapes
from sketchdesk.drawing.arrays import Array, as_columns, as_complex
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Box, Ink, Mark, Solid, box_around, overlapping
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.repair.joints import with_followers
from sketchdesk.drawing.reshaping import THICKEST
from sketchdesk.drawing.sampled import Sampled, drafted, rebuilt, sampled

# As shares of the brush's radius.
SPACING = 0.25  # between dabs
CORE = 0.4  # where the brush has its full strength. Without it, the hand's own wobble would show in the line
WINDOW = 1.3  # either side of a point, over which smoothing averages
MARGIN = 1.3  # within which lines are sampled, so that all that a dab repaints can be drafted
STEP = 0.12  # between a line's points

SHARP = 1.0  # radians, over the window. A line that turns more has a corner there, which smoothing keeps
GROWTH = 1.8  # of a line's width in one pass at full strength
FINEST = 0.4  # pixels; a line that is thinned further could no longer be found
DEPTHS = np.array([0.5, 1, 2, 3, 4, 6])  # pixels into a solid at which its thickness is tried

# Given chains, their points, the share of one pass that each point has had, and the radius: the new points.
Effect = Callable[[Sequence[Sampled], Polylines, Array, float], Array]


class Brushing:
    """One drag of a brush. Its effect follows the distance that it goes, and so not how often a pen reports."""

    def __init__(self, layer: Layer, radius: float, effect: Effect) -> None:
        self.layer, self._radius, self._effect = layer, radius, effect
        self._chains: dict[Mark, tuple[Sampled, ...]] = {}
        self._last: complex | None = None

    def move_to(self, place: complex, strength: float) -> Box | None:
        """The box around what has changed, if anything has. `strength` is from 0 to 1."""
        last, spacing = self._last, SPACING * self._radius
        if last is None:
            dabs = np.array([place])
        elif count := int(abs(place - last) / spacing):
            dabs = last + (place - last) / abs(place - last) * spacing * np.arange(1, count + 1)
        else:
            return None
        self._last = complex(dabs[-1])
        runs = np.array_split(dabs, -(-len(dabs) // 16))  # a flick across the page must not take in all of it
        corners = [box for run in runs if (box := self._dab(run, strength))]
        return box_around(np.reshape(corners, (-1, 2))) if corners else None

    def sketch(self) -> Callable[[Box, float], Ink]:
        """A function for any thread: the layer's marks as they now look, inside a box and at a zoom."""
        layer, chains = self.layer, self._chains.copy()

        def marks_in(box: Box, zoom: float) -> Ink:
            seen, found = (layer.marks[index] for index in overlapping(layer.bounds, box)), list[Mark]()
            for _, run in groupby(seen, lambda mark: mark.colour):  # within one colour, the order cannot be seen
                marks = tuple(run)
                found += (mark for mark in marks if mark not in chains)
                found += drafted([each for mark in marks for each in chains.get(mark, ())], box, zoom)
            return tuple(found)

        return marks_in

    def finished(self, keep_joined: bool) -> dict[Mark, Mark]:
        touched = [chain for chains in self._chains.values() for chain in chains if chain.points is not chain.rest]
        return rebuilt(with_followers(self.layer, touched, ends_are_set=False) if keep_joined else touched)

    def _dab(self, dabs: Array, strength: float) -> Box | None:
        if not (chains := self._near(dabs)):
            return None
        lines = Polylines.of([chain.points for chain in chains])
        inward = ((1 - np.abs(lines.positions - dabs[:, None]) / self._radius) / (1 - CORE)).clip(0, 1)
        dose = (inward * inward * (3 - 2 * inward)).sum(0) * (strength * SPACING / (1 + CORE))
        is_under = np.maximum.reduceat(dose, lines.first) > 0
        if not is_under.any():
            return None
        chains = list(compress(chains, is_under.tolist()))
        lines, dose = lines.select(is_under), dose[is_under[lines.owner]]
        moved = Polylines(self._effect(chains, lines, dose, self._radius), lines.counts)
        for chain, points in zip(chains, moved.split(), strict=True):
            own = self._chains[chain.mark]
            self._chains[chain.mark] = (*own[: chain.ring], chain.moved_to(points), *own[chain.ring + 1 :])
        is_brushed = dose > 0
        is_brushed = is_brushed[lines.neighbours(-1)] | is_brushed | is_brushed[lines.neighbours(1)]
        both = np.vstack([lines.points[is_brushed], moved.points[is_brushed]])
        return box_around(both, both[:, 2].max() / 2)

    def _near(self, dabs: Array) -> list[Sampled]:
        box = box_around(as_columns(dabs), MARGIN * self._radius)
        marks = [self.layer.marks[index] for index in overlapping(self.layer.bounds, box)]
        for chain in sampled([mark for mark in marks if mark not in self._chains], STEP * self._radius):
            self._chains[chain.mark] = (*self._chains.get(chain.mark, ()), chain)
        return [chain for mark in marks for chain in self._chains[mark]]


def smooth(chains: Sequence[Sampled], lines: Polylines, dose: Array, radius: float) -> Array:
    """Takes out wobble smaller than the brush. Ends and corners stay put, and curves do not shrink."""
    is_closed = np.array([chain.is_closed for chain in chains])
    # A closed line is gone round three times, so that the middle lap has no ends.
    laps = np.where(is_closed, 3, 1)
    counts = laps * (lines.counts - 1) + 1
    line = np.repeat(np.arange(len(lines)), counts)
    place = np.arange(len(line)) - (np.cumsum(counts) - counts)[line]
    index = lines.first[line] + np.where(is_closed[line], place % (lines.counts - 1)[line], place)
    unrolled = Polylines(lines.points.take(index, 0), counts)

    window = np.where(is_closed, np.minimum(WINDOW * radius, lines.lengths / 22), WINDOW * radius)[line]
    arc = unrolled.arc + (np.cumsum(unrolled.lengths + 1) - unrolled.lengths)[line]
    here, room = unrolled.positions, np.minimum(unrolled.arc, unrolled.lengths[line] - unrolled.arc)
    behind, ahead = (np.interp(arc + side * np.minimum(window / 2, room), arc, here) for side in (-1, 1))
    is_pinned = (np.abs(np.angle((ahead - here) * (here - behind).conj())) > SHARP) | (room < 1e-9)
    before = np.maximum.accumulate(np.where(is_pinned, arc, -np.inf))
    after = np.minimum.accumulate(np.where(is_pinned, arc, np.inf)[::-1])[::-1]
    to_corner = np.minimum(arc - before, after - arc)
    reach, steps = np.minimum(window, to_corner), np.diff(arc, prepend=arc[0])
    free = np.flatnonzero(reach > steps)
    # Where each window begins and ends is looked up once, for all the means.
    edges = np.interp(arc[free] + np.outer((-1, 1), reach[free]), arc, np.arange(len(arc)))
    last = np.minimum(edges.astype(np.intp), len(arc) - 2)
    beyond, half_steps, weight = edges - last, steps[1:] / 2, 1 / (2 * reach[free])

    def mean(values: Array) -> Array:
        pieces = half_steps * (values[1:] + values[:-1])
        low, high = np.append(0, pieces.cumsum()).take(last) + beyond * pieces.take(last)
        means = values.copy()
        means[free] = (high - low) * weight
        return means

    calm = mean(mean(here))
    calm += mean(mean(here - calm))  # what averaging took from a true curve
    middle = unrolled.first[lines.owner] + np.arange(len(dose)) - lines.first[lines.owner]
    middle += (is_closed * (lines.counts - 1))[lines.owner]
    target = np.column_stack([as_columns(calm), mean(unrolled.points[:, 2])])[middle]
    target[lines.last[is_closed]] = target[lines.first[is_closed]]
    points: Array = lines.points + (target - lines.points) * (1 - np.exp(-5 * dose))[:, None]
    return points


def thicken(chains: Sequence[Sampled], lines: Polylines, dose: Array, radius: float) -> Array:
    """A solid's edge moves as far as that of a line of its thickness would, so a lash keeps step with its lid."""
    factor, points = GROWTH**dose, lines.points.copy()
    points[:, 2] = (points[:, 2] * factor).clip(np.minimum(points[:, 2], FINEST), np.maximum(points[:, 2], THICKEST))
    for chain, first in zip(chains, lines.first.tolist(), strict=True):
        if isinstance(chain.mark, Solid):
            under = np.flatnonzero(dose[first : first + len(chain.points)])
            outward, thickness = _edge(chain, under)
            grown = (as_complex(chain.points - chain.rest)[under] * outward.conj()).real
            now = np.maximum(thickness + 2 * grown, 0)
            points[first + under, :2] += as_columns(outward * now * (factor[first + under] - 1) / 2)
    return points


def thin(chains: Sequence[Sampled], lines: Polylines, dose: Array, radius: float) -> Array:
    return thicken(chains, lines, -dose, radius)


_area_of = lru_cache(64)(shapes.area_of)


def _edge(chain: Sampled, places: Array) -> tuple[Array, Array]:
    """At some points of a solid's ring, as it was: the direction out of the solid, and its thickness there."""
    assert isinstance(chain.mark, Solid)
    ring, area = as_complex(chain.rest[:-1]), _area_of(chain.mark)
    here = ring[places % len(ring)]
    normal = 1j * (ring[(places + 1) % len(ring)] - ring[(places - 1) % len(ring)])
    normal /= np.maximum(np.abs(normal), 1e-9)
    tried = here + np.multiply.outer((DEPTHS, -DEPTHS), normal)
    is_inside = np.logical_and.accumulate(shapely.contains_xy(area, tried.real, tried.imag), 1)
    side = int(is_inside[1].sum() > is_inside[0].sum())
    return normal * (2 * side - 1), np.append(DEPTHS[0], DEPTHS)[is_inside[side].sum(0)]
