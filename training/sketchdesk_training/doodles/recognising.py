"""Teaches a `Recogniser` the words."""

import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.translation.normal import begun, picture
from sketchdesk.translation.recognition import recognise
from sketchdesk_training.corpus import Subject, distorted
from sketchdesk_training.loop.descent import AveragedDescent, muon_and_adam

BATCH = 192
HALF_DRAWN = 0.08  # share of examples, so that guesses make sense while the artist is still drawing


class RecogniserTrainer:
    def __init__(self, network: Recogniser, subjects: list[Subject], seed: int, device: torch.device) -> None:
        self._network: Recogniser = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._descent = AveragedDescent(network, muon_and_adam(network, 1.5))
        self.parts, self.product = self._descent.parts, self._descent.average
        self._subjects, self._seed, self._device = subjects, seed, device

    def step(self, step: int) -> dict[str, float]:
        rng = np.random.default_rng([self._seed, step])
        words = rng.integers(len(self._subjects), size=BATCH)
        pictures = np.stack([self._example(self._subjects[word].training, rng) for word in words])

        def loss() -> torch.Tensor:
            logits = self._network(torch.from_numpy(pictures).to(self._device))
            return functional.cross_entropy(logits, torch.from_numpy(words).to(self._device), label_smoothing=0.03)

        return {"loss": self._descent.optimise(loss, step)}

    def validate(self) -> dict[str, float]:
        assert isinstance(self.product, Recogniser)
        examples = [(word, lines) for word, subject in enumerate(self._subjects) for lines in subject.held_out[:4]]
        log_probabilities = recognise(self.product, [lines for _, lines in examples])
        rank = (log_probabilities > log_probabilities[range(len(examples)), [word for word, _ in examples], None]).sum(
            1
        )
        return {"top_1": round(float(np.mean(rank < 1)), 3), "top_3": round(float(np.mean(rank < 3)), 3)}

    def _example(self, drawings: list[Polylines], rng: Generator) -> Array:
        lines = distorted(drawings[rng.integers(len(drawings))], 0.07, rng)
        return picture(begun(lines, rng.uniform(0.35, 0.9)) if rng.random() < HALF_DRAWN else lines, self._network.side)
