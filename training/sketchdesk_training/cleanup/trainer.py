"""Teaches a simplifier to find the lines in roughs, against a critic if the preset has one."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.catalogue import SIMPLIFIERS, Simplifier
from sketchdesk.models.layers import randomise
from sketchdesk.models.line_net import Plane
from sketchdesk_training.cleanup.batches import VALIDATION_PAGES, Batches
from sketchdesk_training.cleanup.presets import ADAM_BETAS, PUBLISHED_RATE, Preset
from sketchdesk_training.loop.checkpoint import Parts
from sketchdesk_training.loop.descent import AveragedDescent, Descent, mixed_precision, muon_and_adam
from sketchdesk_training.patch_critic import PatchCritic

MATCHING_WEIGHT = 10  # of the critic's features, against its verdict
CRITIC_SCALES = 2


def untrained(architecture: dict[str, Any], seed: int) -> Simplifier:
    network = SIMPLIFIERS[architecture["name"]](**{key: size for key, size in architecture.items() if key != "name"})
    randomise(network, seed)
    assert network.head.bias is not None
    network.head.bias.data.view(len(Plane), -1)[: Plane.WEIGHT] = -3  # most of a page is paper
    return network


class CleanupTrainer:
    def __init__(self, network: Simplifier, batches: Batches, preset: Preset, seed: int, device: torch.device) -> None:
        self._network: Simplifier = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._batches, self._preset, self._device = batches, preset, device
        optimisers = muon_and_adam(network, preset.pace) if preset.pace else _adam(network, PUBLISHED_RATE)
        self._descent = AveragedDescent(network, optimisers)
        self.product = self._descent.average
        self.parts: Parts = self._descent.parts
        if adversary := preset.adversary:
            self._critic = PatchCritic(3, adversary.width, CRITIC_SCALES, adversary.depth, spectral=True)
            randomise(self._critic, seed + 1)
            self._critic.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
            self._judging = Descent(self._critic, _adam(self._critic, PUBLISHED_RATE * (4 if preset.pace else 1)))
            self.parts = {**self.parts, **self._judging.parts_as("critic")}

    def step(self, step: int) -> dict[str, float]:
        batch, adversary = self._batches.training(step).to(self._device), self._preset.adversary
        if not adversary:
            return {"loss": self._descent.lower(lambda: _loss(self._predict(self._network, batch), batch), step)}
        real, fakes, losses = batch[:, :3], [], {}

        def drawing() -> Tensor:
            planes = self._predict(self._network, batch)
            loss = _loss(planes, batch)
            fakes.append(torch.cat([batch[:, :1], planes[:, : Plane.EXTRA].sigmoid()], 1))
            losses["loss"] = loss.item()
            with mixed_precision(self._device):
                return loss + adversary.weight * fooling_loss(self._critic, real, fakes[0])

        def judging() -> Tensor:
            with mixed_precision(self._device):
                return hinge_loss(self._critic, real, fakes[0].detach())

        self._descent.lower(drawing, step)
        return losses | {"critic_loss": self._judging.lower(judging)}

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        pages = self._validation
        planes = torch.cat([self._predict(self.product, few) for few in pages.split(4)])
        overlap = _dice(planes[:, Plane.LINE].sigmoid(), pages[:, 1 + Plane.LINE])
        # The mean is of logarithms, so that one misjudged black does not decide which checkpoint is best.
        loss = (
            torch.stack([_loss(*few) for few in zip(planes.split(2), pages.split(2), strict=True)]).log().mean().exp()
        )
        return {"validation_loss": round(loss.item(), 4), "line_overlap": round(overlap.item(), 4)}

    @cached_property
    def _validation(self) -> Tensor:
        """A network that can take only one crop at a time is too slow for more than a page or two."""
        is_slow = self._device.type == "cpu" and self._preset.crops.on_cpu == 1
        return self._batches.validation(2 if is_slow else VALIDATION_PAGES).to(self._device)

    def _predict(self, network: nn.Module, pages: Tensor) -> Tensor:
        with mixed_precision(self._device):
            planes: Tensor = network(pages[:, :1].contiguous())
        return planes.float()


def hinge_loss(critic: PatchCritic, real: Tensor, fake: Tensor) -> Tensor:
    verdicts = [both.chunk(2) for both in critic(torch.cat([real, fake]))[0]]
    return torch.stack([(1 - true).relu().mean() + (1 + false).relu().mean() for true, false in verdicts]).mean()


def fooling_loss(critic: PatchCritic, real: Tensor, fake: Tensor) -> Tensor:
    """The critic's verdict, and how far its features of the result lie from those of the target."""
    with torch.no_grad():
        _, wanted = critic(real)
    verdicts, found = critic(fake)
    matching = torch.stack([functional.l1_loss(*both).float() for both in zip(found, wanted, strict=True)]).sum()
    return (MATCHING_WEIGHT * matching - torch.stack([verdict.mean() for verdict in verdicts]).sum()) / len(verdicts)


def _adam(network: nn.Module, rate: float) -> dict[str, torch.optim.Optimizer]:
    return {"adam": torch.optim.Adam(network.parameters(), rate, ADAM_BETAS)}


def _dice(found: Tensor, wanted: Tensor) -> Tensor:
    return (2 * (found * wanted).sum() + 30) / (found.square().sum() + wanted.square().sum() + 30)


def _loss(planes: Tensor, pages: Tensor) -> Tensor:
    """Cross-entropy keeps heights honest, and Dice keeps thin things from drowning in paper."""
    found, wanted = planes.unbind(1), pages.unbind(1)[1:]
    on_line = wanted[Plane.LINE].square()
    loss = 0.3 * (on_line * (found[Plane.WEIGHT] - wanted[Plane.WEIGHT]).abs()).sum() / (on_line.sum() + 30)
    for plane, entropy, dice in ((Plane.LINE, 4, 1), (Plane.SOLID, 2, 0.2), (Plane.EXTRA, 0.7, 0.05)):
        loss = loss + entropy * functional.binary_cross_entropy_with_logits(found[plane], wanted[plane])
        loss = loss + dice * (1 - _dice(found[plane].sigmoid(), wanted[plane]))
    return loss
