"""Flats: every area of a page in a colour of its own, for a colourist to select and change."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns, as_complex
from sketchdesk.drawing.colouring.areas import Areas
from sketchdesk.drawing.colouring.patches import Patch, cut_out, traced
from sketchdesk.drawing.ink import Ink, Solid, corners_of

UNLIKE = 30  # CIE76 units between neighbours, where that can be had; about 2 is just noticeable
CHOICES = 32  # colours that each area chooses from
UNDERLAP = np.ones((7, 7), np.uint8)  # by which a flat runs on under those above it, so that no paper shows in a seam


def flats_of(areas: Areas, chosen: Sequence[str] = ()) -> Ink:
    """They cover the whole page. The background is a white sheet under the rest, which go from large to small.

    `chosen` may have a colour for each area, or "" for one that is to have a stand-in.
    """
    sizes = np.bincount(areas.area_of, areas.sizes)
    sizes[areas.background] = np.inf
    rank = np.argsort(np.argsort(-sizes, kind="stable")).astype(np.int32)
    ranks, boxes = rank[areas.area_of], np.full((len(rank), 4), areas.cells.size)
    np.minimum.at(boxes, ranks, areas.boxes * (1, 1, -1, -1))
    picture, colours = ranks.take(areas.cells), _colours(len(rank), rank[areas.neighbours])
    for area, colour in enumerate(chosen):
        colours[rank[area]] = colour or colours[rank[area]]

    def patches() -> Iterator[Patch]:
        for index in range(1, len(rank)):
            part, corner = cut_out(picture, np.abs(boxes[index]).tolist())
            mask = cv2.dilate((part == index).view(np.uint8), UNDERLAP).view(bool) & (part >= index)
            yield Patch(mask, corner, colours[index])

    return _sheet(areas.page, colours[0]), *traced(patches(), areas)


def _sheet(page: tuple[int, int], colour: str) -> Solid:
    corners = as_complex(corners_of((0, 0, *page)))
    return Solid((as_columns(np.interp(np.arange(13) / 3, np.arange(4), corners, period=4)),), colour)


def stand_ins(count: int) -> set[str]:
    """The colours that a page of about `count` flats may have been given. It may have had more once."""
    return set(_names(_pool(2 * count + 500)[1:]))


def _names(colours: Array) -> list[str]:
    return ["#{:02x}{:02x}{:02x}".format(*colour) for colour in colours.tolist()]


def _colours(count: int, neighbours: Array) -> list[str]:
    """White, and then for each area the next unused colour that is unlike its neighbours'."""
    pool = _pool(count + CHOICES)
    lab = cv2.cvtColor(pool[None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[0]
    earlier, later = np.sort(neighbours, axis=1).T
    settled = np.split(earlier[np.argsort(later)], np.cumsum(np.bincount(later, minlength=count)))
    chosen, offered = np.zeros(count, np.intp), np.arange(1, CHOICES + 1)
    for area in range(1, count):
        differences = np.square(lab[offered, None] - lab[chosen[settled[area]]]).sum(2)
        best = differences.min(1, initial=UNLIKE**2).argmax()
        chosen[area], offered[best] = offered[best], area + CHOICES
    return _names(pool[chosen])


def _pool(count: int) -> Array:
    """White, and different colours that are light enough for ink to show on. Any few in a row are well spread."""
    spread = (np.arange(2 * count)[:, None] * (0.618034, 0.754878, 0.569840) + 0.55) % 1  # a low-discrepancy sequence
    hls = (spread * (360, 0.22, 0.45) + (0, 0.62, 0.4)).astype(np.float32)
    rgb = np.rint(cv2.cvtColor(hls[None], cv2.COLOR_HLS2RGB)[0] * 255).astype(np.uint8)
    firsts = np.sort(np.unique(rgb, axis=0, return_index=True)[1])
    return np.vstack([np.full((1, 3), 255, np.uint8), np.resize(rgb[firsts], (count, 3))])
