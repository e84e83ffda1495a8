"""Parts that several networks share."""

import torch
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval


def convolution(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(before, after, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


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
