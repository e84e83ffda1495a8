"""Teaches a `LineNet` to find lines in synthetic roughs."""

from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.device import has_fast_bfloat16
from sketchdesk.models.layers import randomise
from sketchdesk.models.line_net import LineNet, Plane
from sketchdesk_training.cleanup.batches import Batches
from sketchdesk_training.loop.descent import Descent

VALIDATION_PAGES = 16


def untrained(channels: tuple[int, ...], seed: int) -> LineNet:
    network = LineNet(channels)
    randomise(network, seed)
    assert network.head.bias is not None
    network.head.bias.data[: 4 * Plane.WEIGHT] = -3  # most of a page is paper
    return network


class CleanupTrainer:
    def __init__(self, network: LineNet, batches: Batches, pace: float, device: torch.device) -> None:
        self._network: LineNet = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._batches, self._device = batches, device
        self._descent = Descent(network, pace)
        self.parts, self.product = self._descent.parts, self._descent.average

    def step(self, step: int) -> dict[str, float]:
        return self._descent.lower(_loss(*self._predict(self._network, self._batches.training(step))), step)

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        planes, targets = self._predict(self.product, self._validation)
        overlap = _dice(planes[:, Plane.LINE].sigmoid(), targets[:, Plane.LINE])
        return {"validation_loss": round(_loss(planes, targets).item(), 4), "line_overlap": round(overlap.item(), 4)}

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
