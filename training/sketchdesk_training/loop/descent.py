"""Gradient descent on one network."""

import operator
from collections.abc import Callable, Mapping
from copy import deepcopy

import torch
from torch import Tensor, nn

from sketchdesk.models.device import has_fast_bfloat16
from sketchdesk_training.loop.checkpoint import Parts
from sketchdesk_training.loop.muon import Muon
from sketchdesk_training.loop.ranks import shared

AVERAGED_STEPS = 200

Optimisers = Mapping[str, torch.optim.Optimizer]


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 has float32's range, so no loss needs scaling."""
    return torch.autocast(device.type, torch.bfloat16, has_fast_bfloat16(device))


def muon_and_adam(network: nn.Module, pace: float) -> Optimisers:
    """Muon moves the hidden layers, and Adam the heads, embeddings and norms. Frozen weights are left alone."""
    layers = (layer for name, layer in network.named_modules() if not name.endswith("head"))
    is_hidden = {id(layer.weight) for layer in layers if isinstance(layer, nn.Conv2d | nn.Linear)}
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    hidden, rest = ([weight for weight in weights if (id(weight) in is_hidden) == kind] for kind in (True, False))
    return {
        "muon": Muon(hidden, lr=0.02 * pace, weight_decay=0.015),
        "adam": torch.optim.AdamW(rest, lr=0.004 * pace, betas=(0.9, 0.99), weight_decay=0.01),
    }


class Descent:
    """The network must be on its device already. Under torchrun, every process gets the weights of rank 0."""

    def __init__(
        self, network: nn.Module, optimisers: Optimisers, longest_gradient: float | None = None, is_shared: bool = True
    ) -> None:
        self._network, self._optimisers, self._longest_gradient = network, optimisers, longest_gradient
        self._shared = shared(network) if is_shared else operator.call
        self._weights = [weight for weight in network.parameters() if weight.requires_grad]
        self.parts: Parts = {"network": network, **optimisers}

    def optimise(self, compute: Callable[[], Tensor], step: int = 0) -> float:
        """One step down the loss that `compute` returns. Other networks in that loss stay as they are."""
        self._network.zero_grad()
        loss: Tensor = self._shared(compute)
        loss.backward(inputs=self._weights)
        if self._longest_gradient:
            nn.utils.clip_grad_norm_(self._weights, self._longest_gradient)
        for optimiser in self._optimisers.values():
            optimiser.step()
        return loss.item()

    def parts_as(self, name: str) -> Parts:
        """For a trainer that has more than one network."""
        return {f"{name}-{key}": part for key, part in self.parts.items()}


class AveragedDescent(Descent):
    """A running average of the weights is steadier than the last of them, so a run is usable whenever it stops."""

    def __init__(self, network: nn.Module, optimisers: Optimisers) -> None:
        super().__init__(network, optimisers, longest_gradient=1)
        self.average = deepcopy(network).eval()
        self.parts = {**self.parts, "average": self.average}

    def optimise(self, compute: Callable[[], Tensor], step: int = 0) -> float:
        loss = super().optimise(compute)
        means, latest = (
            [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]
            for network in (self.average, self._network)
        )
        torch._foreach_lerp_(means, latest, max(8 / (step + 8), 1 / AVERAGED_STEPS))
        return loss
