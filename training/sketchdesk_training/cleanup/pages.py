"""Training pages, as bytes: the network's channels, and then a target for each of its planes.

They can be kept on disk, so that any number of them fits in memory.
"""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor

from sketchdesk.drawing.arrays import Array
from sketchdesk.models.planes import Channel, Plane
from sketchdesk_training.cache import Arrays

SIDE = 320
# A channel is stored as ZERO + UNIT * asinh(STRETCH * value), which gives faint marks the finer steps.
ZERO, UNIT, STRETCH = 128, 40, 3


def packed(channels: Array, planes: Array) -> Array:
    """From (side, side, channels) and (planes, side, side) to (channels + planes, side, side)."""
    return np.concatenate([_levels(channels).transpose(2, 0, 1), (planes.clip(0, 1) * 255 + 0.5).astype(np.uint8)])


def unpacked(pages: Tensor) -> tuple[Tensor, Tensor]:
    """A batch's channels and its targets."""
    channels, planes = pages.float().split([len(Channel), len(Plane)], 1)
    return torch.sinh((channels - ZERO) / UNIT) / STRETCH, planes / 255


def at_least(page: Array, side: int) -> Array:
    """With bare paper added below and to the right."""
    if page.shape[1] >= side:
        return page
    larger = np.zeros((len(page), side, side), np.uint8)
    larger[: len(Channel)] = ZERO
    larger[:, : page.shape[1], : page.shape[2]] = page
    return larger


def darkness_of(page: Array) -> Array:
    return unpacked(torch.from_numpy(page)[None])[0][0, Channel.DARK].numpy()


def with_darkness(page: Array, dark: Array) -> Array:
    """The same targets, for another rough in grey pencil."""
    return np.concatenate([_levels(np.stack([dark, 0 * dark, 0 * dark, dark / 2])), page[len(Channel) :]])


def _levels(channels: Array) -> Array:
    return np.asarray((np.arcsinh(STRETCH * channels) * UNIT + (ZERO + 0.5)).clip(0, 255), np.uint8)


def compressed(pages: Iterable[Array]) -> Arrays:
    return {str(index): np.frombuffer(zlib.compress(page.tobytes(), 1), np.uint8) for index, page in enumerate(pages)}


class StoredPages:
    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files
        self._ends = np.cumsum([0, *map(_count, files)])

    def __len__(self) -> int:
        return int(self._ends[-1])

    def __call__(self, seed: Sequence[int]) -> Array:
        """Any one of them."""
        return self[int(np.random.default_rng(seed).integers(len(self)))]

    def in_turn(self, seed: Sequence[int]) -> Array:
        """Successive seeds go through them all, in an order that takes from every file early."""
        return self[int(np.random.default_rng(0).permutation(len(self))[seed[-1] % len(self)])]

    def __getitem__(self, index: int) -> Array:
        file = int(np.searchsorted(self._ends, index, "right")) - 1
        with safe_open(self._files[file], "numpy") as stored:
            data = zlib.decompress(stored.get_tensor(str(index - self._ends[file])))
        return np.frombuffer(bytearray(data), np.uint8).reshape(-1, SIDE, SIDE)


def _count(file: Path) -> int:
    with safe_open(file, "numpy") as stored:
        return len(stored.keys())
