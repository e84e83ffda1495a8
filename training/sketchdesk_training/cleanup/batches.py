"""Batches of crops from synthetic pages. Each batch is a pure function of its step."""

from functools import lru_cache

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from sketchdesk.cleanup import paper
from sketchdesk.drawing.arrays import Array
from sketchdesk_training.synthesis.synthesiser import Synthesiser

CROP = 112
CROPS_PER_PAGE = 8  # a page takes as long to make as one or two crops take to learn from
POOL = 192  # the newest pages, from which a batch is drawn
TRAINING, VALIDATION = 0, 1  # streams of pages


class Batches:
    """Tensors are (crops, 5, side, side): the network's input, then a target for each of its planes."""

    def __init__(self, synthesiser: Synthesiser, size: int, seed: int) -> None:
        self._synthesiser, self._size, self._seed = synthesiser, size, seed
        self._page = lru_cache(POOL + 2 * size)(self._make_page)

    def training(self, step: int) -> Tensor:
        rng = np.random.default_rng([self._seed, step])
        newest = step * self._size // CROPS_PER_PAGE + self._size
        pages = rng.integers(max(newest - POOL, 0), newest, self._size)
        return torch.from_numpy(np.stack([_crop(self._page(TRAINING, int(page)), rng) for page in pages]))

    def validation(self, pages: int) -> Tensor:
        return torch.from_numpy(np.stack([self._make_page(VALIDATION, page) for page in range(pages)]))

    def _make_page(self, stream: int, index: int) -> Array:
        pair = self._synthesiser.page([self._seed, stream, index])
        rough = paper.normalise(paper.darkness(pair.rough))
        return np.stack([rough, pair.line, pair.solid, pair.extra, pair.weight], dtype=np.float32)


def _crop(page: Array, rng: Generator) -> Array:
    """Of two places the one with more lines, since bare paper teaches little."""
    corners = rng.integers(page.shape[1] - CROP + 1, size=(2, 2))
    crop = max((page[:, y : y + CROP, x : x + CROP] for y, x in corners), key=lambda crop: crop[1:3].sum())
    crop = crop[:, :, ::-1] if rng.random() < 0.5 else crop
    crop = np.rot90(crop, int(rng.integers(4)) if rng.random() < 0.4 else 0, (1, 2)).copy()
    # A real page is larger than these, so its contrast differs more from place to place.
    crop[0] *= np.exp(rng.normal(-0.08, 0.25))
    return crop
