"""What a translation needs to know of the artist's drawing. Lengths are shares of its size."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.translation.normal import Frame, boxes, least_gaps, sizes

STEP = 0.015
MOST_POINTS = 900
DOT_SIZE = 100  # of the drawing that a single dot becomes, in its own units
MOST_STROKES, MOST_INK = 48, 16  # a drawing with more is reduced to its main shapes
CORNER, CORNER_REACH = np.radians(50), 3  # a sharper turn, between the points this many steps either side
SHORTEST_PIECE = 7  # steps
SMALL = 0.25  # a stroke under this size is never cut, and keeps its shape
MOST_FEATURES = 9  # strokes of a face
STRAY, STRAY_GAP = 0.04, 0.15  # a stroke under this size, and this far outside all larger ones, is a slip of the pen


@dataclass(frozen=True)
class Source:
    frame: Frame
    strokes: Array  # the index, in the whole drawing, of each of `lines`
    lines: Polylines  # those that count, in the frame, at even steps
    piece: Array  # for each point. Strokes are parted into pieces at their corners
    is_detail: Array  # for each line: whether it floats inside another, as an eye does
    is_pinned: Array
    is_reduced: bool

    @staticmethod
    def of(drawing: Polylines, is_pinned: Array) -> Source:
        counts = ~_strays(drawing) | is_pinned
        frame = Frame.around(drawing.select(counts))
        if not np.ptp(drawing.select(counts).points, axis=0).any():
            frame = replace(frame, size=DOT_SIZE)
        main = _main(frame.enter(drawing), counts)
        lines = dense(frame.enter(drawing.select(main)))
        is_reduced = main.sum() < counts.sum()
        return Source(frame, np.flatnonzero(main), lines, _pieces(lines), floating(lines), is_pinned[main], is_reduced)

    @cached_property
    def has_face(self) -> bool:
        """Whether its details are a pair of eyes, something below them, and little else."""
        if not 3 <= self.is_detail.sum() <= MOST_FEATURES:
            return False
        details = self.lines.select(self.is_detail)
        (x, y), is_eye = boxes(details).mean(1).T, sizes(details) < SMALL
        apart, has_mouth = x[:, None] - x, (y > y[:, None] + 0.08)
        is_between = (x > x[None, :, None]) & (x < x[:, None, None])
        is_pair = twins(details) & (apart > 0.1) & is_eye & is_eye[:, None]
        return bool((is_pair & (is_between & has_mouth).any(2)).any())

    @cached_property
    def weights(self) -> Array:
        """Of each point, summing to 1. A face is kept as it is, so no generated line need pass through it."""
        weights = np.where(self.is_detail & self.has_face, 0.05, 1)[self.lines.owner]
        return np.asarray(weights / weights.sum())


def dense(lines: Polylines) -> Polylines:
    return lines.resampled(max(STEP, lines.lengths.sum() / MOST_POINTS))


def floating(lines: Polylines) -> Array:
    """Which lines lie well inside the drawing's outline, and touch none that do not."""
    is_inner = (lines.means(depths(lines.points, lines.points) > 2 * STEP) > 0.9) & (
        sizes(lines) < 0.8 * sizes(lines).max()
    )
    if is_inner.any():
        inner, outer = lines.select(is_inner), lines.select(~is_inner)
        is_inner[is_inner] = np.minimum.reduceat(least_gaps(inner.points, outer.points), inner.first) > 1.2 * STEP
    return np.asarray(is_inner)


def twins(lines: Polylines) -> Array:
    """(lines, lines): which are about as large as each other, and level."""
    height, size = boxes(lines)[..., 1].mean(1), sizes(lines)
    return np.asarray((np.abs(height[:, None] - height) < 0.06) & (np.abs(size[:, None] - size) < 0.03 + 0.3 * size))


def depths(points: Array, around: Array) -> Array:
    """How far each of `points` lies inside the convex hull of `around`. It is negative outside."""
    hull = as_complex(cv2.convexHull(around.astype(np.float32))[:, 0])
    is_side = np.abs(np.roll(hull, -1) - hull) > 1e-4  # the two ends of a loop would give one of any direction
    hull = hull[is_side] if is_side.any() else hull
    inward = 1j * unit(np.roll(hull, -1) - hull)
    return np.asarray((points @ as_columns(inward).T - (hull * inward.conj()).real).min(1))


def _strays(drawing: Polylines) -> Array:
    size, box = sizes(drawing), boxes(drawing)
    is_tiny = size < STRAY * size.max()
    low, high = box[~is_tiny, 0].min(0), box[~is_tiny, 1].max(0)
    gap = np.maximum(low - box[:, 1], box[:, 0] - high).max(1)
    return np.asarray(is_tiny & (gap > STRAY_GAP * (high - low).max()))


def _main(lines: Polylines, counts: Array) -> Array:
    """As many strokes as are allowed, taking first those that are large, and near the outline."""
    if counts.sum() <= MOST_STROKES and lines.lengths[counts].sum() <= MOST_INK:
        return counts
    depth = lines.means(depths(lines.points, lines.select(counts).points)).clip(0)
    order = np.argsort(-sizes(lines) * counts / (depth + 0.08), kind="stable")[: min(MOST_STROKES, counts.sum())]
    fitting = max(np.searchsorted(lines.lengths[order].cumsum(), MOST_INK / 2), 1)
    return np.isin(np.arange(len(lines)), order[:fitting])


def _pieces(lines: Polylines) -> Array:
    turns, place = lines.turns(CORNER_REACH), np.arange(len(lines.points))
    room = np.minimum(place - lines.first[lines.owner], lines.last[lines.owner] - place)
    opens = np.zeros(len(place), bool)
    opens[lines.first] = True
    corners = np.flatnonzero((turns > CORNER) & (room >= SHORTEST_PIECE) & (sizes(lines) > SMALL)[lines.owner])
    for corner in corners[np.argsort(-turns[corners], kind="stable")]:
        opens[corner] = not opens[corner - SHORTEST_PIECE + 1 : corner + SHORTEST_PIECE].any()
    return np.asarray(opens.cumsum() - 1)
