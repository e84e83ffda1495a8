"""Starts the generators off on made-up pairs, since a few hundred drawings are too few for the critics to teach from.

A pair is a real drawing, and one of a handful of drawings of the other word bent to fit it. The handful keeps the
pairs consistent: a generator gives one answer for each input, and would average many unlike drawings into mush.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.models.cycle_gan import CycleSketchGan, Moves
from sketchdesk.models.doodler import Doodler
from sketchdesk.translation.fitting import Shapes
from sketchdesk.translation.normal import within_points
from sketchdesk.translation.proposers import clearest_drawings, reordered
from sketchdesk_training.corpus import distorted
from sketchdesk_training.cycle_gan.domain import Domain, thinned
from sketchdesk_training.loop.descent import AveragedDescent, muon_and_adam
from sketchdesk_training.loop.events import Watcher

HANDFUL = 2
MOST_PAIRS = 2000
BATCH = 24  # for each direction

Pairs = list[tuple[Polylines, Polylines]]


def make_pairs(source: Domain, target: Domain, word: str, doodler: Doodler, seed: int, watcher: Watcher) -> Pairs:
    """The drawings of `word` are generated if the doodler knows it, and are otherwise the target's own."""
    offered = clearest_drawings(doodler, word, seed)[0][:16] if word in doodler.words else target.drawings[:16]
    offered = [within_points(lines, target.points - 1) for lines in offered]
    everything, merit = Shapes(offered), np.zeros((min(len(source.drawings), 60), len(offered)))
    for row, lines in zip(merit, source.drawings, strict=False):
        for fit in everything.fit(lines, 3, len(offered), np.zeros(len(offered))):
            row[fit.index] = fit.merit
    chosen: list[int] = []
    for _ in range(HANDFUL):  # greedily, each the one that most helps the drawings that fit the others badly
        chosen.append(int(np.argmax(np.maximum(merit, merit[:, chosen].max(1, initial=0)[:, None]).mean(0))))
    handful = Shapes([offered[index] for index in chosen])
    drawings = watcher.each(f"Making {word} pairs", source.drawings[:MOST_PAIRS])
    return [(lines, handful.fit(lines, 3, 1, np.zeros(HANDFUL))[0].lines) for lines in drawings]


class WarmStartTrainer:
    def __init__(
        self,
        network: CycleSketchGan,
        domains: Sequence[Domain],
        pairs: Sequence[Pairs],
        seed: int,
        device: torch.device,
    ) -> None:
        """`pairs[i]` end in drawings of `domains[i]`."""
        self._network, self._domains, self._pairs = network.to(device), domains, pairs
        self._seed, self._device = seed, device
        self._descent = AveragedDescent(network, muon_and_adam(network, 0.5))
        self.parts, self.product = self._descent.parts, self._descent.average

    def step(self, step: int) -> dict[str, float]:
        rng = np.random.default_rng([self._seed, step])
        return {"loss": self._descent.optimise(lambda: self._loss(self._network, rng), step)}

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        return {"imitation_loss": round(self._loss(self.product, np.random.default_rng(0)).item(), 4)}

    def _loss(self, network: nn.Module, rng: np.random.Generator) -> Tensor:
        assert isinstance(network, CycleSketchGan)
        losses = []
        for side, pairs in enumerate(self._pairs):
            sources, targets = [], []
            for index in rng.integers(len(pairs), size=BATCH):
                source, target = pairs[index]
                both = distorted(Polylines.of([source.points, target.points]), 0.09, rng).split()
                source = thinned(Polylines(both[0], source.counts), rng)
                sources.append(reordered(source, rng) if rng.random() < 0.5 else source)
                targets.append(Polylines(both[1], target.counts))
            moves = network.into[side](self._domains[1 - side].tensor(sources).to(self._device))
            losses.append(_imitation_loss(moves, self._domains[side].tensor(targets).to(self._device)))
        return torch.stack(losses).mean()


def _imitation_loss(moves: Moves, wanted: Tensor) -> Tensor:
    """Small errors in offsets add up along a drawing, so the positions count too."""
    is_drawn = 1 - wanted[..., 2 + Pen.ENDED, None]
    drift = ((moves.mean - wanted[..., :2]).cumsum(1).abs() * is_drawn).sum() / is_drawn.sum()
    return 0.3 * moves.nll(wanted) + 2 * drift
