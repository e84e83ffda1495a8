"""Cuts training pages out of an artist's own roughs, with targets from the matching inks if there are any."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from itertools import compress, product
from pathlib import Path

import numpy as np

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.page.working import Working
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.ink import Solid, Stroke
from sketchdesk.drawing.outline import centre_lines, outlines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.line_art import traced
from sketchdesk.formats.scan import read_scan
from sketchdesk.models.planes import Channel, Plane
from sketchdesk_training.cache import Arrays
from sketchdesk_training.cleanup.pages import SIDE, compressed, darkness_of, packed
from sketchdesk_training.cleanup.registration import Warp, inked_share, registration, snapped
from sketchdesk_training.synthesis import targets
from sketchdesk_training.synthesis.layout import STEP

# A page is seen at the size that the cleaner would choose, and at a smaller one.
VIEWS = [CleanOptions(simplify) for simplify in (0.5, 0.65)]
MOST_PAGES = 12  # from one rough at one size
FOLLOWED = 0.8  # a part of a pair with less of its rough inked was redrawn, unless no part has much more
HAND_ERROR = 1  # pixels by which an ink usually misses its rough


@dataclass(frozen=True)
class Tracing:
    """An ink's centre lines, with their widths, and the edges of its blacks."""

    lines: Polylines
    edges: Polylines

    def moved(self, warp: Warp, zoom: float) -> Tracing:
        lines = np.column_stack([as_columns(warp(self.lines.positions)), zoom * self.lines.points[:, 2]])
        edges = as_columns(warp(self.edges.positions))
        return Tracing(Polylines(lines, self.lines.counts), Polylines(edges, self.edges.counts))

    def scaled(self, zoom: float) -> Tracing:
        return self.moved(lambda positions: zoom * positions, zoom)

    def inked(self, top: int, left: int, side: int) -> targets.Inked:
        moved = self.moved(lambda positions: positions - complex(left, top), 1)
        lines = moved.lines.resampled(STEP)
        here = lines.runs(np.abs(lines.points[:, :2] - side / 2).max(1) < side / 2 + 4)
        return targets.inked(here, here.points[:, 2], fill(moved.edges, (side, side)) / np.float32(255), HAND_ERROR)


def rough_pages(path: Path) -> Arrays:
    """With empty targets."""
    rough = Rough(read_scan(path).pixels)
    return compressed(page for view in VIEWS for page in _pages(rough.seen(view), None))


def paired_pages(path: Path, ink_path: Path) -> Arrays:
    rough = Rough(read_scan(path).pixels)
    first = rough.seen(VIEWS[0])
    if (ink := laid_over(first, ink_path)) is None:
        raise SketchDeskError(f"{path}: as a pair, since its lines do not lie under those of {ink_path}")
    views = (rough.seen(view) for view in VIEWS)
    pages = [page for view in views for page in _pages(view, ink.scaled(view.zoom / first.zoom))]
    shares = [inked_share(darkness_of(page), page[len(Channel) + Plane.INK] / np.float32(255)) for page in pages]
    return compressed(compress(pages, np.greater_equal(shares, min(FOLLOWED, 0.9 * max(shares)))))


def laid_over(rough: Working, ink_path: Path) -> Tracing | None:
    """In the rough's working pixels. None if it is another drawing."""
    marks, size = traced(ink_path)
    lines = centre_lines([mark for mark in marks if isinstance(mark, Stroke)], 0.1).resampled(max(size) / 1500)
    edges = outlines([mark for mark in marks if isinstance(mark, Solid)], 0.2)[0].resampled(max(size) / 500)
    if (warp := registration(lines.positions, size, rough.strength)) is None:
        return None
    return Tracing(lines, edges).moved(warp, float(np.std(warp(lines.positions)) / (np.std(lines.positions) + 1e-9)))


def _pages(working: Working, ink: Tracing | None) -> Iterator[Array]:
    channels = np.pad(working.channels, [*((0, max(SIDE - side, 0)) for side in working.dark.shape), (0, 0)])
    dark = channels[..., Channel.DARK]
    starts = (np.linspace(0, side - SIDE, -(-side // SIDE)).astype(int).tolist() for side in dark.shape)
    marks = {(y, x): float(dark[y : y + SIDE, x : x + SIDE].clip(0.2, 1).mean()) for y, x in product(*starts)}
    ink = ink and Tracing(snapped(ink.lines, working.strength), ink.edges)
    fullest = sorted(marks, key=lambda corner: -marks[corner])[:MOST_PAGES]
    for y, x in fullest:
        if not ink and marks[y, x] - 0.2 < 0.15 * (marks[fullest[0]] - 0.2):
            return
        planes = np.zeros((len(Plane), SIDE, SIDE), np.float32)
        if ink:
            planes[: Plane.HATCHING] = astuple(ink.inked(y, x, SIDE))
        yield packed(channels[y : y + SIDE, x : x + SIDE], planes)
