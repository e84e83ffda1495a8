"""What a rough has and its ink has not: construction lines, eraser ghosts, smudges and dust."""

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array, as_columns, ragged_range
from sketchdesk.drawing.polylines import Polylines
from sketchdesk_training.synthesis.layout import STEP
from sketchdesk_training.synthesis.pencil import Marks, deposit
from sketchdesk_training.synthesis.randomness import anywhere, clouds, direction, drift, log_uniform, scatter
from sketchdesk_training.synthesis.sheet import bow, ellipse


def construction_lines(lines: Polylines, size: int, rng: Generator) -> Polylines:
    """Guides that extend the drawing's own lines, blocking-in ellipses, and stray strokes beside a line."""
    guides = []
    anchors = lines.positions if len(lines) else anywhere(rng, size, 8)
    tangents = lines.tangents(6) if len(lines) else np.exp(1j * rng.uniform(0, 7, 8))
    for index in rng.integers(len(anchors), size=rng.integers(2, 22)):
        here, along = anchors[index], tangents[index]
        match rng.integers(9):
            case 0:
                radius = rng.uniform(20, 90)
                guide = ellipse(here + 1j * along * radius, radius * rng.uniform(0.8, 1.6), radius, along)
            case 1:
                along = along if rng.random() < 0.6 else direction(rng)
                guide = bow(
                    here - along * rng.uniform(30, 180), here + along * rng.uniform(30, 180), rng.normal(0, 0.01)
                )
            case _:
                start = here + 3 * scatter(rng, 1)[0]
                guide = bow(
                    start, start + along * np.exp(1j * rng.normal(0, 0.25)) * rng.uniform(12, 80), rng.normal(0, 0.07)
                )
        guides.append(as_columns(guide))
    return Polylines.of(guides).resampled(STEP)


def light_marks(lines: Polylines, pressure: float, radius: float, rng: Generator) -> Marks:
    """One quick pass along each line, fading at both ends."""
    count = len(lines.points)
    fade = np.minimum(np.minimum(lines.arc, lines.lengths[lines.owner] - lines.arc) / rng.uniform(2, 14) + 0.25, 1)
    force = np.exp(rng.normal(0, 0.25, len(lines))[lines.owner] + 0.25 * drift(rng, count, 30))
    return Marks(lines.positions, pressure * force * fade, np.full(count, radius))


def eraser_ghosts(graphite: Array, rng: Generator) -> Array:
    """An earlier try, a little to one side, rubbed out in patches."""
    size = len(graphite)
    move: Array = cv2.getRotationMatrix2D((size / 2, size / 2), rng.normal(0, 12), rng.uniform(0.9, 1.15))
    move[:, 2] += rng.normal(0, 12, 2)
    ghost = cv2.GaussianBlur(cv2.warpAffine(graphite, move, (size, size)), (0, 0), rng.uniform(0.7, 2))
    left: Array = ghost * clouds(rng, size, 70).clip(0, 1) * rng.uniform(0.05, 0.2)
    return left


def smudges(graphite: Array, level: float, rng: Generator) -> Array:
    """Graphite dragged off the lines by the hand, and grey stains."""
    size = len(graphite)
    dragged = cv2.blur(cv2.blur(graphite, rng.integers(3, 22, 2).tolist()), (5, 5)) * rng.uniform(0.1, 0.8)
    blotches = clouds(rng, size, log_uniform(rng, 15, 90)) + 0.5 * clouds(rng, size, log_uniform(rng, 4, 14))
    stains = np.tanh(0.4 * (blotches - rng.uniform(-0.5, 1)).clip(0) ** 2) * level * log_uniform(rng, 0.02, 0.25)
    dirt: Array = dragged * (0.5 + 0.5 * clouds(rng, size, 60)).clip(0) + stains
    return dirt


def wear(size: int, rng: Generator) -> Array:
    """Print is never quite even."""
    return 1 + rng.uniform(0, 0.25) * clouds(rng, size, rng.uniform(3, 60))


def dust(size: int, level: float, rng: Generator) -> Array:
    """Specks and fibres. A few are far slighter than a dot that was meant; only among many is one as heavy."""
    count = int(log_uniform(rng, 3, 300))
    speck, place = ragged_range(rng.geometric(0.75, count))
    positions = anywhere(rng, size, count)[speck] + place * STEP * np.exp(1j * rng.uniform(0, 7, count))[speck]
    heaviest = float(np.interp(count, [25, 80], [0, 1]))
    pressure = level * np.exp(rng.normal(rng.uniform(-1.2, 0.2 + 1.5 * heaviest), 0.45, count))
    radius = rng.uniform(0.3, rng.uniform(0.5, 0.7 + 0.7 * heaviest), count)
    return deposit(Marks(positions, pressure[speck], radius[speck]), size)
