"""A page that is being cleaned. It remembers its slow steps, so that trying other options is quick."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from sketchdesk.cleanup.colours import coloured
from sketchdesk.cleanup.findings import Findings
from sketchdesk.cleanup.inking import Fitting, fit_marks
from sketchdesk.cleanup.options import CleanOptions, Extra
from sketchdesk.cleanup.page import scale
from sketchdesk.cleanup.page.corners import corners_of
from sketchdesk.cleanup.page.working import Page, Working
from sketchdesk.cleanup.planes import Planes
from sketchdesk.cleanup.ruled_lines import ruled_lines, ruling_of
from sketchdesk.cleanup.views import planes_of
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.hand import Hand
from sketchdesk.drawing.ink import BLACK, Ink, transformed
from sketchdesk.errors import CancelToken
from sketchdesk.models.card import read_card
from sketchdesk.models.registry import find_model

REMEMBERED = 3  # results of each slow step
THINNEST = 1.15  # page pixels; a thinner line would come out grey
FINEST_USUAL = 1.8  # page pixels; with less, a small page would have no room for its faint lines to be finer
SHOWN = 2_000_000  # pixels in a picture of what was found


class Rough:
    def __init__(self, pixels: Array, origin: tuple[int, int] = (0, 0), device: str = "auto") -> None:
        """`pixels` are 8-bit grey or RGB, and lie at `origin` on the page."""
        self._pixels, self._origin, self.device = pixels, origin, device
        self._memory: dict[str, dict[object, Any]] = {}

    @cached_property
    def _page(self) -> Page:
        return Page(self._pixels, self._origin)

    def line_width(self, options: CleanOptions) -> float:
        """Of a usual line, in page pixels. Left to itself, it is the hand's, or else what the network drew."""
        if options.line_width:
            return options.line_width
        if hand := hand_of(options):
            return max(hand.width * min(self._pixels.shape[:2]), THINNEST)
        page = self.seen(options)
        return max(self._fitting(page, options, CancelToken()).usual_width / page.zoom, FINEST_USUAL)

    def ink(self, options: CleanOptions, cancel: CancelToken, underdrawing: bool = False) -> Ink:
        """The line art, or with `underdrawing` that of the coloured pencil under it."""
        if (page := self.working(options, underdrawing)) is None:
            return ()
        fitting = self._fitting(page, options, cancel)

        def styled() -> Ink:
            width = self.line_width(options) * page.zoom
            ink = fitting.marks(width, THINNEST * page.zoom, options.weight == "uniform", hand_of(options))
            if page.colour != BLACK:
                ink = tuple(replace(mark, colour=page.colour) for mark in ink)
            elif options.colours:
                ink = coloured(ink, page.channels)
            return transformed(ink, page.to_page)

        return self._recall("ink", (fitting, options), styled)

    def findings(self, options: CleanOptions, cancel: CancelToken) -> Findings:
        """They are there whether or not they are kept."""
        page, surroundings = self.seen(options), self._page.surroundings
        pictures = {kind: mask * np.uint8(255) for kind, mask in surroundings.masks.items()} | {
            Extra.RULING: ruling_of(page, self._planes(page, options, cancel)),
            Extra.SHOW_THROUGH: self._fitting(page, options, cancel).show_through,
        }
        extras = {kind: _shrunk(picture) for kind, picture in pictures.items() if picture is not None}
        return Findings(extras, corners_of(surroundings, (self._pixels.shape[1], len(self._pixels))) is not None)

    def seen(self, options: CleanOptions) -> Working:
        """The drawing itself, which unlike an underdrawing is always there."""
        page = self.working(options)
        assert page is not None
        return page

    def whole(self, options: CleanOptions) -> Working:
        """With nothing left out."""
        page = self.seen(options)
        if page.ruling is not None or self._page.surroundings.masks:
            return self.working(replace(options, keep=("all",)), with_ruling=True) or page
        return page

    def working(self, options: CleanOptions, underdrawing: bool = False, with_ruling: bool = False) -> Working | None:
        """None if an underdrawing is asked for and there is none."""
        model = find_model(options.model, "cleanup")
        zoom = self._page.scale * scale.zoom_of(model) * scale.standing_back(options.simplify)
        part = "colour" if underdrawing else "all" if options.underdrawing == "keep" else "graphite"
        key = zoom, tuple(kind for kind in options.keep if kind in self._page.surroundings.masks), part, with_ruling
        return self._recall("working", key, lambda: self._page.working(*key))

    def _planes(self, page: Working, options: CleanOptions, cancel: CancelToken) -> Planes:
        from sketchdesk.cleanup.tiles import find_ink  # torch takes a second to load, and a refusal should not wait

        model = find_model(options.model, "cleanup")
        key = page, model, model.stat().st_mtime_ns, self.device
        return self._recall(
            "planes", key, lambda: planes_of(page.channels, lambda view: find_ink(view, model, self.device, cancel))
        )

    def _fitting(self, page: Working, options: CleanOptions, cancel: CancelToken) -> Fitting:
        planes = self._planes(page, options, cancel)

        def fitted() -> Fitting:
            cancel.check()
            fitting = fit_marks(planes, page.strength, options)
            ruling = ruling_of(page, planes) if Extra.RULING in options.keep else None
            return fitting if ruling is None else fitting.with_fine_lines(ruled_lines(ruling))

        return self._recall(
            "fitting", (planes, replace(options, line_width=None, weight="natural", colours=False)), fitted
        )

    def _recall[Value](self, step: str, key: object, make: Callable[[], Value]) -> Value:
        memory: dict[object, Value] = self._memory.setdefault(step, {})
        memory[key] = memory.pop(key) if key in memory else make()
        if len(memory) > REMEMBERED:
            del memory[next(iter(memory))]
        return memory[key]


def hand_of(options: CleanOptions) -> Hand | None:
    return read_card(find_model(options.model, "cleanup")).hand


def _shrunk(picture: Array) -> Array:
    return scale.resized(picture, min((SHOWN / picture.size) ** 0.5, 1))
