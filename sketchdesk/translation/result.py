"""Translating from start to finish, for the command and the API."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import to_stroke5
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import check_target
from sketchdesk.formats.sketch import Sketch
from sketchdesk.formats.stroke_files import files_for, write_sketches
from sketchdesk.translation.translator import load_translator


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


def translate_all(
    sketches: Iterable[Sketch], word: str, model: str | Path, freedom: float, seed: int, keep_all: bool, device: str
) -> list[Sketch]:
    if not isinstance(freedom, Real) or not 0 <= freedom <= 1:
        raise SketchDeskError(f"freedom must be a number from 0 to 1, not {freedom!r}")
    translator = load_translator(model, device)
    word = translator.library.find(word)

    def translated(lines: Polylines) -> Polylines:
        return translator.translate(lines, word, freedom, seed % 2**63, pinned=range(len(lines) * keep_all))[0].lines

    return [Sketch(translated(sketch.lines), word, sketch.key) for sketch in sketches]
