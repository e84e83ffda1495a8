"""Stroke drawings sorted by word, with some held out from all training."""

from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path

import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.names import is_picture
from sketchdesk.formats.stroke_files import read_sketches, stem_of, stroke_files_in, stroke_suffix
from sketchdesk.translation.normal import normalised
from sketchdesk_training.cache import Arrays, cached, recall
from sketchdesk_training.folders import usable_files
from sketchdesk_training.loop.events import Watcher
from sketchdesk_training.synthesis.library import traced

HELD_OUT_EVERY = 10
MOST_DRAWINGS = 100_000  # of one word
MOST_IN_ALL = 1_000_000


@dataclass(frozen=True)
class Subject:
    """Normalised drawings of one word."""

    word: str
    training: list[Polylines]
    held_out: list[Polylines]


def is_drawing(path: Path) -> bool:
    return bool(stroke_suffix(path)) or is_picture(path)


def word_of(source: Path) -> str:
    return source.resolve().name if source.is_dir() else stem_of(source)


def two_words(first: Path, second: Path) -> list[str]:
    for source in (first, second):
        if not source.exists():
            raise SketchDeskError(f"{source}: does not exist")
    if word_of(first).casefold() == word_of(second).casefold():
        raise SketchDeskError(f"{second}: has the same name as {first}, and the names become the two words")
    return [word_of(first), word_of(second)]


def drawings_in(path: Path, most: int = MOST_DRAWINGS) -> list[Polylines]:
    """Normalised. A picture is traced, and its strokes are ordered as a hand might draw them: the longest first."""
    if stroke_suffix(path) or not is_picture(path):
        drawn = (sketch.lines for sketch in read_sketches(path) if len(sketch.lines.points) > 1)
        return [normalised(lines) for lines in islice(drawn, most)]
    lines = centre_lines([mark for mark in traced(path)[0] if isinstance(mark, Stroke)], 0.3)
    strokes = [points for _, points in sorted(zip(-lines.lengths, lines.split(), strict=True), key=itemgetter(0))]
    downwards = [points if points[0, :2].sum() <= points[-1, :2].sum() else points[::-1] for points in strokes]
    return [normalised(Polylines.of(downwards))] if strokes else []


def read_subject(source: Path, watcher: Watcher, cache: Path | None = None, most: int = MOST_DRAWINGS) -> Subject:
    """`source` is a stroke file, or a folder of stroke files and line images. Its name is the word."""
    if not source.is_dir():
        training = drawings_in(source, most)
    else:
        files, training = usable_files(source, watcher, is_drawing), []

        def read(path: Path) -> None:
            if room := most - len(training):
                is_slow = not stroke_suffix(path)
                training.extend(
                    _traced_once(path, files[path], cache) if cache and is_slow else drawings_in(path, room)
                )

        watcher.usable(f"Tracing {source.resolve().name}", list(files), read)
    if len(training) < HELD_OUT_EVERY:
        raise SketchDeskError(f"{source}: has {len(training)} drawings, and {HELD_OUT_EVERY} are needed")
    held_out = training[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    del training[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    return Subject(word_of(source), training, held_out)


def _traced_once(picture: Path, name: str, cache: Path) -> list[Polylines]:
    def make() -> Arrays:
        (lines,) = drawings_in(picture) or [Polylines.of([])]
        return {"points": lines.points, "counts": lines.counts}

    lines = Polylines(**recall(cached(cache, f"strokes-{name}", make)))
    return [lines] if len(lines) else []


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
        read_subject(path, watcher, most=min(MOST_IN_ALL // len(files), MOST_DRAWINGS))
        for path in watcher.each("Reading", files)
    ]


def distorted(lines: Polylines, amount: float, rng: Generator) -> Polylines:
    """Stretched by about `amount`, and sheared and turned by less."""
    change = np.eye(2) + amount * rng.standard_normal((2, 2)).clip(-2, 2) * [[1, 0.4], [0.4, 1]]
    return Polylines(lines.points @ change, lines.counts)
