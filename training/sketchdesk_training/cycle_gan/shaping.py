"""The adversarial and cycle training of the compact generators.

Losses compare shapes and not sequences, since two people draw one thing in different orders. A keeping loss pulls the
result onto its source, and the critics are what stop it from ceasing to be the target on the way.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.models.layers import randomise, uniform
from sketchdesk.models.paths import distances, ink_density, spread, steps
from sketchdesk.models.shape_gan import PROBES, ShapeGan
from sketchdesk.translation.normal import NEAR
from sketchdesk_training import stacks
from sketchdesk_training.cycle_gan.critic import SIDE, Critic, PictureCritic, critic_loss
from sketchdesk_training.cycle_gan.domain import Domain
from sketchdesk_training.cycle_gan.presets import Preset
from sketchdesk_training.loop.checkpoint import Parts
from sketchdesk_training.loop.descent import AveragedDescent, Descent

BETAS = (0.5, 0.9)
CRITIC_PACE = 2  # times the generators' learning rate, in place of more steps
PROTOTYPE_PACES = 3, 0.01  # the same, for the points of cold and of warm prototypes. More makes lines zigzag
EXPLORING = 0.06  # a prototype that misses by this much more than the nearest is still trained now and then
SIDES = (0, 1)


class ShapeGanTrainer:
    def __init__(
        self,
        network: ShapeGan,
        domains: Sequence[Domain],
        examples: Sequence[Tensor],
        preset: Preset,
        seed: int,
        device: torch.device,
    ) -> None:
        """`examples[i]` are the drawings of `domains[i]` that its critics take as real."""
        self._generators, self._domains, self._examples = network.to(device).generators, domains, examples
        self._preset, self._seed, self._device = preset, seed, device
        self._critics = [(Critic(preset.critic_channels, network.points), PictureCritic()) for _ in SIDES]
        critics = nn.ModuleList(critic for pair in self._critics for critic in pair)
        randomise(critics, seed + 1)
        critics.to(device)
        rate, named = preset.learning_rate, dict(network.named_parameters())
        prototypes = [named.pop(name) for name in list(named) if name.endswith("prototypes")]
        pace = PROTOTYPE_PACES[preset.warm_start]
        groups: list[dict[str, Any]] = [{"params": list(named.values())}, {"params": prototypes, "lr": pace * rate}]
        adam = partial(torch.optim.Adam, betas=BETAS, fused=True)
        self._drawing = AveragedDescent(network, {"adam": adam(groups, rate)})
        self._judging = Descent(critics, {"adam": adam(critics.parameters(), CRITIC_PACE * rate)})
        self.parts: Parts = {**self._drawing.parts, **self._judging.parts_as("critics")}
        self.product = self._drawing.average

    def step(self, step: int) -> dict[str, float]:
        rng, batch = stacks.step_rng(self._seed, step, self._device), self._preset.batch
        fakes: list[list[Tensor]] = []

        def drawing() -> Tensor:
            losses = []
            for side in SIDES:
                loss, fake = self._generator_loss(side, _varied(self._domains[1 - side].some(batch, rng), rng), rng)
                losses.append(loss)
                fakes.append([view.detach() for view in fake])
            return torch.stack(losses).mean()

        def judging() -> Tensor:
            losses = []
            for side, examples in enumerate(self._examples):
                real = self._views(side, *stacks.paths(examples[stacks.any_of(len(examples), batch, rng)]), rng)
                losses += [critic_loss(*each, rng) for each in zip(self._critics[side], real, fakes[side], strict=True)]
            return torch.stack(losses).mean()

        return {"loss": self._drawing.optimise(drawing, step), "critic_loss": self._judging.optimise(judging)}

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        """It does not rank models: one that changes nothing would win."""
        assert isinstance(self.product, ShapeGan)
        kept = []
        for generator, domain in zip(self.product.generators, reversed(self._domains), strict=True):
            probes = spread(*stacks.paths(domain.held_out), PROBES)
            gaps = distances(probes, *generator(probes))
            kept.append((gaps <= NEAR).float().mean())
        return {"held_out_kept": round(torch.stack(kept).mean().item(), 3)}

    def _generator_loss(self, side: int, source: Tensor, rng: torch.Generator) -> tuple[Tensor, list[Tensor]]:
        preset, there, back = self._preset, self._generators[side], self._generators[1 - side]
        probes = spread(*stacks.paths(source), PROBES)
        misses = there.misses(probes)
        choice = (misses + EXPLORING * uniform(misses.shape, rng)).argmin(1)
        points, down = there(probes, choice)
        views = self._views(side, points, down, rng)
        judged = [
            weight * critic(view).mean()
            for weight, critic, view in zip(preset.critic_weights, self._critics[side], views, strict=True)
        ]

        result = spread(points, down, PROBES)
        low, high = result.detach().amin(1, keepdim=True), result.detach().amax(1, keepdim=True)
        centre, size = (low + high) / 2, (high - low).amax(2, keepdim=True).clamp(0.1)
        returned, returned_down = back((result - centre) / size)
        cycle = _missed(probes, returned * size + centre, returned_down)

        start = steps(there.placed(probes, choice).detach())
        strain = (steps(points) - start).square().sum(2) / (start.norm(dim=2) + 0.03)
        loss = (
            preset.keeping_weight * _missed(probes, points, down)
            + preset.cycle_weight * cycle
            + preset.bending_weight * (strain * (0.2 + 0.8 * down.detach())).sum(1).mean()
            - torch.stack(judged).sum()
        )
        return loss, views

    def _views(self, side: int, points: Tensor, down: Tensor, rng: torch.Generator) -> list[Tensor]:
        """What each critic is shown. Real and made drawings are varied alike, so that it cannot learn the real ones."""
        place = torch.arange(1, down.shape[1] + 1, device=down.device)
        stack = torch.cat([points, torch.where(down > 0.5, Pen.DOWN.value, Pen.UP.value)[..., None]], 2)
        stack = _varied(stacks.padded(stack, (place * (down > 0.5)).amax(1)), rng)
        moves, slope = self._domains[side].stroke5(stack), (down - down.detach())[..., None]
        moves = torch.cat([moves[..., :2], moves[..., 2:3] + slope, moves[..., 3:4] - slope, moves[..., 4:]], 2)
        return [moves, ink_density(stack[..., :2], down, SIDE).tanh()]


def _varied(stack: Tensor, rng: torch.Generator) -> Tensor:
    """A few hundred drawings would otherwise be learnt by heart."""
    points = stacks.distorted(stack[..., :2], 0.07, rng)
    return stacks.with_points(stack, stacks.mirrored(points, uniform((len(stack),), rng) < 0.3))


def _missed(probes: Tensor, points: Tensor, down: Tensor) -> Tensor:
    """About the share of `probes` that no line passes near. Those that lie far off hardly pull."""
    squared = distances(probes, points, down).square()
    return (squared / (squared + (1.3 * NEAR) ** 2)).mean()
