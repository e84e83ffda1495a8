"""Ink as a picture of walls, at a size that suits its lines, with the places where those lines end."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial import cKDTree

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, unit
from sketchdesk.drawing.ink import Ink, Solid, Stroke
from sketchdesk.drawing.outline import centre_lines, stroke_rings
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill

THIN_LINE = 3  # pixels across a page's thinner lines. With fewer, the edge of a fill would show beside them
LEAST_EDGE = 1400  # pixels along the page, so that fills are smooth where they cross gaps
MOST_PIXELS = 12_000_000  # bounds time and memory
SOLID = 190  # of 255. With less, the tip of a narrow area breaks into specks; with more, lines that touch leak
TOLERANCE = 0.2  # pixels between a curve and its chords
CORNER = 1.2  # radians. A line that turns more sharply points somewhere, as an end does
FINEST_UNIT, COARSEST_UNIT = 1 / 1200, 1 / 400  # of the page's longer side


@dataclass(frozen=True, eq=False)
class Tips:
    """The ends and sharp corners of lines."""

    places: Array  # complex
    headings: Array  # complex, of length 1
    radii: Array  # half the line's width there
    lengths: Array  # of the whole line
    is_end: Array


@dataclass(frozen=True, eq=False)
class Walls:
    mask: Array  # uint8: 1 for ink
    scale: float  # pixels of the mask for each of the page
    unit: float  # the width of a usual line, within bounds, in pixels of the mask
    tips: Tips


def walls_of(ink: Ink, page: tuple[int, int]) -> Walls:
    strokes = [mark for mark in ink if isinstance(mark, Stroke)]
    chains = Polylines.of([stroke.controls for stroke in strokes], 3)
    thin, usual = np.percentile(chains.points[:, 2], (30, 50)).clip(0.1) if strokes else (np.inf, 0)
    scale = min(max(THIN_LINE / thin, LEAST_EDGE / max(page)), np.sqrt(MOST_PIXELS / np.prod(page, dtype=float)))
    width, height = (max(int(np.ceil(side * scale)), 1) for side in page)

    lines = _scaled(centre_lines(strokes, TOLERANCE / scale), scale)
    rings = Polylines.of([ring for mark in ink if isinstance(mark, Solid) for ring in mark.rings])
    rings, around = _scaled(curves.flatten(rings, TOLERANCE / scale), scale), stroke_rings(lines, TOLERANCE)
    edges = Polylines(np.concatenate([around.points, rings.points]), np.concatenate([around.counts, rings.counts]))
    mask = (fill(edges, (width, height)) > SOLID).view(np.uint8)
    for each in (lines, rings):  # a hairline is a wall too
        pixels = np.floor(each.points[:, :2]).clip(-1e6, 1e6).astype(np.int32)
        cv2.polylines(mask, Polylines(pixels, each.counts).split(), False, 1, lineType=cv2.LINE_4)
    longer = max(width, height)
    line_width = float(np.clip(usual * scale, FINEST_UNIT * longer, COARSEST_UNIT * longer))
    return Walls(mask, float(scale), line_width, _tips(lines, rings, line_width))


def _scaled(lines: Polylines, scale: float) -> Polylines:
    return Polylines(lines.points * scale, lines.counts)


def _tips(lines: Polylines, rings: Polylines, line_width: float) -> Tips:
    both = Polylines(
        np.concatenate([lines.points, np.pad(rings.points, ((0, 0), (0, 1)))]),
        np.concatenate([lines.counts, rings.counts]),
    )
    both = both.resampled(max(line_width, both.lengths.sum() / 500_000))
    here, turns, is_stroke = both.positions, both.turns(2), both.owner < len(lines)
    arriving, leaving = unit(here - here[both.neighbours(-3)]), unit(here[both.neighbours(3)] - here)
    is_rim = np.zeros(len(here), bool)
    is_rim[both.first] = is_rim[both.last] = True
    is_corner = (turns > CORNER) & (turns > turns[both.neighbours(-1)]) & (turns >= turns[both.neighbours(1)])
    is_corner &= ~is_rim & (is_stroke | ((leaving * arriving.conj()).imag > 0))  # a solid's notches point inwards
    chosen = ((is_rim & is_stroke) | is_corner) & (np.abs(arriving - leaving) > 0)
    points = both.points[chosen]
    is_alone = cKDTree(points[:, :2]).query(points[:, :2], [2])[0][:, 0] > line_width  # two ends that meet are a corner
    return Tips(
        here[chosen],
        unit(arriving - leaving)[chosen],
        points[:, 2] / 2,
        both.lengths[both.owner[chosen]],
        is_rim[chosen] & is_alone,
    )
