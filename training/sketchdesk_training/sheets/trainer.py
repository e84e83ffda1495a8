"""Teaches a sheet finder."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.models.device import laid_out, placed
from sketchdesk.models.layers import randomise
from sketchdesk.models.planes import Surround
from sketchdesk.models.sheet_net import SheetNet
from sketchdesk_training.cleanup.losses import dice
from sketchdesk_training.loop.descent import AveragedDescent, mixed_precision, muon_and_adam
from sketchdesk_training.loop.job import Job
from sketchdesk_training.sheets.scenes import Scenes

BATCH, FRESH, POOL = 8, 2, 256  # scenes in each step, how many more are made for it, and how many it chooses from
VALIDATION_SCENES = 96
PACE = 0.5
CAUTION = 1  # how much worse it is to leave out some of the drawing than to ink some of the desk
WEIGHTS = {Surround.DESK: (4, 0.5), Surround.BINDING: (8, 0.5)}  # of cross-entropy and of Dice


class SheetTrainer:
    def __init__(self, network: SheetNet, scenes: Scenes, job: Job) -> None:
        self._device, self._scenes, self._seed = job.processor, scenes, job.seed
        randomise(network, job.seed)
        self._network = placed(network, self._device)
        self._descent = AveragedDescent(self._network, muon_and_adam(self._network, PACE))
        self.product, self.parts = self._descent.average, self._descent.parts
        self._pool: dict[int, Tensor] = {}

    def step(self, step: int) -> dict[str, float]:
        rng, newest = np.random.default_rng([self._seed, step]), FRESH * step + BATCH
        self._pool = {index: scene for index, scene in self._pool.items() if index >= newest - POOL}
        chosen = rng.integers(max(newest - POOL, 0), newest, BATCH).tolist()
        self._pool |= {
            index: torch.from_numpy(self._scenes([self._seed, 0, index])) for index in {*chosen} - {*self._pool}
        }
        flips = ([axis for axis in (0, 1) if rng.random() < 0.5] for _ in chosen)
        batch = torch.stack([self._pool[index].flip(axes) for index, axes in zip(chosen, flips, strict=True)])
        batch = batch.transpose(1, 2) if step % 2 else batch
        return {"loss": self._descent.optimise(lambda: _loss(*self._answers(self._network, batch)), step)}

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        logits, wanted = self._answers(self.product, self._validation)
        overlaps = zip(Surround, dice(logits.sigmoid(), wanted).tolist(), strict=True)
        scores = {f"{kind.name.lower()}_overlap": overlap for kind, overlap in overlaps}
        return {
            name: round(score, 4) for name, score in (scores | {"held_out_loss": _loss(logits, wanted).item()}).items()
        }

    @cached_property
    def _validation(self) -> Tensor:
        return torch.from_numpy(np.stack([self._scenes([0, 1, index]) for index in range(VALIDATION_SCENES)]))

    def _answers(self, network: nn.Module, scenes: Tensor) -> tuple[Tensor, Tensor]:
        photos, wanted = (scenes.to(self._device).permute(0, 3, 1, 2) / 255).split([3, len(Surround)], 1)
        with mixed_precision(self._device):
            logits = network(laid_out(photos))
        return logits.float(), wanted.contiguous()


def _loss(logits: Tensor, wanted: Tensor) -> Tensor:
    emphasis = 1 + CAUTION * (1 - wanted)
    entropy = functional.binary_cross_entropy_with_logits(logits, wanted, emphasis, reduction="none").mean((0, 2, 3))
    terms = torch.stack([entropy, 1 - dice(logits.sigmoid(), wanted)], 1)
    return (terms * torch.tensor([*WEIGHTS.values()], device=terms.device)).sum()
