"""The Fréchet distance between two unpaired sets of pictures, in the features of a pretrained network."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from sketchdesk.drawing.arrays import Array
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.folders import usable_files
from sketchdesk_training.loop.events import Watcher

SIDE = 224
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's, which such networks expect

Features = Callable[[Image.Image], Array]


def feature_network(name: str, may_download: bool) -> Features:
    """`name` is a Hugging Face image model, or its folder. Only safetensors are read, so no code runs from it."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        from transformers import AutoModel
    except ImportError as error:
        raise SketchDeskError('FID needs an extra: pip install "sketchdesk[fid]"') from error
    try:
        network = AutoModel.from_pretrained(
            name, local_files_only=not may_download, use_safetensors=True, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        problem = "cannot be downloaded" if may_download else "is not on this machine; add --download to fetch it"
        raise SketchDeskError(f"the feature network {name} {problem}") from error

    @torch.inference_mode()
    def features(picture: Image.Image) -> Array:
        pixels = (np.asarray(picture.convert("RGB").resize((SIDE, SIDE))) / 255 - MEAN) / DEVIATION
        return np.asarray(network(torch.from_numpy(pixels).float().permute(2, 0, 1)[None]).pooler_output, float).ravel()

    return features


def features_of(folder: Path, features: Features, watcher: Watcher) -> Array:
    files = list(usable_files(folder, watcher))
    found = watcher.usable(
        f"Measuring {folder.resolve().name}", files, lambda path: features(Image.fromarray(read_scan(path).pixels))
    )
    if len(found) < 2:
        raise SketchDeskError(f"{folder}: needs two pictures at least")
    return np.stack(list(found.values()))


def frechet_distance(first: Array, second: Array) -> float:
    """Of two (samples, features) sets.

    The trace of the covariances' root comes from singular values, which stays exact with fewer samples than features.
    """
    a, b = (np.asarray(np.linalg.qr((each - each.mean(0)) / np.sqrt(len(each) - 1), "r")) for each in (first, second))
    apart = np.square(first.mean(0) - second.mean(0)).sum()
    return float(apart + np.square(a).sum() + np.square(b).sum() - 2 * np.linalg.svdvals(a @ b.T).sum())
