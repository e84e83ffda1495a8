"""Teaches a simplifier to ink roughs, against a critic if the preset has one."""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from sketchdesk.models.catalogue import SIMPLIFIERS, Simplifier
from sketchdesk.models.device import laid_out, placed
from sketchdesk.models.layers import randomise
from sketchdesk.models.planes import Channel, Plane
from sketchdesk_training.cleanup.batches import Batches
from sketchdesk_training.cleanup.judging import line_f
from sketchdesk_training.cleanup.losses import dice, fooling_loss, hinge_loss, plane_loss, unsteadiness
from sketchdesk_training.cleanup.presets import ADAM_BETAS, PUBLISHED_RATE, Preset
from sketchdesk_training.loop.checkpoint import Parts
from sketchdesk_training.loop.descent import AveragedDescent, Descent, mixed_precision, muon_and_adam
from sketchdesk_training.loop.job import Job
from sketchdesk_training.patch_critic import PatchCritic

VALIDATION_PAGES = 24
CRITIC_SCALES = 2
MOST_JUDGED = 16  # crops in each step; the critic is as slow as the network, and needs less to learn from
EDGE = 24  # pixels around two scans of a rough that are not compared, since each sees a different border


def untrained(architecture: dict[str, Any], seed: int) -> Simplifier:
    network = SIMPLIFIERS[architecture["name"]](**{key: size for key, size in architecture.items() if key != "name"})
    randomise(network, seed)
    assert network.head.bias is not None
    network.head.bias.data.fill_(-3)  # most of a page is paper
    return network


class CleanupTrainer:
    def __init__(self, network: Simplifier, batches: Batches, real: Batches | None, preset: Preset, job: Job) -> None:
        """`real` holds roughs that have no ink, for the preset's `steadiness`."""
        self._device = device = job.processor
        self._network: Simplifier = placed(network, device)
        torch.backends.cudnn.benchmark = True  # every step has the same sizes
        self._batches, self._real, self._preset, self._seed = batches, real, preset, job.seed
        if preset.settled:
            for norm in (module for module in network.modules() if isinstance(module, nn.BatchNorm2d)):
                norm.eval()
        optimisers = muon_and_adam(network, preset.pace) if preset.pace else _adam(network, PUBLISHED_RATE)
        self._descent = AveragedDescent(network, optimisers)
        self.product = self._descent.average
        self.parts: Parts = self._descent.parts
        if adversary := preset.adversary:
            self._critic = PatchCritic(3, adversary.width, CRITIC_SCALES, adversary.depth, spectral=True)
            randomise(self._critic, job.seed + 1)
            placed(self._critic, device)
            self._judging = Descent(self._critic, _adam(self._critic, PUBLISHED_RATE * (4 if preset.pace else 1)))
            self.parts = {**self.parts, **self._judging.parts_as("critic")}

    def step(self, step: int) -> dict[str, float]:
        (channels, wanted), adversary = self._batches.training(step), self._preset.adversary
        losses: dict[str, Tensor] = {}
        judged: list[Tensor] = []

        def drawing() -> Tensor:
            if self._real:
                logits, losses["unsteadiness"] = self._with_rescans(channels, self._real.training(step)[0], step)
            else:
                logits = self._predict(self._network, channels)
            losses["loss"] = plane_loss(logits, wanted)
            total = losses["loss"] + self._preset.steadiness * losses.get("unsteadiness", 0)
            if not adversary:
                return total
            dark, picture = channels[:MOST_JUDGED, Channel.DARK, None], np.s_[:MOST_JUDGED, : Plane.SOLID]
            judged.extend(torch.cat([dark, ink], 1) for ink in (wanted[picture], logits[picture].sigmoid()))
            with mixed_precision(self._device):
                return total + adversary.weight * fooling_loss(self._critic, *judged)

        def judging() -> Tensor:
            with mixed_precision(self._device):
                return hinge_loss(self._critic, judged[0], judged[1].detach())

        self._descent.optimise(drawing, step)
        found = {name: loss.item() for name, loss in losses.items()}
        return found | ({"critic_loss": self._judging.optimise(judging)} if adversary else {})

    def _with_rescans(self, channels: Tensor, real: Tensor, step: int) -> tuple[Tensor, Tensor]:
        """The answer for `channels`, and how far that for real roughs changes when they are scanned again."""
        rng = np.random.default_rng([self._seed, step, 1])
        shift, gain, grain = rng.integers(-8, 9, 2).tolist(), rng.uniform(0.88, 1.12), rng.uniform(0, 0.05)
        noise = torch.from_numpy(rng.standard_normal(real.shape[2:], np.float32) * np.float32(grain)).to(real.device)
        rescanned = real.roll(shift, (2, 3)) * gain
        rescanned[:, Channel.DARK] += noise
        with torch.no_grad():
            first = self._predict(self.product, real).roll(shift, (2, 3))
        logits, second = self._predict(self._network, torch.cat([channels, rescanned])).split(
            [len(channels), len(real)]
        )
        return logits, unsteadiness(*(scan[..., EDGE:-EDGE, EDGE:-EDGE] for scan in (second, first)))

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        channels, wanted = self._validation
        logits = torch.cat([self._predict(self.product, few) for few in channels.split(4)])
        overlap = dice(logits.sigmoid(), wanted).tolist()
        # The mean is of logarithms, so that one misjudged black does not decide which checkpoint is best.
        losses = torch.stack([plane_loss(*few) for few in zip(logits.split(2), wanted.split(2), strict=True)])
        # A loss that refines a settled model serves what this one cannot see, so such a run keeps its last weights.
        is_refining = self._preset.settled and (self._preset.adversary or self._preset.steadiness)
        scores = {"held_out_loss" if is_refining else "validation_loss": losses.log().mean().exp().item()}
        scores |= {"ink_overlap": overlap[Plane.INK], "line_overlap": overlap[Plane.LINE]}
        scores |= {"f": line_f(channels, logits, wanted)} if self._preset.adapts else {}
        return {name: round(score, 4) for name, score in scores.items()}

    @cached_property
    def _validation(self) -> tuple[Tensor, Tensor]:
        """A network that can take only one crop at a time is too slow for more than a page or two."""
        if self._device.type != "cpu":
            return self._batches.validation(VALIDATION_PAGES * (1 if self._preset.adapts else 5))
        return self._batches.validation(2 if self._preset.batch.on_cpu.count == 1 else VALIDATION_PAGES)

    def _predict(self, network: nn.Module, channels: Tensor) -> Tensor:
        with mixed_precision(self._device):
            logits: Tensor = network(laid_out(channels))
        return logits.float()


def _adam(network: nn.Module, rate: float) -> dict[str, torch.optim.Optimizer]:
    return {"adam": torch.optim.Adam(network.parameters(), rate, ADAM_BETAS)}
