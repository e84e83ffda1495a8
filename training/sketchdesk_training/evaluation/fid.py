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

Features = Callable[[Image.Image], Array]


def feature_network(name: str, may_download: bool) -> Features:
    """`name` is one of timm's models. Only its safetensors file is read, so no code runs from it."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        import timm
        from huggingface_hub import hf_hub_download
    except ImportError as error:
        raise SketchDeskError("FID needs an optional extra: pip install 'sketchdesk[fid]'") from error
    try:
        file = hf_hub_download(f"timm/{name}", "model.safetensors", local_files_only=not may_download)
    except (OSError, ValueError) as error:
        problem = "cannot be downloaded" if may_download else "is not on this machine; add --download to fetch it"
        raise SketchDeskError(f"the feature network {name} {problem}") from error
    network = timm.create_model(name, True, pretrained_cfg_overlay={"file": file}, num_classes=0).eval()
    prepare = timm.data.create_transform(
        **timm.data.resolve_model_data_config(network) | {"crop_mode": "squash", "crop_pct": 1}
    )

    @torch.inference_mode()
    def features(picture: Image.Image) -> Array:
        return np.asarray(network(prepare(picture.convert("RGB"))[None])[0], float)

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
