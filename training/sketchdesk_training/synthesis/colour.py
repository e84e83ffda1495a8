"""Coloured pencils and pens, and colouring in. A pigment is the share of red, green and blue that it absorbs."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk_training.synthesis import regions
from sketchdesk_training.synthesis.randomness import axis, clouds, log_uniform

GREY = np.ones(3, np.float32)
BLUE = np.array([1, 0.58, 0.2], np.float32)  # of ruling and of non-photo pencil
RED = np.array([0.15, 1, 0.85], np.float32)


def any_pigment(rng: Generator) -> Array:
    return 1 - rng.uniform(0.45, 1) * np.array(colorsys.hsv_to_rgb(rng.random(), 1, 1), np.float32)


def near(pigment: Array, rng: Generator) -> Array:
    shifted: Array = (pigment + rng.normal(0, 0.06, 3)).clip(0.02).astype(np.float32)
    return np.asarray(shifted / shifted.max())


def line_pigment(rng: Generator) -> Array:
    return near([GREY, BLUE, RED, any_pigment(rng)][rng.choice(4, p=[0.55, 0.12, 0.08, 0.25])], rng)


def colouring(ink: Array, firm: float, rng: Generator) -> Array:
    """(size, size, 3) of light absorbed by crayon, marker or wash, laid between the lines and a little over them."""
    size = len(ink)
    labels, _ = regions.find_regions((ink > 0.5).astype(np.uint8))
    palette = np.stack(
        [any_pigment(rng) * rng.uniform(0.2, 1) for _ in range(5)] + [0 * GREY] * int(rng.integers(1, 6))
    )
    colours: Array = palette[rng.integers(len(palette), size=int(labels.max()) + 1)].astype(np.float32)[labels]
    colours = cv2.GaussianBlur(
        np.roll(colours, rng.integers(-2, 3, 2).tolist(), (0, 1)), (0, 0), log_uniform(rng, 0.5, 3)
    )
    cover = regions.tone(np.ones_like(ink), rng) if rng.random() < 0.75 else 1 + 0.1 * clouds(rng, size, 40)
    cover = cover * (1 + rng.triangular(0, 0, 0.35) * clouds(rng, size, rng.uniform(1.2, 2.5)))
    absorbed: Array = colours * (min(1.1 * firm, 0.9) * cover).clip(0, 0.95)[..., None]
    return absorbed


def screentone(ink: Array, rng: Generator) -> Array:
    """The darkness of printed dots, or of flat grey, between the lines."""
    size = len(ink)
    labels, distance = regions.find_regions((ink > 0.5).astype(np.uint8))
    area = regions.choose_shade(labels, distance, rng, True, spare_eyes=True)
    if rng.random() < 0.4:
        return area * np.float32(rng.uniform(0.1, 0.5))
    along, pitch = complex(np.exp(1j * rng.normal(np.pi / 4, 0.1))), log_uniform(rng, 4, 20)
    waves = np.sum([np.cos(axis(size, turn * along) * (2 * np.pi / pitch)) for turn in (1, 1j)], 0)
    dots: Array = area * (0.5 + 0.25 * pitch * (waves - rng.uniform(0.2, 1.4))).clip(0, 1)
    return dots.astype(np.float32)
