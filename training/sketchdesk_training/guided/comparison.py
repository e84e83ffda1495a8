"""Sets a model's ink beside the rough, the shipped model's ink and the artist's own, on the busiest part of a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.page.scale import resized
from sketchdesk.cleanup.result import CleanPipeline
from sketchdesk.cleanup.rough import THINNEST, Rough
from sketchdesk.drawing.arrays import Array
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.formats.line_art import traced
from sketchdesk.formats.names import is_picture
from sketchdesk.formats.scan import images_in, read_scan, scan_of_array
from sketchdesk.models.card import read_card
from sketchdesk_training.cleanup.pairing import matched_by_name, mixed_pairs
from sketchdesk_training.cleanup.real_pages import laid_over
from sketchdesk_training.folders import files_in
from sketchdesk_training.guided import pictures
from sketchdesk_training.synthesis.art import art_of
from sketchdesk_training.synthesis.layout import as_drawn
from sketchdesk_training.synthesis.sketch import sketch
from sketchdesk_training.synthesis.style import Style

DETAIL = 384  # working pixels across the part of a page that is shown
PRACTICE_PAGE = 1000  # pixels along the longer side of a rough that is made from an ink
PENCIL = Style(10, 0.5, 2, 2.5, 90, 5, 0.2, 1.1, 0.7, 0.25, 0.3, 0, 0.15, repeats=0.7)


@dataclass(frozen=True)
class Comparison:
    rough: Array  # the part that is shown
    ink: Array | None
    page_side: float  # the whole page's shorter side, at the same size, which a hand's width goes by

    @staticmethod
    def of(rough: Path | None, ink: Path | None) -> Comparison:
        """With no rough, a practice one is made from the ink."""
        if rough is None:
            assert ink
            return _practice(ink)
        pixels = read_scan(rough).pixels
        working = Rough(pixels).seen(CleanOptions())
        top, left = _busiest_corner(working.dark)
        part = resized(pixels, working.zoom)[top : top + DETAIL, left : left + DETAIL]
        tracing = laid_over(working, ink) if ink else None
        own = 255 - 255 * tracing.inked(top, left, DETAIL).ink[: len(part), : part.shape[1]] if tracing else None
        return Comparison(part, None if own is None else own.astype(np.uint8), min(working.dark.shape))

    def __call__(self, model: Path) -> dict[str, Image.Image]:
        hand = read_card(model).hand
        width = max(hand.width * self.page_side, THINNEST) if hand else None
        yours = self._cleaned(CleanOptions(model=str(model), line_width=width))
        shown = {"Rough": self.rough, "Shipped model": self._shipped, "Your model": yours, "Your ink": self.ink}
        return {caption: pictures.small(pixels) for caption, pixels in shown.items() if pixels is not None}

    @cached_property
    def _shipped(self) -> Array:
        return self._cleaned(CleanOptions())

    def _cleaned(self, options: CleanOptions) -> Array:
        return np.asarray(CleanPipeline(options, device="cpu").run(scan_of_array(self.rough), CancelToken()).image())


def ink_for(rough: Path, folders: Sequence[Path]) -> Path | None:
    """The ink of that name in any of the folders, or beside the rough."""
    inks = [path for folder in folders if folder.is_dir() for path in files_in(folder) if is_picture(path)]
    return matched_by_name([rough], inks).get(rough) or mixed_pairs(images_in(rough.parent)).get(rough)


def _practice(path: Path) -> Comparison:
    marks, size = traced(path)
    if (art := art_of(marks)) is None:
        raise SketchDeskError(f"{path}: has no lines")
    zoom = PRACTICE_PAGE / max(size)
    ink = resized(read_scan(path).grey(), zoom)
    top, left = _busiest_corner(1 - ink / np.float32(255))
    ink = ink[top : top + DETAIL, left : left + DETAIL]
    layout = as_drawn(art, zoom, complex(left, top), DETAIL)
    dark = sketch(layout, PENCIL, 0.75, np.random.default_rng(0)).dark[: len(ink), : ink.shape[1]]
    return Comparison((245 - 180 * dark).astype(np.uint8), ink, zoom * min(size))


def _busiest_corner(dark: Array) -> tuple[int, int]:
    lines = dark - cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((13, 13), np.uint8))
    marks = cv2.blur(lines.clip(0.2, 1), (DETAIL, DETAIL), borderType=cv2.BORDER_CONSTANT)
    middle = np.array(np.unravel_index(marks.argmax(), marks.shape))
    top, left = np.minimum(middle - DETAIL // 2, np.array(dark.shape) - DETAIL).clip(0).tolist()
    return top, left
