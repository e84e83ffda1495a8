"""Clean art as the synthesiser needs it: quadratic Béziers, and how much room each line has."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import cv2
import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_complex, ragged_range, unit
from sketchdesk.drawing.ink import Ink, Solid, Stroke
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.polylines import Polylines

FARTHEST = 90  # pixels; a line with no neighbour this near has all the room it needs
GREY = "#808080"  # the colour of a solid that is only shading
BUSY = 250  # spans
SHORTEST_SPAN = 9.5  # line widths; art whose mean span is shorter is texture, which nobody sketches stroke by stroke


class Column(IntEnum):
    """What rides along with each point of a line, after x and y."""

    WEIGHT = 2  # width over the drawing's usual width
    ROOM = 3  # distance sideways to the next line
    TO_TIP = 4  # distance along the line to a loose end
    CURVE = 5  # which quadratic Bézier the point lies on


@dataclass(frozen=True)
class Art:
    spans: Polylines  # from corner to corner, a point every two pixels
    twin_gap: Array  # (spans,): distance to a longer line that runs alongside
    solids: Polylines  # closed rings
    greys: Polylines
    width: float  # of a usual line
    spacing: float  # the distance between lines where the drawing is fairly dense
    extent: float

    @cached_property
    def is_textured(self) -> bool:
        return bool(len(self.spans) > BUSY and self.spans.lengths.mean() < SHORTEST_SPAN * self.width)

    @cached_property
    def is_crumb(self) -> Array:
        """For each span. Tracing a busy picture leaves stubs, and as targets they would teach ragged ink."""
        spans = self.spans
        is_loose = spans.means(spans.points[:, Column.TO_TIP]) < spans.lengths + 1
        return np.asarray(is_loose & (spans.lengths < 3.5 * self.width) & (len(spans) > BUSY))


def quadratics(strokes: list[Stroke]) -> tuple[Array, Array]:
    """(curves, 3, 3) quadratic Béziers, two for each cubic, and whether each starts at a corner or an end."""
    cubics, stroke = curves.segments(Polylines.of([stroke.controls for stroke in strokes], 3))
    start, first, second, end = cubics.transpose(1, 0, 2)
    leaving, arriving = 0.25 * start + 0.75 * first, 0.25 * end + 0.75 * second
    middle = (leaving + arriving) / 2
    turn = unit(as_complex(first - start)) * np.roll(unit(as_complex(end - second)), 1).conj()
    opens = (stroke != np.roll(stroke, 1)) | (turn.real < 0.95)
    opens[0] = True
    halves = np.stack([start, leaving, middle, middle, arriving, end], 1).reshape(-1, 3, 3)
    return halves, np.column_stack([opens, np.zeros_like(opens)]).ravel()


def art_of(ink: Ink) -> Art | None:
    """None for a blank drawing."""
    strokes = [mark for mark in ink if isinstance(mark, Stroke)]
    if not strokes:
        return None
    controls, opens = quadratics(strokes)
    t = np.linspace(0, 1, 12)
    points = np.einsum("tk,nkc->ntc", np.stack([(1 - t) ** 2, 2 * t * (1 - t), t**2], -1), controls).reshape(-1, 3)
    points = np.column_stack([points, np.repeat(np.arange(len(controls)), len(t))])
    spans = Polylines(points, np.bincount(np.cumsum(opens) - 1) * len(t)).resampled(2)
    x, y, width, curve = spans.points.T

    room, to_longer, is_loose = _surroundings(spans)
    from_start = np.where(is_loose[spans.owner, 0], spans.arc, 1e4)
    from_end = np.where(is_loose[spans.owner, 1], spans.lengths[spans.owner] - spans.arc, 1e4)
    weight = np.clip(width / np.median(width), 0.4, 2.5)
    columns = [x, y, weight, spans.blur(room, 3), np.minimum(from_start, from_end), curve]
    solids = [mark for mark in ink if isinstance(mark, Solid)]
    return Art(
        spans=Polylines(np.column_stack(columns).astype(np.float32), spans.counts),
        twin_gap=np.array([np.percentile(gaps, 80) for gaps in Polylines(to_longer, spans.counts).split()]),
        solids=outlines([solid for solid in solids if solid.colour != GREY], 0.2)[0],
        greys=outlines([solid for solid in solids if solid.colour == GREY], 0.2)[0],
        width=float(np.median(width)),
        spacing=float(np.percentile(room, 35)),
        extent=float(max(np.ptp(x), np.ptp(y), 1)),
    )


def _surroundings(spans: Polylines) -> tuple[Array, Array, Array]:
    """For each point the distance sideways to any line and to a longer one; for each span, which ends are loose."""
    origin = spans.points[:, :2].min(0) - FARTHEST - 2
    width, height = (spans.points[:, :2].max(0) - origin + FARTHEST + 3).astype(int)
    positions = spans.positions - complex(*origin)
    rank = np.argsort(np.argsort(spans.lengths)) + 1
    owners = np.zeros((height, width), np.float32)
    np.maximum.at(owners, (positions.imag.astype(int), positions.real.astype(int)), rank[spans.owner])
    owners = cv2.dilate(owners, np.ones((3, 3), np.uint8))

    def met(places: Array) -> Array:
        return np.asarray(owners[places.imag.astype(int), places.real.astype(int)])

    distances = np.arange(4, FARTHEST, 1.5)
    sideways = 1j * spans.tangents()[:, None] * distances
    found = np.maximum(met(positions[:, None] + sideways), met(positions[:, None] - sideways))
    room = np.where(found > 0, distances + 1, FARTHEST).min(1)
    is_longer = found > rank[spans.owner, None]
    to_longer = np.where(is_longer, distances + 1, FARTHEST).min(1)

    _, spoke = ragged_range(np.array([16]))
    around = met(
        positions[np.column_stack([spans.first, spans.last])][..., None] + 3.5 * np.exp(1j * np.pi * spoke / 8)
    )
    return room, to_longer, ((around == 0) | (around == rank[:, None, None])).all(2)
