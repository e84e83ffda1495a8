"""Batches of crops from training pages. Each batch is a pure function of its step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from sketchdesk.cleanup.page import paper
from sketchdesk.drawing.arrays import Array
from sketchdesk.models.planes import Channel, Plane
from sketchdesk_training.cleanup.pages import at_least, packed, unpacked
from sketchdesk_training.cleanup.presets import Crops
from sketchdesk_training.loop.workers import ahead
from sketchdesk_training.synthesis.synthesiser import Synthesiser

POOL = 24  # a batch is drawn from the newest pages: this many for each of its crops
MOST_SOLID = 300 * 255  # in a quarter of a crop's pixels; more is a large black, and no eye
PATCH = 96  # pixels over which the contrast changes
TRAINING, VALIDATION = 0, 1  # streams of pages

Source = Callable[[Sequence[int]], Array]  # from a seed to a page, as `pages` describes it


@dataclass(frozen=True)
class Synthetic:
    synthesiser: Synthesiser

    def __call__(self, seed: Sequence[int]) -> Array:
        pair = self.synthesiser.page(seed)
        # Whether a large dark area is a black or a shadow is judged on a whole sheet, and this is only a part of one.
        blacks = (pair.planes[Plane.SOLID] > 0.5).view(np.uint8)
        return packed(paper.channels(paper.darkness(pair.rough, blacks)), pair.planes)


@dataclass(frozen=True)
class Mixed:
    """Pages take turns, so that even a few have both kinds."""

    usual: Source
    other: Source
    share: float

    def __call__(self, seed: Sequence[int]) -> Array:
        is_other = (seed[-1] + 1) * self.share // 1 > seed[-1] * self.share // 1
        return (self.other if is_other else self.usual)(seed)


class Batches:
    """Each is a pair of tensors on the device: the network's channels, and its targets."""

    def __init__(
        self,
        source: Source,
        crops: Crops,
        seed: int,
        device: torch.device,
        workers: int = 0,
        held_out: Source | None = None,
    ) -> None:
        self._source, self._held_out = source, held_out or source
        self._crops, self._seed, self._device, self._workers = crops, seed, device, workers
        self._pages: dict[int, Tensor] = {}
        self._arriving: Iterator[tuple[int, Tensor]] | None = None

    def training(self, step: int) -> tuple[Tensor, Tensor]:
        rng, count = np.random.default_rng([self._seed, step]), self._crops.count
        newest = step * count // self._crops.per_page + count
        oldest = max(newest - POOL * count, 0)
        self._pages = {index: page for index, page in self._pages.items() if index >= oldest}
        pages = [self._page(index, oldest) for index in rng.integers(oldest, newest, count).tolist()]
        crops = torch.stack([_crop(page, self._crops.side, rng) for page in pages])
        half, eighth = count // 2, count // 8 + 1
        crops[:half] = crops[:half].flip(3)
        crops[-eighth:] = crops[-eighth:].mT.clone()
        channels, planes = unpacked(crops)
        channels[:, : Channel.BLACK] *= _gain(channels, rng)
        return channels, planes

    def roughs(self, step: int) -> Tensor:
        return self.training(step)[0][:, Channel.DARK, None]

    def validation(self, pages: int) -> tuple[Tensor, Tensor]:
        made = list(ahead(self._held_out, [[0, VALIDATION, page] for page in range(pages)], self._workers))
        stacked = np.stack([at_least(page, max(page.shape[1] for page in made)) for page in made])
        return unpacked(torch.from_numpy(stacked).to(self._device))

    def close(self) -> None:
        self._arriving = None

    def _page(self, index: int, oldest: int) -> Tensor:
        if not self._workers and index not in self._pages:
            self._pages[index] = _page(self._source, self._seed, self._crops.side, index).to(self._device)
        if index not in self._pages and index < min(self._pages, default=0):
            self._pages, self._arriving = {}, None  # the run has gone back to a checkpoint
        while index not in self._pages:
            make = partial(_numbered, self._source, self._seed, self._crops.side)
            self._arriving = self._arriving or ahead(make, range(oldest, 2**40), self._workers)
            arrived, page = next(self._arriving)
            self._pages[arrived] = page.to(self._device, non_blocking=True)
        return self._pages[index]


def _page(source: Source, seed: int, side: int, index: int) -> Tensor:
    return torch.from_numpy(at_least(source([seed, TRAINING, index]), side))


def _numbered(source: Source, seed: int, side: int, index: int) -> tuple[int, Tensor]:
    return index, _page(source, seed, side, index)


def _gain(channels: Tensor, rng: Generator) -> Tensor:
    """A real page is larger than these, so its contrast differs more from place to place, and lines fade away."""
    count, knots = len(channels), channels.shape[-1] // PATCH + 2
    by_place = rng.standard_normal((count, 1, knots, knots)) * rng.uniform(-0.2, 0.4, (count, 1, 1, 1)).clip(0)
    gain = np.exp(rng.normal(-0.08, 0.25, (count, 1, 1, 1)) + by_place.clip(max=0.3), dtype=np.float32)
    return functional.interpolate(torch.from_numpy(gain).to(channels.device), channels.shape[2:], mode="bilinear")


def _crop(page: Tensor, side: int, rng: Generator) -> Tensor:
    """A small crop is the fullest of a few, since bare paper teaches little. Half go where eyes are likeliest."""
    room = page.shape[1] - side
    corners = rng.integers(room + 1, size=(4 if 2 * room > side and page.is_cpu else 1, 2)).tolist()
    crops = [page[:, y : y + side, x : x + side] for y, x in corners]
    solid_weight = 4 * (rng.random() < 0.5)

    def fullness(crop: Tensor) -> tuple[float, float]:
        dark, line, solid = (
            crop[[Channel.DARK, len(Channel) + Plane.LINE, len(Channel) + Plane.SOLID], ::2, ::2].sum((1, 2)).tolist()
        )
        return line + solid_weight * min(solid, MOST_SOLID), dark

    return crops[0] if len(crops) == 1 else max(crops, key=fullness)
