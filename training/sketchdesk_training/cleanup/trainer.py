"""Teaches a `LineNet` to find lines in synthetic roughs."""

from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.card import ModelCard
from sketchdesk.models.device import has_fast_bfloat16
from sketchdesk.models.line_net import LineNet, Plane
from sketchdesk_training.cleanup.batches import Batches
from sketchdesk_training.loop.checkpoint import Parts
from sketchdesk_training.loop.muon import Muon

VALIDATION_PAGES = 16
AVERAGED_STEPS = 200


class CleanupTrainer:
    def __init__(self, network: LineNet, batches: Batches, pace: float, card: ModelCard, device: torch.device) -> None:
        self._network: LineNet = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        # A running average of the weights is steadier than the last of them, so a run is usable whenever it stops.
        self.product: nn.Module = deepcopy(network).eval()
        self._batches, self._card, self._device = batches, card, device
        hidden = {name: weight for name, weight in network.named_parameters() if weight.ndim == 4}
        del hidden["head.weight"]
        rest = [weight for name, weight in network.named_parameters() if name not in hidden]
        self._optimisers = {
            "muon": Muon(hidden.values(), lr=0.02 * pace, weight_decay=0.015),
            "adam": torch.optim.AdamW(rest, lr=0.004 * pace, betas=(0.9, 0.99), weight_decay=0.01),
        }
        self.parts: Parts = {"network": network, "average": self.product, **self._optimisers}

    def step(self, step: int) -> dict[str, float]:
        self._network.train().zero_grad()
        loss = _loss(*self._predict(self._network, self._batches.training(step)))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1)
        for optimiser in self._optimisers.values():
            optimiser.step()
        for mean, latest in zip(self.product.state_dict().values(), self._network.state_dict().values(), strict=True):
            if mean.is_floating_point():
                mean.lerp_(latest, max(8 / (step + 8), 1 / AVERAGED_STEPS))
        return {"loss": loss.item()}

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        planes, targets = self._predict(self.product, self._validation)
        overlap = _dice(planes[:, Plane.LINE].sigmoid(), targets[:, Plane.LINE])
        return {"validation_loss": round(_loss(planes, targets).item(), 4), "line_overlap": round(overlap.item(), 4)}

    def card(self, training: dict[str, Any], scores: dict[str, float]) -> ModelCard:
        return replace(self._card, training=self._card.training | training, scores=scores)

    @cached_property
    def _validation(self) -> Tensor:
        return self._batches.validation(VALIDATION_PAGES)

    def _predict(self, network: nn.Module, batch: Tensor) -> tuple[Tensor, Tensor]:
        batch = batch.to(self._device)
        with torch.autocast(self._device.type, torch.bfloat16, has_fast_bfloat16(self._device)):
            planes = network(batch[:, :1].contiguous())
        return planes.float(), batch[:, 1:]


def _dice(found: Tensor, wanted: Tensor) -> Tensor:
    return (2 * (found * wanted).sum() + 30) / (found.square().sum() + wanted.square().sum() + 30)


def _loss(planes: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy keeps heights honest, and Dice keeps thin things from drowning in paper."""
    found, wanted = planes.unbind(1), targets.unbind(1)
    on_line = wanted[Plane.LINE].square()
    loss = 0.3 * (on_line * (found[Plane.WEIGHT] - wanted[Plane.WEIGHT]).abs()).sum() / (on_line.sum() + 30)
    for plane, entropy, dice in ((Plane.LINE, 4, 1), (Plane.SOLID, 2, 0.2), (Plane.EXTRA, 0.7, 0.05)):
        loss = loss + entropy * functional.binary_cross_entropy_with_logits(found[plane], wanted[plane])
        loss = loss + dice * (1 - _dice(found[plane].sigmoid(), wanted[plane]))
    return loss
