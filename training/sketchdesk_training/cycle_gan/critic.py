"""The paper's discriminator, and the WGAN-GP loss that trains it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.models.cycle_gan import LEAK

PENALTY = 10
JITTER = 0.01


class Critic(nn.Module):
    """Reads stroke-5 as a picture 5 wide. With no padding, 50 points become 46, 19, 5 and 1."""

    def __init__(self, channels: Sequence[int], points: int) -> None:
        super().__init__()
        first, second, third = channels
        left = ((points - 4 - 10) // 2 + 1 - 10) // 2 + 1
        self.layers = nn.Sequential(
            nn.Conv2d(1, first, 5),
            nn.LeakyReLU(LEAK),
            nn.Conv2d(first, second, (10, 1), 2),
            nn.InstanceNorm2d(second, affine=True),
            nn.LeakyReLU(LEAK),
            nn.Conv2d(second, third, (10, 1), 2),
            nn.InstanceNorm2d(third, affine=True),
            nn.LeakyReLU(LEAK),
            nn.Conv2d(third, 1, (left, 1)),
        )

    def forward(self, drawings: Tensor) -> Tensor:
        scores: Tensor = self.layers(drawings[:, None]).flatten()
        return scores


def noised(real: Tensor, rng: torch.Generator) -> Tensor:
    """Blurs what is exact in real drawings, so that the critic cannot tell them by that alone (7)."""
    is_exact = torch.cat([real[..., 2 + Pen.ENDED, None].expand(-1, -1, 2), torch.ones_like(real[..., 2:])], -1)
    return real + is_exact * JITTER * (2 * torch.rand(real.shape, generator=rng).to(real) - 1)


def critic_loss(critic: nn.Module, real: Tensor, fake: Tensor, rng: torch.Generator) -> Tensor:
    between = real.lerp(fake, torch.rand((len(real), 1, 1), generator=rng).to(real)).requires_grad_()
    (slope,) = torch.autograd.grad(critic(between).sum(), between, create_graph=True)
    loss: Tensor = (
        critic(fake).mean() - critic(real).mean() + PENALTY * (slope.flatten(1).norm(dim=1) - 1).square().mean()
    )
    return loss
