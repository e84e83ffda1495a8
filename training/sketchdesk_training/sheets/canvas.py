"""A picture that is painted together with its answer. Points are complex numbers, and colours RGB from 0 to 255."""

import colorsys
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.models.planes import Surround

SUBPIXEL = 3  # bits


@dataclass(frozen=True)
class Canvas:
    pixels: Array  # RGB bytes
    answer: Array  # bytes: 255 in the channel of each `Surround`, and in the last wherever anything has been painted

    @staticmethod
    def blank(width: int, height: int) -> Canvas:
        return Canvas(np.zeros((height, width, 3), np.uint8), np.zeros((height, width, 3), np.uint8))

    def line(self, points: Array, width: float, colour: Array, kind: Surround | None = None) -> None:
        cv2.polylines(self.pixels, fixed(points), False, colour.tolist(), max(round(width), 1), cv2.LINE_AA, SUBPIXEL)
        if kind is not None:
            self.label(points, width, kind)

    def label(self, points: Array, width: float, kind: Surround) -> None:
        cv2.polylines(self.answer, fixed(points), False, _label(kind), max(round(width), 1), cv2.LINE_8, SUBPIXEL)

    def shape(self, points: Array, colour: Array, kind: Surround | None = None) -> None:
        cv2.fillPoly(self.pixels, fixed(points), colour.tolist(), cv2.LINE_AA, SUBPIXEL)
        if kind is not None:
            cv2.fillPoly(self.answer, fixed(points), _label(kind), cv2.LINE_8, SUBPIXEL)


def fixed(points: Array) -> list[Array]:
    return [np.rint(as_columns(points) * 2**SUBPIXEL).astype(np.int32)]


def _label(kind: Surround) -> list[int]:
    return [255 * (kind == each) for each in Surround] + [255]


def box(centre: complex, half: complex, along: complex = 1) -> Array:
    return np.asarray(centre + along * np.array([-half, half.conjugate(), half, -half.conjugate()]))


def any_colour(rng: Generator, brightest: float = 1) -> Array:
    """Mostly muted, as furniture is, and often the brown of wood."""
    hue = rng.normal(0.08, 0.025) % 1 if rng.random() < 0.45 else rng.random()
    saturation = rng.uniform(0, 0.1) if rng.random() < 0.3 else rng.triangular(0.05, 0.4, 0.95)
    return np.array(colorsys.hsv_to_rgb(hue, saturation, 255 * rng.uniform(0.03, brightest)))


def times(pixels: Array, light: Array) -> Array:
    """`light` has one channel or three, and any size."""
    light = cv2.resize(light.astype(np.float32, copy=False), pixels.shape[1::-1])
    return cv2.multiply(pixels, light if light.ndim == 3 else cv2.merge([light] * 3), dtype=cv2.CV_8U)
