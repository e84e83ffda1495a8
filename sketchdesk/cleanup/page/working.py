"""Makes of a scan the page that the network is shown: only the drawing, at a known size and contrast."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from sketchdesk.cleanup.page import paper, scale
from sketchdesk.cleanup.page.ruling import without_ruling
from sketchdesk.cleanup.page.surroundings import find_surroundings
from sketchdesk.cleanup.page.underdrawing import coloured_share
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import BLACK, scaling
from sketchdesk.models.planes import Channel


@dataclass(frozen=True, eq=False)
class Working:
    channels: Array  # (height, width, channels)
    to_page: Array  # 2x3
    colour: str = BLACK
    ruling: Array | None = field(default=None, repr=False)  # a picture, in bytes, of the print that was taken out

    @property
    def dark(self) -> Array:
        return self.channels[..., Channel.DARK]

    @property
    def strength(self) -> Array:
        """About the darkness of the colour that is absorbed most, by which a yellow line is as firm as a black one."""
        dark, red_green, yellow_blue, _ = cv2.split(self.channels)
        return cv2.scaleAdd(cv2.magnitude(red_green, yellow_blue), 1.3, dark)

    @property
    def zoom(self) -> float:
        return float(1 / np.sqrt(self.to_page[0, 0] * self.to_page[1, 1]))


class Page:
    def __init__(self, pixels: Array, origin: tuple[int, int]) -> None:
        self._pyramid, self._origin = scale.Pyramid(pixels), origin
        self.surroundings = find_surroundings(self._pyramid)

    @cached_property
    def scale(self) -> float:
        return scale.working_scale(self._at, self._pyramid.image.shape)

    def working(self, zoom: float, keep: tuple[str, ...], part: str, with_ruling: bool = False) -> Working | None:
        """`part` is all, graphite or colour. None if there is no coloured pencil under graphite to give."""
        pixels = self._at(zoom, keep)
        on_sheet = self.surroundings.on_sheet(keep, pixels.shape)
        dark, colour, ruling = paper.darkness(pixels, on_sheet=on_sheet), BLACK, None
        if not with_ruling:
            dark, ruling = without_ruling(dark, on_sheet)
        if part != "all" and dark.ndim == 3 and (found := coloured_share(dark)):
            share, colour = (found[0], found[1]) if part == "colour" else (1 - found[0], BLACK)
            dark = paper.grey_of(dark) * share.astype(np.float32)
        elif part == "colour":
            return None
        return Working(paper.channels(dark, on_sheet), scaling(1 / zoom, 1 / zoom, self._origin), colour, ruling)

    def _at(self, zoom: float, keep: tuple[str, ...] = ()) -> Array:
        pixels = self.surroundings.covered(self._pyramid.at(zoom), keep)
        return cv2.bitwise_not(pixels) if self._is_chalk else pixels

    @cached_property
    def _is_chalk(self) -> bool:
        if np.median(self.surroundings.covered(self.surroundings.thumbnail, ())) > paper.PALE:
            return False
        zoom = min((400_000 / np.prod(self._pyramid.image.shape[:2])) ** 0.5, 1)
        return paper.is_chalk(self.surroundings.covered(self._pyramid.at(zoom), ()))
