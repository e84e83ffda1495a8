"""Generated art, for what clip art lacks and sketches are full of: hair, eyes, folds, frames and dots."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_columns, unit
from sketchdesk.drawing.ink import Ink, Solid
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.tracer import fit_strokes
from sketchdesk_training.synthesis.chance import anywhere, direction, log_uniform, scatter

SIZE = 700


class Sheet:
    """Drawn front to back: what is drawn later is hidden by the shapes already there."""

    def __init__(self) -> None:
        self._lines: list[tuple[Array, float]] = []
        self._blacks: list[BaseGeometry] = []
        self._front: BaseGeometry = shapely.Polygon()

    def line(self, points: Array, weight: float = 1, within: BaseGeometry | None = None) -> None:
        line: BaseGeometry = shapely.LineString(as_columns(points))
        if within is not None:
            line = shapely.MultiLineString([part for part in shapely.get_parts(line & within) if part.length > 0])
        visible = line if line.is_empty else line - self._front
        pieces = [part for part in shapely.get_parts(visible) if part.length > 0]
        for part in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(pieces))):
            if part.length > 6 or len(pieces) == 1:
                self._lines.append((shapely.get_coordinates(part), weight))

    def shape(self, points: Array, closed: bool = True) -> None:
        self.line(np.append(points, points[0]) if closed else points)
        self.hide(area(points))

    def hide(self, region: BaseGeometry) -> None:
        self._front |= region.buffer(0)

    def black(self, region: BaseGeometry) -> None:
        region = region.buffer(0)
        for part in shapely.get_parts(region - self._front):
            if isinstance(part, shapely.Polygon) and part.area > 12:
                self._blacks.append(shapely.orient_polygons(part))
                self._lines += [(shapely.get_coordinates(ring), 1) for ring in shapely.get_rings(part)]
        self.hide(region.buffer(0.5))

    def ink(self) -> Ink:
        lines = Polylines.of([points for points, _ in self._lines]).resampled(1)
        strokes = fit_strokes(lines, 3.0 * np.array([weight for _, weight in self._lines])[lines.owner], 1)
        edges = ([shapely.get_coordinates(ring) for ring in shapely.get_rings(black)] for black in self._blacks)
        solids = (Solid(tuple(curves.fit(Polylines.of(rings).resampled(1), 0.3).split())) for rings in edges)
        return (*solids, *strokes)


def area(points: Array) -> BaseGeometry:
    return shapely.Polygon(as_columns(points)).buffer(0)


def ellipse(centre: complex, across: float, down: float, turn: complex = 1) -> Array:
    angle = np.linspace(0, 2 * np.pi, 48)
    return centre + turn * (across * np.cos(angle) + 1j * down * np.sin(angle))


def bow(start: complex, end: complex, bend: float, swing: float = 0) -> Array:
    """A C curve from `start` to `end`, which `swing` makes into an S."""
    t = np.linspace(0, 1, 32)
    return start + (end - start) * (t + 4j * t * (1 - t) * (bend + swing * (1 - 2 * t)))


def hair(sheet: Sheet, rng: Generator) -> None:
    """Locks, feathers or leaves: pointed blades that overlap, some with a strand inside."""
    crown, bend, slim = anywhere(rng, SIZE, 1)[0] - 0.7j * SIZE, rng.normal(0, 0.08), log_uniform(rng, 0.03, 0.16)
    for root in anywhere(rng, SIZE, int(rng.integers(25, 60))):
        length = log_uniform(rng, 90, 450)
        along = complex(unit(root - crown) * np.exp(1j * rng.normal(0, 0.2)))
        tip, half = root + along * length, 1j * along * max(length * slim * rng.uniform(0.5, 1.3), 7)
        curl, swing = bend + rng.normal(0, 0.05), rng.normal(0, 0.06)
        left, right = bow(root + half, tip, curl + slim / 3, swing), bow(root - half, tip, curl - slim / 3, swing)
        if rng.random() < 0.35:
            sheet.line(((left + right) / 2)[rng.integers(8) : rng.integers(16, 27)], 0.7)
        edge = np.concatenate([left[rng.integers(8) :], right[::-1][1 : 32 - rng.integers(8)]])
        sheet.shape(edge, closed=False)


def fringe(sheet: Sheet, rng: Generator) -> None:
    """Rows of zigzags and scallops: bangs, fur, grass, frills and clouds."""
    for top in np.arange(SIZE, 0, -rng.uniform(70, 150))[::-1]:
        pitch, depth, lean = rng.uniform(14, 45), rng.uniform(20, 120), rng.normal(0, 0.3)
        across = np.cumsum(rng.uniform(0.5, 1.5, int(SIZE / pitch)) * pitch)
        roots = across + 1j * (top + 30 * np.sin(across / 110 + top) + rng.normal(0, 5, len(across)))
        pointed, pieces = rng.random() < 0.65, []
        for left, right in pairwise(roots):
            tip, curl = (left + right) / 2 + depth * rng.uniform(0.4, 1.2) * (1j + lean), rng.normal(lean / 4, 0.06)
            pieces += [bow(left, tip, curl), bow(tip, right, -curl)] if pointed else [bow(left, right, 0.4)]
        edge = np.concatenate(pieces)
        sheet.line(edge)
        sheet.hide(area(np.append(edge, [edge[-1] - 400j, edge[0] - 400j])))


def folds(sheet: Sheet, rng: Generator) -> None:
    """Large rounded forms, with creases, hems and short ticks."""
    for centre in anywhere(rng, SIZE, int(rng.integers(8, 18))):
        along, length = direction(rng), rng.uniform(70, 260)
        corners = centre + along * length * (
            np.array([-1 - 0.5j, 1 - 0.5j, 1 + 0.5j, -1 + 0.5j]) + 0.17 * scatter(rng, 4)
        )
        sides = [
            bow(a, b, rng.normal(-0.08, 0.1), rng.normal(0, 0.1))
            for a, b in zip(corners, np.roll(corners, -1), strict=True)
        ]
        inside = area(np.concatenate(sides))
        if rng.random() < 0.5:
            sheet.line(sides[1] - along * rng.uniform(8, 22), within=inside)
        for start in centre + 0.4 * length * scatter(rng, int(rng.integers(2, 9))):
            end = start + along * np.exp(1j * rng.normal(0, 0.35)) * log_uniform(rng, 10, 200)
            sheet.line(bow(start, end, rng.normal(0, 0.1), rng.normal(0, 0.1)), rng.uniform(0.6, 1), inside)
        sheet.shape(np.concatenate(sides))


def frames(sheet: Sheet, rng: Generator) -> None:
    """Buildings and furniture: long straights, close parallels, rungs and wheels."""
    across = np.exp(1j * rng.normal(0, 0.25))
    for corner in anywhere(rng, SIZE * 0.8, int(rng.integers(10, 24))):
        wide, tall = across * log_uniform(rng, 18, 420), 1j * log_uniform(rng, 18, 420)
        if rng.random() < 0.2:
            radius = rng.uniform(15, 110)
            sheet.line(ellipse(corner, 0.8 * radius, 0.65 * radius))
            sheet.shape(ellipse(corner, radius, 0.85 * radius))
            continue
        box = corner + np.array([0, wide, wide + tall, tall])
        side, rung = (wide, tall) if rng.random() < 0.5 else (tall, wide)
        steps = np.cumsum(rng.uniform(0.6, 1.6, rng.integers(8)) * log_uniform(rng, 12, 60))
        for step in steps[steps < abs(side) - 8]:
            sheet.line(corner + side / abs(side) * step + np.array([0, rung]))
        sheet.shape(box)


def eye(sheet: Sheet, rng: Generator, centre: complex, size: float) -> None:
    tilt, tall = np.exp(1j * rng.normal(0, 0.2)), rng.uniform(0.15, 0.5)
    inner, outer = centre - size * tilt, centre + size * tilt
    upper, lower = bow(inner, outer, -tall, rng.normal(0, 0.08)), bow(inner, outer, tall * rng.uniform(0.4, 1.1))
    opening = area(np.concatenate([upper, lower[::-1]]))
    if rng.random() < 0.45:
        sheet.black(area(np.concatenate([upper, bow(inner, outer, -tall - rng.uniform(0.05, 0.13), 0.06)[::-1]])))
    else:
        sheet.line(upper, rng.uniform(1, 2.2))
    sheet.line(lower[rng.integers(12) : 32 - rng.integers(12)], 0.8)
    for root in upper[rng.integers(18, 32, rng.integers(5))]:
        sheet.line(bow(root, root + size * rng.uniform(0.2, 0.45) * np.exp(-1j * rng.uniform(0.3, 1.2)), -0.15))
    for lift in (0.3, rng.uniform(0.7, 1.2))[rng.integers(2) :]:
        sheet.line(upper[rng.integers(8) : 32 - rng.integers(8)] - 1j * size * lift, rng.uniform(0.6, 1.5))

    look, radius = centre + size * rng.normal(0, 0.12) - 0.1j * size, size * rng.uniform(0.35, 0.6)
    height = max(radius, size * tall * 1.7)
    iris = ellipse(look, radius, height)
    for _ in range(rng.integers(3)):
        glint = ellipse(look + 0.6 * radius * direction(rng), *radius * rng.uniform(0.2, 0.4, 2))
        if rng.random() < 0.3:
            sheet.line(glint, 0.7, opening)
        sheet.hide(area(glint))
    pupil = ellipse(look, *np.array([radius, height]) * rng.uniform(0.35, 0.6))
    upper_half = area(ellipse(look - 0.6j * height, 2 * radius, height)) | area(pupil)
    match rng.integers(5):
        case 0 | 1:
            sheet.black(area(iris) & opening)
        case 2:
            sheet.black(area(iris) & upper_half & opening)
        case 3:
            sheet.black(area(pupil) & opening)
        case _:
            sheet.line(pupil, 1, opening)
    sheet.line(iris, 1, opening)
    sheet.hide(opening)


def faces(sheet: Sheet, rng: Generator) -> None:
    """Eyes among the small marks of a face, often under hair."""
    for row, column in np.ndindex(4, 4):
        centre, size = SIZE / 4 * complex(column + 0.5, row + 0.5) + 14 * scatter(rng, 1)[0], rng.uniform(22, 55)
        eye(sheet, rng, centre, size)
        for place in centre + 75j + 28 * scatter(rng, int(rng.integers(4))):
            if rng.random() < 0.2:
                sheet.black(area(ellipse(place, rng.uniform(3, 10), rng.uniform(3, 10), direction(rng))))
            else:
                sheet.line(bow(place, place + direction(rng) * log_uniform(rng, 1.5, 30), rng.normal(0, 0.2)), 1.3)
    if rng.random() < 0.5:
        hair(sheet, rng)


def trinkets(sheet: Sheet, rng: Generator) -> None:
    """Buttons, beads, stars, curls and dots, over other things."""
    for centre in anywhere(rng, SIZE, int(rng.integers(25, 60))):
        size, turn = log_uniform(rng, 7, 45), direction(rng)
        match rng.integers(5):
            case 0:
                sheet.shape(centre + size * turn * np.exp(0.2j * np.pi * np.arange(10)) * np.tile([1.3, 0.55], 5))
            case 1:
                angle = np.linspace(1, rng.uniform(7, 13), 90)
                sheet.line(centre + turn * (size + 14) * angle / 10 * np.exp(1j * angle))
            case 2:
                sheet.line(np.array([centre, centre + turn * rng.uniform(1, 6)]), 1.8)
            case _:
                sheet.shape(ellipse(centre, size, size * rng.uniform(0.5, 1), turn))
    folds(sheet, rng)


def handwriting(sheet: Sheet, rng: Generator) -> None:
    """Joined-up words, from two oscillations whose size and phase change with each letter (Hollerbach, 1981)."""
    height, slant = rng.uniform(11, 18), rng.normal(0.2, 0.2)
    for baseline in np.arange(80, SIZE, height * rng.uniform(6, 9)):
        left = rng.uniform(0, 80)
        while left < SIZE:
            swings = int(rng.integers(2, 12))
            t, knots = np.linspace(0, swings, 16 * swings), np.arange(swings + 1)
            tall = np.interp(t, knots, rng.choice([0.6, 1, 1, 1.2, 2.6], swings + 1) * np.where(knots % 2, 1, 0.8))
            sway, phase = (
                np.interp(t, knots, rng.uniform(low, high, swings + 1)) for low, high in ((0.3, 1.1), (-1.5, 1.5))
            )
            word = height * (0.85 * t + sway * np.sin(np.pi * t + phase) + (1j - slant) * tall * np.cos(np.pi * t))
            sheet.line(left + 1j * baseline + word)
            left += height * (0.85 * swings + rng.uniform(2, 4))


MOTIFS: Sequence[Callable[[Sheet, Generator], None]] = (
    hair,
    hair,
    fringe,
    folds,
    folds,
    frames,
    faces,
    faces,
    faces,
    trinkets,
    handwriting,
)


def draw_motif(index: int, rng: Generator) -> Ink:
    sheet = Sheet()
    MOTIFS[index % len(MOTIFS)](sheet, rng)
    return sheet.ink()
