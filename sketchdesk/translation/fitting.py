"""Bends generated drawings onto the artist's, all at once. Both are normalised, and stroke order plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.translation.normal import NEAR, begun, evenly

# Lengths are shares of the drawing's size, and merit is a share of the source's length. The values are heuristic: none
# is derived, so check a change with `sketchdesk evaluate translation`.
SHAPE_POINTS, SOURCE_POINTS = 96, 64  # at which the two are compared. The time of a fit grows with their product
# Shares of a shape and of the source, from their first strokes, that might be the same thing.
PARTS = (1, 1), (0.75, 1), (0.5, 1), (0.3, 1), (1, 0.7)
MOST_STRETCH = 1.5  # of one axis over the other. More fits more sources, and distorts the subject
MOST_GROWTH = 2.8  # a shape's size over the source's, so that a first stroke does not become a detail of a giant
BOX_PADDING = 0.03  # keeps the ratio of two boxes finite where one is a straight line
KNOTS = torch.cartesian_prod(*[torch.linspace(-0.5, 0.5, 4)] * 2)
KNOT_REACH = 0.26  # the deviation of a knot's bump, near their spacing so that neighbours blend

# A coarse pass on every other point, with nearly rigid shapes, chooses those that are worth a fine one.
COARSE_REACHES, FINE_REACHES = (0.12, 0.07), (0.08, 0.06, 0.05, 0.04, NEAR)  # one for each round, closing in
COARSE_STIFFENING = 30
FINALISTS = 40  # more finds a better shape now and then, and answers later

# Ridge penalties for leaving the first placement. Higher keeps the subject's look, and lower follows the artist.
LINEAR_PRICE, SHIFT_PRICE, BUMP_PRICE = 0.02, 0.002, 0.012  # the last is for each unit of stiffness
REFIT_AFFINE_PRICE, REFIT_BUMP_PRICE = 1e-4, 0.3  # the same, where the last result's warp is found again from its lines

COVERED, COVER_SOFTNESS = 1.15 * NEAR, 0.25 * NEAR  # a soft step, so that a near miss ranks above a wide one
DISTORTION_COST = 0.5  # merit for the squared change of the linear part
FREE_GROWTH, GROWTH_COST = 1.2, 0.06  # a large shape passes near anything, so it pays for each unit beyond this
STAYING_BONUS = 0.03  # for the last result's placement: the same shape in another place would be a jump too


def _basis(points: Tensor) -> Tensor:
    """A warp is this times a (19, 2) matrix: an affine map, and a smooth bump at each knot."""
    bumps = (-torch.cdist(points, KNOTS).square() / (2 * KNOT_REACH**2)).exp()
    return torch.cat([points, torch.ones_like(points[..., :1]), bumps], -1)


def _box(lines: Polylines, share: float) -> Array:
    points = begun(lines, share).points
    return np.array([(points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0)])


@dataclass(frozen=True)
class Fit:
    index: int  # of the shape
    lines: Polylines
    merit: float  # the share of the source that it passes near, less a price for bending


class Shapes:
    def __init__(self, drawings: Sequence[Polylines]) -> None:
        self.drawings = drawings
        spread = [evenly(lines, SHAPE_POINTS) for lines in drawings]
        self._basis = _basis(torch.tensor(np.array([points for points, _ in spread]), dtype=torch.float32))
        self._along = torch.tensor(np.array([steps for _, steps in spread]), dtype=torch.float32)
        self._boxes = np.array([[_box(lines, share) for share, _ in PARTS] for lines in drawings])

    @torch.inference_mode()
    def fit(
        self, source: Polylines, stiffness: float, count: int, bonus: Array, earlier: Fit | None = None
    ) -> list[Fit]:
        """The best `count` of different shapes. `bonus` is added to each one's merit, and `earlier` is always tried."""
        points = torch.tensor(evenly(source, SOURCE_POINTS)[0], dtype=torch.float32)
        shapes = torch.arange(len(self.drawings)).repeat_interleave(len(PARTS))
        start, extra = self._placements(source), torch.tensor(bonus, dtype=torch.float32)
        warps, merit = self._refine(points[::2], shapes, start, COARSE_REACHES, COARSE_STIFFENING * stiffness, 2)
        best = (merit + extra[shapes]).argsort(descending=True, stable=True)[:FINALISTS]
        shapes, start, warps = shapes[best], start[best], warps[best]
        if earlier:
            own, again = (
                torch.tensor(lines.points, dtype=torch.float32)
                for lines in (self.drawings[earlier.index], earlier.lines)
            )
            basis = _basis(own)
            warp = torch.linalg.solve(
                basis.T @ basis + torch.diag(torch.tensor([REFIT_AFFINE_PRICE] * 3 + [REFIT_BUMP_PRICE] * len(KNOTS))),
                basis.T @ again,
            )
            plain = torch.cat([torch.linalg.lstsq(basis[:, :3], again).solution, torch.zeros(len(KNOTS), 2)])
            shapes, start, warps = (
                torch.cat([shapes, torch.tensor([earlier.index])]),
                torch.cat([start, plain[None]]),
                torch.cat([warps, warp[None]]),
            )
        warps, merit = self._refine(points, shapes, start, FINE_REACHES, stiffness, 1, warps)
        if earlier:
            merit[-1] += STAYING_BONUS
        chosen: dict[int, int] = {}
        for place in (merit + extra[shapes]).argsort(descending=True, stable=True).tolist():
            chosen.setdefault(int(shapes[place]), place)
        return [
            Fit(index, self._warped(index, warps[place]), float(merit[place]))
            for index, place in list(chosen.items())[:count]
        ]

    def _warped(self, index: int, warp: Tensor) -> Polylines:
        lines = self.drawings[index]
        return Polylines(
            (_basis(torch.tensor(lines.points, dtype=torch.float32)) @ warp).double().numpy(), lines.counts
        )

    def _placements(self, source: Polylines) -> Tensor:
        """For each shape and each of `PARTS`, the stretch that lays the one box on the other."""
        wanted = np.array([_box(source, share) for _, share in PARTS])
        ratio = (wanted[:, 1] + BOX_PADDING) / (self._boxes[:, :, 1] + BOX_PADDING)
        ratio = np.maximum(ratio, ratio.max(-1, keepdims=True) / MOST_STRETCH)
        # A stroke that is nearly a line says nothing of size across it, so only its length may set the size.
        longest = np.take_along_axis(ratio, np.broadcast_to(wanted[:, 1].argmax(-1)[:, None], ratio[..., :1].shape), -1)
        ratio = np.minimum(ratio, np.minimum(longest * MOST_STRETCH, MOST_GROWTH))
        warps = np.zeros((*ratio.shape[:2], 3 + len(KNOTS), 2), np.float32)
        warps[..., 0, 0], warps[..., 1, 1] = ratio[..., 0], ratio[..., 1]
        warps[..., 2, :] = wanted[:, 0] - ratio * self._boxes[:, :, 0]
        return torch.from_numpy(warps).flatten(0, 1)

    def _refine(
        self,
        points: Tensor,
        shapes: Tensor,
        start: Tensor,
        reaches: Sequence[float],
        stiffness: float,
        skip: int,
        warps: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Iterated closest points. Those beyond each of `reaches` hardly pull, so parts that differ are ignored."""
        basis, along = self._basis[shapes, ::skip], self._along[shapes, ::skip] * skip
        price = torch.tensor([LINEAR_PRICE, LINEAR_PRICE, SHIFT_PRICE] + [BUMP_PRICE * stiffness] * len(KNOTS))[:, None]
        rows, warps = torch.arange(len(shapes))[:, None], start if warps is None else warps
        for reach in (*reaches, None):
            placed = basis @ warps
            nearest = (
                torch.baddbmm(placed.square().sum(-1)[:, None], points.expand(len(placed), -1, -1), placed.mT, alpha=-2)
                .min(-1)
                .indices
            )
            miss, step = points - placed[rows, nearest], (along @ warps[:, :2])[rows, nearest]
            # The nearest place may lie up to half a step along the line from the nearest point.
            slide = step * ((miss * step).sum(-1, keepdim=True) / (step.square().sum(-1, keepdim=True) + 1e-9)).clamp(
                -0.5, 0.5
            )
            distance = (miss - slide).norm(dim=-1)
            if reach is not None:
                met = basis[rows, nearest]
                weighted = (met * (-(distance / reach).square() / 2).exp()[..., None] / len(points)).mT
                warps = torch.linalg.solve(
                    weighted @ met + price.flatten().diag(), weighted @ (points - slide) + price * start
                )
        covered = ((COVERED - distance) / COVER_SOFTNESS).sigmoid().mean(1)
        growth = warps[:, :2].norm(dim=1).amax(1)
        distortion = (warps - start)[:, :2].square().sum((1, 2))
        return warps, covered - DISTORTION_COST * distortion - GROWTH_COST * (growth - FREE_GROWTH).relu()
