"""The one reader of stroke files, whatever their format."""

from collections.abc import Callable, Iterator
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.quickdraw import read_binary, read_ndjson
from sketchdesk.formats.sketch import Sketch

READERS: dict[str, Callable[[Path], Iterator[Sketch]]] = {
    ".ndjson": read_ndjson,
    ".ndjson.gz": read_ndjson,
    ".bin": read_binary,
}


def stroke_suffix(path: Path) -> str | None:
    return next((suffix for suffix in READERS if path.name.lower().endswith(suffix)), None)


def stem_of(path: Path) -> str:
    suffix = stroke_suffix(path)
    return path.name[: -len(suffix)] if suffix else path.stem


def read_sketches(path: Path) -> Iterator[Sketch]:
    if suffix := stroke_suffix(path):
        return READERS[suffix](path)
    raise SketchDeskError(f"{path}: is not a stroke file; those end in {', '.join(READERS)}")


def stroke_files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if stroke_suffix(path) and path.name[0] != "." and path.is_file())
