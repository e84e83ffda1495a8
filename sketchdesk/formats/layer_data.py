"""What a document knows of a stroke layer beyond its pixels: JSON for the small things, and safetensors for points."""

from typing import Any, get_args

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import CleaningRecord, Correction, CorrectionKind
from sketchdesk.drawing.ink import Ink, Mark, Sample, Solid, Stroke
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.formats.limits import FARTHEST, check_mark_count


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
        _check_range(lines.points)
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
    check_mark_count(len(arrays["colours"]))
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


def encode_cleaning(cleaning: CleaningRecord, marks: Ink) -> tuple[dict[str, Any], Ink]:
    """The JSON, and the marks of all the erasures, which are stored as a layer's are."""
    for each in cleaning.corrections:
        _check_range(np.append(each.points, each.radius))
    corrections = [
        vars(each) | {"points": each.points.tolist(), "options": dict(each.options), "marks": len(each.marks)}
        for each in cleaning.corrections
    ]
    stored = vars(cleaning) | {
        "options": dict(cleaning.options),
        "corrections": corrections,
        "drawn": [index for index, mark in enumerate(marks) if mark in cleaning.drawn],
        "adjusted": [index for index, mark in enumerate(marks) if mark in cleaning.adjusted],
    }
    return stored, tuple(mark for each in cleaning.corrections for mark in each.marks)


def decode_cleaning(stored: dict[str, Any], marks: Ink, erased: Ink) -> CleaningRecord:
    """Version 1 has no erasures, width or authors."""
    corrections, used = [], 0
    for each in stored["corrections"]:
        points, radius, count = (
            np.array(each["points"], float).reshape(-1, 2),
            float(each["radius"]),
            each.get("marks", 0),
        )
        _check_range(np.append(points, radius))
        if each["kind"] not in get_args(CorrectionKind) or radius < 0 or not (len(points) or each["kind"] == "erase"):
            raise ValueError("its corrections are damaged")
        corrections.append(Correction(each["kind"], points, radius, dict(each["options"]), erased[used : used + count]))
        used += count
    width = stored.get("automatic_width")
    return CleaningRecord(
        str(stored["source"]),
        dict(stored["options"]),
        tuple(corrections),
        bool(stored["whole_page"]),
        float(width) if width and 0 < width < FARTHEST else None,
        frozenset(marks[index] for index in stored.get("drawn", ())),
        frozenset(marks[index] for index in stored.get("adjusted", ())),
    )


def _check_range(values: Array) -> None:
    if not (np.abs(values) < FARTHEST).all():
        raise ValueError(f"its strokes are damaged, or over the limit of {FARTHEST:,.0f} pixels from the page")


def _lines(arrays: dict[str, Array], name: str, columns: int, chains: bool) -> list[Array]:
    points, counts = arrays[name], arrays[f"{name}_counts"]
    fits = (
        points.shape == (counts.sum(), columns) and counts.ndim == 1 and ((counts >= 0) & (counts <= len(points))).all()
    )
    _check_range(points)
    if not fits or (chains and ((counts % 3 != 1) | (counts < 4)).any()):
        raise ValueError("its strokes are damaged")
    return Polylines(points, counts).split()
