"""The adversarial training of the paper's generators (10)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sketchdesk.models.cycle_gan import CycleSketchGan
from sketchdesk.models.layers import randomise
from sketchdesk_training.cycle_gan.critic import Critic, critic_loss, noised
from sketchdesk_training.cycle_gan.domain import Domain, augmented
from sketchdesk_training.cycle_gan.presets import Preset
from sketchdesk_training.loop.checkpoint import Parts
from sketchdesk_training.loop.descent import Descent
from sketchdesk_training.stacks import step_rng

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
        self._drawing, self._judging = (
            Descent(part, {"adam": torch.optim.Adam(part.parameters(), preset.learning_rate, BETAS)})
            for part in (network, self._critics)
        )
        self.parts: Parts = {**self._drawing.parts, **self._judging.parts_as("critics")}

    def step(self, step: int) -> dict[str, float]:
        rng, losses = step_rng(self._seed, step, self._device), {}

        def batches() -> list[Tensor]:
            return [domain.stroke5(augmented(domain.some(self._preset.batch, rng), rng)) for domain in self._domains]

        def judging() -> Tensor:
            real = batches()
            with torch.no_grad():
                fake = self._translated(real, rng)
            each = [critic_loss(self._critics[side], noised(real[side], rng), fake[side], rng) for side in SIDES]
            return torch.stack(each).sum()

        def drawing() -> Tensor:
            real = batches()
            fake = self._translated(real, rng)
            cycle = self._cycle_loss(real, fake, rng)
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
        real = [domain.stroke5(domain.held_out) for domain in self._domains]
        return {"held_out_loss": round(self._cycle_loss(real, self._translated(real, None), None).item(), 4)}

    def _translated(self, real: list[Tensor], rng: torch.Generator | None) -> list[Tensor]:
        """For each side, drawings of it that were made from the other's."""
        return [self._generators[side](real[1 - side], rng).sample(rng) for side in SIDES]

    def _cycle_loss(self, real: list[Tensor], fake: list[Tensor], rng: torch.Generator | None) -> Tensor:
        returned = [self._generators[side](fake[1 - side], rng).nll(real[side]) for side in SIDES]
        return torch.stack(returned).sum()
