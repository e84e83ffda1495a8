"""Averages two overlapping bundles into one."""

from dataclasses import replace

import numpy as np

from sketchdesk.cleanup.passes.bundle import SPREAD, WEIGHT, WIDTH, Bundle, ease, evened, rows_at
from sketchdesk.cleanup.passes.overlaps import Overlap, flick
from sketchdesk.drawing.arrays import Array

FADE = 0.6  # share of the overlap over which a pass that ends gives up its say; less leaves a step there


def merged(overlap: Overlap) -> list[Bundle]:
    """The merged bundle, and then any branches that fork from it."""
    host, guest, along = overlap.host, overlap.guest, overlap.along
    points, start = guest.points, overlap.start
    if along[-1] < along[0]:
        points, start, along = points[::-1], len(points) - start - len(along), along[::-1]
    track, arc = host.points, host.arc
    if host.is_ring:
        laps = np.arange(np.floor(along[0] / host.length) - 1, along[-1] / host.length + 1)
        track, arc = np.tile(track[:-1], (len(laps), 1)), (laps[:, None] * host.length + arc[:-1]).ravel()
    along = np.maximum.accumulate(along)
    theirs, ours = points[start : start + len(along)], rows_at(track, arc, along)
    step, pen = guest.length / (len(points) - 1), float(np.sqrt(host.pen * guest.pen))
    shared, gaps = (len(along) - 1) * step, np.hypot(*(theirs - ours)[:, :2].T)

    # What each does beyond the overlap, on either side, from the overlap outwards.
    host_rests = track[arc < along[0] - step / 4][::-1], track[arc > along[-1] + step / 4]
    guest_rests = points[:start][::-1], points[start + len(along) :]
    host_left, guest_left = (along[0] - arc[0], arc[-1] - along[-1]), [len(rest) * step for rest in guest_rests]
    says, travelled = np.ones((2, len(along))), np.arange(len(along)) * step
    leaders, forks = [], []
    for side, way in enumerate((1, -1)):
        left, inward = (host_left[side], guest_left[side]), travelled
        leader = int(left[1] > left[0] and not host.is_ring)
        strength = min(abs(left[1] - left[0]) / (0.35 * shared + pen), 1) * (not guest.is_ring)
        if min(left) > flick(pen, shared) and not guest.is_ring:
            weights = [rest[side][:12, WEIGHT].sum() for rest in (host_rests, guest_rests)]
            leader, strength = int(weights[1] > 1.3 * weights[0] and not host.is_ring), 1
            parting = int(np.argmax(gaps[::way] <= max(np.median(gaps), pen / 2)))
            inward = travelled - min(parting, len(along) // 3) * step
            forks.append((side, way, 1 - leader, parting))
        says[1 - leader] *= (1 - strength * (1 - ease(inward / (FADE * shared))))[::way]
        leaders.append(leader)

    middle = _mean(ours, theirs, says)
    rests = []
    for side, leader in enumerate(leaders):
        rest = (host_rests, guest_rests)[leader][side].copy()
        rest[:, :2] += (middle[-side] - (ours, theirs)[leader][-side])[:2]
        rests.append(rest)
    line = np.concatenate([rests[0][::-1], middle, rests[1]])
    if host.is_ring:
        line = _one_lap(
            line, np.concatenate([arc[: len(rests[0])], along, arc[len(arc) - len(rests[1]) :]]), along, host
        )

    passes, share = host.passes + guest.passes, guest.passes / (host.passes + guest.passes)
    pen, pass_length = (a + (b - a) * share for a, b in ((host.pen, guest.pen), (host.pass_length, guest.pass_length)))
    bundle = Bundle(
        evened(line, pen), host.colour, pen, host.strokes | guest.strokes, pass_length, passes, host.is_ring
    )
    branches = [
        _branch((host, guest)[who], (host_rests, guest_rests)[who][side], (ours, theirs)[who][::way], middle[::way], at)
        for side, way, who, at in forks
    ]
    return [bundle, *branches]


def _mean(ours: Array, theirs: Array, says: Array) -> Array:
    our_weight, their_weight = ours[:, WEIGHT] * says[0] + 1e-6, theirs[:, WEIGHT] * says[1] + 1e-6
    share = their_weight / (our_weight + their_weight)
    apart = theirs - ours
    mean: Array = ours + apart * share[:, None]
    mean[:, WEIGHT] = np.maximum(our_weight + their_weight, 1)
    within = (1 - share) * ours[:, SPREAD] ** 2 + share * theirs[:, SPREAD] ** 2
    mean[:, SPREAD] = np.sqrt(within + share * (1 - share) * (apart[:, 0] ** 2 + apart[:, 1] ** 2))
    # The wider has more say in the width, or each pass's tapered tip would pinch the line.
    ours_inked, theirs_inked = (1 - share) * ours[:, WIDTH] ** 2, share * theirs[:, WIDTH] ** 2
    mean[:, WIDTH] = ours[:, WIDTH] + apart[:, WIDTH] * theirs_inked / (ours_inked + theirs_inked + 1e-9)
    return mean


def _one_lap(line: Array, arc: Array, along: Array, ring: Bundle) -> Array:
    """Of a ring that was unrolled, the lap around the overlap."""
    share = np.linspace(-0.5, 0.5, len(ring.points))
    lap = rows_at(line, arc, (along[0] + along[-1]) / 2 + share * ring.length)
    lap[:, :2] -= share[:, None] * (lap[-1, :2] - lap[0, :2])
    lap[-1] = lap[0]
    return lap


def _branch(bundle: Bundle, rest: Array, shared: Array, stem: Array, parting: int) -> Bundle:
    """It leaves the stem at a tangent. That part has no weight, so that it is not merged with the stem again."""
    count = min(parting + 8, len(shared))
    root = shared[:count].copy()
    root[:, :2] += (stem[:count, :2] - root[:, :2]) * ease(np.arange(count) / (count - 1))[:, None] ** 3
    root[:, WEIGHT], root[:, SPREAD] = 0, stem[:count, SPREAD]
    line = np.concatenate([root[::-1], rest])
    return replace(bundle, points=evened(line, bundle.pen), passes=max(bundle.passes, 2))
