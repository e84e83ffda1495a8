"""Finds what is not worth inking: stray ticks, specks, and a coloured underdrawing."""

import colorsys
from collections.abc import Sequence

import numpy as np
import shapely

from sketchdesk.cleanup.passes.bundle import SPREAD, WEIGHT, Bundle, lines_of
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Ink, bounds_of
from sketchdesk.drawing.shapes import line_strings, points_of

HOOK = 14, 0.25  # pen widths, and shares of its stroke; more would take deliberate serifs and barbs
SPLINTER = 6  # pen widths; a branch that gets no further from its stem was only a pass straying at its end
TICK = 28  # pen widths of a mark lost in an overdrawn line that are dropped when `specks` is 1
SPECK = 8  # the same for a mark anywhere. Up to the default none are: a pen leaves no dust, so its dots were meant


def find_specks(bundles: Sequence[Bundle], specks: float) -> Array:
    pen, length, passes = np.array([(each.pen, each.length, each.passes) for each in bundles]).reshape(-1, 3).T
    is_speck: Array = length < SPECK * (2 * specks - 1) * pen
    lines = lines_of(bundles)
    is_straight = np.abs(lines.positions[lines.last] - lines.positions[lines.first]) > 0.8 * length
    is_branch = is_straight & (lines.means(lines.points[:, WEIGHT] == 0) > 0)
    short = np.flatnonzero(length < TICK * specks * pen * np.where(is_branch, 4, 1))
    if len(short):
        shapes, band = line_strings(lines), 2.5 * lines.means(lines.points[:, SPREAD])
        tick, line = shapely.STRtree(shapes).query(shapes[short], "dwithin", 2 * pen[short])
        for index, other in zip(short[tick], line, strict=True):
            is_minor = (is_branch[index] or passes[other] > passes[index]) and length[other] > 2 * length[index]
            if is_minor and bundles[index].colour == bundles[other].colour:
                farthest = shapely.distance(points_of(bundles[index].points), shapes[other]).max()
                is_speck[index] |= farthest < band[other] + pen[index] * (SPLINTER if is_branch[index] else 1.5)
    return is_speck


def is_hook(piece: Bundle, wholes: Sequence[Bundle]) -> bool:
    """Whether it is only the flick with which the pen landed or lifted, left over when the rest was merged."""
    whole = wholes[piece.time]
    if len(piece.strokes) > 1 or piece.length > min(HOOK[0] * piece.pen, HOOK[1] * whole.length):
        return False
    apart = piece.points[[0, -1], None, :2] - whole.points[[0, -1], :2]
    return bool(np.linalg.norm(apart, axis=2).min() < piece.pen)


def find_underdrawing(ink: Ink) -> Array:
    """Marks in colour that have a mark in black or grey over them. A drawing wholly in colour has none."""
    hsv = {mark.colour: (0.0, 0.0, 0.0) for mark in ink}
    hsv = {colour: colorsys.rgb_to_hsv(*(part / 255 for part in bytes.fromhex(colour[1:7]))) for colour in hsv}
    is_coloured = np.array([min(hsv[mark.colour][1:]) > 0.3 for mark in ink], bool)
    boxes, is_under = np.asarray(shapely.box(*bounds_of(ink).T)), np.zeros(len(ink), bool)
    is_under[np.flatnonzero(is_coloured)[shapely.STRtree(boxes[~is_coloured]).query(boxes[is_coloured])[0]]] = True
    return is_under
