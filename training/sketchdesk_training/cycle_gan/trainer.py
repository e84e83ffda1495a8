"""The adversarial training of Cycle Sketch GAN (10)."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from sketchdesk.models.cycle_gan import CycleSketchGan
from sketchdesk.models.layers import randomise
from sketchdesk_training.cycle_gan.critic import Critic, critic_loss, noised
from sketchdesk_training.cycle_gan.domain import Domain
from sketchdesk_training.cycle_gan.presets import Preset
from sketchdesk_training.loop.checkpoint import Parts

BETAS = (0.0, 0.9)


class GanTrainer:
    def __init__(
        self, network: CycleSketchGan, domains: Sequence[Domain], preset: Preset, seed: int, device: torch.device
    ) -> None:
        self.product: nn.Module = network.to(device)
        self._generators, self._domains, self._preset, self._seed, self._device = (
            network.into,
            domains,
            preset,
            seed,
            device,
        )
        self._critics = nn.ModuleList(Critic(preset.critic_channels, network.points) for _ in domains)
        randomise(self._critics, seed + 1)
        self._critics.to(device)
        self._drawing = torch.optim.Adam(network.parameters(), preset.learning_rate, BETAS)
        # Critics that start behind their generators must catch up before their word is worth anything.
        self._judging = torch.optim.Adam(
            self._critics.parameters(), max(preset.learning_rate, 3e-4 * bool(preset.warm_start)), BETAS
        )
        self.parts: Parts = {
            "generators": network,
            "critics": self._critics,
            "drawing": self._drawing,
            "judging": self._judging,
        }

    def step(self, step: int) -> dict[str, float]:
        rng = np.random.default_rng([self._seed, step])
        chance = torch.Generator().manual_seed(int(rng.integers(2**62)))

        def batches() -> list[Tensor]:
            return [domain.batch(self._preset.batch, rng).to(self._device) for domain in self._domains]

        for _ in range(self._preset.critic_steps):
            real = batches()
            with torch.no_grad():
                fake = self._translated(real, chance)
            judged = torch.stack(
                [critic_loss(self._critics[side], noised(real[side], chance), fake[side], chance) for side in (0, 1)]
            ).sum()
            _lower(judged, self._judging)

        real = batches()
        fake = self._translated(real, chance)
        fooling = -torch.stack([self._critics[side](fake[side]).mean() for side in (0, 1)]).sum()
        cycle = self._cycle_loss(real, fake, chance)
        _lower(fooling + self._preset.cycle_weight * cycle, self._drawing)
        return {"loss": cycle.item(), "critic_loss": judged.item()}

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        real = [domain.tensor(domain.held_out).to(self._device) for domain in self._domains]
        return {"validation_loss": round(self._cycle_loss(real, self._translated(real, None), None).item(), 4)}

    def _translated(self, real: list[Tensor], chance: torch.Generator | None) -> list[Tensor]:
        """For each side, drawings of it that were made from the other's."""
        return [self._generators[side](real[1 - side], chance).sample(chance) for side in (0, 1)]

    def _cycle_loss(self, real: list[Tensor], fake: list[Tensor], chance: torch.Generator | None) -> Tensor:
        return torch.stack(
            [self._generators[side](fake[1 - side], chance).surprise(real[side]) for side in (0, 1)]
        ).sum()


def _lower(loss: Tensor, optimiser: torch.optim.Optimizer) -> None:
    optimiser.zero_grad()
    loss.backward(inputs=[weight for group in optimiser.param_groups for weight in group["params"]])
    optimiser.step()
