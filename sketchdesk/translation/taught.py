"""Words that the artist has taught, each a file of example drawings. Nothing here needs torch."""

import hashlib
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, data_folder, read_bytes
from sketchdesk.translation.normal import FINE, normalised, simplified

FORMAT_VERSION = 1
FEWEST_EXAMPLES, MOST_EXAMPLES = 3, 200
MOST_STROKES = 120  # of one example. Its shortest are left out
LONGEST_NAME = 40


@dataclass(frozen=True)
class Lesson:
    word: str
    drawings: list[Polylines]  # normalised


def plain(word: str) -> str:
    """What is left of a word when case, spaces and hyphens do not matter."""
    return "".join(filter(str.isalnum, word.casefold())) or word.strip()


def stamp() -> object:
    """Changes whenever a word is taught or forgotten."""
    return tuple((path, (status := path.stat()).st_mtime_ns, status.st_size, status.st_ino) for path in _files())


def lessons() -> dict[str, Lesson]:
    """Those that can be read. `problems` names the rest."""
    found = {}
    for path in _files():
        with suppress(SketchDeskError):
            lesson = _read(path)
            found[lesson.word] = lesson
    return found


def problems() -> list[str]:
    found = []
    for path in _files():
        try:
            _read(path)
        except SketchDeskError as error:
            found.append(str(error))
    return found


def teach(word: str, drawings: Sequence[Polylines]) -> Lesson:
    """Adds to the word's examples, if it has some."""
    path = _path(word)
    return store(word, [*(_read(path).drawings if path.exists() else []), *drawings])


def store(word: str, drawings: Sequence[Polylines]) -> Lesson:
    """In place of the word's examples. Empty and repeated drawings do not count."""
    word = " ".join(word.split())
    if not 0 < len(word) <= LONGEST_NAME or not word.isprintable():
        raise SketchDeskError(f"a word needs a name of 1 to {LONGEST_NAME} printable characters")
    examples = [_example(lines) for lines in drawings if lines.lengths.sum()]
    examples = list({lines.points.round(2).tobytes(): lines for lines in examples}.values())
    if not FEWEST_EXAMPLES <= len(examples) <= MOST_EXAMPLES:
        raise SketchDeskError(
            f"{word} needs {FEWEST_EXAMPLES} to {MOST_EXAMPLES} different examples, and has {len(examples)}"
        )
    stored = [[points.round(4).tolist() for points in lines.split()] for lines in examples]
    with atomic_write(_path(word)) as stream:
        stream.write(json.dumps({"format_version": FORMAT_VERSION, "word": word, "drawings": stored}).encode())
    return Lesson(word, examples)


def forget(word: str) -> None:
    try:
        _path(word).unlink()
    except FileNotFoundError:
        raise SketchDeskError(f"{word!r} has not been taught") from None
    except OSError as error:
        raise SketchDeskError(f"{_path(word)}: cannot be deleted: {error.strerror}") from error


def is_taught(word: str) -> bool:
    return _path(word).exists()


def _example(lines: Polylines) -> Polylines:
    lines = lines.select(np.argsort(np.argsort(-lines.lengths, kind="stable")) < MOST_STROKES)
    return simplified(normalised(lines), FINE)


def _files() -> list[Path]:
    return sorted((data_folder() / "words").glob("*.json"))


def _path(word: str) -> Path:
    """Any name is safe on any file system."""
    digest = hashlib.sha256(plain(word).encode(errors="replace")).hexdigest()[:8]
    return data_folder() / "words" / f"{re.sub('[^a-z0-9]', '', plain(word))[:LONGEST_NAME] or 'word'}-{digest}.json"


def _read(path: Path) -> Lesson:
    try:
        stored = json.loads(read_bytes(path))
        if stored["format_version"] > FORMAT_VERSION:
            raise SketchDeskError(f"{path}: was made by a newer SketchDesk; upgrade to use it")
        drawings = [Polylines.of([np.array(points, float) for points in each]) for each in stored["drawings"]]
        if not drawings or not all(
            lines.points.shape[1] == 2 and lines.counts.min() > 1 and np.abs(lines.points).max() < 1
            for lines in drawings
        ):
            raise ValueError("not normalised drawings")
        return Lesson(str(stored["word"]), drawings)
    except (ValueError, KeyError, TypeError, IndexError, RecursionError) as error:
        raise SketchDeskError(f"{path}: is damaged") from error
