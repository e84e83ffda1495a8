"""Marks as points that can be pushed about, and made into curves again. Curves that were not touched stay exact."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit
from sketchdesk.drawing.ink import Box, Ink, Mark, Solid, Stroke
from sketchdesk.drawing.outline import stroke_rings
from sketchdesk.drawing.polylines import Polylines

TOLERANCE = 0.15  # pixels between the points and their new curves. Less would leave more control points
CORNER = 0.5  # radians between one step and the next
MOST_TURNED = 1  # pixels that a handle is moved to hide a join. Where that is too little, there is a corner
UNMOVED = 0.005  # pixels
FEWEST_STEPS, MOST_STEPS = 4, 2000  # in a curve


@dataclass(frozen=True, eq=False)
class Sampled:
    """A stroke, or one ring of a solid. Points have the columns x, y and width, which for a ring is 0."""

    mark: Mark
    ring: int
    controls: Array
    knots: Array  # the indices of the points at which its curves meet, and of its ends
    rest: Array  # the points as they were
    points: Array
    is_closed: bool

    @cached_property
    def line(self) -> Polylines:
        return Polylines(self.points, np.array([len(self.points)]))

    def moved_to(self, points: Array) -> Sampled:
        return Sampled(self.mark, self.ring, self.controls, self.knots, self.rest, points, self.is_closed)

    def dragged(self, held: float, by: complex, reach: float) -> Sampled:
        """The point `held` along the line moves, and those within `reach` of it follow less and less."""
        distance = np.abs(self.line.arc - held)
        if self.is_closed:
            distance = np.minimum(distance, self.line.lengths[0] - distance)
        share = np.cos(np.pi / 2 * np.minimum(distance / max(reach, 1e-9), 1)) ** 2
        return self.moved_to(self.points + np.outer(share, [by.real, by.imag, 0]))

    @cached_property
    def span(self) -> tuple[int, int] | None:
        """The knots between which all that has changed lies."""
        changed = np.flatnonzero(np.abs(self.points - self.rest) > UNMOVED) // 3
        if not len(changed):
            return None
        first, last = np.searchsorted(self.knots, (changed[0], changed[-1] + 1)).tolist()
        return max(first - 1, 0), min(last, len(self.knots) - 1)

    @property
    def changed_points(self) -> Array:
        assert self.span
        return self.points[self.knots[self.span[0]] : self.knots[self.span[1]] + 1]


def is_closed(controls: Array) -> bool:
    return len(controls) > 4 and math.dist(controls[0, :2].tolist(), controls[-1, :2].tolist()) < 0.01


def sampled(marks: Sequence[Mark], step: float | Array) -> list[Sampled]:
    """Points are about `step` apart, and closer in bends. There may be a step for each mark."""
    chains = [(index, ring, each) for index, mark in enumerate(marks) for ring, each in enumerate(_chains_of(mark))]
    if not chains:
        return []
    pieces, chain = curves.segments(Polylines.of([controls for _, _, controls in chains]))
    step = np.broadcast_to(step, len(marks))[[index for index, _, _ in chains]][chain]
    by_length = np.abs(np.diff(as_complex(pieces), axis=1)).sum(1) / step
    steps = np.maximum(curves.steps_needed(pieces, 0.08), by_length.clip(FEWEST_STEPS, MOST_STEPS).astype(np.intp))
    passed, lines = np.append(0, np.cumsum(steps)), curves.stepped(pieces, chain, steps).split()
    firsts = np.searchsorted(chain, np.arange(len(chains) + 1)).tolist()
    return [
        Sampled(marks[index], ring, each, passed[first : last + 1] - passed[first], points, points, is_closed(each))
        for (index, ring, each), points, first, last in zip(chains, lines, firsts, firsts[1:], strict=False)
    ]


def rebuilt(chains: Sequence[Sampled]) -> dict[Mark, Mark]:
    """What takes the place of each mark whose points have moved."""
    chains = [chain for chain in chains if chain.span]
    lines = Polylines.of([chain.changed_points for chain in chains], 3)
    fitted = curves.fit(lines, TOLERANCE, lines.turns() > CORNER).split()
    made: dict[Mark, Mark] = {}
    for chain, middle in zip(chains, fitted, strict=True):
        mark, controls = made.get(chain.mark, chain.mark), _with_middle(chain, middle)
        if isinstance(mark, Solid):
            rings = *mark.rings[: chain.ring], controls[:, :2], *mark.rings[chain.ring + 1 :]
            made[chain.mark] = replace(mark, rings=rings)
        else:
            samples = None if mark.samples is None else carried(mark.samples, chain.rest, chain.points)
            made[chain.mark] = Stroke(controls, mark.colour, samples)
    return made


def spliced(head: Array, middle: Array, tail: Array) -> Array:
    """`head` and `tail` lack the knots that they share with `middle`, whose handles turn to carry on from them."""
    middle = middle.copy()
    for outer, knot, handle in ((head[-1:], 0, 1), (tail[:1], -1, -2)):
        if len(outer):
            here, behind, ahead = as_complex(np.array([middle[knot], outer[0], middle[handle]]))
            onward = here + abs(ahead - here) * unit(here - behind)
            if abs(onward - ahead) < MOST_TURNED:
                middle[handle, :2] = as_columns(onward)
    return np.concatenate([head, middle, tail])


def drafted(chains: Sequence[Sampled], box: Box, zoom: float) -> Ink:
    """Marks that look like chains of one colour, inside `box` and at that `zoom`. They are quick to make and draw."""
    lines = Polylines.of([chain.points for chain in chains if isinstance(chain.mark, Stroke)], 3)
    edges = Polylines.of([chain.points[:, :2] for chain in chains if isinstance(chain.mark, Solid)])
    outlines = stroke_rings(_seen(lines, box, zoom), 0.1 / zoom) if len(lines) else lines
    return tuple(
        Solid(tuple(curves.straight(rings).split()), chains[0].mark.colour) for rings in (outlines, edges) if len(rings)
    )


def _seen(lines: Polylines, box: Box, zoom: float) -> Polylines:
    """The parts of lines that reach into a box, with no more points than the screen has pixels for."""
    stretch = (lines.arc * zoom).astype(np.intp)
    keep = stretch != stretch[lines.neighbours(-1)]
    keep[lines.first] = keep[lines.last] = True
    lines = Polylines(lines.points[keep], np.add.reduceat(keep, lines.first))
    (x, y, width), before, after = lines.points.T, lines.neighbours(-1), lines.neighbours(1)
    reach = width / 2 + np.abs(lines.positions[after] - lines.positions)
    near = (x + reach > box[0]) & (y + reach > box[1]) & (x - reach < box[2]) & (y - reach < box[3])
    return lines.runs(near | near[before])


def carried(samples: Array, before: Array, after: Array) -> Array:
    """The pen's samples, moved as the points of their line have been."""
    path, line = as_complex(samples), as_complex(before)
    travelled, arc = (np.append(0, np.abs(each[1:] - each[:-1]).cumsum()) for each in (path, line))
    shift = np.interp(travelled * arc[-1] / max(travelled[-1], 1e-9), arc, as_complex(after) - line)
    return np.column_stack([as_columns(path + shift), samples[:, 2:]])


def _chains_of(mark: Mark) -> list[Array]:
    return [mark.controls] if isinstance(mark, Stroke) else [np.pad(ring, ((0, 0), (0, 1))) for ring in mark.rings]


def _with_middle(chain: Sampled, middle: Array) -> Array:
    assert chain.span
    middle[:, 2] = middle[:, 2].clip(chain.changed_points[:, 2].min(), None)
    return spliced(chain.controls[: 3 * chain.span[0]], middle, chain.controls[3 * chain.span[1] + 1 :])
