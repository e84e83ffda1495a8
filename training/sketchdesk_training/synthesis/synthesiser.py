"""One seed in, one rough page and its targets out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk_training.synthesis import camera, clutter, targets
from sketchdesk_training.synthesis.chance import log_uniform
from sketchdesk_training.synthesis.layout import blank_layout, lay_out
from sketchdesk_training.synthesis.library import Library
from sketchdesk_training.synthesis.pencil import deposit, develop
from sketchdesk_training.synthesis.roughen import roughen
from sketchdesk_training.synthesis.shading import shade_regions, shade_solids
from sketchdesk_training.synthesis.style import Style, published_style, random_style

BLANK_PAGES = 0.03


@dataclass(frozen=True)
class Pair:
    rough: Array  # grey bytes
    line: Array  # this and the next three are the planes of `LineNet`
    solid: Array
    extra: Array
    weight: Array


@dataclass(frozen=True)
class Synthesiser:
    library: Library
    size: int = 256
    papers: Sequence[Array] = ()  # patches of real paper, as brightness around 1
    as_published: bool = False

    def page(self, seed: int | Sequence[int], style: Style | None = None) -> Pair:
        rng = np.random.default_rng(seed)
        style = style or (published_style(rng) if self.as_published else random_style(rng))
        layout = lay_out(self.library[int(rng.integers(len(self.library)))], style, self.size, rng)
        if rng.random() < BLANK_PAGES or not len(layout.lines):
            blank = blank_layout(self.size).solid
            return Pair(camera.photograph(blank, 0.6, self.papers, rng), blank, blank, blank, blank)

        rough = roughen(layout.lines, style, self.size, rng)
        line = targets.ridge(layout.lines, rough.spread, self.size)
        graphite = deposit(rough.marks, self.size)
        level = float(np.median(graphite[line > 0.7])) if (line > 0.7).any() else style.pressure

        solid = layout.solid
        if solid.any():
            solid, blacks = shade_solids(solid, level, style, rng)
            graphite = graphite + blacks
        extras, shading = shade_regions(line, level, style, rng)
        if not style.as_published:
            guides, dirt = _litter(layout.lines, graphite, level, style, rng)
            extras, shading = [*extras, *guides], shading + dirt
        dark = develop(graphite + shading, style, rng)
        if style.as_published:
            page = camera.plain_page(dark, rng)
        else:
            page = camera.photograph(dark, 1 - float(np.exp(-level)), self.papers, rng)

        extra = np.zeros_like(line)
        for lines in extras:
            extra = np.maximum(extra, targets.ridge(lines, 0, self.size))
        weight = targets.along_lines(layout.lines, np.log(rough.weight), self.size)
        return Pair(page, line, solid, extra * (1 - solid), weight)


def _litter(
    lines: Polylines, graphite: Array, level: float, style: Style, rng: Generator
) -> tuple[list[Polylines], Array]:
    """Construction lines, and the graphite of those and all other dirt."""
    size, level = len(graphite), min(level, 1.3)
    guides, dirt = [], np.zeros_like(graphite)
    if rng.random() < 0.8 * style.clutter:
        guides.append(clutter.construction_lines(lines, size, rng))
        # Guides stay lighter than this artist's lightest real lines.
        pressure = level * log_uniform(rng, 0.1, 0.4) * np.exp(-style.unevenness)
        dirt += deposit(clutter.light_marks(guides[0], pressure, 0.9 * style.radius, rng), size)
    if rng.random() < 0.4 * style.clutter:
        under = replace(style, alpha=style.alpha + rng.uniform(0.4, 1), passes=2, overshoot=12, pressure=level)
        dirt += deposit(roughen(lines, under, size, rng).marks, size) * log_uniform(rng, 0.05, 0.2)
    if rng.random() < 0.5 * style.clutter:
        dirt += clutter.eraser_ghosts(np.minimum(graphite, 1.5), rng)
    if rng.random() < 0.2 + 0.6 * style.clutter:
        dirt += clutter.smudges(np.minimum(graphite, 1.5), level, rng)
    if rng.random() < 0.4:
        dirt += clutter.dust(size, level, rng)
    return guides, dirt
