"""sketch-rnn's NPZ files, and stroke-5 arrays."""

import io
import pickle
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import Pen, from_states, from_stroke5, to_stroke5
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, read_bytes
from sketchdesk.formats.archive import opened_archive
from sketchdesk.formats.sketch import Sketch

OURS = "stroke5"  # the member that holds our own convention, in which a state describes the move to its point


class _Stand:
    """Stands in for an array or a dtype in a pickle. It only records, so numpy never sees unchecked state."""

    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] == "numpy" and name in ("_reconstruct", "ndarray", "dtype"):
            return _Stand
        if (module, name) == ("_codecs", "encode"):  # how protocol 2 spells bytes
            return lambda text, encoding: text.encode("latin-1")
        raise ValueError(f"it holds {module}.{name}, and only numpy arrays are allowed")


def read_npz(path: Path) -> Iterator[Sketch]:
    with opened_archive(path, "an NPZ file") as archive:
        members = {name: _read_array(io.BytesIO(archive.read(name))) for name in archive.namelist()}
        sketches = [
            Sketch(lines_of(moves, name != f"{OURS}.npy")) for name, drawings in members.items() for moves in drawings
        ]
    return iter(sketches)


def read_npy(path: Path) -> Iterator[Sketch]:
    try:
        drawings = _read_array(io.BytesIO(read_bytes(path)))
        return iter([Sketch(lines_of(moves, False)) for moves in drawings])
    except (ValueError, TypeError, LookupError, AttributeError, SyntaxError) as error:
        raise SketchDeskError(f"{path}: cannot be read: {error}") from error


def lines_of(moves: Array, describes_next: bool) -> Polylines:
    """Stroke-3 always has sketch-rnn's convention, in which a point's state describes the move from it."""
    if moves.ndim != 2 or moves.shape[1] not in (3, 5) or moves.dtype.kind not in "iuf":
        raise ValueError(f"an array of shape {moves.shape} is neither stroke-3 nor stroke-5")
    if moves.shape[1] == 5 and not describes_next:
        return from_stroke5(moves)
    lifts = moves[:, 2 if moves.shape[1] == 3 else 3] > 0.5
    states = np.where(np.roll(lifts, 1), Pen.UP, Pen.DOWN)
    if moves.shape[1] == 5:
        states[moves[:, 4] > 0.5] = Pen.ENDED
    return from_states(np.cumsum(moves[:, :2], 0, dtype=float), states)


def write_stroke5(path: Path, sketches: Sequence[Sketch]) -> None:
    """One (drawings, moves, 5) array, with no pickle in it."""
    rows = max((len(sketch.lines.points) for sketch in sketches), default=0) + 1
    moves = np.array([to_stroke5(sketch.lines, rows) for sketch in sketches]).reshape(-1, rows, 5)
    with atomic_write(path) as stream:
        if path.suffix.lower() == ".npy":
            np.save(stream, moves)
            return
        with zipfile.ZipFile(stream, "w") as archive:
            np.save(member := io.BytesIO(), moves)
            archive.writestr(zipfile.ZipInfo(f"{OURS}.npy"), member.getvalue(), zipfile.ZIP_DEFLATED)


def _read_array(stream: IO[bytes]) -> Sequence[Array]:
    """The drawings in one .npy."""
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, is_fortran, dtype = read_header(stream)
    if not dtype.hasobject:
        array = np.frombuffer(stream.read(), dtype).reshape(shape, order="F" if is_fortran else "C")
        if not array.size and array.ndim > 2 and len(array) > 1000:
            raise ValueError("its drawings have no moves")
        return list(array) if array.ndim != 2 else [array]
    try:
        return [_numbers(stand) for stand in _ArraysOnly(stream, encoding="latin-1").load().state[4]]
    except (pickle.UnpicklingError, EOFError, MemoryError, OverflowError) as error:
        raise ValueError("its arrays are damaged") from error


def _numbers(stand: _Stand) -> Array:
    _, shape, kind, is_fortran, data = stand.state
    dtype = np.dtype(str(kind.arguments[0])).newbyteorder(kind.state[1])
    if dtype.kind not in "iuf":
        raise ValueError("it holds an array of something other than numbers")
    raw = data.encode("latin-1") if isinstance(data, str) else data  # Python 2 wrote bytes as text
    return np.frombuffer(raw, dtype).reshape(shape, order="F" if is_fortran else "C")
