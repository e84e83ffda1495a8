"""Exact lines, arcs, rectangles and ellipses, and telling which of them a hand meant. A figure is a chain's places."""

from dataclasses import replace

import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.ink import Sample, Stroke
from sketchdesk.drawing.pen import PenStyle, laid_along
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.sampled import is_closed

# How far a hand may stray from a figure at the most, as shares of its length. More would snap an S to a line.
OFF_LINE, OFF_ARC, OFF_ELLIPSE = 0.035, 0.035, 0.03
ROUND = 1.12  # an ellipse that is less long than this for its breadth was meant to be a circle
LEVEL = np.radians(2)  # a line this near to level or upright was meant to be so
FULL_TURN = 0.92  # of the way round, from which a curve is closed


def line(start: complex, end: complex) -> Array:
    angle = np.angle(end - start)
    square = round(angle / (np.pi / 2)) * np.pi / 2
    end = start + abs(end - start) * np.exp(1j * square) if abs(angle - square) < LEVEL else end
    return np.linspace(start, end, 4)


def rectangle(corner: complex, opposite: complex) -> Array:
    corners = [corner, complex(opposite.real, corner.imag), opposite, complex(corner.real, opposite.imag), corner]
    return curves.straight(Polylines.of([as_columns(np.array(corners))])).positions


def ellipse(corner: complex, opposite: complex) -> Array:
    """Inside a rectangle."""
    half = (opposite - corner) / 2
    return _elliptic(corner + half, half.real, 1j * half.imag, 0, 2 * np.pi)


def meant(path: Array) -> Array | None:
    """The line, arc or ellipse that a hand's places follow, if they follow one."""
    drawn = Polylines.of([as_columns(path)])
    if not drawn.lengths[0]:
        return None
    places = (drawn := drawn.resampled(drawn.lengths[0] / 100)).positions
    start, end, length = complex(places[0]), complex(places[-1]), drawn.lengths[0]
    chord = end - start
    if abs(chord) > 0.85 * length and np.abs(
        ((places - start) * chord.conjugate()).imag
    ).max() < OFF_LINE * length * abs(chord):
        return line(start, end)
    return next(
        (figure for figure in (_ellipse_of(places, length), _arc_of(places, length)) if figure is not None), None
    )


def inked(figure: Array, pen: PenStyle, samples: Array) -> Stroke:
    """As the pen would draw it, at the usual pressure of `samples`. A closed figure has no ends to taper."""
    width = float(pen.width(np.asarray(np.median(samples[:, Sample.PRESSURE]))))
    controls = np.column_stack([as_columns(figure), np.full(len(figure), width)])
    path = curves.flatten(Polylines.of([controls]), 0.02)
    pen = replace(pen, taper=0) if is_closed(controls) else pen
    if (pen.taper or pen.nib) and path.lengths[0] > pen.size:
        path = path.resampled(max(path.lengths[0] / 2000, min(pen.size / 2, path.lengths[0] / 20)))
        points = np.column_stack([path.points[:, :2], width * pen.shaping(path)])
        controls = curves.fit(Polylines.of([points]), 0.08).points
        controls[:, 2] = controls[:, 2].clip(points[:, 2].min(), None)
    return Stroke(controls, pen.colour, laid_along(samples, path.points))


def _elliptic(centre: complex, across: complex, down: complex, start: float, sweep: float) -> Array:
    """Part of the image of the unit circle, whose axes become `across` and `down`."""
    count = int(np.ceil(abs(sweep) / (np.pi / 2) - 1e-9))
    knots = np.exp(1j * (start + np.linspace(0, sweep, count + 1)))
    handles = 1j * knots * 4 / 3 * np.tan(sweep / count / 4)
    circle = np.column_stack([knots - handles, knots, knots + handles]).ravel()[1:-1]
    places: Array = centre + across * circle.real + down * circle.imag
    return places


def _arc_of(places: Array, length: float) -> Array | None:
    """It keeps the hand's two ends, which may be on other lines."""
    middle, half = (places[0] + places[-1]) / 2, (places[-1] - places[0]) / 2
    if abs(half) < 1e-6:
        return None
    local = (places - middle) / half  # the ends are at -1 and 1, so the centre is on the imaginary axis
    height = (np.abs(local) ** 2 - 1) @ local.imag / max(2 * local.imag @ local.imag, 1e-12)
    centre = middle + half * 1j * height
    radius, angles = abs(places[0] - centre), np.unwrap(np.angle(places - centre))
    sweep = angles[-1] - angles[0]
    if (
        np.abs(np.abs(places - centre) - radius).max() > OFF_ARC * length
        or abs(abs(sweep) * radius / length - 1) > 0.15
    ):
        return None
    return _elliptic(centre, radius, 1j * radius, angles[0], sweep)


def _ellipse_of(places: Array, length: float) -> Array | None:
    middle, size = places.mean(), length / (2 * np.pi)
    x, y = as_columns((places - middle) / size).T
    a, b, c, d, e = np.linalg.lstsq(np.column_stack([x * x, x * y, y * y, x, y]), np.ones(len(x)))[0]
    form = np.array([[a, b / 2], [b / 2, c]])
    strengths, axes = np.linalg.eigh(form)
    if strengths[0] <= 1e-3:
        return None
    shift = -np.linalg.solve(form, [d / 2, e / 2])
    radii = size * np.sqrt((1 + shift @ form @ shift) / strengths)
    centre, across = middle + size * complex(*shift), complex(*axes[:, 0])
    local = (places - centre) / across
    angles = np.unwrap(np.arctan2(local.imag / radii[1], local.real / radii[0]))
    stray = np.abs(local - radii[0] * np.cos(angles) - 1j * radii[1] * np.sin(angles))
    if abs(angles[-1] - angles[0]) < FULL_TURN * 2 * np.pi or np.percentile(stray, 90) > OFF_ELLIPSE * length:
        return None
    radii = np.full(2, radii.mean()) if radii[0] < ROUND * radii[1] else radii
    return _elliptic(
        centre, across * radii[0], 1j * across * radii[1], 0, np.copysign(2 * np.pi, angles[-1] - angles[0])
    )
