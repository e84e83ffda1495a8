"""Training pages that are kept on disk, so that any number of them fits in memory.

A page is (5, SIDE, SIDE): normalised darkness, and then a target for each of the network's planes.
"""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open

from sketchdesk.drawing.arrays import Array
from sketchdesk_training.cache import Arrays

SIDE = 256
ZERO = np.array([32, 0, 0, 0, 128], np.float32)[:, None, None]  # each plane is stored in a byte
UNIT = np.array([112, 255, 255, 255, 100], np.float32)[:, None, None]


def packed(pages: Iterable[Array]) -> Arrays:
    levels = (np.rint(page * UNIT + ZERO).clip(0, 255).astype(np.uint8) for page in pages)
    return {str(index): np.frombuffer(zlib.compress(page.tobytes(), 1), np.uint8) for index, page in enumerate(levels)}


class StoredPages:
    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files
        self._ends = np.cumsum([0, *map(_count, files)])

    def __len__(self) -> int:
        return int(self._ends[-1])

    def __call__(self, seed: Sequence[int]) -> Array:
        """Any one of them."""
        index = np.random.default_rng(seed).integers(len(self))
        file = int(np.searchsorted(self._ends, index, "right")) - 1
        with safe_open(self._files[file], "numpy") as stored:
            data = zlib.decompress(stored.get_tensor(str(index - self._ends[file])))
        return (np.frombuffer(data, np.uint8).reshape(-1, SIDE, SIDE) - ZERO) / UNIT


def _count(file: Path) -> int:
    with safe_open(file, "numpy") as stored:
        return len(stored.keys())
