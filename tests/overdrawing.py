"""Pen sketches whose intended lines are known."""

import numpy as np

from sketchdesk.drawing.pen import PenStyle, pen_stroke
from sketchdesk.drawing.polylines import Polylines


def path(*points):
    return Polylines.of([np.array(points, float)]).resampled(2).points


def arc(x, y, radius, start=0.0, end=1.0, squash=1.0):
    """`start` and `end` count laps."""
    angles = 2 * np.pi * np.linspace(start, end, int(200 * abs(end - start)) + 2)
    return path(*np.column_stack([x + radius * np.cos(angles), y + squash * radius * np.sin(angles)]))


def wave(x, y, length=300, height=30):
    along = np.linspace(0, length, 100)
    return path(*np.column_stack([x + along, y + height * np.sin(along / length * 2 * np.pi)]))


def drawn_along(points, size=3.0, colour="#000000", pressure=1.0):
    rest = [np.broadcast_to(pressure, len(points)), np.zeros((len(points), 2)), np.arange(len(points)) / 200]
    return pen_stroke(np.column_stack([points, *rest]), PenStyle(size, colour))


def astray(points, rng, by=3.0):
    """As a hand would repeat them: about `by` pixels off, and drifting slowly."""
    travelled = np.arange(len(points))[:, None] * 2
    drifts = (np.sin(travelled / reach + rng.uniform(0, 7, 2)) * rng.normal(0, by, 2) for reach in (45, 90))
    return points + sum(drifts)


def overdrawn(points, rng, passes=4, by=3.0, **pen):
    """Each pass covers most of the line, one way or the other."""
    cuts = rng.integers(0, len(points) // 14 + 1, (passes, 2))
    parts = [points[start : len(points) - end][:: rng.choice([1, -1])] for start, end in cuts]
    return [drawn_along(astray(part, rng, by), **pen) for part in parts]


def feathered(points, rng, length=30, **pen):
    """Short flicks, each a little askew, and each starting half way along the last."""
    flicks = []
    for start in range(0, len(points) - length // 2, length // 2):
        part = points[start : start + length] @ [1, 1j]
        part = part.mean() + (part - part.mean()) * np.exp(1j * rng.normal(0, 0.07)) + rng.normal(0, 1, 2) @ [1, 1j]
        flicks.append(drawn_along(np.column_stack([part.real, part.imag]), **pen))
    return flicks


def scribbled(points, rng, passes=5, by=2.5, **pen):
    """Back and forth, without lifting the pen."""
    there_and_back = np.vstack([points[:: (-1) ** turn] for turn in range(passes)])
    return [drawn_along(astray(there_and_back, rng, by), **pen)]


def hatched(x, y, rng, count=12, spacing=7):
    rows = (path((x + spacing * row, y), (x + spacing * row + 30, y + 80)) for row in range(count))
    return [drawn_along(astray(row, rng, 0.4), size=2) for row in rows]
