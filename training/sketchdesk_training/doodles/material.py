"""The drawings of every word, on the device."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.translation.examples import MOST_DRAWINGS
from sketchdesk_training.corpus import MOST_IN_ALL, read_subject, subject_files
from sketchdesk_training.loop.events import Watcher
from sketchdesk_training.loop.job import Job
from sketchdesk_training.loop.workers import ahead
from sketchdesk_training.stacks import stacked

VALIDATED = 8  # held-out drawings of each word that a run is scored on


@dataclass(frozen=True)
class Labelled:
    stack: Tensor
    words: Tensor  # an index for each drawing, in rising order

    @staticmethod
    def of(stacks: list[Array], device: torch.device) -> Labelled:
        words = np.repeat(np.arange(len(stacks)), [len(stack) for stack in stacks])
        return Labelled(torch.from_numpy(np.concatenate(stacks)).to(device), torch.from_numpy(words).to(device))

    def by_word(self) -> tuple[Tensor, ...]:
        return tuple(self.stack.split(self.words.bincount().tolist()))


@dataclass(frozen=True)
class Material:
    words: list[str]
    training: Labelled
    held_out: Labelled

    def describe(self) -> str:
        return f"{len(self.training.stack):,} drawings of {len(self.words)} words"


def read_material(folder: Path, points: int, job: Job, order: Sequence[str] | None = None) -> Material:
    """Every drawing leaves room in its `points` for the row that ends it. `order` is that of a model's words."""
    files = subject_files(folder)
    files = {word: files[word] for word in order or files}
    read = partial(_read, points=points, most=min(MOST_IN_ALL // len(files), MOST_DRAWINGS))
    results = ahead(read, list(files.values()), job.workers)
    stacks = [next(results) for _ in job.watcher.each("Reading", list(files))]
    training, held_out = (Labelled.of(list(each), job.processor) for each in zip(*stacks, strict=True))
    return Material(list(files), training, held_out)


def _read(path: Path, points: int, most: int) -> tuple[Array, Array]:
    subject = read_subject(path, Watcher(), most=most)
    stack = stacked([*subject.training, *subject.held_out[:VALIDATED]], points - 1)
    stack = np.concatenate([stack, stack[:, -1:]], 1)
    stack[:, -1, 2] = Pen.ENDED
    return stack[: len(subject.training)], stack[len(subject.training) :]
