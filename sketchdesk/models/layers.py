"""Parts that several networks share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval


def convolution(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(before, after, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def store_as(module: nn.Module, child: str, stored: str) -> None:
    """Gives a child's weights another name in model files and checkpoints, whose keys must never change."""

    def rename(weights: dict[str, Tensor], old: str, new: str) -> None:
        for key in [key for key in weights if key.startswith(f"{old}.")]:
            weights[new + key.removeprefix(old)] = weights.pop(key)

    module.register_state_dict_post_hook(
        lambda _, weights, prefix, __: rename(weights, prefix + child, prefix + stored)
    )
    module.register_load_state_dict_pre_hook(
        lambda _, weights, prefix, *__: rename(weights, prefix + stored, prefix + child)
    )


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = nn.Sequential(convolution(channels, channels), convolution(channels, channels))

    def forward(self, features: Tensor) -> Tensor:
        refined: Tensor = features + self.body(features)
        return refined


def embedding(count: int, width: int) -> nn.Embedding:
    """Zero until `randomise`. torch's own start, on the meta device, would load its compiler and cost over a second."""
    return nn.Embedding(count, width, _weight=torch.zeros(count, width))


def uniform(shape: Sequence[int], rng: torch.Generator) -> Tensor:
    """From 0 to 1, drawn on the generator's own device."""
    return torch.rand(shape, generator=rng, device=rng.device)


def instance_norm(features: Tensor) -> Tensor:
    """On a CPU, a batch norm of each sample keeps the channels-last layout, and is twice as fast as torch's own."""
    if not features.is_cpu:
        return functional.instance_norm(features)
    return torch.cat([torch.batch_norm(one, None, None, None, None, True, 0, 1e-5, True) for one in features.split(1)])


class SpectralConv(nn.Conv2d):
    """Divided by its largest singular value. torch's own wrapper draws on a generator that other threads share."""

    direction: Tensor

    def reset_parameters(self) -> None:
        super().reset_parameters()
        self.register_buffer("direction", torch.ones(self.out_channels))

    def forward(self, features: Tensor) -> Tensor:
        matrix = self.weight.flatten(1)
        with torch.autocast(features.device.type, enabled=False):
            with torch.no_grad():
                inward = functional.normalize(self.direction @ matrix, dim=0)
                if self.training:
                    self.direction.copy_(functional.normalize(matrix @ inward, dim=0))
            kernel = self.weight / (matrix @ inward).norm()
        convolved: Tensor = self._conv_forward(features, kernel, self.bias)
        return convolved


def fold_batch_norm(network: nn.Module) -> None:
    """For inference only: the same outputs with half the passes over memory."""
    for module in list(network.eval().modules()):
        match list(module.children()):
            case [nn.Conv2d() as layer, nn.BatchNorm2d() as norm, _] if isinstance(module, nn.Sequential):
                module[0], module[1] = fuse_conv_bn_eval(layer, norm), nn.Identity()


@torch.no_grad()
def randomise(network: nn.Module, seed: int) -> None:
    """Weights to train from. They come from `seed` alone, whatever other threads do with torch's own generator."""
    generator = torch.Generator().manual_seed(seed)
    for module in network.modules():
        if isinstance(module, nn.Conv2d | nn.Linear):
            nn.init.kaiming_uniform_(module.weight, 5**0.5, generator=generator)
            if module.bias is not None:
                module.bias.zero_()
        elif isinstance(module, nn.Embedding):
            module.weight.normal_(0, 0.1, generator=generator)
