"""Shows what a model in training makes of the artist's own drawings."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.page.scale import resized
from sketchdesk.cleanup.result import CleanPipeline
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing.arrays import Array
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.formats.names import is_picture
from sketchdesk.formats.scan import read_scan, scan_of_array
from sketchdesk.translation.translator import load_translator
from sketchdesk_training.corpus import drawings_in, is_drawing, word_of
from sketchdesk_training.folders import files_in
from sketchdesk_training.guided import pictures
from sketchdesk_training.guided.plan import Plan

DETAIL = 384  # working pixels across the part of a page that is shown

Preview = Callable[[Path], list[Image.Image]]  # from a model file to before and after


def preview_for(plan: Plan) -> Preview:
    """On the last drawing that can be read."""
    source = plan.second or plan.first if plan.task == "cleanup" else plan.first
    assert source
    is_wanted, make = (is_picture, _cleaning) if plan.task == "cleanup" else (is_drawing, _translating)
    for path in filter(is_wanted, reversed(files_in(source) if source.is_dir() else [source])):
        try:
            return make(path, plan)
        except SketchDeskError:
            continue  # the run has reported it
    return lambda model: []


def _cleaning(path: Path, plan: Plan) -> Preview:
    detail = _busiest_part(read_scan(path).pixels)

    def preview(model: Path) -> list[Image.Image]:
        cleaned = CleanPipeline(CleanOptions(model=str(model)), device="cpu").run(scan_of_array(detail), CancelToken())
        return [pictures.small(detail), pictures.small(np.asarray(cleaned.image()))]

    return preview


def _busiest_part(pixels: Array) -> Array:
    working = Rough(pixels).seen(CleanOptions())
    marks = cv2.blur(working.dark.clip(0.2, 1), (DETAIL, DETAIL), borderType=cv2.BORDER_CONSTANT)
    y, x = (max(int(middle) - DETAIL // 2, 0) for middle in np.unravel_index(marks.argmax(), marks.shape))
    return resized(pixels, working.zoom)[y : y + DETAIL, x : x + DETAIL]


def _translating(path: Path, plan: Plan) -> Preview:
    if not (drawings := drawings_in(path, 10)):
        raise SketchDeskError(f"{path}: has no lines")
    assert plan.second
    source, word = drawings[-1], word_of(plan.second)

    def preview(model: Path) -> list[Image.Image]:
        try:
            result = load_translator(model).translate(source, word)[0].lines
        except SketchDeskError:
            return []  # too young to draw anything
        return [pictures.of_lines(source), pictures.of_lines(result)]

    return preview
