"""Merges passes in rounds, the likeliest pairs first, until no two bundles stand for the same line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sketchdesk.cleanup.passes.bundle import Bundle, lines_of
from sketchdesk.cleanup.passes.merging import merged
from sketchdesk.cleanup.passes.neighbours import find_overlaps
from sketchdesk.cleanup.passes.overlaps import REACH, Overlap, judge, tolerance
from sketchdesk.errors import CancelToken

PATIENCE = 0.2  # a pair waits while either has a partner cheaper by this much; less is surer, and takes more rounds
MOST_ROUNDS = 200  # far more than drawings take; forks make new bundles, so nothing else bounds it


def clustered(bundles: Sequence[Bundle], limit: float, cancel: CancelToken) -> list[Bundle]:
    """Overlaps that cost `limit` or more are left apart."""
    old: list[Bundle] = []
    new, waiting = list(bundles), list[Overlap]()
    for _ in range(MOST_ROUNDS):
        if not new:
            break
        cancel.check()
        pool = old + _closed(new, limit)
        waiting += find_overlaps(pool, np.arange(len(pool)) >= len(old), limit)
        waiting.sort(key=lambda overlap: overlap.cost)
        best: dict[Bundle, float] = {}
        used, new = set[Bundle](), []
        for overlap in waiting:
            pair = overlap.host, overlap.guest
            cheapest = min([best.setdefault(bundle, overlap.cost) for bundle in pair])
            if used.isdisjoint(pair) and overlap.cost <= cheapest + PATIENCE:
                cancel.check()
                used.update(pair)
                new += merged(overlap)
        waiting = [overlap for overlap in waiting if overlap.host not in used and overlap.guest not in used]
        old = [bundle for bundle in pool if bundle not in used]
    return old + new


def _closed(bundles: list[Bundle], limit: float) -> list[Bundle]:
    """A bundle whose second half runs on over its first becomes a ring."""
    lines = lines_of(bundles)
    pen, length = np.array([(bundle.pen, bundle.length) for bundle in bundles]).T
    is_early = np.arange(len(lines.points)) - lines.first[lines.owner] < lines.counts[lines.owner] * 0.45
    to_end = np.where(is_early, np.abs(lines.positions - lines.positions[lines.last][lines.owner]), np.inf)
    comes_back = np.minimum.reduceat(to_end, lines.first) < np.minimum(REACH * tolerance(pen, length), length / 8)
    halves, wholes = [], {}
    for index in np.flatnonzero(comes_back & (lines.counts > 10)):
        if not (bundle := bundles[index]).is_ring:
            middle = len(bundle.points) // 2
            halves += [replace(bundle, points=part) for part in (bundle.points[: middle + 1], bundle.points[middle:])]
            wholes[halves[-1]] = index
    closed, hosts = list(bundles), np.arange(0, len(halves), 2)
    for overlap in judge(halves, lines_of(halves), hosts, hosts + 1, hosts >= 0, limit):
        ring, *branches = merged(overlap)
        is_seamless = np.abs(ring.points[0, :2] - ring.points[-1, :2]).max() < ring.pen
        if overlap.along[-1] > overlap.along[0] and is_seamless and not branches:
            points = np.vstack([ring.points[:-1], ring.points[:1]])
            closed[wholes[overlap.guest]] = replace(ring, points=points, passes=overlap.host.passes + 1, is_ring=True)
    return closed
