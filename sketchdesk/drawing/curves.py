"""Chains of cubic Béziers: fitting them to points, and flattening them again.

A set of chains is a `Polylines` of control points, 3 * curves + 1 to a chain.
"""

import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns, as_complex, ragged_range, unit
from sketchdesk.drawing.polylines import Polylines


def bernstein(t: Array) -> tuple[Array, Array, Array, Array]:
    s = 1 - t
    return s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t


def segments(chains: Polylines) -> tuple[Array, Array]:
    """Every curve as (curves, 4, columns), and the chain that each belongs to."""
    chain, place = ragged_range(chains.counts // 3)
    return chains.points.take((chains.first[chain] + 3 * place)[:, None] + np.arange(4), 0), chain


def flatten(chains: Polylines, tolerance: float = 0.05) -> Polylines:
    """Points on the curves, so close together that the chords stray by `tolerance` at most."""
    curves, chain = segments(chains)
    return stepped(curves, chain, steps_needed(curves, tolerance))


def steps_needed(curves: Array, tolerance: float) -> Array:
    turn = np.diff(curves, 2, axis=1)
    bend = np.sqrt(np.maximum(*np.einsum("nkc,nkc->kn", turn, turn)))
    steps: Array = np.clip(np.ceil(np.sqrt(0.75 * bend / tolerance)), 1, 256).astype(np.intp)  # Wang's bound
    return steps


def stepped(curves: Array, chain: Array, steps: Array) -> Polylines:
    """The chains that `segments` took apart, with each curve in its own number of even steps."""
    counts = steps + np.diff(chain, append=chain[-1:] + 1)  # a chain's last curve has its end too
    curve, place = ragged_range(counts)
    weights = np.stack(bernstein(place / steps[curve]), -1)
    points = np.einsum("nk,nkc->nc", weights, curves.take(curve, 0))
    return Polylines(points, np.bincount(chain, counts).astype(np.intp))


def straight(lines: Polylines) -> Polylines:
    """Chains of straight curves from each point to the next."""
    thirds = np.repeat(lines.points, 3, axis=0).astype(float, copy=False)
    step = (lines.points.take(lines.neighbours(1), 0) - lines.points) / 3
    thirds[1::3] += step
    thirds[2::3] += 2 * step
    keep = np.ones(len(thirds), bool)
    keep[3 * lines.last + 1] = keep[3 * lines.last + 2] = False
    return Polylines(thirds.compress(keep, 0), 3 * lines.counts - 2)


def fit(lines: Polylines, tolerance: float, corners: Array | None = None) -> Polylines:
    """Few curves through closely spaced points, smooth everywhere but at the points marked in `corners`.

    Every line needs two points or more. All are fitted together, and spans that fit badly are split in rounds.
    """
    if not len(lines):
        return lines
    sharp = np.zeros(len(lines.points), bool) if corners is None else corners.copy()
    sharp[lines.first] = sharp[lines.last] = True
    knots = np.flatnonzero(sharp)
    joined = lines.owner[knots[:-1]] == lines.owner[knots[1:]]
    starts, ends = knots[:-1][joined], knots[1:][joined]
    found_starts, found_curves = [], []
    while len(starts):
        curves, error, worst = _fit_spans(lines, starts, ends)
        done = (error <= tolerance) | (ends - starts < 2)
        found_starts.append(starts[done])
        found_curves.append(curves[done])
        margin = np.maximum((ends - starts) // 3, 1)
        middle = np.clip(worst, starts + margin, ends - margin)[~done]
        starts, ends = np.concatenate([starts[~done], middle]), np.concatenate([middle, ends[~done]])
    starts = np.concatenate(found_starts)
    order = np.argsort(starts)
    starts, curves = starts[order], np.concatenate(found_curves)[order]
    _align_handles(curves, np.flatnonzero(~sharp[starts]))
    keep = np.ones((len(curves), 4), bool)
    keep[:, 0] = lines.first[lines.owner[starts]] == starts
    return Polylines(curves[keep], 3 * np.bincount(lines.owner[starts]) + 1)


def _fit_spans(lines: Polylines, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """One least-squares cubic for each span, with its largest error and the point where that lies."""
    counts = np.minimum(ends - starts + 1, 24)  # enough to judge one cubic, and it bounds the cost of long spans
    span, place = ragged_range(counts)
    index = starts[span] + place * (ends - starts)[span] // (counts - 1)[span]
    offsets = np.cumsum(counts) - counts
    head, tail = lines.points[starts].T, lines.points[ends].T
    chord = tail - head
    points, span_chord = lines.points[index].T - head[:, span], chord[:, span]
    t = (lines.arc[index] - lines.arc[starts][span]) / np.maximum(lines.arc[ends] - lines.arc[starts], 1e-9)[span]
    for _ in range(3):
        # The unknowns are the handles' offsets from the chord; a small ridge term keeps short spans straight.
        _, b1, b2, _ = bernstein(t)
        a11, a12, a22 = np.add.reduceat(np.stack([b1 * b1, b1 * b2, b2 * b2]), offsets, 1)
        a11, a22 = a11 + 1e-3, a22 + 1e-3
        off_chord = points - t * span_chord
        r1, r2 = np.add.reduceat(b1 * off_chord, offsets, 1), np.add.reduceat(b2 * off_chord, offsets, 1)
        determinant = a11 * a22 - a12 * a12
        h1, h2 = (a22 * r1 - a12 * r2) / determinant, (a11 * r2 - a12 * r1) / determinant
        span_h1, span_h2 = h1[:, span], h2[:, span]
        miss = off_chord - b1 * span_h1 - b2 * span_h2
        velocity = span_chord + 3 * (1 - t) * (1 - 3 * t) * span_h1 + 3 * t * (2 - 3 * t) * span_h2
        slide = np.clip((miss * velocity).sum(0) / np.maximum((velocity * velocity).sum(0), 1e-9), -0.05, 0.05)
        slide[offsets] = slide[offsets + counts - 1] = 0
        t = np.clip(t + slide, 0, 1)
    squared = ((miss - slide * velocity) ** 2).sum(0)
    error = np.maximum.reduceat(squared, offsets)
    worst = np.maximum.reduceat(np.where(squared == error[span], index, 0), offsets)
    curves = np.stack([head, head + chord / 3 + h1, tail - chord / 3 + h2, tail]).transpose(2, 0, 1)
    return curves, np.sqrt(error), worst


def _align_handles(curves: Array, smooth: Array) -> None:
    """Turn the two handles at the start of each curve in `smooth` onto one line. The longer one turns less."""
    knot = as_complex(curves[smooth, 0])
    incoming, outgoing = knot - as_complex(curves[smooth - 1, 2]), as_complex(curves[smooth, 1]) - knot
    direction = unit(incoming + outgoing)
    curves[smooth - 1, 2, :2] = as_columns(knot - direction * np.abs(incoming))
    curves[smooth, 1, :2] = as_columns(knot + direction * np.abs(outgoing))
