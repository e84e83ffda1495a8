"""Shows what a translator in training makes of the artist's own drawings."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image

from sketchdesk.errors import SketchDeskError
from sketchdesk.translation.examples import drawings_in, is_drawing
from sketchdesk.translation.translator import load_translator
from sketchdesk_training.corpus import word_of
from sketchdesk_training.folders import files_in
from sketchdesk_training.guided import pictures
from sketchdesk_training.guided.plan import Plan

Preview = Callable[[Path], dict[str, Image.Image]]  # from a model file to pictures, by their captions


def translation_preview(plan: Plan) -> Preview:
    """On the last drawing that can be read."""
    assert plan.first
    for path in filter(is_drawing, reversed(files_in(plan.first) if plan.first.is_dir() else [plan.first])):
        try:
            return _translating(path, plan)
        except SketchDeskError:
            continue  # the run has reported it
    return lambda model: {}


def _translating(path: Path, plan: Plan) -> Preview:
    if not (drawings := drawings_in(path, 10)):
        raise SketchDeskError(f"{path}: has no lines")
    assert plan.second
    source, word = drawings[-1], word_of(plan.second)

    def preview(model: Path) -> dict[str, Image.Image]:
        try:
            result = load_translator(model).translate(source, word)[0].lines
        except SketchDeskError:
            return {}  # too young to draw anything
        return {"Your drawing": pictures.of_lines(source), "Translated": pictures.of_lines(result)}

    return preview
