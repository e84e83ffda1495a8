"""Translating from start to finish, for the command and the API."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import to_stroke5
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import check_target
from sketchdesk.formats.sketch import Sketch
from sketchdesk.formats.sketch_rnn import lines_of
from sketchdesk.formats.stroke_files import files_for, write_sketches
from sketchdesk.translation.translator import load_translator
from sketchdesk.translation.words import find_word


@dataclass(frozen=True)
class Translated:
    sketches: Sequence[Sketch]  # one for each input, in order
    source: Path | None = None

    def __len__(self) -> int:
        return len(self.sketches)

    @property
    def drawings(self) -> list[list[Array]]:
        """For each drawing, its strokes as (points, 2) arrays."""
        return [sketch.lines.split() for sketch in self.sketches]

    def stroke5(self) -> list[Array]:
        return [to_stroke5(sketch.lines) for sketch in self.sketches]

    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """The name's ending chooses the format. Returns the files written."""
        for file in files_for(Path(path), len(self)):
            check_target(file, [self.source] if self.source else [])
        return write_sketches(Path(path), self.sketches)


def translate_all(sketches: Iterable[Sketch], word: str, model: str | Path, freedom: float, seed: int) -> list[Sketch]:
    if not isinstance(freedom, Real) or not 0 <= freedom <= 1:
        raise SketchDeskError(f"freedom must be a number from 0 to 1, not {freedom!r}")
    translator = load_translator(model)
    word = find_word(word, translator.proposer.words)
    return [
        Sketch(translator.translate(sketch.lines, word, freedom, seed % 2**63)[0].lines, word, sketch.key)
        for sketch in sketches
    ]


def sketch_of(drawing: Any) -> Sketch:
    """A stroke-5 or stroke-3 array, or a list of strokes that are each (points, 2)."""
    try:
        if isinstance(drawing, np.ndarray) and drawing.ndim == 2 and drawing.shape[1] != 2:
            return Sketch(lines_of(drawing, describes_next=False))
        strokes = [np.asarray(points, float) for points in drawing if len(points)]
        if any(points.ndim != 2 or points.shape[1] != 2 for points in strokes):
            raise ValueError("a stroke is not a list of (x, y) points")
        return Sketch(Polylines.of(strokes))
    except (ValueError, TypeError) as error:
        raise SketchDeskError(f"that is neither a stroke-5 array nor a list of strokes: {error}") from error
