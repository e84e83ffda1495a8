"""Finds the drawings of a word that suit the artist's, and bends them onto it. Stroke order plays no part.

Both are normalised. Lengths are shares of the size, and merit is a share of the source's length. The values are
heuristic: check a change with `tests/benchmarks/translating.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
import torch
from torch import Tensor

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.translation.normal import NEAR, boxes, evenly, sizes
from sketchdesk.translation.source import SMALL

SHAPE_POINTS = 96  # the time of a fit grows with this, times the number of probes
MOST_STRETCH = 1.3  # of one axis over the other. More fits more sources, and distorts the subject
MOST_GROWTH = 2.5  # a shape's size over the source's, so that a first stroke does not become a detail of a giant
BOX_PADDING = 0.03  # keeps the ratio of two boxes finite where one is a straight line
# Parts of a shape's box, as the low and high share of each side, that the source's box might be.
SPANS = (0, 1), (0, 0.72), (0.28, 1), (0.14, 0.86)
PARTS = np.array([*product(SPANS, SPANS), ((0, 1), (0.5, 1)), ((0, 1), (0, 0.5))]).transpose(0, 2, 1)
KNOT_ROW = torch.linspace(-0.5, 0.5, 4)
KNOTS = len(KNOT_ROW) ** 2
KNOT_REACH = 0.3  # the deviation of a knot's bump, near their spacing so that neighbours blend

FIELD, FIELD_SPAN = 48, 1.4  # pixels and size of the map of nearness to each shape, by which placements are sifted
FIELD_REACH = 0.055
FINALISTS = 32  # more finds a better shape now and then, and answers later
REACHES = (0.09, 0.07), (0.05, NEAR)  # one for each round of bending, closing in. Half drop out between the pairs

# Ridge penalties for leaving the first placement. Higher keeps the subject's look, and lower follows the artist.
LINEAR_PRICE, SHIFT_PRICE, BUMP_PRICE = 0.02, 0.002, 0.012  # the last is for each unit of stiffness

COVERED, COVER_SOFTNESS = 1.15 * NEAR, 0.25 * NEAR  # a soft step, so that a near miss ranks above a wide one
DISTORTION_COST = 0.9  # merit for the squared change of the linear part
FREE_GROWTH, GROWTH_COST = 1.3, 0.06  # a large shape passes near anything, so it pays for each unit beyond this
OVERFLOW_COST = 1.0  # for each unit by which a shape leaves the page
MIRROR_COST = 0.01


@dataclass(frozen=True)
class Fit:
    index: int  # of the shape. A mirror image has an index of its own
    lines: Polylines
    bonus: float = 0  # merit for how good a drawing it is, and how little it was bent


@dataclass(frozen=True)
class Target:
    """What shapes are fitted to."""

    probes: Array  # (probes, 2)
    weights: Array  # summing to 1
    boxes: Array  # (boxes, 2, 2): as `main_boxes` gives them
    page: Array  # (2, 2)


def _basis(points: Tensor) -> Tensor:
    """A warp is this times a (19, 2) matrix: an affine map, and a smooth bump at each knot."""
    across, down = ((points[..., None] - KNOT_ROW).square() / (-2 * KNOT_REACH**2)).exp().unbind(-2)
    bumps = (across[..., None] * down[..., None, :]).flatten(-2)
    return torch.cat([points, torch.ones_like(points[..., :1]), bumps], -1)


def main_boxes(lines: Polylines) -> Array:
    """Of the whole drawing, of its largest stroke, and of the next, which may be a face in a mane."""
    each = boxes(lines)
    largest = np.argsort(-np.ptp(each, axis=1).sum(1), kind="stable").take([0, 1], mode="clip")
    return np.array([[each[:, 0].min(0), each[:, 1].max(0)], *each[largest]])


def _nearness(lines: Polylines) -> Array:
    canvas = np.ones((FIELD, FIELD), np.uint8)
    cells = Polylines(((lines.points / FIELD_SPAN + 0.5) * FIELD).astype(np.int32), lines.counts)
    cv2.polylines(canvas, cells.split(), False, 0)
    distance = cv2.distanceTransform(canvas, cv2.DIST_L2, 3) * (FIELD_SPAN / FIELD / FIELD_REACH)
    return np.asarray(np.exp(-(distance**2) / 2))


def _floats(values: Array) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)


class Shapes:
    def __init__(self, drawings: Sequence[Polylines], mirrors: bool) -> None:
        self.drawings, self._sides = drawings, 1 + mirrors
        self._spread = _floats(np.array([evenly(lines, SHAPE_POINTS) for lines in drawings]))  # points, and steps
        fields, own = (
            _floats(np.array([_nearness(lines) for lines in drawings])),
            np.array([*map(main_boxes, drawings)]),
        )
        if mirrors:
            self._spread = torch.cat([self._spread, self._spread * torch.tensor([-1, 1])])
            fields, own = torch.cat([fields, fields.flip(2)]), np.concatenate([own, np.sort(own * [-1, 1], 2)])
        self._fields, self._whole = fields.flatten(1), _floats(own[:, 0])
        parts = own[:, :1, :1] + PARTS * np.ptp(own[:, :1], axis=2, keepdims=True)
        self._boxes = _floats(np.concatenate([parts, own[:, [1, 1, 0, 2]]], 1))
        self._onto = [0] * len(PARTS) + [0, 1, 1, 1]  # which of the target's boxes each of those is laid on

    @torch.inference_mode()
    def fit(self, target: Target, stiffness: float, count: int, bonus: Array, earlier: Fit | None = None) -> list[Fit]:
        """The best `count` of different drawings, each with its `bonus`. Then `earlier`, bent afresh, if given."""
        extra = _floats(np.concatenate([bonus - MIRROR_COST * side for side in range(self._sides)]))
        shapes, start = self._placements(target, extra)
        warps = start
        if earlier:
            basis, again = _basis(_floats(self._drawing(earlier.index).points)), _floats(earlier.lines.points)
            warp = torch.linalg.solve(
                basis.T @ basis + torch.diag(torch.tensor([1e-4] * 3 + [0.3] * KNOTS)), basis.T @ again
            )
            shapes = torch.cat([shapes, torch.tensor([earlier.index])])
            start = warps = torch.cat([start, warp[None]])
        for heat, reaches in enumerate(REACHES):
            warps, covered, cost = self._bent(target, shapes, start, warps, stiffness, reaches)
            gain = extra[shapes] - cost
            order = (covered + gain)[: len(shapes) - bool(earlier)].argsort(descending=True, stable=True).tolist()
            if not heat:
                going = order[: FINALISTS // 2] + [-1] * bool(earlier)
                shapes, start, warps = shapes[going], start[going], warps[going]
        chosen: dict[int, int] = {}
        for place in order:
            chosen.setdefault(int(shapes[place]) % len(self.drawings), place)
        places = [*list(chosen.values())[:count], *[-1] * bool(earlier)]
        return [Fit(int(shapes[at]), self._warped(int(shapes[at]), warps[at]), float(gain[at])) for at in places]

    def _drawing(self, index: int) -> Polylines:
        side, index = divmod(index, len(self.drawings))
        return Polylines(self.drawings[index].points * [(-1) ** side, 1], self.drawings[index].counts)

    def _warped(self, index: int, warp: Tensor) -> Polylines:
        """A small loop, such as an eye or a wheel, is only moved, turned and scaled, so that it keeps its shape."""
        lines = self._drawing(index)
        before, after = (
            lines.positions,
            Polylines((_basis(_floats(lines.points)) @ warp).double().numpy(), lines.counts),
        )

        def mean(values: Array) -> Array:
            return np.asarray(np.add.reduceat(values, lines.first) / lines.counts)[lines.owner]

        arms, centres = before - mean(before), mean(after.positions)
        similar = centres + arms * mean((after.positions - centres) * arms.conj()) / (mean(np.abs(arms) ** 2) + 1e-12)
        is_rigid = (sizes(lines) < 1.2 * SMALL) & (np.abs(before[lines.first] - before[lines.last]) < NEAR)
        return Polylines(as_columns(np.where(is_rigid[lines.owner], similar, after.positions)), lines.counts)

    def _placements(self, target: Target, extra: Tensor) -> tuple[Tensor, Tensor]:
        """The finalists' shapes, and the stretch that lays a box of each on one of the source."""
        wanted = _floats(target.boxes)[self._onto]
        sides = wanted[:, 1] - wanted[:, 0]
        scale = (sides + BOX_PADDING) / (self._boxes[:, :, 1] - self._boxes[:, :, 0] + BOX_PADDING)
        # A stroke that is nearly a line says nothing of size across it, so its length has the last word.
        along = scale.gather(2, sides.argmax(1)[None, :, None].expand(len(scale), -1, 1)).clamp(0.6, MOST_GROWTH)
        scale = scale.clamp(along / MOST_STRETCH, (along * MOST_STRETCH).clamp(max=MOST_GROWTH))
        shift = wanted.mean(1) - scale * self._boxes.mean(2)
        probes, weights = _floats(target.probes[::2]) * (FIELD / FIELD_SPAN), _floats(target.weights[::2])
        x, y = (
            torch.addcmul(
                (FIELD / 2 - shift[..., axis] / scale[..., axis] * (FIELD / FIELD_SPAN))[..., None],
                1 / scale[..., axis, None],
                probes[:, axis],
            )
            .clamp_(0, FIELD - 1)
            .int()
            for axis in (0, 1)
        )
        near = self._fields.gather(1, (y * FIELD + x).flatten(1).long()).view(x.shape) @ (weights / weights.sum())
        merit = near + extra[:, None] - self._cost(target, self._whole[:, None] * scale[:, :, None] + shift[:, :, None])
        merit -= 2 * GROWTH_COST * (scale.prod(2).sqrt() - 1).relu()  # the map's reach has grown with the shape
        best, part = merit.topk(2)
        finalists = best.flatten().argsort(descending=True, stable=True)[:FINALISTS]
        shapes, part = finalists // 2, part.flatten()[finalists]
        bumps = torch.zeros(len(shapes), KNOTS, 2)
        return shapes, torch.cat([scale[shapes, part].diag_embed(), shift[shapes, part, None], bumps], 1)

    def _cost(self, target: Target, placed: Tensor) -> Tensor:
        """Of shapes that come to fill these boxes."""
        page, (low, high) = _floats(target.page), placed.unbind(-2)
        overflow = ((page[0] - low).relu() + (high - page[1]).relu()).sum(-1)
        return OVERFLOW_COST * overflow + GROWTH_COST * ((high - low).amax(-1) - FREE_GROWTH).relu()

    def _bent(
        self, target: Target, shapes: Tensor, start: Tensor, warps: Tensor, stiffness: float, reaches: Sequence[float]
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Iterated closest points. Those beyond each of `reaches` hardly pull, so parts that differ are ignored.

        Returns the warps, the share of the source that each passes near, and the cost of each.
        """
        points, weights = _floats(target.probes), _floats(target.weights)
        basis, along = _basis(self._spread[shapes, 0]), self._spread[shapes, 1]
        price = torch.tensor([LINEAR_PRICE, LINEAR_PRICE, SHIFT_PRICE] + [BUMP_PRICE * stiffness] * KNOTS)[:, None]
        rows = torch.arange(len(shapes))[:, None]
        for reach in (*reaches, None):
            placed = basis @ warps
            squares = torch.baddbmm(
                placed.square().sum(-1)[:, None], points.expand(len(placed), -1, -1), placed.mT, alpha=-2
            )
            nearest = torch.from_numpy(squares.numpy().argmin(-1))  # several times as fast as torch's
            miss, step = points - placed[rows, nearest], (along @ warps[:, :2])[rows, nearest]
            # The nearest place may lie up to half a step along the line from the nearest point.
            share = (miss * step).sum(-1, keepdim=True) / (step.square().sum(-1, keepdim=True) + 1e-9)
            slide = step * share.clamp(-0.5, 0.5)
            distance = (miss - slide).norm(dim=-1)
            if reach is not None:
                met = basis[rows, nearest]
                weighted = (met * ((-(distance / reach).square() / 2).exp() * weights)[..., None]).mT
                warps = torch.linalg.solve(
                    weighted @ met + price.flatten().diag(), weighted @ (points - slide) + price * start
                )
        covered = ((COVERED - distance) / COVER_SOFTNESS).sigmoid() @ weights
        distortion = (warps - start)[:, :2].square().sum((1, 2))
        cost = DISTORTION_COST * distortion + self._cost(target, torch.stack([placed.amin(1), placed.amax(1)], 1))
        return warps, covered, cost
