"""Places clean art on a page, at a random size, angle and position."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill
from sketchdesk_training.synthesis.art import Art, Column
from sketchdesk_training.synthesis.randomness import direction, scatter

STEP = 0.75  # pixels between the points of a line
BLEED = 12  # pixels of drawing beyond the page's edge
CLOSEST = 2.8  # pixels; even a careful hand draws nearer lines as one
DETAIL, CONTOUR = 16, 50  # lengths of lines, in pixels: those up to the first are always drawn with care


@dataclass(frozen=True)
class Layout:
    lines: Polylines  # with the columns of `Column`
    solid: Array  # this and the next are (size, size), from 0 to 1
    grey: Array  # shaded in a rough, and white in its ink
    width: float  # of the art's own usual line, at this size


def lay_out(art: Art, spacing: float, nearest_twin: float, size: int, rng: Generator) -> Layout:
    """`spacing` is wanted between lines where they are dense. A long line within `nearest_twin` of another goes.

    With a `nearest_twin` of 0, the art is placed whole.
    """
    if len(art.solids) and nearest_twin:  # eyes and fingers are often drawn smaller than the hand can keep apart
        spacing *= min(rng.uniform(0.65, 1.3), 1)
    scale = max(spacing / art.spacing, 130 / art.extent)
    reach = scale * art.extent
    # Small art is drawn several times over, since bare paper teaches little.
    across = int(np.clip(size / reach + 0.3, 1, 3)) if rng.random() < 0.85 else 1
    places = (np.arange(across) - (across - 1) / 2) * max(size / across, 1.1 * reach)
    centres = size * (0.5 + 0.5j + 0.08 * scatter(rng, 1)[0] / across) + (places + 1j * places[:, None]).reshape(-1, 1)
    turns = scale * np.exp(1j * rng.normal(0, 0.1, centres.shape)) * (direction(rng) if rng.random() < 0.25 else 1)
    focus, squash = rng.choice(art.spans.positions), np.exp(rng.normal(0, 0.1))
    if across > 1:
        focus = complex(*(art.spans.points[:, :2].min(0) + art.spans.points[:, :2].max(0)) / 2)
    elif len(art.greys) and rng.random() < 0.75:  # these are eyes
        focus = (rng.choice(art.greys.positions) + art.greys.positions.mean()) / 2
    elif reach < 1.3 * size:
        focus = (focus + art.spans.positions.mean()) / 2

    def placed(lines: Polylines) -> Polylines:
        offset = lines.positions - focus
        positions = centres + turns * (offset.real * squash + 1j * offset.imag / squash)
        points = np.column_stack([as_columns(positions.ravel()), np.tile(lines.points[:, 2:], (len(centres), 1))])
        return Polylines(points, np.tile(lines.counts, len(centres)))

    def filled(rings: Polylines) -> Array:
        return fill(placed(rings), (size, size)) * np.float32(1 / 255)

    spans = placed(art.spans)
    points = spans.points
    points[:, [Column.ROOM, Column.TO_TIP]] *= scale
    on_page = _on_page(points, size)
    nearest = np.interp(art.spans.lengths * scale, [DETAIL, CONTOUR], [min(CLOSEST, nearest_twin), nearest_twin])
    is_drawn = (art.twin_gap * scale > nearest) & ~(art.is_crumb & (nearest_twin > 0))
    lines = spans.runs(on_page & np.tile(is_drawn[art.spans.owner], len(centres)))
    return Layout(lines.resampled(STEP), filled(art.solids), filled(art.greys), art.width * scale)


def as_drawn(art: Art, zoom: float, corner: complex, size: int) -> Layout:
    """The part of the art's own page that starts at `corner`, which is in zoomed pixels."""
    points = art.spans.points.copy()
    points[:, :2] = as_columns(zoom * art.spans.positions - corner)
    points[:, [Column.ROOM, Column.TO_TIP]] *= zoom
    solid = fill(Polylines(as_columns(zoom * art.solids.positions - corner), art.solids.counts), (size, size))
    lines = Polylines(points, art.spans.counts).runs(_on_page(points, size))
    blacks = solid / np.float32(255)  # as greys too, so that every one is shaded in
    return Layout(lines.resampled(STEP), blacks, blacks, art.width * zoom)


def _on_page(points: Array, size: int) -> Array:
    from_middle = np.abs(points[:, :2] - size / 2)
    return np.asarray(from_middle.max(1) < size / 2 + BLEED)
