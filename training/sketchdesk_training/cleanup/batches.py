"""Batches of crops from training pages. Each batch is a pure function of its step."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from sketchdesk.cleanup import paper
from sketchdesk.drawing.arrays import Array
from sketchdesk_training.synthesis.synthesiser import Synthesiser

CROPS_PER_PAGE = 8  # a page takes as long to make as one or two crops take to learn from
POOL = 192  # the newest pages, from which a batch is drawn
TRAINING, VALIDATION = 0, 1  # streams of pages
VALIDATION_PAGES = 40

Source = Callable[[Sequence[int]], Array]  # from a seed to a page, as `pages` describes it


def synthetic(synthesiser: Synthesiser) -> Source:
    def page(seed: Sequence[int]) -> Array:
        pair = synthesiser.page(seed)
        rough = paper.normalise(paper.darkness(pair.rough))
        return np.stack([rough, pair.line, pair.solid, pair.extra, pair.weight], dtype=np.float32)

    return page


def mixed(usual: Source, other: Source, share: float) -> Source:
    """Pages take turns, so that even a few validation pages have both kinds."""
    return lambda seed: (other if (seed[-1] + 1) * share // 1 > seed[-1] * share // 1 else usual)(seed)


class Batches:
    """Tensors are (crops, 5, side, side)."""

    def __init__(self, source: Source, size: int, side: int, seed: int, held_out: Source | None = None) -> None:
        self._held_out, self._size, self._side, self._seed = held_out or source, size, side, seed
        self._page = lru_cache(POOL + 2 * size)(lambda index: source([seed, TRAINING, index]))

    def training(self, step: int) -> Tensor:
        rng = np.random.default_rng([self._seed, step])
        newest = step * self._size // CROPS_PER_PAGE + self._size
        pages = rng.integers(max(newest - POOL, 0), newest, self._size)
        return torch.from_numpy(np.stack([_crop(self._page(int(page)), self._side, rng) for page in pages]))

    def roughs(self, step: int) -> Tensor:
        return self.training(step)[:, :1]

    def validation(self, pages: int = VALIDATION_PAGES) -> Tensor:
        return torch.from_numpy(np.stack([self._held_out([0, VALIDATION, page]) for page in range(pages)]))


def _crop(page: Array, side: int, rng: Generator) -> Array:
    """Of two places the one with more lines, since bare paper teaches little."""
    corners = rng.integers(page.shape[1] - side + 1, size=(2, 2))
    crops = (page[:, y : y + side, x : x + side] for y, x in corners)
    crop = max(crops, key=lambda crop: (crop[1:3].sum(), crop[0].sum()))
    crop = crop[:, :, ::-1] if rng.random() < 0.5 else crop
    crop = np.rot90(crop, int(rng.integers(4)) if rng.random() < 0.4 else 0, (1, 2)).copy()
    # A real page is larger than these, so its contrast differs more from place to place.
    crop[0] *= np.exp(rng.normal(-0.08, 0.25))
    return crop
