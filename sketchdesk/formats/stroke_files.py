"""The one reader and the one writer of stroke files, whatever their format."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write
from sketchdesk.formats.names import natural_order
from sketchdesk.formats.openraster import read_document
from sketchdesk.formats.quickdraw import read_binary, read_ndjson, write_ndjson
from sketchdesk.formats.sketch import Sketch
from sketchdesk.formats.sketch_rnn import read_npy, read_npz, write_stroke5
from sketchdesk.formats.svg_paths import read_svg_paths


def _read_document(path: Path) -> Iterator[Sketch]:
    layers = read_document(path).document.finished().layers
    return iter(
        [Sketch(centre_lines([mark for layer in layers for mark in layer.marks if isinstance(mark, Stroke)], 0.2))]
    )


def _write_svg(path: Path, sketches: Sequence[Sketch]) -> None:
    (sketch,) = sketches
    points = sketch.lines.points if len(sketch.lines) else np.array([[0, 0], [100, 100]])
    margin = float(np.ptp(points, axis=0).max()) / 25 or 1
    box = " ".join(f"{value:.7g}" for value in (*(points.min(0) - margin), *(np.ptp(points, axis=0) + 2 * margin)))
    pen = f'fill="none" stroke="#000" stroke-width="{margin / 4:.3g}" stroke-linecap="round" stroke-linejoin="round"'
    paths = (
        "M" + "L".join(f"{x:.7g} {y:.7g}" for x, y in (line if len(line) > 1 else line[[0, 0]]))
        for line in sketch.lines.split()
    )
    body = "".join(f'<path d="{data}"/>\n' for data in paths)
    with atomic_write(path) as stream:
        stream.write(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" {pen}>\n{body}</svg>\n'.encode())


READERS: dict[str, Callable[[Path], Iterator[Sketch]]] = {
    ".ndjson": read_ndjson,
    ".ndjson.gz": read_ndjson,
    ".bin": read_binary,
    ".npz": read_npz,
    ".npy": read_npy,
    ".svg": read_svg_paths,
    ".ora": _read_document,
}
WRITERS: dict[str, Callable[[Path, Sequence[Sketch]], None]] = {
    ".ndjson": write_ndjson,
    ".ndjson.gz": write_ndjson,
    ".npz": write_stroke5,
    ".npy": write_stroke5,
    ".svg": _write_svg,
}


def stroke_suffix(path: Path) -> str | None:
    return next((suffix for suffix in READERS if path.name.lower().endswith(suffix)), None)


def stem_of(path: Path) -> str:
    suffix = stroke_suffix(path)
    return path.name[: -len(suffix)] if suffix else path.stem


def stroke_files_in(folder: Path) -> list[Path]:
    paths = (path for path in folder.iterdir() if stroke_suffix(path) and path.name[0] != "." and path.is_file())
    return sorted(paths, key=natural_order)


def read_sketches(path: Path) -> Iterator[Sketch]:
    if suffix := stroke_suffix(path):
        return READERS[suffix](path)
    raise SketchDeskError(f"{path}: is not a stroke file; those end in {', '.join(READERS)}")


def files_for(path: Path, count: int) -> list[Path]:
    """The files that `count` drawings would be written to. An SVG holds one, so several are numbered."""
    suffix = stroke_suffix(path)
    if suffix not in WRITERS:
        raise SketchDeskError(f"{path}: does not end in one of {', '.join(WRITERS)}")
    if suffix != ".svg" or count == 1:
        return [path]
    return [path.with_stem(f"{path.stem}-{number:0{len(str(count))}}") for number in range(1, count + 1)]


def write_sketches(path: Path, sketches: Sequence[Sketch]) -> list[Path]:
    files = files_for(path, len(sketches))
    for index, file in enumerate(files):
        WRITERS[stroke_suffix(path) or ""](file, sketches if files == [path] else [sketches[index]])
    return files
