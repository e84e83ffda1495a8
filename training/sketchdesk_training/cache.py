"""Slow results of a run's stages, kept in its folder so that a resumed run does not make them again."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from sketchdesk.drawing.arrays import Array
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, read_bytes

Arrays = dict[str, Array]


def cached(cache: Path, name: str, make: Callable[[], Arrays]) -> Path:
    """The file that holds what `make` returns."""
    path = cache / f"{name}.safetensors"
    if not path.exists():
        arrays = {key: np.ascontiguousarray(array) for key, array in make().items()}
        with atomic_write(path) as stream:
            stream.write(safetensors.numpy.save(arrays))
    return path


def recall(path: Path) -> Arrays:
    try:
        return safetensors.numpy.load(read_bytes(path))
    except SafetensorError as error:
        raise SketchDeskError(f"{path}: is damaged; delete it, and resume") from error
