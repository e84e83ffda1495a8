"""A pencil or pen sketch of clean art, with the ink that an inker would make of it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array, as_columns, sample
from sketchdesk.drawing.polylines import Polylines
from sketchdesk_training.synthesis import clutter, targets
from sketchdesk_training.synthesis.art import Column
from sketchdesk_training.synthesis.layout import STEP, Layout
from sketchdesk_training.synthesis.pencil import Marks, deposit, develop
from sketchdesk_training.synthesis.randomness import anywhere, log_uniform
from sketchdesk_training.synthesis.roughen import Roughened, roughen
from sketchdesk_training.synthesis.shading import shade_regions, shade_solids
from sketchdesk_training.synthesis.sheet import bow
from sketchdesk_training.synthesis.style import Style, random_style

FINEST = 1.05  # pixels; the width of the faintest line's ink
PUBLISHED_WIDTH = 2.2


@dataclass(frozen=True)
class Drawing:
    dark: Array  # 0 to 1, before paper and camera
    firm: float  # the darkness of a usual line
    inked: targets.Inked
    hatching: Array  # the network's plane of that name
    guides: Array | None = None  # the darkness of construction lines, which may be in another colour


def sketch(layout: Layout, style: Style, contrast: float, rng: Generator) -> Drawing:
    """`contrast` is the darkness, in the end, of graphite at its heaviest."""
    lines, size = layout.lines, len(layout.solid)
    rough = roughen(lines, style, size, rng)
    graphite = deposit(rough.marks, size)
    level = max(float(np.median(sample(graphite, lines.positions))), 0.1)
    widths = _widths(lines, rough, graphite, style)

    solid = layout.solid
    if solid.any() or layout.grey.any():
        solid, blacks = shade_solids(layout, level, contrast, style, rng)
        graphite = graphite + blacks
        widths += (FINEST - widths) * lines.mean_near(targets.bounds_black(lines, solid), 2) ** 2
    inked = targets.inked(lines, widths, solid, rough.spread)

    hatchings, shading = shade_regions(inked.ink, bool(layout.grey.any()), level, style, rng)
    guides = None
    if not style.as_published:
        shading += _dirt(graphite, level, style, rng)
        drawn, guides = _guides(lines, size, level, style, rng)
        hatchings += drawn
    if layout.grey.any():  # an iris is black or white by its own shading alone
        shading *= 1 - cv2.blur(cv2.dilate(layout.grey, np.ones((5, 5), np.uint8)), (5, 5))
    hatching = targets.ridge(Polylines.of([line for each in hatchings for line in each.split()]), 0, size)
    dark = develop(graphite + shading, style, rng)
    return Drawing(dark, 1 - float(np.exp(-level)), inked, hatching * (1 - inked.ink), guides)


def ruled_frame(size: int, rng: Generator) -> Drawing:
    """A horizon, or the borders of panels: as straight as ruling, and part of the drawing."""
    along, lines = np.exp(1j * rng.normal(0, 0.03)) * 1j ** rng.integers(4), []
    for corner in anywhere(rng, size, int(rng.integers(1, 3))):
        start, bend = corner - 1.5 * size * along, rng.normal(0, 0.003) * (rng.random() < 0.5)
        if rng.random() < 0.4:
            lines.append(bow(start, corner + 1.5 * size * along, bend))
            continue
        for gutter in (0, rng.uniform(14, 70))[: rng.integers(1, 3)]:
            turn = corner - 1j * along * gutter
            lines += [
                bow(turn - 1.5 * size * along, turn, bend),
                bow(turn, turn + (-1j if gutter else 1j) * along * size, 0),
            ]
    frame = Polylines.of([as_columns(line) for line in lines]).resampled(STEP)
    style = replace(random_style(rng), radius=rng.uniform(0.7, 1.5), hardness=0)
    graphite = deposit(Marks(frame.positions, *np.outer([1, style.radius], np.ones(len(frame.points)))), size)
    inked = targets.inked(frame, np.full(len(frame.points), 0.9 + style.radius), np.zeros_like(graphite))
    return Drawing(develop(graphite, style, rng), 1 - np.exp(-1), inked, np.zeros_like(graphite))


def _widths(lines: Polylines, rough: Roughened, graphite: Array, style: Style) -> Array:
    """A faint line is inked fine and a pressed one bold. Lines thin where they crowd, and at loose ends."""
    if style.as_published:
        return np.full(len(lines.points), PUBLISHED_WIDTH)
    seen = sample(cv2.GaussianBlur(1 - np.exp(-graphite), (0, 0), 1.4), lines.positions)
    seen = lines.mean_near(lines.mean_near(seen, 10), 8) + 0.01
    weight = ((seen / np.percentile(seen, 60)) ** 0.7).clip(0.5, 1.75) * rough.weight**0.6
    # A pen's line is as wide as it looks. A pencil's is inked a little narrower.
    pen = 2 * style.radius * np.sqrt(2 * np.log(max(style.pressure / 0.69, 1)))
    usual = max(1.25 + 1.1 * style.radius, pen) + 0.12 * lines.mean_near(rough.spread, 20)
    room = 0.5 * lines.mean_near(lines.points[:, Column.ROOM], 6) * np.maximum(rough.weight, 1)
    widest = np.maximum(room, 0.6 * usual)
    fitting = np.minimum(usual * weight, widest)
    widths: Array = np.maximum(fitting, FINEST)
    return widths


def _guides(
    lines: Polylines, size: int, level: float, style: Style, rng: Generator
) -> tuple[list[Polylines], Array | None]:
    """Construction lines, and the darkness of those and of a first, lighter try at the drawing."""
    level, guides, layers = min(level, 1.3), [], []
    if rng.random() < 0.7 * style.clutter:
        guides.append(clutter.construction_lines(lines, size, rng))
        # Guides stay lighter than this artist's lightest real lines.
        pressure = level * log_uniform(rng, 0.12, 0.42) * np.exp(-style.unevenness)
        layers.append(deposit(clutter.light_marks(guides[0], pressure, 0.9 * style.radius, rng), size))
    if rng.random() < 0.3 * style.clutter:
        under = replace(style, alpha=style.alpha + rng.uniform(0.4, 1.2), overshoot=14, pressure=level)
        under = replace(
            under, passes=rng.uniform(1.5, 5), care=rng.uniform(0.3, 0.7), radius=style.radius * rng.uniform(0.8, 1.6)
        )
        layers.append(deposit(roughen(lines, under, size, rng).marks, size) * rng.uniform(0.04, 0.17))
    return guides, develop(np.sum(layers, 0), replace(style, hardness=0), rng) if layers else None


def _dirt(graphite: Array, level: float, style: Style, rng: Generator) -> Array:
    level, dirt = min(level, 1.3), np.zeros_like(graphite)
    if rng.random() < 0.4 * style.clutter:
        dirt += clutter.eraser_ghosts(np.minimum(graphite, 1.5), rng)
    if rng.random() < 0.2 + 0.6 * style.clutter:
        dirt += clutter.smudges(np.minimum(graphite, 1.5), level, rng)
    return dirt
