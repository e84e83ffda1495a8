"""Redraws clean lines as a sketching hand would: in pieces, several times, never quite on the line."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array, ragged_range, sample
from sketchdesk.drawing.polylines import Polylines
from sketchdesk_training.synthesis.art import Column
from sketchdesk_training.synthesis.layout import STEP
from sketchdesk_training.synthesis.pencil import Marks
from sketchdesk_training.synthesis.randomness import clouds, drift, scatter
from sketchdesk_training.synthesis.style import Style

DOT = 7  # pixels; a shorter line is set down at once, with no taper


@dataclass(frozen=True)
class Roughened:
    marks: Marks
    spread: Array  # for each clean point: the deviation of the passes around it, in pixels
    weight: Array  # for each clean point: the art's own weight, tapered at loose ends


def split_at_curves(lines: Polylines) -> Polylines:
    """One line for each quadratic Bézier, since the paper roughens each by itself."""
    curve = np.rint(lines.points[:, Column.CURVE])
    opens = curve != curve[lines.neighbours(-1)]
    opens[lines.first] = True
    return Polylines(lines.points, np.bincount(np.cumsum(opens) - 1))


def cut_into_pieces(lines: Polylines, style: Style, rng: Generator) -> tuple[Array, Array, Array, Array]:
    """Each of Ms passes over a line is Mc pieces. Returns each piece's line, pass, and range from 0 to 1."""
    passes = np.maximum(rng.poisson(style.passes, len(lines)), 1)
    if not style.as_published:
        passes = np.minimum(passes, 2 + lines.counts // 10)
    line, repeat = ragged_range(passes)
    pieces = np.maximum(rng.poisson(style.pieces, len(line)), 1)
    if not style.as_published:
        length = lines.lengths[line]
        pieces = np.clip(np.maximum(pieces, length // style.piece_length), 1, 1 + length // 11).astype(np.intp)
    owner, place = ragged_range(pieces)
    start, end = place / pieces[owner], (place + 1) / pieces[owner]
    if not style.as_published:
        slip = rng.uniform(-0.35, 0.35, len(line))[owner] / pieces[owner]
        overlap = rng.uniform(-0.04, 0.22, (2, len(owner))) / pieces[owner]
        start = np.where(start > 0, start + slip - overlap[0], 0).clip(0, 1)
        end = np.where(end < 1, end + slip + overlap[1], 1).clip(0, 1)
    return line[owner], repeat[owner], start, end


def roughen(lines: Polylines, style: Style, size: int, rng: Generator) -> Roughened:
    if style.as_published:
        lines = split_at_curves(lines)
    line, repeat, start, end = cut_into_pieces(lines, style, rng)
    low, high = (
        lines.first[line] + np.rint(share * (lines.counts[line] - 1)).astype(np.intp) for share in (start, end)
    )
    room, to_tip = lines.points[:, Column.ROOM], lines.points[:, Column.TO_TIP]

    # Past its ends a piece flies off along the tangent, except at a loose end, where that would lengthen the line.
    flight = rng.exponential(1, (2, len(line))) * (rng.random((2, len(line))) < 0.5) * style.overshoot / STEP
    nearest = np.minimum(room, to_tip)
    clear = nearest[[low, high]] * 0.8
    longest = np.minimum(0.25 * (high - low), clear)
    flight = np.minimum(flight, longest)
    before, after = flight.astype(np.intp)
    counts = before + high - low + 1 + after
    piece, place = ragged_range(counts)
    wanted = (low - before)[piece] + place
    index = wanted.clip(low[piece], high[piece])
    tangent = lines.tangents(3)[index]
    t = place / np.maximum(counts - 1, 1)[piece]

    # Moving a quadratic's three control points adds a quadratic of the three offsets to it.
    deviation = style.alpha * np.log(np.maximum((high - low) * STEP, 1))
    first, second, third = (scatter(rng, 3 * len(line)).reshape(3, -1) * deviation)[:, piece]
    offset = (1 - t) ** 2 * first + 2 * t * (1 - t) * second + t**2 * third
    if style.as_published:
        ones = np.ones(len(index))
        marks = Marks(lines.positions[index] + offset, style.pressure * ones, style.radius * ones)
        return Roughened(marks, np.full(len(room), 2 * style.alpha), np.ones(len(room)))

    emphasis = _emphasis(lines, style, size, rng)
    weight = lines.points[:, Column.WEIGHT] ** 0.6 * _taper(lines, rng)
    firmness = np.exp(rng.normal(0, 0.1 + 0.6 * style.unevenness, len(line)))
    firmness *= np.where(repeat == 0, 1, style.repeats * (rng.random(len(line)) < 0.9))
    landing = np.minimum(place + 1, counts[piece] - place) / np.minimum(rng.uniform(1, 12), counts[piece] / 5 + 1)
    landing += (lines.lengths[line] < DOT)[piece]
    pressure = firmness[piece] * np.minimum(landing, 1) ** 0.6 * np.where(wanted == index, 1, 0.6)
    pressure *= np.exp(0.6 * style.unevenness * drift(rng, len(index), rng.uniform(6, 40)))

    # A hand is looser in some places than in others, and more careful where lines crowd.
    slant = style.feather * np.minimum(counts * STEP, 60) * rng.normal(rng.choice([-1, 0, 1]), 0.6, len(line))
    by_place = sample(clouds(rng, 32, 12), lines.positions * 32 / size)
    by_line = rng.normal(0, 0.35, len(lines))[lines.owner]
    looseness = np.exp(0.4 * by_place + by_line)[index]
    sideways = (offset * tangent.conj()).imag + slant[piece] * (t - 0.5)
    sideways *= np.minimum(looseness, style.care * room[index] / np.hypot(deviation + 0.01, slant / 3)[piece])

    # An inker follows the darkest part of a bundle, in longer sweeps than the bundle's own.
    sweep = int(rng.uniform(4, 12) + 8 * style.alpha)

    def mean_of(values: Array | float) -> Array:
        return lines.mean_near(lines.mean_near(np.bincount(index, pressure**2 * values, len(room)), sweep), sweep)

    laid = mean_of(1) + 1e-4
    sideways -= 0.95 * (mean_of(sideways) / laid)[index]
    spread = np.sqrt(mean_of(sideways**2).clip(0) / laid)
    sideways += style.tremor * drift(rng, len(index), rng.uniform(3, 12))
    positions = lines.positions[index] + tangent * ((wanted - index) * STEP + 1j * sideways)

    # A broader pass is paler, and is kept for where there is room for it.
    breadth = np.minimum(np.exp(rng.normal(0, style.breadth, len(line)))[piece], 1.3 + room[index] / 12)
    radius = style.radius * (weight * emphasis**0.2)[index] * breadth
    marks = Marks(positions, style.pressure * pressure * (emphasis * weight)[index] / np.sqrt(breadth), radius)
    return Roughened(marks, np.hypot(spread, 0.5 * style.radius), weight)


def _emphasis(lines: Polylines, style: Style, size: int, rng: Generator) -> Array:
    """Some lines, and some parts of the page, are drawn more lightly than others."""
    by_line = rng.normal(0, style.unevenness, len(lines)).clip(-1.4, 0.8)[lines.owner]
    by_place = style.unevenness * sample(clouds(rng, 32, 12), lines.positions * 32 / size).clip(-1.8, 1.2)
    lightest = -1.2 - 0.7 * style.unevenness
    logs = np.maximum(by_line + by_place, lightest)
    emphasis: Array = np.exp(logs)
    return emphasis


def _taper(lines: Polylines, rng: Generator) -> Array:
    length = np.minimum(rng.uniform(5, 22), lines.lengths[lines.owner] / 3 + 0.1)
    thinnest = np.where(lines.lengths[lines.owner] < DOT, 1, rng.uniform(0.35, 0.85))
    return np.asarray(thinnest + (1 - thinnest) * np.minimum(lines.points[:, Column.TO_TIP] / length, 1))
