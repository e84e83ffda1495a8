"""Stroke-5: one row (dx, dy, down, up, ended) for each move of the pen, starting from the origin.

A row's state describes the move to its point. sketch-rnn's files describe the move from it instead.
"""

from enum import IntEnum

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines


class Pen(IntEnum):
    DOWN = 0
    UP = 1
    ENDED = 2


def pen_states(lines: Polylines) -> Array:
    states = np.full(len(lines.points), Pen.DOWN)
    states[lines.first] = Pen.UP
    return states


def to_stroke5(lines: Polylines, rows: int | None = None) -> Array:
    """Padded to `rows` with ended moves. By default there is one of those."""
    count = len(lines.points)
    moves = np.zeros((count + 1 if rows is None else rows, 5))
    moves[:count, :2] = np.diff(lines.points[:, :2], axis=0, prepend=0)
    moves[np.arange(count), 2 + pen_states(lines)] = 1
    moves[count:, 2 + Pen.ENDED] = 1
    return moves


def from_stroke5(moves: Array) -> Polylines:
    return from_states(np.cumsum(moves[:, :2], 0, dtype=float), moves[:, 2:].argmax(1))


def from_states(points: Array, states: Array) -> Polylines:
    count = int(np.argmax(np.append(states, Pen.ENDED) == Pen.ENDED))
    opens = states[:count] == Pen.UP
    opens[:1] = True
    return Polylines(points[:count], np.bincount(np.cumsum(opens) - 1))
