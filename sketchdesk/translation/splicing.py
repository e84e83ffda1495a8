"""Puts the artist's own lines in place of the generated ones that run along them."""

from dataclasses import dataclass

import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.polylines import Polylines

STEP = 0.015  # of the drawing's size, like every length here
SHORTEST_KEPT = 10  # points; a shorter run is only a crossing
SHORTEST_ADDED = 5
EASE = 0.15  # the length over which an added line bends to meet a kept one
MOST_POINTS = 1500


@dataclass(frozen=True)
class Spliced:
    kept: Array  # (runs, 3): a line of the source, and the shares of its length at which the run starts and ends
    added: Polylines
    whole: Polylines  # both together, coarsely
    share_kept: float


def dense(lines: Polylines) -> Polylines:
    return lines.resampled(max(STEP, lines.lengths.sum() / MOST_POINTS))


def splice(source: Polylines, drawn: Polylines, reach: float) -> Spliced:
    """`source` must be `dense`."""
    drawn = dense(drawn)
    gaps = np.abs(source.positions.astype(np.complex64)[:, None] - drawn.positions.astype(np.complex64))
    ours, theirs = (as_columns(lines.tangents(2)).astype(np.float32) for lines in (source, drawn))
    parallel = np.abs(ours @ theirs.T)
    is_dot = (source.lengths < 3 * STEP)[source.owner]
    gaps += np.float32(reach) * np.where(is_dot[:, None], 0, np.maximum(0.75 - parallel, 0))
    # A point serves if it is the nearest to some generated one. That spares stubs of lines that only leave from there.
    serves = np.zeros(len(gaps), bool)
    serves[gaps.argmin(0)[gaps.min(0) < reach]] = True
    keep = _tidied(source, serves, SHORTEST_KEPT)
    near = gaps.min(1) < reach
    keep |= ((source.means(near) > 0.9) & (source.means(keep) > 0.6) | (is_dot[source.first] & near[source.first]))[
        source.owner
    ]
    # Only the nearest generated line gives way, or a kept rim would swallow the one drawn just inside it.
    stands_for = gaps[keep] <= np.minimum(gaps[keep].min(1, keepdims=True) + 0.6 * STEP, 1.2 * reach)
    covered = stands_for.any(0)
    add = _tidied(drawn, ~(covered | (covered[drawn.neighbours(-1)] & covered[drawn.neighbours(1)])), SHORTEST_ADDED)

    kept, share = source.runs(keep), source.arc / np.maximum(source.lengths, 1e-12)[source.owner]
    index = np.flatnonzero(keep)
    first, last = index[kept.first], index[kept.last]
    runs = np.column_stack(
        [source.owner[first], share[first], np.where(last == source.last[source.owner[last]], 1, share[last])]
    )
    added = _meeting(drawn.runs(add), kept, reach)
    whole = Polylines(np.concatenate([kept.points, added.points]), np.concatenate([kept.counts, added.counts]))
    return Spliced(runs, added, whole, float(keep.mean()))


def _tidied(lines: Polylines, mask: Array, shortest: int) -> Array:
    """Without brief holes, and then without brief runs, unless such a run is a whole line."""
    return lines.without_brief_runs(lines.without_brief_runs(mask, False, 5), True, shortest)


def _meeting(added: Polylines, kept: Polylines, reach: float) -> Polylines:
    """Ends that stop near a kept line are eased onto it, or onto its end, so that shapes stay closed."""
    if not len(added) or not len(kept):
        return added
    favour = np.zeros(len(kept.points))
    favour[kept.first] = favour[kept.last] = 0.8 * reach
    positions, length = added.positions.copy(), added.lengths[added.owner]
    for tips, along in ((added.first, added.arc), (added.last, length - added.arc)):
        offsets = kept.positions - added.positions[tips, None]
        offset = offsets[range(len(tips)), (np.abs(offsets) - favour).argmin(1)]
        offset[(np.abs(offset) > 1.3 * reach + 2 * STEP) | (np.abs(offset) > 0.8 * added.lengths)] = 0
        positions += offset[added.owner] * (1 - np.minimum(along / np.minimum(length + 1e-9, EASE), 1)) ** 1.5
    return Polylines(as_columns(positions), added.counts)
