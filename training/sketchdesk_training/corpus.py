"""Stroke drawings sorted by word, with some held out from all training."""

from dataclasses import dataclass
from pathlib import Path

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.stroke_files import stem_of, stroke_files_in, stroke_suffix
from sketchdesk.translation.examples import MOST_DRAWINGS, drawings_in, is_drawing
from sketchdesk_training.cache import Arrays, cached, recall
from sketchdesk_training.folders import usable_files
from sketchdesk_training.loop.events import Watcher

HELD_OUT_EVERY = 10
MOST_IN_ALL = 1_000_000


@dataclass(frozen=True)
class Subject:
    """Normalised drawings of one word."""

    word: str
    training: list[Polylines]
    held_out: list[Polylines]


def word_of(source: Path) -> str:
    return source.resolve().name if source.is_dir() else stem_of(source)


def two_words(first: Path, second: Path) -> list[str]:
    for source in (first, second):
        if not source.exists():
            raise SketchDeskError(f"{source}: does not exist")
    if word_of(first).casefold() == word_of(second).casefold():
        raise SketchDeskError(f"{second}: has the same name as {first}, and the names become the two words")
    return [word_of(first), word_of(second)]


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
