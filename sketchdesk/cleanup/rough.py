"""A page that is being cleaned. It remembers its slow steps, so that trying other options is quick."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import cv2
import numpy as np

from sketchdesk.cleanup import paper, scale
from sketchdesk.cleanup.inking import ink_planes
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.planes import Planes
from sketchdesk.cleanup.underdrawing import coloured_share
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import BLACK, Ink, scaling, transformed
from sketchdesk.errors import CancelToken
from sketchdesk.models.registry import find_model

REMEMBERED = 3  # results of each slow step
THINNEST = 1.25  # page pixels; a thinner line would come out grey

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Working:
    """The page as the network sees it."""

    dark: Array
    to_page: Array  # 2x3
    colour: str = BLACK

    @property
    def zoom(self) -> float:
        return float(1 / np.sqrt(self.to_page[0, 0] * self.to_page[1, 1]))


class Rough:
    def __init__(self, pixels: Array, origin: tuple[int, int] = (0, 0), device: str = "auto") -> None:
        """`pixels` are 8-bit grey or RGB, and lie at `origin` on the page."""
        self._pixels, self._origin, self.device = pixels, origin, device
        self._working: dict[tuple[float, str], Working | None] = {}
        self._planes: dict[tuple[object, ...], Planes] = {}
        self._ink: dict[tuple[object, ...], Ink] = {}

    @cached_property
    def _grey(self) -> Array:
        return paper.dark_on_light(
            self._pixels if self._pixels.ndim == 2 else cv2.cvtColor(self._pixels, cv2.COLOR_RGB2GRAY)
        )

    @cached_property
    def _scale(self) -> float:
        return scale.working_scale(self._grey)

    def line_width(self, options: CleanOptions) -> float:
        """Of a usual line, in page pixels. Left to itself, it grows with the page and with the rough's own lines."""
        return options.line_width or max(2.3 / float(np.sqrt(self._scale * 0.85 * scale.probe_scale(self._grey))), 1.5)

    def ink(self, options: CleanOptions, cancel: CancelToken, underdrawing: bool = False) -> Ink:
        """The line art, or with `underdrawing` that of the coloured pencil under it."""
        model = find_model(options.model, "cleanup")
        version = model, model.stat().st_mtime_ns, self.device, underdrawing
        if (ink := self._ink.get((options, version))) is not None:
            return ink
        if (page := self.working(options, underdrawing)) is None:
            return ()
        from sketchdesk.cleanup.tiles import find_lines  # torch takes a second to load, and a refusal should not wait

        key = page.dark.shape, options.underdrawing == "keep", version
        planes = self._planes.get(key) or _remember(
            self._planes, key, find_lines(page.dark, model, self.device, cancel)
        )
        cancel.check()
        traced = ink_planes(planes, page.dark, options, self.line_width(options) * page.zoom, THINNEST * page.zoom)
        ink = transformed(traced, page.to_page)
        if page.colour != BLACK:
            ink = tuple(replace(mark, colour=page.colour) for mark in ink)
        return _remember(self._ink, (options, version), ink)

    def seen(self, options: CleanOptions) -> Working:
        """The drawing itself, which unlike an underdrawing is always there."""
        page = self.working(options)
        assert page is not None
        return page

    def working(self, options: CleanOptions, underdrawing: bool = False) -> Working | None:
        """None if an underdrawing is asked for and there is none."""
        # Simplifying is mostly standing further back. The steps let small moves of a slider reuse the network's answer.
        octaves = round(6 * float(np.interp(options.simplify, [0, 0.5, 1], [0.5, 0, -0.85]))) / 6
        part = "colour" if underdrawing else "all" if options.underdrawing == "keep" else "graphite"
        key = scale.limited(self._scale * 2**octaves, self._grey), part
        return self._working[key] if key in self._working else _remember(self._working, key, self._prepare(*key))

    def _prepare(self, zoom: float, part: str) -> Working | None:
        dark, colour = paper.darkness(scale.resized(self._grey, zoom)), BLACK
        to_page = scaling(self._grey.shape[1] / dark.shape[1], self._grey.shape[0] / dark.shape[0], self._origin)
        if part != "all" and self._pixels.ndim == 3 and (found := coloured_share(scale.resized(self._pixels, zoom))):
            share = found[0] if part == "colour" else 1 - found[0]
            dark, colour = dark * share.astype(np.float32), found[1] if part == "colour" else BLACK
        elif part == "colour":
            return None
        return Working(paper.normalise(dark), to_page, colour)


def _remember(memory: dict[Key, Value], key: Key, value: Value) -> Value:
    memory[key] = value
    if len(memory) > REMEMBERED:
        del memory[next(iter(memory))]
    return value
