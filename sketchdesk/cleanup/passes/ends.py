"""Settles the ends of lines: joins those that meet, trims overshoots, and carries near misses up to their line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from sketchdesk.cleanup.passes.bundle import SPREAD, Bundle, evened, lines_of
from sketchdesk.cleanup.passes.linking import chains, drawn_to, linked, partners_of
from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.shapes import line_strings, points_of

WIDEST_GAP = 10, 0.25  # pen widths, and shares of the line's length, that are closed when `gaps` is 1
OVERSHOOT = 19, 0.27  # the same, trimmed beyond a crossing when `specks` is 1; more eats lines meant to cross
CROSSED_CORNER = 1.3  # times as much where two lines overshoot each other
TEE = 3.5  # pen widths of a bar beyond its stem that are too many to bend into a corner
PASSED = 12  # pen widths by which two ends may pass each other, and still be one line
STRAIGHT_ON = np.cos(np.radians(38))  # between ends that make one smooth line, not a corner


class Ends:
    """Arrays with a value for each end: a line's start, then its finish, then the next line's start."""

    def __init__(self, bundles: Sequence[Bundle], gaps: float) -> None:
        self.lines = lines = lines_of(bundles)
        self.shapes = line_strings(lines)
        self.point = np.column_stack([lines.first, lines.last]).ravel()
        self.line = lines.owner[self.point]
        facts = np.array([(each.pen, each.length, each.passes > 1, each.is_ring) for each in bundles])[self.line]
        self.pen, self.length = facts[:, 0], facts[:, 1]
        self.is_merged, self.is_open = facts[:, 2] > 0, facts[:, 3] == 0
        self.colour = np.array([each.colour for each in bundles])[self.line]
        self.tip = lines.positions[self.point]
        self.heading = lines.tangents(2)[self.point] * np.tile([-1, 1], len(lines))
        # Averaging pulls apart lines that touched, so they are rejoined whatever `gaps` says.
        slack = np.minimum(2 * self.pen + 2 * lines.points[self.point, SPREAD], self.length / 5) * self.is_merged
        gaps_at = np.where(self.is_merged, gaps, gaps**1.6)  # tidy strokes, such as letters, were placed with care
        self.reach = slack + gaps_at * np.minimum(WIDEST_GAP[0] * self.pen, WIDEST_GAP[1] * self.length) + 1e-6

    def pairs(self, passed: float = 0) -> tuple[Array, Array]:
        """Each way round, the ends of one colour within reach of each other, or up to `passed` pen widths past."""
        from scipy.spatial import KDTree

        places = as_columns(self.tip)
        found = KDTree(places).query(places, range(1, min(6, len(places)) + 1))[1]
        a, b = np.repeat(np.arange(len(places)), found.shape[1]), found.ravel()
        fits = (a != b) & self.is_open[a] & self.is_open[b] & (self.colour[a] == self.colour[b])
        gap = np.abs(self.tip[a] - self.tip[b])
        finer = np.minimum(self.pen[a], self.pen[b])
        reach = 0.7 * (self.reach[a] / self.pen[a] + self.reach[b] / self.pen[b])
        is_past = ((self.tip[b] - self.tip[a]) * self.heading[a].conj()).real < 0
        reach = np.maximum(reach, passed * (is_past & (self.is_merged[a] | self.is_merged[b])))
        fits &= (gap <= finer * reach) & (gap < np.minimum(self.length[a], self.length[b]) / 2 + 1e-6)
        a, b, gap, finer = a[fits], b[fits], gap[fits], finer[fits]
        # An end that has another line in its way belongs to that line.
        wide = np.flatnonzero(gap > 2 * finer)
        inset = unit(self.tip[b] - self.tip[a]) * finer / 2
        ways = as_columns(np.column_stack([self.tip[a] + inset, self.tip[b] - inset])[wide])
        way, line = shapely.STRtree(self.shapes).query(shapely.linestrings(ways), "intersects")
        way = wide[way]
        blocked = way[(line != a[way] // 2) & (line != b[way] // 2)]
        return np.delete(a, blocked), np.delete(b, blocked)


def continued(bundles: Sequence[Bundle], gaps: float) -> list[Bundle]:
    """A line that carries straight on from another becomes one with it."""
    if not bundles:
        return []
    ends = Ends(bundles, gaps)
    a, b = ends.pairs(PASSED)
    course = unit(ends.heading[a] - ends.heading[b])
    offset, pen = (ends.tip[b] - ends.tip[a]) * course.conj(), np.minimum(ends.pen[a], ends.pen[b])
    fits = -(ends.heading[a] * ends.heading[b].conj()).real > STRAIGHT_ON
    fits &= np.maximum(ends.pen[a], ends.pen[b]) < 2 * pen
    fits &= np.abs(offset.imag) < 1.5 * pen + np.maximum(0.4 * offset.real, -0.15 * offset.real)
    for own, other_end in ((a, b), (b, a)):  # ends that have passed each other must have done so side by side
        aside = shapely.distance(points_of(as_columns(ends.tip[own])), ends.shapes[other_end // 2])
        fits &= (offset.real > -2 * pen) | (aside < pen - 0.33 * offset.real)
    fits &= ends.is_merged[a] | ends.is_merged[b] | (np.abs(offset) > pen)
    partners, bundles = partners_of(a[fits], b[fits], np.abs(offset[fits])), list(bundles)
    for end, other in partners.items():
        bundle = drawn_to(bundles[end // 2], end % 2, (ends.tip[end] + ends.tip[other]) / 2)
        # The line is in doubt about the joint, which leaves fairing free to take out the kink.
        points, nearness = (
            bundle.points.copy(),
            1 - np.abs(bundle.arc - end % 2 * bundle.length) / (PASSED * bundle.pen),
        )
        points[:, SPREAD] = np.maximum(points[:, SPREAD], 2 * bundle.pen * nearness)
        bundles[end // 2] = replace(bundle, points=points)
    joined = []
    for chain, is_ring in chains(len(bundles), partners):
        bundle = linked(bundles, chain, is_ring)
        if chain[0] in partners or len(chain) > 1:
            bundle = replace(bundle, points=evened(bundle.points, bundle.pen), passes=max(bundle.passes, 2))
        joined.append(bundle)
    return joined


def trimmed(bundles: Sequence[Bundle], specks: float) -> list[Bundle]:
    """Without the short tails that overdrawn lines leave beyond a crossing."""
    if not bundles:
        return []
    ends, bundles = Ends(bundles, 0), list(bundles)
    shapes = ends.shapes
    most = np.minimum(OVERSHOOT[0] * specks * ends.pen, OVERSHOOT[1] * ends.length) + 1e-6
    free = np.flatnonzero(ends.is_open)
    share = CROSSED_CORNER * most[free] / np.maximum(ends.length[free], 1e-9)
    tails = line_strings(
        ends.lines.cut(np.column_stack([free // 2, free % 2 * (1 - share), np.where(free % 2, 1, share)]))
    )
    tail, other = shapely.STRtree(shapes).query(tails, "intersects")
    end = free[tail]
    fits = (
        (other != end // 2)
        & (ends.is_merged[end] | ends.is_merged[2 * other])
        & (ends.colour[end] == ends.colour[2 * other])
    )
    places, found = shapely.get_coordinates(
        shapely.intersection(tails[tail[fits]], shapes[other[fits]]), return_index=True
    )
    end, other, crossing = end[fits][found], other[fits][found], as_complex(places)
    beyond = np.abs(crossing - ends.tip[end])
    far = 2 * other + (np.abs(crossing - ends.tip[2 * other + 1]) < np.abs(crossing - ends.tip[2 * other]))
    theirs = np.where(ends.is_open[far], np.abs(crossing - ends.tip[far]), np.inf)
    # Where the other line only ends on this one, the tail is more likely meant, as a lid's is beyond the iris.
    only_ends = shapely.dwithin(points_of(as_columns(ends.tip[far])), shapes[end // 2], 0.25 * beyond)
    scale = np.select([only_ends & ends.is_open[far], theirs < CROSSED_CORNER * most[far]], [0.4, CROSSED_CORNER], 1)
    fits = (beyond < scale * most[end]) & (ends.length[far] > 3 * beyond)
    fits &= ends.is_merged[end] | (beyond > ends.pen[end] / 2)
    done = set()
    for index in np.flatnonzero(fits)[np.argsort(beyond[fits], kind="stable")]:
        if end[index] not in done:
            done.add(end[index])
            line, side = divmod(end[index], 2)
            bundles[line] = drawn_to(bundles[line], side, crossing[index])
    return bundles


def connected(bundles: Sequence[Bundle], gaps: float) -> list[tuple[Bundle, Array]]:
    """Lines that meet at corners, each with whether its two ends are loose."""
    if not bundles:
        return []
    ends, bundles = Ends(bundles, gaps), list(bundles)
    a, b = ends.pairs()
    gap = np.abs(ends.tip[a] - ends.tip[b])
    is_beside = ((ends.heading[a] * ends.heading[b].conj()).real > 0.96) & (gap > ends.pen[a])
    is_tidy = ~ends.is_merged[a] & ~ends.is_merged[b] & (gap < ends.pen[a])
    is_tidy &= np.array(
        [bundles[i // 2].strokes != bundles[j // 2].strokes or i // 2 == j // 2 for i, j in zip(a, b, strict=True)],
        bool,
    )
    # An end that lies on the other line, well short of its tip, makes a T and not a corner.
    is_tee = np.zeros(len(a), bool)
    for stem, bar in ((a, b), (b, a)):
        is_on = shapely.dwithin(points_of(as_columns(ends.tip[stem])), ends.shapes[bar // 2], ends.pen[stem])
        is_tee |= is_on & (gap > TEE * ends.pen[bar]) & (a // 2 != b // 2)
    fits = ~is_beside & ~is_tidy & ~is_tee
    partners = partners_of(a[fits], b[fits], gap[fits])
    is_loose = ends.is_open.copy()
    for junction in _junctions(a[fits], b[fits], gap[fits], partners):
        meeting = _apex(ends, *junction) if len(junction) == 2 else ends.tip[junction].mean()
        is_loose[junction] = False
        for end in junction:
            bundles[end // 2] = drawn_to(bundles[end // 2], end % 2, meeting)
    for end, landing in _landings(ends, np.flatnonzero(is_loose), lines_of(bundles)):
        is_loose[end] = False
        if ends.is_merged[end] or abs(landing - ends.tip[end]) > ends.pen[end]:
            bundles[end // 2] = drawn_to(bundles[end // 2], end % 2, landing)
    return [
        (linked(bundles, chain, is_ring), is_loose[[chain[0], chain[-1] ^ 1]])
        for chain, is_ring in chains(len(bundles), partners)
    ]


def _junctions(a: Array, b: Array, gap: Array, partners: dict[int, int]) -> list[list[int]]:
    """The partners, together with other ends that most of them can reach."""
    links = [(int(a[index]), int(b[index])) for index in np.argsort(gap.round(6), kind="stable")]
    groups: dict[int, tuple[int, ...]] = {end: tuple(sorted((end, other))) for end, other in partners.items()}
    in_reach = set(links)
    for end, other in links:
        ours, theirs = groups.get(end, (end,)), groups.get(other, (other,))
        if ours != theirs and 2 * sum((i, j) in in_reach for i in ours for j in theirs) >= len(ours) * len(theirs):
            groups.update(dict.fromkeys(ours + theirs, ours + theirs))
    return [list(group) for group in dict.fromkeys(groups.values())]


def _apex(ends: Ends, a: int, b: int) -> complex:
    """Where two ends would meet if they went on, or else half way between them."""
    middle, crossing = (ends.tip[a] + ends.tip[b]) / 2, (ends.heading[a].conjugate() * ends.heading[b]).imag
    if abs(crossing) < 0.2:
        return complex(middle)
    apex = ends.tip[a] + ends.heading[a] * ((ends.tip[b] - ends.tip[a]).conjugate() * ends.heading[b]).imag / crossing
    return complex(apex if abs(apex - middle) < 1.5 * abs(ends.tip[a] - ends.tip[b]) else middle)


def _landings(ends: Ends, loose: Array, lines: Polylines) -> Iterator[tuple[int, complex]]:
    """For the ends that have another line within reach, where to meet it. Straight ahead is best."""
    shapes = line_strings(lines)
    tips, reach = points_of(as_columns(ends.tip[loose])), np.maximum(ends.reach, ends.pen)
    tip, other = shapely.STRtree(shapes).query(tips, "dwithin", reach[loose])
    end, tips, targets = loose[tip], tips[tip], shapes[other]
    # A line can end on itself, as a 6 does, but not on the part that leads up to that end.
    is_own = other == end // 2
    skipped, side = np.minimum(4 * reach[end] / np.maximum(ends.length[end], 1e-9), 1)[is_own], end[is_own] % 2
    rest = np.column_stack([other[is_own], np.where(side, 0, skipped), np.where(side, 1 - skipped, 1)])
    targets[is_own] = line_strings(lines.cut(rest))
    finer = np.minimum(ends.pen[2 * other] / ends.pen[end], 1)
    fits = shapely.dwithin(tips, targets, np.maximum(reach[end] * finer, ends.pen[end]))
    fits &= (ends.length[2 * other] > 4 * ends.pen[2 * other]) & (ends.is_merged[end] | ~is_own)  # a dot stands alone
    end, other, tips, targets = end[fits], other[fits], tips[fits], targets[fits]
    nearest = as_complex(shapely.get_coordinates(shapely.shortest_line(tips, targets))[1::2])
    offset = (nearest - ends.tip[end]) * ends.heading[end].conj()
    gap = np.abs(offset)
    ahead = gap**2 / np.maximum(offset.real, 1e-9)
    is_ahead = ahead < 1.5 * reach[end]
    aim = shapely.points(as_columns(ends.tip[end] + ends.heading[end] * np.where(is_ahead, ahead, 0)))
    landing = as_complex(shapely.get_coordinates(shapely.shortest_line(aim, targets))[1::2])
    fits = is_ahead | (gap < ends.pen[end]) | (ends.is_merged[end] & (gap < reach[end] / 2))
    order = np.flatnonzero(fits)[np.lexsort((other[fits], gap[fits], end[fits]))]
    for index in order[np.diff(end[order], prepend=-1) > 0]:
        yield int(end[index]), complex(landing[index])
