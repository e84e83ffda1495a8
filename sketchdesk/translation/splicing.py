"""Puts the artist's own strokes in place of the generated lines that they stand for.

A stroke is kept or dropped whole, or cut at a corner. Lengths are shares of the drawing's size.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.translation.neatening import are_arches
from sketchdesk.translation.normal import gaps, sizes, together
from sketchdesk.translation.source import SMALL, STEP, Source, dense, depths, floating, twins

ALONG = 0.88  # the share of a piece that must run along generated lines
ALONG_LOOP = 0.7  # the same for a loop, which may pass under ears or a handle
SHORTEST_KEPT = 0.2  # of a part that is cut from a stroke
SHORTEST_ADDED = 5  # points
EASE = 0.3  # the length over which an added line bends to meet a kept one
ATTACHED = 0.17  # an arch, such as an ear or a handle, that ends this near a kept line is joined to it
CLEAR = 0.025  # details nearer than this to a line collide with it
SAME_DETAIL = 0.1  # a generated detail this near one of the artist's gives way to it
MOST_COLLIDING = 0.25  # share of the artist's details


@dataclass(frozen=True)
class Spliced:
    source: Source
    keep: Array  # for each of the source's points
    points: Array  # of the kept and the added lines, before the two are eased together
    eased: Callable[[], Polylines]  # gives the added lines; most results are passed over without them
    seams: int  # places where a stroke or a generated line was cut
    clutter: float  # the share of the source that was kept though it stands for nothing, details apart

    @cached_property
    def added(self) -> Polylines:
        return self.eased()

    @cached_property
    def whole(self) -> Polylines:
        return together(self.source.lines.runs(self.keep), self.added)

    @property
    def runs(self) -> Array:
        """(runs, 3): a stroke of the drawing, and the shares of its length at which a kept run starts and ends."""
        lines, kept, index = self.source.lines, self.source.lines.runs(self.keep), np.flatnonzero(self.keep)
        first, last = index[kept.first], index[kept.last]
        owner = lines.owner[first]
        start, end = ((each - lines.first[owner]) / (lines.counts[owner] - 1) for each in (first, last))
        return np.column_stack([self.source.strokes[owner], start, end])


class Splicer:
    """For one generated drawing, already fitted to the source."""

    def __init__(self, source: Source, drawn: Polylines, reach: float) -> None:
        self._source, self._drawn, self._reach = source, dense(drawn), reach
        ours, theirs = source.lines, self._drawn
        self._gaps = gaps(ours.points, theirs.points)
        parallel = np.abs(
            as_columns(ours.tangents(2)).astype(np.float32) @ as_columns(theirs.tangents(2)).T.astype(np.float32)
        )
        self._is_small = sizes(theirs) < SMALL
        # Lines that only cross are not near, and a long line does not stand for a small part that lies beside it.
        slanted = self._gaps + np.float32(2 * reach) * np.maximum(0.8 - parallel, 0)
        slanted[np.ix_((sizes(ours) > 1.6 * SMALL)[ours.owner], (theirs.lengths < SMALL)[theirs.owner])] = 1
        self._slanted, self._nearest, self._nearest_gap = slanted, slanted.argmin(1), slanted.min(1)

    def splice(self, forced: Array, with_details: bool = False) -> Spliced | None:
        """`forced` strokes are kept whatever they lie on.

        None if the details are asked for and have no room, or stand for nothing and are no face.
        """
        source, ours = self._source, self._source.lines
        details = source.is_detail & (forced | with_details)
        replaced = self._replaced(details)
        if with_details and not ((source.has_face or replaced.any()) and self._has_room(details, replaced)):
            return None
        keep, covered = self._matched(forced & ~details, replaced)
        if not (keep.any() or details.any()):
            return self.untouched()
        clutter = float(np.mean(keep & (self._nearest_gap > self._reach)))
        add = self._drawn.without_brief_runs(~covered, True, SHORTEST_ADDED) & ~replaced[self._drawn.owner]
        add &= ~self._crumbs(add, keep)
        seams = sum(
            int(np.count_nonzero(mask != mask[lines.neighbours(1)]))
            for mask, lines in ((keep, ours), (add, self._drawn))
        )
        shown = keep | details[ours.owner]
        points = np.concatenate([ours.points[shown], self._drawn.points[add]])
        return Spliced(source, shown, points, partial(self._meeting, add, covered, keep), seams, clutter)

    def untouched(self) -> Spliced:
        """The generated drawing alone, in case the artist's lines spoil it, as a square's sides do a circle."""
        return Spliced(self._source, np.zeros(len(self._gaps), bool), self._drawn.points, lambda: self._drawn, 0, 0)

    @cached_property
    def _is_detail(self) -> Array:
        return floating(self._drawn)

    def _matched(self, forced: Array, replaced: Array) -> tuple[Array, Array]:
        """The source's points that are kept, and the generated points that they stand for."""
        source, ours, theirs = self._source, self._source.lines, self._drawn
        is_along = (self._nearest_gap < self._reach) & ~replaced[theirs.owner[self._nearest]]
        is_loop = np.abs(ours.positions[ours.first] - ours.positions[ours.last]) < 0.1 * ours.lengths
        is_whole = forced | (ours.means(is_along) >= np.where(is_loop & (ours.lengths > 1), ALONG_LOOP, ALONG))
        keep = (np.bincount(source.piece, is_along) >= ALONG * np.bincount(source.piece))[source.piece]
        keep |= keep[ours.neighbours(-1)]  # a corner ends one piece, and starts the next
        keep = ours.without_brief_runs(keep, True, round(SHORTEST_KEPT / STEP)) | is_whole[ours.owner]
        keep &= (forced | ~source.is_detail | (sizes(ours) > SMALL))[ours.owner]  # small details stay or go together

        runs, index, covered = ours.runs(keep), np.flatnonzero(keep), np.zeros(len(theirs.points), bool)
        is_forced = forced[ours.owner[index[runs.first]]]
        for run in np.lexsort((-runs.counts, ~is_forced)):
            own = index[runs.first[run] : runs.last[run] + 1]
            # Only the nearest generated line gives way, or a kept rim would swallow the one drawn just inside it.
            limit = np.minimum(self._nearest_gap[own] + 0.6 * STEP, 1.25 * self._reach)
            stands_for = (self._slanted[own] <= limit[:, None]).any(0)
            stands_for = theirs.without_brief_runs(theirs.without_brief_runs(stands_for, False, 4), True, 4)
            share = theirs.means(stands_for | covered)
            stands_for = np.where(self._is_small[theirs.owner], (share > 0.7)[theirs.owner], stands_for)
            if is_forced[run] or np.count_nonzero(stands_for & ~covered) >= 0.6 * len(own):  # or it doubles a line
                covered |= stands_for
            else:
                keep[own] = False
        return keep, covered

    def _crumbs(self, add: Array, keep: Array) -> Array:
        """What is left of generated lines, where it only runs beside a kept line and bridges no gap in it."""
        crumbs, runs = np.zeros_like(add), self._drawn.runs(add)
        if keep.any() and add.any():
            gap, kept = self._gaps[keep][:, add], self._source.lines.runs(keep)
            nearest = gap.argmin(0)
            is_past_end = np.isin(nearest, np.append(kept.first, kept.last))
            is_beside = (runs.means(gap.min(0) < 2 * self._reach) == 1) & (runs.means(is_past_end) < 0.7)
            is_part = runs.counts < self._drawn.counts[self._drawn.owner[add][runs.first]]
            crumbs[add] = (is_beside & is_part)[runs.owner]
        return crumbs

    def _replaced(self, details: Array) -> Array:
        """The generated lines that give way to the artist's `details`. One of a pair takes the other with it."""
        theirs = self._drawn
        if not details.any():
            return np.zeros(len(theirs), bool)
        gap, size = self._gaps[details[self._source.lines.owner]].min(0), sizes(theirs)
        is_detail = self._is_detail
        replaced = is_detail & (theirs.means(gap) < SAME_DETAIL + 0.1 * size)
        replaced |= (is_detail | (size < SMALL / 2)) & (np.minimum.reduceat(gap, theirs.first) < CLEAR)
        if self._source.has_face:  # what is small, and above its features, is another pair of eyes
            ours = self._source.lines
            brow = ours.select(details).points[:, 1].min()
            is_above = (theirs.points[:, 1] < brow + SAME_DETAIL) & (depths(theirs.points, ours.points) > -CLEAR)
            replaced |= (size < SMALL) & (theirs.means(is_above) == 1)
        return np.asarray(replaced | ((is_detail | (size < SMALL)) & twins(theirs)[replaced].any(0)))

    def _has_room(self, details: Array, replaced: Array) -> bool:
        ours, staying = self._source.lines, ~replaced[self._drawn.owner]
        if not details.any() or not staying.any():
            return False
        is_clear = ours.means(self._gaps[:, staying].min(1) < CLEAR) < 0.15
        is_inside = ours.means(depths(ours.points, self._drawn.points[staying]) > 0) == 1
        return bool(is_inside[details].all() and np.mean(~is_clear[details]) <= MOST_COLLIDING)

    def _meeting(self, add: Array, covered: Array, keep: Array) -> Polylines:
        """The added lines. An end that met a line which has given way is eased onto the artist's."""
        added, kept = self._drawn.runs(add), self._source.lines.runs(keep)
        if not len(added) or not covered.any():
            return added
        gone, index = self._drawn.positions[covered], np.flatnonzero(add)
        is_end = np.isin(np.arange(len(kept.points)), [kept.first, kept.last])
        positions, length = added.positions.copy(), added.lengths[added.owner]
        chord = np.abs(added.positions[added.first] - added.positions[added.last])
        is_open = chord > STEP
        is_arch = are_arches(added) & (chord > 3 * STEP)
        if is_arch.any():
            is_arch &= added.means(depths(added.points, kept.points) < 0) > 0.7
        farthest = np.maximum(2 * self._reach + STEP, is_arch * ATTACHED)
        for tips, along, way in ((added.first, added.arc, -1), (added.last, length - added.arc, 1)):
            is_cut = covered[self._drawn.neighbours(way)[index[tips]]]
            met = np.abs(added.positions[tips, None] - gone).min(1) < np.where(is_arch, ATTACHED, 1.6 * STEP)
            offsets = kept.positions - added.positions[tips, None]
            nearest = (np.abs(offsets) - is_end * self._reach * np.where(is_cut, 1, 0.4)[:, None]).argmin(1)
            offset = offsets[range(len(tips)), nearest] * (met & (is_open | is_cut))
            offset[np.abs(offset) > np.minimum(farthest, added.lengths)] = 0
            positions += offset[added.owner] * (1 - along / np.minimum(length + 1e-9, EASE)).clip(0)
        return Polylines(as_columns(positions), added.counts)
