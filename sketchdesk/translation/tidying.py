"""Redraws a network's coarse, shaky polylines as a steady hand would. Lengths are shares of the drawing's size."""

from itertools import combinations, pairwise, product

import numpy as np

from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.translation.neatening import are_arches, layered, levelled, matched, trimmed
from sketchdesk.translation.normal import FINE, TOLERANCE, boxes, gaps, simplified, sizes
from sketchdesk.translation.source import depths

STEP = 0.01
DOT = 0.035  # anything smaller is a dot, and is drawn as a ring of half this width
HOOK = 0.04  # a shorter flick at the end of a stroke is a slip
TOUCHING = 0.035  # ends this near a line were meant to meet it. More closes gaps that were meant
DOUBLED = 0.02  # a stroke that stays this near others only goes over them
CROWDED = 0.05  # a dot this near another is a blot
FEW_DOTS = 2  # up to this many outside a drawing are slips. More are rain, or sparks
STEADYING = 0.05  # the deviation of the blur along curves. More irons out real bumps
ROUND = 0.075  # a loop whose radius varies less than this, for its proportions, is an ellipse


def tidied(lines: Polylines) -> Polylines:
    strokes = [_unhooked(as_complex(points)) for points in simplified(lines, TOLERANCE / 2).split()]
    lines = _without_doubles(_lines([_steadied(_closed(stroke)) for stroke in _joined(strokes)]))
    lines = layered(matched(levelled(_without_crumbs(lines))))
    return simplified(_meeting(trimmed(lines)), FINE)


def _lines(strokes: list[Array]) -> Polylines:
    return Polylines.of([as_columns(stroke) for stroke in strokes])


def _size(stroke: Array) -> float:
    return float(max(np.ptp(stroke.real), np.ptp(stroke.imag)))


def _arc(stroke: Array) -> Array:
    return np.append(0, np.abs(stroke[1:] - stroke[:-1]).cumsum())


def _even(stroke: Array) -> Array:
    arc = _arc(stroke)
    return np.asarray(np.interp(np.linspace(0, arc[-1], max(round(arc[-1] / STEP), 1) + 1), arc, stroke))


def _unhooked(stroke: Array) -> Array:
    for _ in range(2):
        if len(stroke) > 2:
            flick, rest = np.diff(stroke[:3])
            if abs(flick) < min(HOOK, abs(rest) / 2) and abs(np.angle(flick * rest.conjugate())) > 0.8:
                stroke = stroke[1:]
        stroke = stroke[::-1]
    return stroke


def _joined(strokes: list[Array]) -> list[Array]:
    """A stroke that carries straight on from where another ends becomes part of it."""
    is_open = [abs(stroke[0] - stroke[-1]) > 2 * TOUCHING for stroke in strokes]
    for first, second in combinations(np.flatnonzero(is_open), 2):
        for one, other in product((strokes[first], strokes[first][::-1]), (strokes[second], strokes[second][::-1])):
            gap, arriving, leaving = other[0] - one[-1], one[-1] - one[-2], other[1] - other[0]
            if abs(gap) < TOUCHING and abs(np.angle(leaving * arriving.conjugate())) < 0.7:
                strokes[first] = np.concatenate([one[:-1], [one[-1] + gap / 2], other[1:]])
                return _joined(strokes[:second] + strokes[second + 1 :])
    return strokes


def _closed(stroke: Array) -> Array:
    """A loop whose ends fall a little short, or run on beside it, ends exactly where it began."""
    points, size = _even(stroke), _size(stroke)
    if (part := len(points) // 4) < 2 or STEP * len(points) < 2.1 * size:
        return stroke
    gap = np.abs(points[:part, None] - points[: -part - 1 : -1])
    head, tail = np.unravel_index((gap + 0.1 * STEP * np.indices(gap.shape).sum(0)).argmin(), gap.shape)
    loop = points[head : len(points) - tail]
    if gap[head, tail] > max(0.2 * min(size, 0.5), TOUCHING) or np.abs(points[:, None] - loop).min(1).max() > 0.055:
        return stroke
    along = np.linspace(0, 1, len(loop))
    loop = loop + (loop[-1] - loop[0]) / 2 * ((1 - 4 * along).clip(0) - (4 * along - 3).clip(0))
    return np.append(loop[:-1], loop[0])


def _steadied(stroke: Array) -> Array:
    """Straight lines, smooth curves and ellipses, between the corners."""
    if (size := _size(stroke)) < DOT:
        return np.asarray(stroke.mean() + DOT / 4 * np.exp(2j * np.pi * (np.arange(9) % 8) / 8))
    is_loop = stroke[0] == stroke[-1]
    points = _sharpened(simplified(_lines([stroke]), min(TOLERANCE, size / 12)).positions)
    arriving, leaving = points - np.roll(points, 1), np.roll(points, -1) - points
    arriving[0], leaving[-1] = arriving[-1], leaving[0]
    # A curve that was simplified turns more at each point, the shorter its steps are.
    sharpest = np.clip(0.13 / (np.sqrt(np.abs(arriving * leaving)) + 1e-9), 0.6, 1.4)
    is_corner = np.abs(np.angle(leaving * arriving.conj())) > sharpest
    if is_loop:
        corners = np.flatnonzero(is_corner[:-1])
        if len(corners) <= (2 if size < 0.16 else 1) and (ellipse := _ellipse(_even(stroke))) is not None:
            return ellipse
        if not len(corners):
            ring = _blurred(_even(stroke)[:-1], min(STEADYING, size / 6))
            return np.append(ring, ring[0])
        order = (np.arange(len(points)) + corners[0]) % (len(points) - 1)
        points, is_corner = points[order], is_corner[order]
    is_corner[[0, -1]] = True
    spans = [_span(points[start : end + 1])[:-1] for start, end in pairwise(np.flatnonzero(is_corner))]
    return np.concatenate([*spans, points[-1:]])


def _sharpened(points: Array) -> Array:
    """A short step across the corner between two long straights is taken out."""
    moves = points[1:] - points[:-1]
    for index in range(1, len(moves) - 1):
        before, step, after = moves[index - 1 : index + 2]
        turn = (before.conjugate() * after).imag
        if min(abs(before), abs(after)) > max(3 * abs(step), 0.2) and abs(turn) > 0.75 * abs(before * after):
            corner = points[index] + before * (step.conjugate() * after).imag / turn
            return _sharpened(np.concatenate([points[:index], [corner], points[index + 2 :]]))
    return points


def _span(points: Array) -> Array:
    chord = points[-1] - points[0]
    if np.abs(((points - points[0]) * unit(chord).conj()).imag).max() < 0.045 * abs(chord):
        return points[[0, -1]]
    points = _even(points)
    straight = np.linspace(points[0], points[-1], len(points))
    bow = points - straight  # mirrored through its ends, so that the blur leaves them where they are
    smooth = _blurred(np.concatenate([bow, -bow[-2:0:-1]]), min(STEADYING, STEP * len(points) / 5, _size(points) / 7))
    return np.asarray(straight + smooth[: len(points)])


def _blurred(ring: Array, deviation: float) -> Array:
    """What the blur takes off a bend is blurred and put back, so that curves do not shrink."""
    passed = np.exp(-((2 * np.pi * np.fft.fftfreq(len(ring)) * deviation / STEP) ** 2) / 2)
    return np.fft.ifft(np.fft.fft(ring) * passed * (2 - passed))


def _ellipse(loop: Array) -> Array | None:
    centred = as_columns(loop - loop.mean())
    variances, axes = np.linalg.eigh(centred.T @ centred / len(loop))
    radii = np.sqrt(variances.clip(1e-9))
    circle = as_complex(centred @ axes / radii)
    radius = np.abs(circle)
    if radius.std() > ROUND * radius.mean() * (1.8 if _size(loop) < 0.16 else 0.7):
        return None
    way = np.sign((circle[1:] * circle[:-1].conj()).imag.sum())
    ring = radius.mean() * unit(circle[0]) * np.exp(2j * np.pi * way * (np.arange(49) % 48) / 48)
    return np.asarray(loop.mean() + as_complex(as_columns(ring) * radii @ axes.T))


def _without_doubles(lines: Polylines) -> Polylines:
    even, keep = lines.resampled(STEP), np.zeros(len(lines), bool)
    is_near = np.minimum.reduceat(gaps(even.points, even.points), even.first, 1) < DOUBLED
    for index in np.argsort(-lines.lengths, kind="stable"):
        keep[index] = is_near[even.owner == index][:, keep].any(1).mean() < 0.8
    return lines.select(keep)


def _without_crumbs(lines: Polylines) -> Polylines:
    is_dot = sizes(lines) < DOT
    if is_dot.all() or not is_dot.any():
        return lines
    places = boxes(lines).mean(1)
    is_outside = is_dot & (depths(places, lines.select(~is_dot).points) < 0)
    keep = ~is_outside | (is_outside.sum() > FEW_DOTS)
    for index in np.flatnonzero(is_dot)[::-1]:
        keep[index] &= (keep & is_dot & (gaps(places[[index]], places)[0] < CROWDED)).sum() < 2
    return lines.select(keep)


def _meeting(lines: Polylines) -> Polylines:
    """Each end that stops just short of a line, or just past it, is put on it. An arch reaches further."""
    strokes, is_arch = [as_complex(points) for points in lines.split()], are_arches(lines)
    for index in np.argsort(lines.lengths, kind="stable"):
        if (length := lines.lengths[index]) < 2.5 * TOUCHING or strokes[index][0] == strokes[index][-1]:
            continue
        others = [stroke for other, stroke in enumerate(strokes) if other != index and _size(stroke) > 2 * DOT]
        if not others:
            continue
        even = _lines(others).resampled(STEP / 2)
        is_end = np.isin(np.arange(len(even.points)), [even.first, even.last])
        for _ in range(2):
            stroke = strokes[index] = strokes[index][::-1]
            arc = _arc(stroke)
            heading, offsets = unit(stroke[0] - stroke[np.searchsorted(arc[:-1], TOUCHING)]), even.positions - stroke[0]
            # The two sides of something thin must not be pinched together.
            is_beside = (np.abs((even.tangents() * heading.conj()).real) > 0.9) & (
                np.abs((offsets * heading.conj()).imag) > DOUBLED
            )
            gap = np.abs(offsets) - 0.4 * TOUCHING * is_end + is_beside
            gap -= TOUCHING * is_arch[index] * ((unit(offsets) * heading.conj()).real > 0.7) * (gap.min() >= TOUCHING)
            if gap.min() < TOUCHING:
                strokes[index] = stroke + offsets[gap.argmin()] * (1 - arc / min(arc[-1], 0.25, length)).clip(0)
    return _lines(strokes)
