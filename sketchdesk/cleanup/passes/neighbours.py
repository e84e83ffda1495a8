"""Picks the pairs of bundles that are worth judging, by looking only at what lies around each."""

from collections.abc import Sequence

import numpy as np

from sketchdesk.cleanup.passes.bundle import Bundle, lines_of
from sketchdesk.cleanup.passes.overlaps import ALIGNED, REACH, Overlap, judge, tolerance
from sketchdesk.drawing.arrays import Array

NEIGHBOURS = 14  # points looked at around each point; bounds the work where hundreds of passes pile up
CANDIDATES = 4  # partners tried at a time for a short bundle


def find_overlaps(bundles: Sequence[Bundle], is_new: Array, limit: float) -> list[Overlap]:
    """Those that cost less than `limit`, between new bundles and any others."""
    from scipy.spatial import KDTree

    lines = lines_of(bundles)
    pen, length, time = np.array([(each.pen, each.length, each.time) for each in bundles]).T
    colour = np.unique([each.colour for each in bundles], return_inverse=True)[1]
    asking = np.flatnonzero(is_new[lines.owner] & ((np.arange(len(lines.points)) - lines.first[lines.owner]) % 3 == 0))
    asking = np.concatenate([asking, lines.last[is_new]])
    tree = KDTree(lines.points[:, :2], balanced_tree=False, compact_nodes=False)
    distance, found = tree.query(lines.points[asking, :2], range(1, min(NEIGHBOURS, len(lines.points)) + 1))
    reach = REACH * max(limit, 1) * tolerance(pen, length)[lines.owner[asking], None]
    row, column = np.nonzero((lines.owner[found] != lines.owner[asking, None]) & (distance < 1.5 * reach))
    here, there = asking[row], found[row, column]
    pairs, pair = np.unique(lines.owner[here] * len(bundles) + lines.owner[there], return_inverse=True)
    own, other = np.divmod(pairs, len(bundles))
    if not len(own):
        return []

    # Time is counted in neighbours, so that what was drawn elsewhere meanwhile makes no difference.
    order = np.lexsort((time[other], own))
    rank = np.empty(len(own), np.intp)
    rank[order] = np.arange(len(own)) - np.searchsorted(own, own)
    earlier = np.bincount(own, time[other] < time[own])[own]
    in_a_row = (np.abs(rank - earlier + 0.5) < 1) | (time[other] == time[own])

    tangents = lines.tangents()
    is_aligned = np.abs((tangents[here] * tangents[there].conj()).real) > ALIGNED
    votes = np.bincount(pair, is_aligned / (pen[lines.owner[here]] + distance[row, column]))
    votes = (votes * (colour[own] == colour[other])).round(9)
    rank[np.lexsort((-votes, own))] = np.arange(len(own)) - np.searchsorted(own, own)
    chosen = (votes > 0) & (rank < CANDIDATES + lines.counts[own] // 16)
    own, other, in_a_row = own[chosen], other[chosen], in_a_row[chosen]

    seniority = np.argsort(np.lexsort((length.round(6), [each.is_ring for each in bundles])))
    host, guest = np.where(seniority[own] > seniority[other], [own, other], [other, own])
    pairs, pair = np.unique(host * len(bundles) + guest, return_inverse=True)
    host, guest = np.divmod(pairs, len(bundles))
    return judge(bundles, lines, host, guest, np.bincount(pair, in_a_row) > 0, limit)
