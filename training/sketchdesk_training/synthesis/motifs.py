"""Generated art, for what clip art lacks and sketches are full of: hair, faces, folds, frames and dots."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import unit
from sketchdesk.drawing.ink import Ink
from sketchdesk_training.synthesis.faces import head
from sketchdesk_training.synthesis.randomness import anywhere, direction, log_uniform, scatter
from sketchdesk_training.synthesis.sheet import SIZE, Sheet, area, bow, ellipse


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


def rounds(sheet: Sheet, rng: Generator) -> None:
    """What a beginner draws: a few large outlines with plenty of room, and perhaps a horizon."""
    for centre in anywhere(rng, SIZE, int(rng.integers(3, 9))):
        size = log_uniform(rng, 40, 300)
        outline = ellipse(centre, size, size * rng.uniform(0.5, 1), direction(rng))
        sheet.shape(outline) if rng.random() < 0.7 else sheet.line(outline[: rng.integers(12, 36)])
    for height in rng.uniform(0, SIZE, rng.integers(3)):
        sheet.line(bow(1j * height, SIZE + 1j * height + rng.normal(0, 8) * 1j, rng.normal(0, 0.004)), 0.7)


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
    *(head, hair, head, folds, head, fringe, head, frames, head, trinkets),
    *(head, hair, head, folds, head, handwriting, head, rounds),
)


def draw_motif(index: int, rng: Generator) -> Ink:
    sheet = Sheet()
    MOTIFS[index % len(MOTIFS)](sheet, rng)
    return sheet.ink()
