"""Changes to single lines: bending, joining, and making them thicker or thinner."""

from dataclasses import replace

import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit
from sketchdesk.drawing.cutting import between, probe
from sketchdesk.drawing.ink import Mark, Sample, Stroke
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.sampled import Sampled, rebuilt, sampled

THINNEST, THICKEST = 0.1, 2000
CUTS = np.array([0, 0.5, 1, 2, 3, 4.5, 6, 8, 11, 15, 20, 28])  # widths that a bridge may take from the end of a line
MOST_CUT = 0.6  # the same, as a share of the line
CUT_COST = 0.012  # radians of wiggle that are worth each width taken; less is smoother, and moves more of the line


def bent(stroke: Stroke, grabbed: complex, pulled_to: complex, reach: float) -> Mark:
    return rebuilt([pulled(stroke, grabbed, pulled_to, reach)]).get(stroke, stroke)


def pulled(mark: Mark, grabbed: complex, pulled_to: complex, reach: float) -> Sampled:
    """The part within `reach` along the line, or along a shape's edge, follows the hand."""
    chain = min(sampled([mark], reach / 40), key=lambda each: np.abs(each.line.positions - grabbed).min())
    return chain.dragged(chain.line.arc[np.argmin(np.abs(chain.line.positions - grabbed))], pulled_to - grabbed, reach)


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
    """From the end of `first` to the start of `second`, or to its own start.

    Ends seldom line up, so the bridge takes over from as far back along each as it needs to leave no step.
    """
    share = MOST_CUT if second else MOST_CUT / 2
    before = _blunted(first)
    after = _blunted(reversed_stroke(second or before))
    before = before if second else reversed_stroke(after)
    leaves, arrives = _gentlest(probe(before), probe(after), share)
    if second:
        head = between(before.controls, 0, leaves)
        tail = between(after.controls, 0, arrives)[::-1]
    else:
        head = tail = between(before.controls, len(after.controls) // 3 - arrives, leaves)
    handles = _hermite(*(np.array(value) for value in (*_end_of(head), *_end_of(tail[::-1]))))[1:3]
    bridge = np.column_stack([as_columns(handles), [head[-1, 2], tail[0, 2]]])
    samples = first.samples if second is None else None
    if second and first.samples is not None and second.samples is not None:
        samples = np.vstack([first.samples, second.samples])
        samples[1:, Sample.TIME] = np.cumsum(np.abs(np.diff(samples[:, Sample.TIME])))
        samples[0, Sample.TIME] = 0
    return Stroke(np.vstack([head, bridge, tail if second else tail[:1]]), first.colour, samples)


def _gentlest(before: Polylines, after: Polylines, share: float) -> tuple[float, float]:
    """The times at which to leave two probed lines that finish at the gap."""
    width = max(float(before.points[-1, 2] + after.points[-1, 2]) / 2, 1)
    cuts = [np.minimum(CUTS * width, share * line.lengths[0]) for line in (before, after)]
    a, b = (
        np.searchsorted(line.arc, line.lengths[0] - cut).clip(1, len(line.arc) - 1)
        for line, cut in zip((before, after), cuts, strict=True)
    )
    a, b = (grid.ravel() for grid in np.meshgrid(a, b))
    leaving, arriving = before.tangents()[a], after.tangents()[b]
    bridges = _hermite(before.positions[a], leaving, after.positions[b], arriving)
    steps = np.diff(np.stack(curves.bernstein(np.linspace(0, 1, 25)), -1) @ bridges, axis=0)
    headings = np.vstack([leaving, unit(steps), -arriving])
    turns, length = np.angle(headings[1:] * headings[:-1].conj()), np.abs(steps).sum(0) + 1e-6
    wiggle = np.abs(turns).sum(0) - np.abs(np.angle(-arriving * leaving.conj()))
    tightness = width * (np.abs(turns).max(0) * len(steps) + 0.05) / length  # no bridge may shrink to a point
    swell = np.abs(before.points[a, 2] - after.points[b, 2]) / length
    lost = (before.lengths[0] - before.arc[a] + after.lengths[0] - after.arc[b]) / width
    best = np.argmin(wiggle + tightness + 2 * swell + CUT_COST * lost)
    return float(before.points[a[best], 3]), float(after.points[b[best], 3])


def _hermite(start: Array, leaving: Array, end: Array, arriving: Array) -> Array:
    """The four complex controls of cubics between ends whose directions both point into the gap."""
    handle = np.abs(end - start) / 3 / np.cos(np.angle(-arriving * leaving.conj()) / 4) ** 2  # as for a circle's arc
    return np.array([start, start + leaving * handle, end + arriving * handle, end])


def _end_of(controls: Array) -> tuple[complex, complex]:
    """Where a chain finishes, and its direction there."""
    positions = as_complex(controls)
    behind = positions[np.abs(positions - positions[-1]) > 1e-6]
    return positions[-1], complex(unit(positions[-1] - behind[-1])) if len(behind) else 0j


def _blunted(stroke: Stroke) -> Stroke:
    """Without the taper at its end, which would leave a pinch in the joined line."""
    points = probe(stroke).points
    widths = points[-int(16 * points[:, 2].max()) - 1 :]
    level = min(widths[:, 2].max(), np.median(points[:, 2]))
    _, _, width, time = widths[widths[:, 2] >= level][-1]
    if points[-1, 2] > 0.95 * level:
        return stroke
    tail = between(stroke.controls, time, points[-1, 3])
    tail[:, 2] = width
    return replace(stroke, controls=np.vstack([between(stroke.controls, 0, time), tail[1:]]) if time > 0 else tail)
