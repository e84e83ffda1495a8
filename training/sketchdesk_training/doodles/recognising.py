"""Teaches a `Recogniser` the words."""

import torch
from torch.nn import functional

from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.models.device import placed
from sketchdesk.models.layers import uniform
from sketchdesk.models.recogniser import Recogniser
from sketchdesk_training import stacks
from sketchdesk_training.doodles.material import Material
from sketchdesk_training.loop.descent import AveragedDescent, mixed_precision, muon_and_adam

HALF_DRAWN = 0.08  # share of examples, so that guesses make sense while the artist is still drawing
MIRRORED = 0.35  # under a half, since some words have a usual way round


class RecogniserTrainer:
    def __init__(self, network: Recogniser, material: Material, batch: int, seed: int, device: torch.device) -> None:
        self._network = placed(network, device)
        self._descent = AveragedDescent(network, muon_and_adam(network, 1.5))
        self.parts, self.product = self._descent.parts, self._descent.average
        self._material, self._batch, self._seed, self._device = material, batch, seed, device

    def step(self, step: int) -> dict[str, float]:
        rng, training = stacks.step_rng(self._seed, step, self._device), self._material.training
        chosen = stacks.any_of(len(training.stack), self._batch, rng)
        stack = training.stack[chosen]
        is_begun, share, is_mirrored, weight = uniform((4, self._batch), rng)
        share = torch.where(is_begun < HALF_DRAWN, 0.35 + 0.55 * share, 1)
        stack = stacks.padded(stack, ((stack[..., 2] != Pen.ENDED).sum(1) * share).long().clamp(2))
        points = stacks.mirrored(stacks.distorted(stack[..., :2], 0.11, rng), is_mirrored < MIRRORED)
        gain = stacks.LINE_GAIN * (0.75 + 0.6 * weight[:, None, None])
        pictures = stacks.pictures(stacks.with_points(stack, points), self._network.side, gain)

        def loss() -> torch.Tensor:
            with mixed_precision(self._device):
                return functional.cross_entropy(self._network(pictures), training.words[chosen], label_smoothing=0.05)

        return {"loss": self._descent.optimise(loss, step)}

    def validate(self) -> dict[str, float]:
        assert isinstance(self.product, Recogniser)
        held_out = self._material.held_out
        scores = stacks.log_probabilities(self.product, held_out.stack)
        rank = (scores > scores.gather(1, held_out.words[:, None])).sum(1)
        return {f"top_{count}": round((rank < count).float().mean().item(), 3) for count in (1, 3)}
