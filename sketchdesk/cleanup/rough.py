"""A page that is being cleaned. It remembers its slow steps, so that trying other options is quick."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from sketchdesk.cleanup import paper, scale
from sketchdesk.cleanup.inking import Fitting, fit_marks
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.underdrawing import coloured_share
from sketchdesk.cleanup.views import planes_of
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import BLACK, Ink, scaling, transformed
from sketchdesk.errors import CancelToken
from sketchdesk.models.planes import Channel
from sketchdesk.models.registry import find_model

REMEMBERED = 3  # results of each slow step
THINNEST = 1.15  # page pixels; a thinner line would come out grey
FINEST_USUAL = 1.8  # page pixels; with less, a small page would have no room for its faint lines to be finer

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Working:
    """The page as the network sees it."""

    channels: Array  # (height, width, channels)
    to_page: Array  # 2x3
    colour: str = BLACK

    @property
    def dark(self) -> Array:
        return self.channels[..., Channel.DARK]

    @property
    def zoom(self) -> float:
        return float(1 / np.sqrt(self.to_page[0, 0] * self.to_page[1, 1]))


class Rough:
    def __init__(self, pixels: Array, origin: tuple[int, int] = (0, 0), device: str = "auto") -> None:
        """`pixels` are 8-bit grey or RGB, and lie at `origin` on the page."""
        self._pixels, self._origin, self.device = pixels, origin, device
        self._memory: dict[str, dict[object, Any]] = {}

    @cached_property
    def _page(self) -> scale.Pyramid:
        return scale.Pyramid(paper.dark_on_light(self._pixels))

    @cached_property
    def _scale(self) -> float:
        return scale.working_scale(self._page)

    def line_width(self, options: CleanOptions) -> float:
        """Of a usual line, in page pixels. Left to itself, it is what the network drew."""
        if options.line_width:
            return options.line_width
        page = self.seen(options)
        return max(self._fitting(page, options, CancelToken()).usual_width / page.zoom, FINEST_USUAL)

    def ink(self, options: CleanOptions, cancel: CancelToken, underdrawing: bool = False) -> Ink:
        """The line art, or with `underdrawing` that of the coloured pencil under it."""
        if (page := self.working(options, underdrawing)) is None:
            return ()
        fitting = self._fitting(page, options, cancel)

        def styled() -> Ink:
            width = self.line_width(options) * page.zoom
            ink = transformed(fitting.marks(width, THINNEST * page.zoom, options.weight == "uniform"), page.to_page)
            return ink if page.colour == BLACK else tuple(replace(mark, colour=page.colour) for mark in ink)

        return self._recall("ink", (fitting, options), styled)

    def seen(self, options: CleanOptions) -> Working:
        """The drawing itself, which unlike an underdrawing is always there."""
        page = self.working(options)
        assert page is not None
        return page

    def working(self, options: CleanOptions, underdrawing: bool = False) -> Working | None:
        """None if an underdrawing is asked for and there is none."""
        zoom = self._scale * scale.zoom_of(find_model(options.model, "cleanup")) * scale.standing_back(options.simplify)
        part = "colour" if underdrawing else "all" if options.underdrawing == "keep" else "graphite"
        return self._recall("working", (zoom, part), lambda: self._prepare(zoom, part))

    def _fitting(self, page: Working, options: CleanOptions, cancel: CancelToken) -> Fitting:
        from sketchdesk.cleanup.tiles import find_ink  # torch takes a second to load, and a refusal should not wait

        model = find_model(options.model, "cleanup")
        key = page, model, model.stat().st_mtime_ns, self.device

        def fitted() -> Fitting:
            planes = self._recall(
                "planes", key, lambda: planes_of(page.channels, lambda view: find_ink(view, model, self.device, cancel))
            )
            cancel.check()
            return fit_marks(planes, page.dark, options)

        return self._recall("fitting", (*key, replace(options, line_width=None, weight="natural")), fitted)

    def _prepare(self, zoom: float, part: str) -> Working | None:
        dark, colour = paper.darkness(self._page.at(zoom)), BLACK
        to_page = scaling(1 / zoom, 1 / zoom, self._origin)
        if part != "all" and dark.ndim == 3 and (found := coloured_share(dark)):
            share, colour = (found[0], found[1]) if part == "colour" else (1 - found[0], BLACK)
            dark = paper.grey_of(dark) * share.astype(np.float32)
        elif part == "colour":
            return None
        return Working(paper.channels(dark), to_page, colour)

    def _recall(self, step: str, key: object, make: Callable[[], Value]) -> Value:
        memory: dict[object, Value] = self._memory.setdefault(step, {})
        memory[key] = memory.pop(key) if key in memory else make()
        if len(memory) > REMEMBERED:
            del memory[next(iter(memory))]
        return memory[key]
