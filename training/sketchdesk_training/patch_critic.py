"""The critic that MUNIT and SPADE share: it judges each patch of a picture, at several scales."""

from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.layers import SpectralConv, instance_norm

LEAK = 0.2


class PatchCritic(nn.Module):
    def __init__(self, planes: int, width: int, scales: int, depth: int, spectral: bool) -> None:
        """SPADE's critic is `spectral`, with instance norm and a last layer of stride 1. MUNIT's has no norm."""
        super().__init__()
        self._spectral = spectral
        sizes = list(pairwise([planes, *(width * 2**level for level in range(depth))]))

        def layer(index: int, before: int, after: int) -> nn.Conv2d:
            if spectral and index:
                return SpectralConv(before, after, 4, 2 if index < depth - 1 else 1, 2)
            return nn.Conv2d(before, after, 4, 2, 1)

        self.scales = nn.ModuleList(
            nn.ModuleList(layer(index, *size) for index, size in enumerate(sizes)) for _ in range(scales)
        )
        self.heads = nn.ModuleList(
            nn.Conv2d(sizes[-1][1], 1, 4 if spectral else 1, 1, 2 * spectral) for _ in self.scales
        )

    def forward(self, pictures: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """Each scale's verdicts, and every layer's features."""
        verdicts, seen = [], []
        for layers, head in zip(self.scales, self.heads, strict=True):
            features = pictures
            for index, layer in enumerate(layers.children()):
                features = layer(features)
                features = functional.leaky_relu(
                    instance_norm(features) if self._spectral and index else features, LEAK
                )
                seen.append(features)
            verdicts.append(head(features).float())
            pictures = functional.avg_pool2d(pictures, 3, 2, 1, count_include_pad=False)
        return verdicts, seen
