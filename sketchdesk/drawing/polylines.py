"""Many polylines in one array, so that a whole page is measured or smoothed at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from sketchdesk.drawing.arrays import Array, as_complex, ragged_range, unit


@dataclass(frozen=True)
class Polylines:
    points: Array  # (points, columns): x, y, then any values that ride along, such as width
    counts: Array  # (lines,): points in each line, at least 1

    @staticmethod
    def of(lines: Sequence[Array], columns: int = 2) -> Polylines:
        points = np.concatenate(lines) if len(lines) else np.zeros((0, columns))
        return Polylines(points, np.array([len(line) for line in lines], np.intp))

    def __len__(self) -> int:
        return len(self.counts)

    def split(self) -> list[Array]:
        return [self.points[start:end] for start, end in pairwise([0, *(self.last + 1).tolist()])]

    @cached_property
    def positions(self) -> Array:
        return as_complex(self.points)

    @cached_property
    def last(self) -> Array:
        return np.asarray(np.cumsum(self.counts) - 1)

    @cached_property
    def first(self) -> Array:
        first: Array = self.last + 1 - self.counts
        return first

    @cached_property
    def owner(self) -> Array:
        """The line that each point belongs to."""
        return np.repeat(np.arange(len(self)), self.counts)

    @cached_property
    def arc(self) -> Array:
        """Each point's distance along its own line."""
        travelled = np.cumsum(np.abs(self.positions - self.positions[self.neighbours(-1)]))
        arc: Array = travelled - travelled[self.first][self.owner]
        return arc

    @cached_property
    def lengths(self) -> Array:
        lengths: Array = self.arc[self.last]
        return lengths

    def neighbours(self, steps: int) -> Array:
        """The index of the point `steps` further along each line, stopping at its ends."""
        index = np.arange(steps, len(self.points) + steps)
        if steps < 0:
            return np.asarray(np.maximum(index, self.first[self.owner]))
        return np.asarray(np.minimum(index, self.last[self.owner]))

    def tangents(self, reach: int = 1) -> Array:
        return unit(self.positions[self.neighbours(reach)] - self.positions[self.neighbours(-reach)])

    def means(self, values: Array) -> Array:
        """The mean, for each line, of one value for each point."""
        means: Array = np.bincount(self.owner, values, len(self)) / self.counts
        return means

    def select(self, keep: Array) -> Polylines:
        return Polylines(self.points.compress(keep[self.owner], 0), self.counts[keep])

    def runs(self, keep: Array) -> Polylines:
        """The unbroken runs of kept points, each as a line of its own."""
        opens = keep & ~keep[self.neighbours(-1)]
        opens[self.first] = keep[self.first]
        return Polylines(self.points.compress(keep, 0), np.bincount(np.cumsum(opens)[keep] - 1))

    def without_brief_runs(self, mask: Array, value: bool, shortest: int) -> Array:
        """`mask`, flipped where a run of `value` has fewer than `shortest` points and is not a whole line."""
        opens = mask != mask[self.neighbours(-1)]
        opens[self.first] = True
        run = np.cumsum(opens) - 1
        is_brief = np.bincount(run)[run] < np.minimum(shortest, self.counts[self.owner])
        return np.asarray(mask ^ ((mask == value) & is_brief))

    def at(self, lines: Array, distances: Array) -> Array:
        """The points that lie `distances` along `lines`."""
        if not len(lines):
            return self.points[:0]
        origin = np.cumsum(self.lengths + 1) - self.lengths - 1
        known = self.arc + origin[self.owner]
        wanted = origin[lines] + np.clip(distances, 0, self.lengths[lines])
        return np.stack([np.interp(wanted, known, column) for column in self.points.T], -1)

    def resampled(self, step: float) -> Polylines:
        """The same lines with even steps of about `step`, and at least two points each."""
        steps = np.maximum(np.rint(self.lengths / step).astype(np.intp), 1)
        owner, place = ragged_range(steps + 1)
        return Polylines(self.at(owner, place * (self.lengths / steps)[owner]), steps + 1)

    def blur(self, values: Array, sigma: float, pinned: Array | None = None) -> Array:
        """Gaussian smoothing of per-point values along each line. `sigma` counts points."""
        before, after = self.neighbours(-1), self.neighbours(1)
        if pinned is not None:
            before[pinned] = after[pinned] = np.flatnonzero(pinned)
        for _ in range(round(1.5 * sigma**2)):
            values = (values[before] + values + values[after]) * (1 / 3)
        return values

    def mean_near(self, values: Array, reach: int) -> Array:
        """The mean over the points within `reach` along each line. Unlike `blur`, a long reach costs no more."""
        low, high = self.neighbours(-reach), self.neighbours(reach) + 1
        totals = np.append(0, np.cumsum(values))
        means: Array = (totals[high] - totals[low]) / (high - low)
        return means

    def turns(self, reach: int = 1) -> Array:
        """The angle through which each line turns at each point, between the points `reach` either side."""
        here = self.positions
        return np.asarray(
            np.abs(np.angle((here[self.neighbours(reach)] - here) * (here - here[self.neighbours(-reach)]).conj()))
        )

    def cut(self, runs: Array) -> Polylines:
        """Parts of lines, with their own points. A run is a line, and the shares of its length to start and end at."""
        line = runs[:, 0].astype(np.intp)
        low, high = (runs[:, column] * self.lengths[line] for column in (1, 2))
        run, place = ragged_range(self.counts[line])
        arc = self.arc[self.first[line][run] + place]
        inner = (arc > low[run]) & (arc < high[run])
        has_length = high > low
        owner = np.concatenate([np.arange(len(line)), run[inner], np.flatnonzero(has_length)])
        points = np.concatenate(
            [self.at(line, low), self.points[(self.first[line][run] + place)[inner]], self.at(line, high)[has_length]]
        )
        return Polylines(points[np.argsort(owner, kind="stable")], np.bincount(owner, minlength=len(line)))

    def drawn_shares(self, share: float) -> Array:
        """How much of each line is there when `share` of the whole length has been drawn, in order."""
        lengths = self.lengths + 1e-9
        ends = np.cumsum(lengths)
        shares: Array = np.where(share >= 1, 1, (1 + (share * ends[-1] - ends) / lengths).clip(0, 1))
        return shares
