"""Trains MUNIT between two streams of unpaired pictures."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.device import placed
from sketchdesk.models.layers import randomise
from sketchdesk_training.cleanup.presets import ADAM_BETAS, Texture
from sketchdesk_training.loop.checkpoint import Parts
from sketchdesk_training.loop.descent import AveragedDescent, Descent, mixed_precision
from sketchdesk_training.munit.networks import STYLE, Munit
from sketchdesk_training.patch_critic import PatchCritic

IMAGE_WEIGHT = 10  # of rebuilding a picture; the critics' verdicts and the two codes each weigh 1
PAPER = -0.75  # where bare paper lies, clear of the flat end of the decoder's tanh

Stream = Callable[[int], Tensor]  # from a step to (crops, 1, side, side) of normalised darkness


def as_picture(darkness: Tensor) -> Tensor:
    return (darkness + PAPER).clamp(-1, 1)


def as_darkness(picture: Tensor) -> Tensor:
    return picture - PAPER


class MunitTrainer:
    def __init__(self, streams: Sequence[Stream], recipe: Texture, seed: int, device: torch.device) -> None:
        self._streams, self._seed, self._device = streams, seed, device
        network = Munit(recipe.width, recipe.layers)
        self._domains = network.first, network.second
        self._critics = nn.ModuleList(PatchCritic(1, recipe.width, recipe.scales, recipe.depth, False) for _ in streams)
        for offset, part in enumerate((network, self._critics)):
            randomise(part, seed + offset)
            placed(part, device)
        drawing, judging = (
            {"adam": torch.optim.Adam(part.parameters(), recipe.learning_rate, ADAM_BETAS, weight_decay=1e-4)}
            for part in (network, self._critics)
        )
        self._drawing, self._judging = AveragedDescent(network, drawing), Descent(self._critics, judging)
        self.product = self._drawing.average
        self.parts: Parts = {**self._drawing.parts, **self._judging.parts_as("critics")}

    def step(self, step: int) -> dict[str, float]:
        real = [as_picture(stream(step).to(self._device)) for stream in self._streams]
        noise = np.random.default_rng([self._seed, step]).standard_normal((2, len(real[0]), STYLE), np.float32)
        styles, fakes = torch.from_numpy(noise).to(self._device), list[Tensor]()

        def drawing() -> Tensor:
            terms = []
            for side, (own, other) in enumerate((self._domains, self._domains[::-1])):
                with mixed_precision(self._device):
                    content = own.content(real[side])
                    rebuilt, fake = own.decode(content, own.style(real[side])), other.decode(content, styles[side])
                    terms += [
                        IMAGE_WEIGHT * functional.l1_loss(rebuilt, real[side]),
                        functional.l1_loss(other.content(fake).float(), content.float()),
                        functional.l1_loss(other.style(fake).float(), styles[side]),
                        self._distance(1 - side, fake, 1),
                    ]
                fakes.insert(0, fake.detach())
            return torch.stack(terms).sum()

        def judging() -> Tensor:
            with mixed_precision(self._device):
                terms = [self._distance(side, real[side], 1) + self._distance(side, fakes[side], 0) for side in (0, 1)]
            return torch.stack(terms).sum()

        return {"loss": self._drawing.optimise(drawing, step), "critic_loss": self._judging.optimise(judging)}

    def validate(self) -> dict[str, float]:
        """No loss says whether a texture looks real. What matters to training is checked when pages are converted."""
        return {}

    def _distance(self, side: int, pictures: Tensor, verdict: float) -> Tensor:
        """The least-squares GAN loss, summed over the scales."""
        return torch.stack([(found - verdict).square().mean() for found in self._critics[side](pictures)[0]]).sum()
