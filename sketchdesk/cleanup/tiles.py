"""Runs the network over a page of any size, in tiles whose joins cannot be seen."""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise, product
from pathlib import Path

import cv2
import numpy as np
import torch

from sketchdesk.cleanup.planes import Planes
from sketchdesk.drawing.arrays import Array
from sketchdesk.errors import CancelToken
from sketchdesk.models.catalogue import Simplifier, load_simplifier
from sketchdesk.models.device import choose_device, has_fast_bfloat16, placed
from sketchdesk.models.layers import fold_batch_norm
from sketchdesk.models.planes import Plane

TILE = 1536
SMALLEST_TILE = 256
GPU_BATCH = 3  # the area that a GPU takes at once, in whole tiles


def find_ink(page: Array, model: Path, device: str, cancel: CancelToken, tile: int = TILE) -> Planes:
    """`page` is (height, width, channels). A GPU that runs out of memory gets smaller tiles, and then the CPU."""
    processor = choose_device(device)
    try:
        return _run(_network(model, model.stat().st_mtime_ns, processor), page, tile, cancel)
    except RuntimeError as error:
        if processor.type == "cpu" or "out of memory" not in str(error):  # MPS has no exception class for it
            raise
    if tile > SMALLEST_TILE:
        return find_ink(page, model, device, cancel, tile // 2)
    return find_ink(page, model, "cpu", cancel)


@lru_cache(4)
def _network(path: Path, modified: int, device: torch.device) -> Simplifier:
    """`modified` is there for the cache: a run rewrites its model file as it trains."""
    network = load_simplifier(path)
    fold_batch_norm(network)
    precision = (
        torch.float16 if device.type == "cuda" else torch.bfloat16 if has_fast_bfloat16(device) else torch.float32
    )
    return placed(network, device, precision)


@torch.inference_mode()
def _run(network: Simplifier, page: Array, tile: int, cancel: CancelToken) -> Planes:
    height, width = page.shape[:2]
    down, across = (-side % network.stride for side in (height, width))
    padded = cv2.copyMakeBorder(page, 0, down, 0, across, cv2.BORDER_REFLECT)
    drawn = np.empty((Plane.HATCHING, *padded.shape[:2]), np.float32)
    left_out = np.empty((len(Plane) - len(drawn), *padded.shape[:2]), np.uint8)
    weights, halo = next(network.parameters()), -(-network.halo // network.stride) * network.stride
    spans = (_spans(side, min(tile, network.tile), network.stride) for side in padded.shape[:2])
    alike = defaultdict(list)
    for (top, bottom), (left, right) in product(*spans):
        y, x = max(top - halo, 0), max(left - halo, 0)
        context = torch.from_numpy(padded[y : bottom + halo, x : right + halo])
        inner = np.s_[:, top - y : bottom - y, left - x : right - x]
        alike[context.shape].append((context, inner, np.s_[:, top:bottom, left:right]))
    for shape, tiles in alike.items():
        together = max((1 if weights.is_cpu else GPU_BATCH) * tile**2 // (shape[0] * shape[1]), 1)
        for first in range(0, len(tiles), together):
            cancel.check()
            contexts, inners, places = zip(*tiles[first : first + together], strict=True)
            batch = torch.stack([context.to(weights) for context in contexts]).permute(0, 3, 1, 2)
            answers = network(batch)
            for answer, inner, place in zip(answers, inners, places, strict=True):
                torch.from_numpy(drawn[place]).copy_(answer[inner][: len(drawn)]).sigmoid_()
                torch.from_numpy(left_out[place]).copy_(answer[inner][len(drawn) :].sigmoid().mul_(255))
    return Planes(*drawn[:, :height, :width], *left_out[:, :height, :width])


def _spans(side: int, tile: int, stride: int) -> list[tuple[int, int]]:
    """Even parts that start on the network's stride, so that every tile sees the grid that a whole page would."""
    cuts = np.linspace(0, side // stride, -(-side // tile) + 1).round().astype(int) * stride
    return list(pairwise(np.unique(cuts).tolist()))
