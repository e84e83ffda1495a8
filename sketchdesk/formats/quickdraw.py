"""Quick, Draw!'s files: NDJSON (raw or simplified, plain or gzipped) and binary."""

import gzip
import json
import struct
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, read_bytes
from sketchdesk.formats.sketch import Sketch

LONGEST_LINE = 32_000_000  # bytes
BINARY_HEADER = struct.Struct("<Q2sbIH")  # key, country, recognised, time, strokes


def read_ndjson(path: Path) -> Iterator[Sketch]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE), b""), 1):
                if line.removeprefix(b"\xef\xbb\xbf").strip():
                    yield _parse(line, f"{path}: line {number}")
    except (OSError, EOFError, zlib.error) as error:
        raise SketchDeskError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _parse(line: bytes, place: str) -> Sketch:
    try:
        record = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SketchDeskError(f"{place} is not UTF-8 text") from error
    except (ValueError, RecursionError) as error:
        raise SketchDeskError(f"{place} is not whole JSON") from error
    try:
        strokes = [np.array([x, y], float).T.reshape(len(x), 2) for x, y, *_ in list.copy(record["drawing"])]
        lines = Polylines.of([points for points in strokes if len(points)])
        return Sketch(lines, str(record.get("word", "")), str(record.get("key_id", "")))
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise SketchDeskError(f'{place} has no "drawing" of [[x...], [y...]] strokes') from error
    except SketchDeskError as error:
        raise SketchDeskError(f"{place}: {error}") from error


def read_binary(path: Path) -> Iterator[Sketch]:
    data, at, number = read_bytes(path), 0, 0
    while at < len(data):
        number += 1
        try:
            key, *_, count = BINARY_HEADER.unpack_from(data, at)
            at, strokes = at + BINARY_HEADER.size, []
            for _ in range(count):
                (points,) = struct.unpack_from("<H", data, at)
                strokes.append(np.frombuffer(data, np.uint8, 2 * points, at + 2).reshape(2, points).T.astype(float))
                at += 2 + 2 * points
        except (struct.error, ValueError) as error:
            raise SketchDeskError(f"{path}: drawing {number} is cut short, or this is no Quick, Draw! file") from error
        yield Sketch(Polylines.of([points for points in strokes if len(points)]), key=str(key))


def write_ndjson(path: Path, sketches: Iterable[Sketch]) -> None:
    lines = []
    for sketch in sketches:
        drawing = [
            [[float(f"{value:.8g}") for value in axis] for axis in points.T[:2]] for points in sketch.lines.split()
        ]
        record = {"word": sketch.word} | ({"key_id": sketch.key} if sketch.key else {}) | {"drawing": drawing}
        lines.append(json.dumps(record, separators=(",", ":")) + "\n")
    text = "".join(lines).encode()
    with atomic_write(path) as stream:
        stream.write(gzip.compress(text, mtime=0) if path.suffix.lower() == ".gz" else text)
