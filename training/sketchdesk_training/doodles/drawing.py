"""Teaches a `Doodler` to draw the words."""

import numpy as np
import torch
from torch import Tensor, nn

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import Pen, pen_states
from sketchdesk.models.doodler import GRID, Doodler
from sketchdesk.translation.normal import normalised, within_points
from sketchdesk.translation.recognition import recognise
from sketchdesk_training.corpus import Subject, distorted
from sketchdesk_training.loop.descent import AveragedDescent, muon_and_adam
from sketchdesk_training.loop.events import Watcher

BATCH_POINTS = 2400
CLEAREST = 0.6  # the share of each word's drawings to learn from; a small network has no room for the odd ones

Example = tuple[int, Polylines]


class DoodlerTrainer:
    def __init__(
        self, network: Doodler, subjects: list[Subject], seed: int, device: torch.device, watcher: Watcher
    ) -> None:
        self._network, self._seed, self._device = network.to(device), seed, device
        network.picker.requires_grad_(False).eval()
        self._descent = AveragedDescent(network, muon_and_adam(network, 1))
        self.parts, self.product = self._descent.parts, self._descent.average
        examples = [
            example
            for word in watcher.each("Sorting", range(len(subjects)))
            for example in self._clearest(word, subjects[word])
        ]
        # In order of length, so that a batch of neighbours needs little padding.
        self._examples = sorted(examples, key=lambda example: len(example[1].points))
        lengths = np.array([len(lines.points) for _, lines in self._examples])
        self._lengths, self._shares = lengths, lengths / lengths.sum()
        self._held_out = [
            (word, within_points(subject.held_out[0], network.points)) for word, subject in enumerate(subjects)
        ]

    def step(self, step: int) -> dict[str, float]:
        rng = np.random.default_rng([self._seed, step])
        return {"loss": self._descent.optimise(lambda: self._batch_loss(rng), step)}

    def _batch_loss(self, rng: np.random.Generator) -> Tensor:
        # Two lengths in each step, since a step on one length alone would tilt the network towards ending there.
        losses = []
        for length in rng.choice(self._lengths, 2, p=self._shares):
            low, high = np.searchsorted(self._lengths, [0.85 * length, 1.15 * length + 1])
            chosen = [self._examples[index] for index in rng.integers(low, high, BATCH_POINTS // 2 // length + 1)]
            losses.append(self._loss(self._network, [(word, distorted(lines, 0.05, rng)) for word, lines in chosen]))
        return torch.stack(losses).mean()

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        return {"validation_loss": round(self._loss(self.product, self._held_out).item(), 4)}

    def _clearest(self, word: int, subject: Subject) -> list[Example]:
        clarity = recognise(self._network.picker, subject.training)[:, word]
        best = np.argsort(-clarity)[: round(CLEAREST * len(clarity))]
        return [(word, within_points(subject.training[index], self._network.points)) for index in best]

    def _loss(self, network: nn.Module, examples: list[Example]) -> Tensor:
        counts = np.array([len(lines.points) for _, lines in examples])
        rows = np.full((len(examples), counts.max() + 1, 3), Pen.ENDED)
        for row, (_, lines) in zip(rows, examples, strict=True):
            row[: len(lines.points)] = np.column_stack(
                [np.rint((normalised(lines).points + 0.5) * (GRID - 1)), pen_states(lines)]
            )
        words = torch.tensor([word for word, _ in examples], device=self._device)
        counted = torch.from_numpy(np.arange(rows.shape[1]) <= counts[:, None]).to(self._device)
        nll: Tensor = network(torch.from_numpy(rows).to(self._device), words)
        return nll[counted].mean()
