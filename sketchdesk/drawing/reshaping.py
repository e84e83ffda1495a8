"""Changes to single lines: bending, joining, and making them thicker or thinner."""

from dataclasses import replace

import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.ink import Mark, Sample, Stroke
from sketchdesk.drawing.polylines import Polylines

THINNEST, THICKEST = 0.1, 2000


def refitted(stroke: Stroke, points: Array) -> Stroke:
    """The stroke along other points, which have the columns x, y and width."""
    line = Polylines.of([points[:, :3]])
    controls = curves.fit(line, 0.15, line.turns() > 0.5).points
    controls[:, 2] = controls[:, 2].clip(points[:, 2].min(), None)
    return replace(stroke, controls=controls)


def bent(stroke: Stroke, grabbed: complex, pulled_to: complex, reach: float) -> Stroke:
    """The part within `reach` along the line follows the hand, less and less towards the edges."""
    line = probe(stroke, min(1, reach / 20))
    held = line.arc[np.argmin(np.abs(line.positions - grabbed))]

    def pulled(points: Array, arc: Array) -> Array:
        share = np.cos(np.pi / 2 * np.minimum(np.abs(arc - held) / reach, 1)) ** 2
        return np.column_stack([as_columns(as_complex(points) + (pulled_to - grabbed) * share), points[:, 2:]])

    if stroke.samples is not None:
        path = Polylines.of([stroke.samples])
        stroke = replace(
            stroke, samples=pulled(stroke.samples, path.arc * line.lengths[0] / max(path.lengths[0], 1e-9))
        )
    return refitted(stroke, pulled(line.points, line.arc))


def thickened(mark: Mark, factor: float) -> Mark:
    if not isinstance(mark, Stroke):
        return mark
    widest = max(mark.controls[:, 2].max(), 1e-6)
    return replace(mark, controls=mark.controls * [1, 1, np.clip(factor, THINNEST / widest, THICKEST / widest)])


def reversed_stroke(stroke: Stroke) -> Stroke:
    return Stroke(stroke.controls[::-1], stroke.colour, None if stroke.samples is None else stroke.samples[::-1])


def joined(first: Stroke, second: Stroke) -> Stroke:
    """One stroke, with a smooth bridge between the two ends that lie nearest each other."""
    pairs = [(a, b) for a in (first, reversed_stroke(first)) for b in (second, reversed_stroke(second))]
    return bridged(*min(pairs, key=lambda pair: float(np.hypot(*(pair[0].controls[-1, :2] - pair[1].controls[0, :2])))))


def bridged(first: Stroke, second: Stroke | None) -> Stroke:
    """From the end of `first` to the start of `second`, or to its own start."""
    before = _blunted(probe(first).points[:, :3])
    after = _blunted(probe(second).points[::-1, :3])[::-1] if second else (before := _blunted(before[::-1])[::-1])
    start, end = as_complex(before[-1]), as_complex(after[0])
    leaving, arriving = unit(start - as_complex(before[-9:][0])), unit(as_complex(after[:9][-1]) - end)
    gap = abs(end - start)
    handles = np.array([start, start + leaving * gap / 3, end - arriving * gap / 3, end])
    t = np.linspace(0, 1, int(2 * gap) + 2)[1:-1]
    bridge = np.column_stack(
        [as_columns(np.stack(curves.bernstein(t), -1) @ handles), before[-1, 2] * (1 - t) + after[0, 2] * t]
    )
    samples = first.samples if second is None else None
    if second and first.samples is not None and second.samples is not None:
        samples = np.vstack([first.samples, second.samples])
        samples[1:, Sample.TIME] = np.cumsum(np.abs(np.diff(samples[:, Sample.TIME])))
        samples[0, Sample.TIME] = 0
    return refitted(replace(first, samples=samples), np.vstack([before, bridge, after if second else after[:1]]))


def _blunted(points: Array) -> Array:
    """Without the taper at its end, which would leave a pinch in the joined line."""
    points = points.copy()
    tail = points[-int(16 * points[:, 2].max()) - 1 :, 2]
    tail[:] = np.maximum(tail, np.minimum(np.maximum.accumulate(tail), np.median(points[:, 2])))
    return points
