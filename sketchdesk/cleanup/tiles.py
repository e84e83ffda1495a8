"""Runs the network over a page of any size, in tiles whose joins cannot be seen."""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import torch

from sketchdesk.cleanup.planes import Planes
from sketchdesk.drawing.arrays import Array
from sketchdesk.errors import CancelToken
from sketchdesk.models.catalogue import Simplifier, load_simplifier
from sketchdesk.models.device import choose_device, has_fast_bfloat16
from sketchdesk.models.layers import fold_batch_norm
from sketchdesk.models.line_net import Plane

TILE = 1024
SMALLEST_TILE = 256
GPU_BATCH = 6  # the area that a GPU takes at once, in whole tiles


def find_lines(dark: Array, model: Path, device: str, cancel: CancelToken, tile: int = TILE) -> Planes:
    """A GPU that runs out of memory gets smaller tiles, and then hands over to the CPU."""
    processor = choose_device(device)
    try:
        return _run(_network(model, model.stat().st_mtime_ns, processor), dark, tile, cancel)
    except RuntimeError as error:
        if processor.type == "cpu" or "out of memory" not in str(error):  # MPS has no exception class for it
            raise
    if tile > SMALLEST_TILE:
        return find_lines(dark, model, device, cancel, tile // 2)
    return find_lines(dark, model, "cpu", cancel)


@lru_cache(4)
def _network(path: Path, modified: int, device: torch.device) -> Simplifier:
    """`modified` is there for the cache: a run rewrites its model file as it trains."""
    network = load_simplifier(path)
    fold_batch_norm(network)
    precision = (
        torch.float16 if device.type == "cuda" else torch.bfloat16 if has_fast_bfloat16(device) else torch.float32
    )
    return network.to(device, precision, memory_format=torch.channels_last)  # type: ignore[call-overload,no-any-return]


@torch.inference_mode()
def _run(network: Simplifier, dark: Array, tile: int, cancel: CancelToken) -> Planes:
    height, width = dark.shape
    padded = np.pad(dark, [(0, -side % network.stride) for side in dark.shape], "reflect")
    planes = np.empty((len(Plane), *padded.shape), np.float32)
    weights, halo = next(network.parameters()), -(-network.halo // network.stride) * network.stride
    spans = (_spans(side, min(tile, network.tile), network.stride) for side in padded.shape)
    alike = defaultdict(list)
    for (top, bottom), (left, right) in product(*spans):
        y, x = max(top - halo, 0), max(left - halo, 0)
        context, inner = (
            padded[y : bottom + halo, x : right + halo],
            np.s_[:, top - y : bottom - y, left - x : right - x],
        )
        alike[context.shape].append((context, inner, torch.from_numpy(planes[:, top:bottom, left:right])))
    for shape, tiles in alike.items():
        together = max((1 if weights.is_cpu else GPU_BATCH) * tile**2 // (shape[0] * shape[1]), 1)
        for first in range(0, len(tiles), together):
            cancel.check()
            contexts, inners, places = zip(*tiles[first : first + together], strict=True)
            answers = network(torch.from_numpy(np.stack(contexts)[:, None]).to(weights))
            for answer, inner, place in zip(answers, inners, places, strict=True):
                place.copy_(answer[inner])[: Plane.WEIGHT].sigmoid_()
    return Planes(*planes[:, :height, :width])


def _spans(side: int, tile: int, stride: int) -> list[tuple[int, int]]:
    """Even parts that start on the network's stride, so that every tile sees the grid that a whole page would."""
    cuts = np.linspace(0, side // stride, -(-side // tile) + 1).round().astype(int) * stride
    return list(pairwise(np.unique(cuts).tolist()))
