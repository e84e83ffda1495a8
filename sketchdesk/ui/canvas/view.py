"""Where the page lies on the screen."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sketchdesk.drawing.arrays import Array

LEAST_ZOOM, MOST_ZOOM = 0.01, 64


@dataclass(frozen=True)
class View:
    """Points are complex. A page point is mirrored, multiplied by `scale_rotation`, and moved by `shift`."""

    scale_rotation: complex = 1  # its length is the zoom, and its angle the rotation
    shift: complex = 0
    mirrored: bool = False

    @staticmethod
    def fitting(page: tuple[int, int], screen: tuple[int, int]) -> View:
        zoom = float(np.clip(min((screen[0] - 32) / page[0], (screen[1] - 32) / page[1]), LEAST_ZOOM, 4))
        return View(zoom, (complex(*screen) - zoom * complex(*page)) / 2)

    @property
    def zoom(self) -> float:
        return abs(self.scale_rotation)

    @cached_property
    def matrix(self) -> Array:
        across, down = (-self.scale_rotation if self.mirrored else self.scale_rotation), 1j * self.scale_rotation
        return np.array([[across.real, down.real, self.shift.real], [across.imag, down.imag, self.shift.imag]], float)

    def to_screen(self, point: complex) -> complex:
        return self.scale_rotation * (-point.conjugate() if self.mirrored else point) + self.shift

    def to_page(self, point: complex) -> complex:
        upright = (point - self.shift) / self.scale_rotation
        return -upright.conjugate() if self.mirrored else upright

    def panned(self, by: complex) -> View:
        return replace(self, shift=self.shift + by)

    def scaled_rotated(self, by: complex, around: complex) -> View:
        """Zoomed by the length of `by` and rotated by its angle, while the screen point `around` stays still."""
        by *= float(np.clip(self.zoom * abs(by), LEAST_ZOOM, MOST_ZOOM)) / (self.zoom * abs(by))
        return View(self.scale_rotation * by, around + (self.shift - around) * by, self.mirrored)

    def flipped(self, around: complex) -> View:
        return View(self.scale_rotation.conjugate(), 2 * around.real - self.shift.conjugate(), not self.mirrored)
