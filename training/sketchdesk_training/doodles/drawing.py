"""Teaches a `Doodler` to draw the words.

It learns from every drawing, mirrored and reordered too, and is told in its style which kind each example is. So poor
and altered drawings teach it shapes, and yet it draws in the style of the best, as they were drawn.
"""

import torch
from torch import Tensor

from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.models.doodler import Doodler
from sketchdesk.models.layers import uniform
from sketchdesk.models.recogniser import Recogniser
from sketchdesk_training import stacks
from sketchdesk_training.doodles.material import Material
from sketchdesk_training.loop.descent import AveragedDescent, mixed_precision, muon_and_adam

GRADES = 4
DISTORTION = 0.06
MIRRORED, SHUFFLED = 0.4, 0.25  # shares of examples. More wards off learning by heart, and slows learning
SHORT = 0.6  # the share of drawings that are batched apart from the long ones, to save on padding
BEST_TWICE = 0.4  # this share of drawings, the best, are shown twice as often


def quality(picker: Recogniser, stack: Tensor, word: int, people: Tensor) -> Tensor:
    """Of drawings of one word: how plainly each shows it, less its untidiness."""
    return 1.5 * stacks.log_probabilities(picker, stack)[:, word] - stacks.untidiness(stack, people)


class DoodlerTrainer:
    def __init__(self, network: Doodler, material: Material, batch: int, seed: int, device: torch.device) -> None:
        self._network, self._material = network.to(device), material
        self._batch, self._seed, self._device = batch, seed, device
        network.picker.requires_grad_(False).eval()
        self._descent = AveragedDescent(network, muon_and_adam(network, 1))
        self.parts, self.product = self._descent.parts, self._descent.average
        ranks = torch.cat(
            [
                (-quality(network.picker, stack, word, stack)).argsort(stable=True).argsort() / len(stack)
                for word, stack in enumerate(material.training.by_word())
            ]
        )
        self._grades = (GRADES * ranks).long()
        shown = torch.cat([torch.arange(len(ranks), device=device), (ranks < BEST_TWICE).nonzero()[:, 0]])
        counts, order = (material.training.stack[..., 2] != Pen.ENDED).sum(1)[shown].sort(stable=True)
        split = round(SHORT * len(shown))
        self._buckets = [
            (shown[order[:split]], int(counts[split]) + 1, SHORT),
            (shown[order[split:]], int(counts[-1]) + 1, 1 - SHORT),
        ]

    def step(self, step: int) -> dict[str, float]:
        rng = stacks.step_rng(self._seed, step, self._device)
        return {"loss": self._descent.optimise(lambda: self._batch_loss(rng), step)}

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        """It does not rank models: the likeliest on odd held-out drawings is not the one that draws best."""
        assert isinstance(self.product, Doodler)
        held_out = self._material.held_out
        losses = [
            nll(self.product, stack, words)
            for stack, words in zip(held_out.stack.split(512), held_out.words.split(512), strict=True)
        ]
        total, count = torch.stack(losses).sum(0)
        return {"held_out_loss": round((total / count).item(), 4)}

    def _batch_loss(self, rng: torch.Generator) -> Tensor:
        training, losses = self._material.training, []
        for members, length, share in self._buckets:
            chosen = members[stacks.any_of(len(members), max(round(share * self._batch), 1), rng)]
            stack = training.stack[chosen, :length]
            is_mirrored, is_shuffled = (uniform((len(chosen),), rng) < odds for odds in (MIRRORED, SHUFFLED))
            stack = torch.where(is_shuffled[:, None, None], stacks.shuffled(stack, rng), stack)
            stack = stacks.with_points(
                stack, stacks.mirrored(stacks.distorted(stack[..., :2], DISTORTION, rng), is_mirrored)
            )
            styles = torch.stack([self._grades[chosen], is_mirrored + 2 * is_shuffled], 1)
            losses.append(nll(self._network, stack, training.words[chosen], styles))
        total, count = torch.stack(losses).sum(0)
        mean: Tensor = total / count
        return mean


def nll(network: Doodler, stack: Tensor, words: Tensor, styles: Tensor | int = 0) -> Tensor:
    """Its sum over the rows up to each drawing's end, and their number."""
    cells = ((stack[..., :2] + 0.5) * (network.grid - 1)).round().clamp(0, network.grid - 1)
    with mixed_precision(stack.device):
        each = network(stacks.with_points(stack, cells).long(), words, styles)
    counted = ((stack[..., 2] == Pen.ENDED).cumsum(1) <= 1).float()
    return torch.stack([(each * counted).sum(), counted.sum()])
