"""A drawing turning into another. Each of its strokes stays, moves or fades, and then the new lines are drawn.

Time runs from 0 to 1.
"""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.ink import Box, box_around
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.shapes import line_strings

PACE = 2.5  # widths of the drawing that the pen covers in a second
FATE_SECONDS, FATES_SECONDS, DRAWING_SECONDS = 0.3, 2.0, 5.0  # the most for a stroke's fate, for all, and for new lines
MOST_TRACKS, MOST_LINES = 60, 600  # a source of more parts changes all at once, and only its longest are shown
MORPH_POINTS = 64
FARTHEST_MOVE = 0.14  # of the size, on average along a stroke. One with further to go fades instead
STILL = 0.03  # of the size: a line this near the last result is not drawn again

Colour = tuple[int, int, int, int]
WAITING, KEPT, NEW, GONE = (165, 165, 165, 255), (0, 0, 0, 255), (47, 111, 237, 255), (165, 165, 165, 0)


class Fate(Enum):
    STAYS = auto()
    MOVES = auto()
    FADES = auto()
    IS_DRAWN = auto()


COLOURS = {
    Fate.STAYS: (WAITING, KEPT),
    Fate.MOVES: (WAITING, NEW),
    Fate.FADES: (WAITING, GONE),
    Fate.IS_DRAWN: (NEW, NEW),
}


@dataclass(frozen=True, eq=False)
class Track:
    fate: Fate
    lines: Polylines
    origin: Array | None = None  # where the points of a line that moves begin

    def at(self, share: float) -> tuple[Polylines, Colour]:
        """How it looks when `share` of its time has gone."""
        eased, lines = share * share * (3 - 2 * share), self.lines
        red, green, blue, alpha = (
            round(start + eased * (end - start)) for start, end in zip(*COLOURS[self.fate], strict=True)
        )
        if share < 1 and self.origin is not None:
            lines = Polylines(self.origin + eased * (lines.points - self.origin), lines.counts)
        elif share < 1 and self.fate is Fate.IS_DRAWN:
            lines = lines.cut(np.column_stack([range(len(lines)), np.zeros(len(lines)), np.full(len(lines), share)]))
            lines = lines.select(np.full(len(lines), share > 0))
        return lines, (red, green, blue, alpha)


@dataclass(frozen=True, eq=False)
class Playback:
    source: Polylines
    added: Polylines
    kept: Array = field(default_factory=lambda: np.zeros((0, 3)))  # runs of the source, as `Polylines.cut` takes them
    earlier: Polylines | None = None  # the result before the source's last stroke, of which nothing is played again

    @cached_property
    def result(self) -> Polylines:
        return Polylines.of([*self.source.cut(self.kept).split(), *self.added.split()])

    @cached_property
    def box(self) -> Box:
        """Around both, with a margin."""
        points = np.vstack([self.source.points[:, :2], self.added.points[:, :2]])
        return box_around(points, 0.06 * float(np.ptp(points, axis=0).max()) or 1)

    @property
    def size(self) -> float:
        left, top, right, bottom = self.box
        return max(right - left, bottom - top)

    @property
    def tracks(self) -> list[Track]:
        """In the order in which they play."""
        return self._script[0]

    @property
    def seconds(self) -> float:
        return float(self._times[-1])

    @property
    def stops(self) -> Array:
        """The start, and the time at which each track ends."""
        return self._times / self.seconds

    @property
    def news(self) -> float:
        """The time from which it differs from `earlier`."""
        return float(self.stops[self._script[1]])

    def step(self, time: float, direction: int) -> float:
        ahead = self.stops[(self.stops - time) * direction > 1e-6]
        return float(ahead[0 if direction > 0 else -1]) if len(ahead) else time

    def shares(self, time: float) -> Array:
        """How much of each track has played."""
        return np.asarray(((time - self.stops[:-1]) / np.diff(self.stops)).clip(0, 1))

    @cached_property
    def _times(self) -> Array:
        is_drawn = np.array([track.fate is Fate.IS_DRAWN for track in self.tracks])
        drawing = is_drawn * (0.05 + np.array([track.lines.lengths.sum() for track in self.tracks]) / self.size / PACE)
        fates = ~is_drawn * min(FATE_SECONDS, FATES_SECONDS / max(int(np.sum(~is_drawn)), 1))
        return np.append(0, np.cumsum(fates + drawing * DRAWING_SECONDS / max(drawing.sum(), DRAWING_SECONDS)))

    @cached_property
    def _script(self) -> tuple[list[Track], int]:
        """The tracks, and how many of the first are as they were earlier."""
        runs, stays = self._runs()
        parts = self.source.cut(runs)
        shown = np.argsort(np.argsort(-parts.lengths, kind="stable")) < MOST_LINES
        parts, stays, stroke = parts.select(shown), stays[shown], runs[shown, 0]
        moves = self._moves(parts, stays) if len(parts) <= MOST_TRACKS else {}
        fates = [
            moves[index][1]
            if index in moves
            else Track(Fate.STAYS if stays[index] else Fate.FADES, Polylines.of([points]))
            for index, points in enumerate(parts.split())
        ]
        if len(fates) > MOST_TRACKS:
            fates = [Track(Fate.STAYS, parts.select(stays)), Track(Fate.FADES, parts.select(~stays))]
        arrived = {line for line, _ in moves.values()}
        new = [
            Track(Fate.IS_DRAWN, Polylines.of([points]))
            for index, points in enumerate(self.added.split())
            if index not in arrived
        ]
        if self.earlier is None or len(fates) < len(parts):
            return fates + new, 0
        before = shapely.multilinestrings(line_strings(self.earlier))
        still = [track for track, index in zip(fates, stroke, strict=True) if index < len(self.source) - 1]
        still += [
            track
            for track in new
            if shapely.distance(shapely.points(track.lines.points), before).mean() < STILL * self.size
        ]
        return still + [track for track in fates + new if track not in still], len(still)

    def _runs(self) -> tuple[Array, Array]:
        """The whole source in order, and which of those runs stay."""
        cuts: dict[int, list[float]] = {}
        for stroke, start, end in sorted(self.kept.tolist()):
            cuts.setdefault(int(stroke), []).extend([start, end])
        rows = [
            (stroke, start, end, place % 2)
            for stroke in range(len(self.source))
            for place, (start, end) in enumerate(pairwise([0, *cuts.get(stroke, []), 1]))
            if end > start
        ]
        table = np.reshape(rows, (-1, 4))
        return table[:, :3], table[:, 3] > 0

    def _moves(self, parts: Polylines, stays: Array) -> dict[int, tuple[int, Track]]:
        """For each dropped part that is much like an added line, that line and the move onto it."""
        if stays.all() or not len(self.added):
            return {}
        ours, theirs = (_spread(lines) for lines in (parts, self.added))
        # Either may run the other way round, and a loop may start anywhere.
        shifts = np.arange(0, MORPH_POINTS, 4)[:, None]
        orders = (np.arange(MORPH_POINTS) + shifts) % np.where(shifts, MORPH_POINTS - 1, MORPH_POINTS)
        orders = np.concatenate([orders, orders[:, ::-1]])
        costs = np.abs(as_complex(ours[:, orders[:, ::8]])[:, None] - as_complex(theirs[:, None, ::8])).mean(3)
        is_loop = np.linalg.norm(ours[:, 0] - ours[:, -1], axis=1) < 0.1 * parts.lengths
        costs[np.ix_(~is_loop, np.arange(len(theirs)), np.tile(shifts[:, 0] > 0, 2))] = np.inf
        is_alike = np.abs(np.log((parts.lengths[:, None] + 1e-9) / (self.added.lengths + 1e-9))) < 0.7
        least = np.where(is_alike & ~stays[:, None], costs.min(2), np.inf)
        moves = {}
        while least.min() < FARTHEST_MOVE * self.size:
            part, line = divmod(int(least.argmin()), len(theirs))
            # The line keeps its own points, so that it ends exactly as it is in the result.
            own = self.added.select(np.arange(len(theirs)) == line)
            along = np.union1d(own.arc / max(own.lengths[0], 1e-9), np.linspace(0, 1, MORPH_POINTS))
            start = Polylines.of([ours[part, orders[costs[part, line].argmin()]]])
            origin, end = (each.at(np.zeros(len(along), int), along * each.lengths[0]) for each in (start, own))
            moves[part] = line, Track(Fate.MOVES, Polylines.of([end]), origin)
            least[part] = least[:, line] = np.inf
        return moves


def _spread(lines: Polylines) -> Array:
    """(lines, `MORPH_POINTS`, 2)."""
    along = lines.lengths[:, None] * np.linspace(0, 1, MORPH_POINTS)
    return lines.at(np.arange(len(lines)).repeat(MORPH_POINTS), along.ravel())[:, :2].reshape(len(lines), -1, 2)
