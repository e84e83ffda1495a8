"""Places clean art on a page, at a random size, angle and position."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill
from sketchdesk_training.synthesis.art import Art, Column
from sketchdesk_training.synthesis.chance import direction, scatter
from sketchdesk_training.synthesis.style import Style

STEP = 0.75  # pixels between the points of a line
BLEED = 12  # pixels of drawing beyond the page's edge


@dataclass(frozen=True)
class Layout:
    lines: Polylines  # with the columns of `Column`
    solid: Array  # (size, size): 0 to 1


def lay_out(art: Art, style: Style, size: int, rng: Generator) -> Layout:
    # Eyes and fingers are often drawn smaller than the hand can keep apart. The lines that merge leave the target.
    is_crowded = not style.as_published and rng.random() < (0.7 if len(art.solids) else 0.25)
    crowding = rng.uniform(0.42 if len(art.solids) else 0.6, 0.9) if is_crowded else 1
    scale = max(crowding * style.spacing / art.spacing, 130 / art.extent)
    turn = scale * (direction(rng) if rng.random() < 0.45 else np.exp(1j * rng.normal(0, 0.04)))
    focus, squash = rng.choice(art.spans.positions), np.exp(rng.normal(0, 0.1))
    centre = size * (0.5 + 0.5j + 0.08 * scatter(rng, 1)[0])

    def placed(lines: Polylines) -> Array:
        offset = lines.positions - focus
        return as_columns(centre + turn * (offset.real * squash + 1j * offset.imag / squash))

    points = np.column_stack([placed(art.spans), art.spans.points[:, 2:]])
    points[:, [Column.ROOM, Column.TO_TIP]] *= scale
    on_page = (np.abs(points[:, :2] - size / 2) < size / 2 + BLEED).all(1)
    is_distinct = art.twin_gap * scale > style.nearest_twin
    lines = Polylines(points, art.spans.counts).runs(on_page & is_distinct[art.spans.owner])
    solid = fill(Polylines(placed(art.solids), art.solids.counts), (size, size))
    return Layout(lines.resampled(STEP), solid.astype(np.float32) / 255)


def blank_layout(size: int) -> Layout:
    return Layout(Polylines.of([], len(Column) + 2), np.zeros((size, size), np.float32))
