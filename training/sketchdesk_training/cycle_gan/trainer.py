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
from sketchdesk_training.loop.descent import Descent

BETAS = (0.0, 0.9)
SIDES = (0, 1)


class GanTrainer:
    def __init__(
        self, network: CycleSketchGan, domains: Sequence[Domain], preset: Preset, seed: int, device: torch.device
    ) -> None:
        self.product: nn.Module = network.to(device)
        self._generators, self._domains, self._preset = network.into, domains, preset
        self._seed, self._device = seed, device
        self._critics = nn.ModuleList(Critic(preset.critic_channels, network.points) for _ in domains)
        randomise(self._critics, seed + 1)
        self._critics.to(device)
        # Critics that start behind their generators must catch up before their word is worth anything.
        critic_rate = max(preset.learning_rate, 3e-4 * bool(preset.warm_start))
        self._drawing, self._judging = (
            Descent(part, {"adam": torch.optim.Adam(part.parameters(), rate, BETAS)})
            for part, rate in ((network, preset.learning_rate), (self._critics, critic_rate))
        )
        self.parts: Parts = {**self._drawing.parts, **self._judging.parts_as("critics")}

    def step(self, step: int) -> dict[str, float]:
        rng = np.random.default_rng([self._seed, step])
        torch_rng = torch.Generator().manual_seed(int(rng.integers(2**62)))
        losses = {}

        def batches() -> list[Tensor]:
            return [domain.batch(self._preset.batch, rng).to(self._device) for domain in self._domains]

        def judging() -> Tensor:
            real = batches()
            with torch.no_grad():
                fake = self._translated(real, torch_rng)
            each = [
                critic_loss(self._critics[side], noised(real[side], torch_rng), fake[side], torch_rng) for side in SIDES
            ]
            return torch.stack(each).sum()

        def drawing() -> Tensor:
            real = batches()
            fake = self._translated(real, torch_rng)
            cycle = self._cycle_loss(real, fake, torch_rng)
            losses["loss"] = cycle.item()
            judged = torch.stack([self._critics[side](fake[side]).mean() for side in SIDES]).sum()
            return self._preset.cycle_weight * cycle - judged

        for _ in range(self._preset.critic_steps):
            losses["critic_loss"] = self._judging.optimise(judging)
        self._drawing.optimise(drawing)
        return losses

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        """The cycle loss does not rank models: one that changes nothing would win."""
        real = [domain.tensor(domain.held_out).to(self._device) for domain in self._domains]
        return {"held_out_loss": round(self._cycle_loss(real, self._translated(real, None), None).item(), 4)}

    def _translated(self, real: list[Tensor], torch_rng: torch.Generator | None) -> list[Tensor]:
        """For each side, drawings of it that were made from the other's."""
        return [self._generators[side](real[1 - side], torch_rng).sample(torch_rng) for side in SIDES]

    def _cycle_loss(self, real: list[Tensor], fake: list[Tensor], torch_rng: torch.Generator | None) -> Tensor:
        returned = [self._generators[side](fake[1 - side], torch_rng).nll(real[side]) for side in SIDES]
        return torch.stack(returned).sum()
