"""Gradient descent on one network, for every trainer that is not adversarial."""

from copy import deepcopy

import torch
from torch import Tensor, nn

from sketchdesk_training.loop.checkpoint import Parts
from sketchdesk_training.loop.muon import Muon

AVERAGED_STEPS = 200


class Descent:
    """Muon moves the hidden layers, and Adam the heads, embeddings and norms. Frozen weights are left alone."""

    def __init__(self, network: nn.Module, pace: float) -> None:
        self._network = network
        # A running average of the weights is steadier than the last of them, so a run is usable whenever it stops.
        self.average = deepcopy(network).eval()
        layers = (layer for name, layer in network.named_modules() if not name.endswith("head"))
        is_hidden = {id(layer.weight) for layer in layers if isinstance(layer, nn.Conv2d | nn.Linear)}
        self._weights = [weight for weight in network.parameters() if weight.requires_grad]
        hidden, rest = (
            [weight for weight in self._weights if (id(weight) in is_hidden) == kind] for kind in (True, False)
        )
        self._optimisers = {
            "muon": Muon(hidden, lr=0.02 * pace, weight_decay=0.015),
            "adam": torch.optim.AdamW(rest, lr=0.004 * pace, betas=(0.9, 0.99), weight_decay=0.01),
        }
        self.parts: Parts = {"network": network, "average": self.average, **self._optimisers}

    def lower(self, loss: Tensor, step: int) -> dict[str, float]:
        self._network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._weights, 1)
        for optimiser in self._optimisers.values():
            optimiser.step()
        for mean, latest in zip(self.average.state_dict().values(), self._network.state_dict().values(), strict=True):
            if mean.is_floating_point():
                mean.lerp_(latest, max(8 / (step + 8), 1 / AVERAGED_STEPS))
        return {"loss": loss.item()}
