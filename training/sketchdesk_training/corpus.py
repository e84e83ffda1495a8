"""Stroke drawings sorted by word, with some held out from all training."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.stroke_files import read_sketches, stem_of, stroke_files_in
from sketchdesk.translation.normal import normalised
from sketchdesk_training.loop.events import Watcher

HELD_OUT_EVERY = 10
MOST_DRAWINGS = 100_000  # of one word
MOST_IN_ALL = 1_000_000


@dataclass(frozen=True)
class Subject:
    """Normalised drawings of one word."""

    word: str
    training: list[Polylines]
    held_out: list[Polylines]


def read_subject(source: Path, most: int = MOST_DRAWINGS) -> Subject:
    """`source` is a stroke file or a folder of them, and its name is the word."""
    files = stroke_files_in(source) if source.is_dir() else [source]
    drawn = (sketch.lines for path in files for sketch in read_sketches(path) if len(sketch.lines.points) > 1)
    training = [normalised(lines) for lines in islice(drawn, most)]
    if len(training) < HELD_OUT_EVERY:
        raise SketchDeskError(f"{source}: has {len(training)} drawings, and {HELD_OUT_EVERY} are needed")
    held_out = training[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    del training[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    return Subject(stem_of(source.resolve() if source.is_dir() else source), training, held_out)


def subject_files(folder: Path) -> dict[str, Path]:
    """A folder with one stroke file for each word."""
    if not folder.is_dir():
        raise SketchDeskError(f"{folder}: is not a folder")
    files = {stem_of(path): path for path in stroke_files_in(folder)}
    if len(files) < 2:
        raise SketchDeskError(f"{folder}: needs a stroke file for each word, and two words at least")
    return files


def read_subjects(folder: Path, watcher: Watcher) -> list[Subject]:
    files = list(subject_files(folder).values())
    return [
        read_subject(path, min(MOST_IN_ALL // len(files), MOST_DRAWINGS)) for path in watcher.each("Reading", files)
    ]


def distorted(lines: Polylines, amount: float, rng: Generator) -> Polylines:
    """Stretched by about `amount`, and sheared and turned by less."""
    change = np.eye(2) + amount * rng.standard_normal((2, 2)).clip(-2, 2) * [[1, 0.4], [0.4, 1]]
    return Polylines(lines.points @ change, lines.counts)
