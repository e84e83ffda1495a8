"""Gives synthetic pages a sampled real texture, and keeps only those whose lines stayed on their targets."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from sketchdesk.drawing.arrays import Array
from sketchdesk.models.weights import load_network
from sketchdesk_training.cache import Arrays, cached
from sketchdesk_training.cleanup.batches import Source
from sketchdesk_training.cleanup.pages import StoredPages, compressed, darkness_of, with_darkness
from sketchdesk_training.loop.descent import mixed_precision
from sketchdesk_training.loop.job import Job
from sketchdesk_training.munit.networks import STYLE, Munit
from sketchdesk_training.munit.trainer import as_darkness, as_picture

PAGES_PER_FILE = 16
STREAM = 2  # of the synthesiser's pages; training and validation have the first two
LEAST_LIKENESS = 0.7
FARTHEST_SHIFT = 1  # pixels


def convert_pages(model: Path, synthetic: Source, count: int, job: Job) -> StoredPages:
    network = load_network(model, Munit).to(job.processor)

    def convert(file: int) -> Arrays:
        pages = []
        for index in range(file * PAGES_PER_FILE, (file + 1) * PAGES_PER_FILE):
            job.watcher.cancel.check()
            page = synthetic([STREAM, index])
            dark = darkness_of(page)
            textured = converted(network, dark, index, job.processor)
            if lines_stayed(dark, textured):
                pages.append(with_darkness(page, textured))
        return compressed(pages)

    files = job.watcher.each("Converting textures", range(-(-count // PAGES_PER_FILE)))
    return StoredPages([cached(job.cache, f"converted-{file}", partial(convert, file)) for file in files])


@torch.inference_mode()
def converted(network: Munit, dark: Array, seed: int, device: torch.device) -> Array:
    style = torch.from_numpy(np.random.default_rng(seed).standard_normal((1, STYLE), np.float32))
    with mixed_precision(device):
        picture = network(as_picture(torch.from_numpy(dark).to(device))[None, None], style.to(device))
    return as_darkness(picture)[0, 0].cpu().numpy()


def lines_stayed(before: Array, after: Array) -> bool:
    """With grain and tone filtered out, the two must look alike, and most alike where neither is shifted."""
    first, second = (
        cv2.GaussianBlur(dark, (0, 0), 1.2) - cv2.GaussianBlur(dark, (0, 0), 5) for dark in (before, after)
    )
    reach = FARTHEST_SHIFT + 3
    likeness = cv2.matchTemplate(first, second[reach:-reach, reach:-reach], cv2.TM_CCOEFF_NORMED)
    _, _, _, best = cv2.minMaxLoc(likeness)
    return bool(likeness[reach, reach] > LEAST_LIKENESS and np.abs(np.subtract(best, reach)).max() <= FARTHEST_SHIFT)
