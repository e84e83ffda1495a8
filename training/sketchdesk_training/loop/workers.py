"""Does slow work ahead of its use, in other processes, so that a GPU is not kept waiting."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import cv2
from torch.utils.data import DataLoader, Dataset


class _Calls(Dataset[Any]):
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __getitem__(self, index: Any) -> Any:
        return self._function(index)


def ahead[Item, Result](function: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """`map`, in order. With any `workers`, the function must be one that pickles, and they stop with the iterator."""
    if not workers:
        return map(function, items)
    # A process that has Qt's or CUDA's threads cannot safely fork. A server that has loaded torch once can.
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    context.set_forkserver_preload(["sketchdesk_training.cleanup.pipeline"])
    return iter(
        DataLoader(
            _Calls(function),
            batch_size=None,
            sampler=items,
            num_workers=workers,
            collate_fn=_unchanged,
            worker_init_fn=_use_one_thread,
            multiprocessing_context=context,
            prefetch_factor=8,
        )
    )


def _unchanged(result: Any) -> Any:
    return result


def _use_one_thread(worker: int) -> None:
    cv2.setNumThreads(1)
    if sys.platform != "win32":
        os.nice(5)  # the steps, and the window, come first
