"""What a document knows of a stroke layer beyond its pixels: JSON for the small things, and safetensors for points."""

from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import MOST_MARKS, Cleaning, Correction, Layer
from sketchdesk.drawing.ink import Ink, Mark, Sample, Solid, Stroke
from sketchdesk.drawing.polylines import Polylines

FARTHEST = 1e8  # pixels


def encode_marks(marks: Ink) -> bytes:
    strokes = [mark for mark in marks if isinstance(mark, Stroke)]
    parts = {
        "controls": Polylines.of([stroke.controls for stroke in strokes], 3),
        "samples": Polylines.of(
            [np.zeros((0, len(Sample))) if stroke.samples is None else stroke.samples for stroke in strokes],
            len(Sample),
        ),
        "rings": Polylines.of([ring for mark in marks if isinstance(mark, Solid) for ring in mark.rings]),
    }
    arrays = {
        "colours": np.array([int(mark.colour[1:], 16) for mark in marks], np.int64),
        "rings_in_mark": np.array([len(mark.rings) if isinstance(mark, Solid) else 0 for mark in marks], np.int64),
    }
    for name, lines in parts.items():
        arrays |= {
            name: np.ascontiguousarray(lines.points, np.float64),
            f"{name}_counts": lines.counts.astype(np.int64),
        }
    return safetensors.numpy.save(arrays)


def decode_marks(data: bytes) -> Ink:
    try:
        arrays = safetensors.numpy.load(data)
    except SafetensorError as error:
        raise ValueError("its strokes are damaged") from error
    if len(arrays["colours"]) > MOST_MARKS:
        raise ValueError(f"a layer is over the limit of {MOST_MARKS:,} strokes")
    controls, rings = (
        iter(_lines(arrays, name, columns, chains=True)) for name, columns in (("controls", 3), ("rings", 2))
    )
    samples = iter(_lines(arrays, "samples", len(Sample), chains=False))
    marks: list[Mark] = []
    try:
        for number, ring_count in zip(arrays["colours"].tolist(), arrays["rings_in_mark"].tolist(), strict=True):
            colour = f"#{number & 0xFFFFFF:06x}"
            if ring_count > 0:
                marks.append(Solid(tuple([next(rings) for _ in range(ring_count)]), colour))
            else:
                marks.append(Stroke(next(controls), colour, own if len(own := next(samples)) else None))
    except StopIteration as error:
        raise ValueError("its strokes are damaged") from error
    return tuple(marks)


def encode_cleaning(layer: Layer) -> dict[str, Any] | None:
    if not (cleaning := layer.cleaning):
        return None
    corrections = [
        {"kind": each.kind, "points": each.points.tolist(), "radius": each.radius, "options": dict(each.options)}
        for each in cleaning.corrections
    ]
    return vars(cleaning) | {"options": dict(cleaning.options), "corrections": corrections}


def decode_cleaning(stored: dict[str, Any] | None) -> Cleaning | None:
    if stored is None:
        return None
    corrections = tuple(
        Correction(
            each["kind"], np.array(each["points"], float).reshape(-1, 2), float(each["radius"]), dict(each["options"])
        )
        for each in stored["corrections"]
    )
    for each in corrections:
        is_known = (
            each.kind in ("keep", "remove", "connect", "region") and len(each.points) and 0 <= each.radius < FARTHEST
        )
        if not is_known or not (np.abs(each.points) < FARTHEST).all():
            raise ValueError("its corrections are damaged")
    return Cleaning(
        str(stored["source"]), dict(stored["options"]), corrections, bool(stored["whole_page"]), bool(stored["edited"])
    )


def _lines(arrays: dict[str, Array], name: str, columns: int, chains: bool) -> list[Array]:
    points, counts = arrays[name], arrays[f"{name}_counts"]
    fits = (
        points.shape == (counts.sum(), columns) and counts.ndim == 1 and ((counts >= 0) & (counts <= len(points))).all()
    )
    if not fits or not (np.abs(points) < FARTHEST).all() or (chains and ((counts % 3 != 1) | (counts < 4)).any()):
        raise ValueError("its strokes are damaged")
    return Polylines(points, counts).split()
