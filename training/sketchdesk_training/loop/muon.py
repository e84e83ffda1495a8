"""Muon (Jordan et al., 2024), which reaches a given loss in fewer steps than Adam on small networks.

torch's own takes no convolution kernels, and always works in bfloat16, which many CPUs only emulate.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from sketchdesk.models.device import has_fast_bfloat16

MOMENTUM = 0.95


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            alike = defaultdict(list)  # a GPU takes as long over one small matrix as over a stack of them
            for weight in group["params"]:
                if "velocity" not in self.state[weight]:
                    self.state[weight]["velocity"] = torch.zeros(weight.shape, device=weight.device)
                velocity = self.state[weight]["velocity"].lerp_(weight.grad, 1 - MOMENTUM)
                alike[weight.shape].append((weight, weight.grad.lerp(velocity, MOMENTUM)))
            for members in alike.values():
                updates = _orthogonalised(torch.stack([update for _, update in members]).flatten(2))
                for (weight, _), update in zip(members, updates, strict=True):
                    weight.mul_(1 - group["lr"] * group["weight_decay"])
                    weight.sub_(update.reshape(weight.shape), alpha=group["lr"])


def _orthogonalised(stack: Tensor) -> Tensor:
    """Newton-Schulz steps that push every singular value of each matrix towards 1."""
    if stack.shape[1] > stack.shape[2]:
        return _orthogonalised(stack.mT).mT
    stack = stack / (stack.norm(dim=(1, 2), keepdim=True) + 1e-7)
    if has_fast_bfloat16(stack.device):
        stack = stack.bfloat16()
    for _ in range(4):
        gram = stack @ stack.mT
        stack = torch.baddbmm(stack, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), stack, beta=3.4445)
    return stack
