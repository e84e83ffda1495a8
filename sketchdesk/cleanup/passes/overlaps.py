"""Finds where bundles run side by side, and judges whether they stand for one line."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchdesk.cleanup.passes.bundle import SPREAD, WEIGHT, Bundle
from sketchdesk.drawing.arrays import Array, ragged_range
from sketchdesk.drawing.polylines import Polylines

# Passes that never touch are one line within NEAR pen widths, and SWEEP times the root of their length in pen widths
# more, since a long sweep is harder to repeat. Higher values merge looser sketches, and lose double lines.
NEAR, SWEEP = 0.9, 0.2
WOVEN = 1.75  # times as far for passes that cross, which lines meant to be two seldom do
IN_A_ROW = 1.15  # times as far when nothing else was drawn there in between
STRAGGLER = 1.3  # times as far for a pass or two beside a line that is overdrawn anyway
DOUBLE_LINE = 0.7  # times as far for two lone strokes that keep an even distance, which takes care
REACH = 2.6  # times as far as they may stray anywhere, before they count as having parted
ASKEW = 0.42  # radians between passes that alone rules a merge out; higher merges shallow crossings
ALIGNED = 0.72  # the least cosine between passes at any one place
STEM = 12  # pen widths that lines must share, for that part to merge although they then fork


@dataclass(frozen=True, eq=False)
class Overlap:
    host: Bundle
    guest: Bundle  # the shorter
    start: int  # the guest's first point beside the host
    along: Array  # for that point and the next ones, how far along the host it lies
    cost: float  # 1 is as unlike as passes of one line usually get


def flick(pen: Array | float, shared: Array | float) -> Array:
    """How far a pass may go its own way at its end, without being a line of its own."""
    wanted = 1.5 * pen + 0.2 * shared
    most = 14 * pen
    return np.asarray(np.minimum(wanted, most))


def tolerance(pen: Array, length: Array) -> Array:
    near: Array = NEAR * pen + SWEEP * np.sqrt(pen * length)
    return near


def judge(
    bundles: Sequence[Bundle], lines: Polylines, host: Array, guest: Array, in_a_row: Array, limit: float
) -> list[Overlap]:
    """Each pair is judged by the longest run of the guest's points that lie beside the host."""
    if not len(host):
        return []
    pens, lengths, passes, rings = np.array([(each.pen, each.length, each.passes, each.is_ring) for each in bundles]).T
    steps, is_ring, tangents = lengths / (lines.counts - 1), rings > 0, lines.tangents()
    pen = np.sqrt(pens[host] * pens[guest])

    pair, place = ragged_range(lines.counts[guest])
    own, hosts = lines.first[guest][pair] + place, host[pair]
    nearest = _nearest_on(lines, hosts, own)
    offset = (lines.positions[own] - lines.positions[nearest]) * tangents[nearest].conj()
    along, across = (nearest - lines.first[hosts]) * steps[hosts] + offset.real, offset.imag
    turn = tangents[own] * tangents[nearest].conj()
    spread = lines.points[own, SPREAD] + lines.points[nearest, SPREAD]
    usual = tolerance(pen, lengths[guest])[pair]
    spread = np.minimum(spread, 1.5 * usual)  # or in a dense patch each merge would invite the next
    reach = REACH * max(limit, 1) * usual + spread
    is_beside = (np.abs(offset) < reach) & (np.abs(turn.real) > ALIGNED) & (lines.points[own, WEIGHT] > 0)
    is_beside &= (lines.points[nearest, WEIGHT] > 0) & (
        is_ring[hosts] | (np.abs(along - lengths[hosts] / 2) <= (lengths[hosts] + steps[hosts]) / 2)
    )

    advance = np.diff(along, prepend=0)
    advance -= np.where(is_ring[hosts], np.rint(advance / lengths[hosts]) * lengths[hosts], 0)
    goes_on = (place > 0) & np.roll(is_beside, 1) & (turn.real * np.roll(turn.real, 1) > 0)
    goes_on &= np.abs(advance) < 3 * steps[guest][pair] + steps[hosts]
    kept = np.flatnonzero(is_beside)
    if not len(kept):
        return []
    opens = np.flatnonzero(~goes_on[kept])
    counts = np.diff(opens, append=len(kept))
    first = kept[opens]
    last, run_pair = first + counts - 1, pair[first]

    is_longest = np.zeros(len(first), bool)
    is_longest[np.lexsort((-counts, run_pair))[np.flatnonzero(np.diff(run_pair, prepend=-1))]] = True
    host, guest, pen = host[run_pair], guest[run_pair], pen[run_pair]
    shared, is_forward = (counts - 1) * steps[guest], turn.real[first] > 0

    # They fork where both go on, each its own way.
    after = lines.counts[guest] - 1 - place[last]
    guest_left = np.array([place[first], after]) * steps[guest]
    host_left = np.where([is_forward, ~is_forward], along[[first, last]], lengths[host] - along[[first, last]])
    left = np.minimum(guest_left, np.where(is_ring[host], np.inf, host_left))
    forks = (left > flick(pen, shared)).any(0)

    # Lines that fork are judged by their stem alone.
    is_close = np.abs(across) < usual + spread
    counted = is_close[kept] | ~np.repeat(forks, counts)
    judged = np.add.reduceat(counted.astype(float), opens)

    def mean(values: Array) -> Array:
        means: Array = np.add.reduceat(values[kept] * counted, opens) / np.maximum(judged, 1)
        return means

    angle = np.arctan(turn.imag / np.where(is_beside, turn.real, 1))
    gap, spread = np.sqrt(mean(across**2)), mean(spread)
    closest = np.minimum.reduceat(np.abs(across)[kept], opens) - 1.5 * spread
    is_straggler = (passes[guest] <= 2) & (passes[host] > 2 * passes[guest]) & ~forks
    leniency = np.interp(closest / pen, [0.5, 1.5], [WOVEN, 1]) * np.where(is_straggler, STRAGGLER, 1)
    # Lines that set out from one point and open steadily touch without being woven: a spike, or a strand of hair.
    mouths = np.abs(across[[first, last]])
    to_apex = np.choose(mouths.argmin(0), np.maximum(guest_left, host_left))
    is_wedge = (np.ptp(mouths, axis=0) > np.maximum(1.4 * gap, 4 * pen)) & (to_apex < 3 * pen) & (shared > 20 * pen)
    leniency[is_wedge & ~forks] = 0.9
    allowed = tolerance(pen, np.sqrt(shared * lengths[guest])) * leniency * np.where(in_a_row[run_pair], IN_A_ROW, 1)
    is_double = (passes[host] + passes[guest] == 2) & (closest > np.maximum(0.7 * gap, 1.5 * pen))
    allowed *= np.where(is_double, DOUBLE_LINE, 1)
    askew = np.hypot(mean(angle), 0.5 * np.sqrt(mean(angle**2))) / ASKEW
    cost = np.hypot(gap / (allowed + spread), askew)
    cost = np.where(forks, np.hypot(1.2 * cost, 1.4 * askew) + 0.2, cost)
    is_sound = is_longest & (counts > 1) & (~forks | (judged * steps[guest] > np.maximum(STEM * pen, shared / 2)))
    is_sound &= ~is_ring[guest] | (shared > 0.85 * lengths[guest])
    is_sound &= forks | (left.sum(0) < shared)
    return [
        Overlap(
            bundles[host[run]],
            bundles[guest[run]],
            int(place[first[run]]),
            along[first[run]] + np.append(0, np.cumsum(advance[first[run] + 1 : last[run] + 1])),
            round(float(cost[run]), 6),
        )
        for run in np.flatnonzero(is_sound & (cost < limit))
    ]


def _nearest_on(lines: Polylines, wanted: Array, points: Array) -> Array:
    """For each of `points`, the nearest point of the line in `wanted`. One tree holds each line on its own floor."""
    from scipy.spatial import KDTree

    storey = 1e9
    held = np.flatnonzero((np.bincount(wanted, minlength=len(lines)) > 0)[lines.owner])
    tree = KDTree(np.column_stack([lines.points[held, :2], lines.owner[held] * storey]), balanced_tree=False)
    nearest: Array = held[tree.query(np.column_stack([lines.points[points, :2], wanted * storey]))[1]]
    return nearest
