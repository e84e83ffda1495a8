"""The discriminators, and the WGAN-GP loss that trains them."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.models.cycle_gan import LEAK
from sketchdesk.models.layers import uniform

PENALTY = 10
JITTER = 0.01
SIDE = 32  # of the pictures that a critic sees


class Critic(nn.Module):
    """The paper's. It reads stroke-5 as a picture 5 wide. With no padding, 50 points become 46, 19, 5 and 1."""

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


class PictureCritic(nn.Module):
    """Sees the drawing, so it knows where parts lie, which the moves show only once they are summed."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.AvgPool2d(2, 1, 1),  # a line that is a pixel out still has a gradient
            *(
                part
                for sizes in ((1, 12), (12, 24), (24, 48))
                for part in (nn.Conv2d(*sizes, 4, 2, 1), nn.LeakyReLU(LEAK))
            ),
            nn.Flatten(),
            nn.Linear(48 * (SIDE // 8) ** 2, 1),
        )

    def forward(self, pictures: Tensor) -> Tensor:
        scores: Tensor = self.layers(pictures[:, None]).flatten()
        return scores


def noised(real: Tensor, rng: torch.Generator) -> Tensor:
    """Blurs what is exact in real drawings, so that the critic cannot tell them by that alone (7)."""
    is_exact = torch.cat([real[..., 2 + Pen.ENDED, None].expand(-1, -1, 2), torch.ones_like(real[..., 2:])], -1)
    return real + is_exact * JITTER * (2 * uniform(real.shape, rng) - 1)


def critic_loss(critic: nn.Module, real: Tensor, fake: Tensor, rng: torch.Generator) -> Tensor:
    between = real.lerp(fake, uniform((len(real), 1, 1), rng)).requires_grad_()
    (slope,) = torch.autograd.grad(critic(between).sum(), between, create_graph=True)
    of_fake, of_real = critic(torch.cat([fake, real])).view(2, -1).mean(1)
    loss: Tensor = of_fake - of_real + PENALTY * (slope.flatten(1).norm(dim=1) - 1).square().mean()
    return loss
