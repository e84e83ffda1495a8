"""What is on a sheet before the artist draws: its texture, its ruling, and what shows through from the back."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk_training.synthesis.randomness import axis, clouds, direction, log_uniform


def texture(size: int, line: float, papers: Sequence[Array], rng: Generator) -> Array:
    """Brightness around 1. `line` is the darkness of a firm line, which the texture must stay well below."""
    if papers and rng.random() < 0.45:
        patch = np.rot90(papers[int(rng.integers(len(papers)))], int(rng.integers(4))) - 1
        gain = min(log_uniform(rng, 0.5, 2.5), 0.1 * line / max(float(patch.std()), 1e-4))
        return np.asarray(1 + gain * np.pad(patch, [(0, max(size - side, 0)) for side in patch.shape], "symmetric"))[
            :size, :size
        ]
    fibres = clouds(rng, size, log_uniform(rng, 1.2, 5), log_uniform(rng, 0.5, 2)) * log_uniform(rng, 0.005, 0.08)
    mottle = clouds(rng, size, log_uniform(rng, 6, 40), log_uniform(rng, 0.3, 3)) * log_uniform(rng, 0.003, 0.05)
    if rng.random() < 0.12:  # a crease: dark on one side and bright on the other
        across = (axis(size, direction(rng)) + rng.normal(0, 50) + 2 * clouds(rng, size, 40)) / rng.uniform(1, 4)
        mottle += rng.uniform(0.1, 0.35) * across / (1 + across * across)
    return np.asarray(1 + line * (fibres + mottle))


def ruling(size: int, rng: Generator) -> tuple[Array, Array]:
    """Rules, squares or dots, and a margin line if any: askew, bowed and in perspective, as in a photo."""
    along = complex(np.exp(1j * rng.normal(0, 0.08))) * (1j if rng.random() < 0.88 else 1)
    pitch, radius = log_uniform(rng, 12, 64), log_uniform(rng, 0.55, 1.6)
    depth = 1 + rng.normal(0, 1.5e-4) * axis(size, direction(rng))
    bowing = rng.uniform(0, 1.5) * clouds(rng, size, 260)
    down, across = (axis(size, turn * along) * depth + bowing + rng.uniform(0, pitch) for turn in (1, 1j))
    rows, columns = (np.abs(place % pitch - pitch / 2) for place in (down, across))
    kind = rng.choice(["ruled", "squared", "dotted"], p=[0.45, 0.38, 0.17])

    def line(distance: Array) -> Array:
        return np.asarray(np.exp(-np.minimum(distance * distance / (2 * radius**2), 20)), np.float32)

    rules = line({"ruled": rows, "squared": np.minimum(rows, columns), "dotted": np.hypot(rows, columns) / 1.7}[kind])
    has_margin = kind == "ruled" and rng.random() < 0.35
    return rules, line(across - rng.uniform(-0.5, 0.5) * size) * has_margin


def show_through(ink: Array, rng: Generator) -> Array:
    """Paper scatters light, so what is on its back is softer than anything on its front."""
    return cv2.GaussianBlur(np.ascontiguousarray(ink[:, ::-1]), (0, 0), rng.uniform(1.9, 3.8))
