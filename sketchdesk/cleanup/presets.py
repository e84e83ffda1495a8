"""Cleaning options saved under a name, which the window and the command share."""

import json
from dataclasses import asdict
from pathlib import Path

from sketchdesk.cleanup.options import CleanOptions, stored_options
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, data_folder, read_bytes

FORMAT_VERSION = 1


def saved_presets() -> dict[str, CleanOptions]:
    path = _path()
    if not path.exists():
        return {}
    try:
        stored = json.loads(read_bytes(path))
        if stored["format_version"] > FORMAT_VERSION:
            raise SketchDeskError(f"{path}: was saved by a newer SketchDesk; upgrade to use it")
        return {name: stored_options(options) for name, options in stored["presets"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SketchDeskError(f"{path}: is damaged") from error


def find_preset(name: str) -> CleanOptions:
    presets = saved_presets()
    if name not in presets:
        raise SketchDeskError(f"there is no preset {name!r}; saved presets: {', '.join(presets) or 'none'}")
    return presets[name]


def save_preset(name: str, options: CleanOptions | None) -> None:
    """None deletes it."""
    presets = {key: asdict(value) for key, value in (saved_presets() | {name: options}).items() if value}
    with atomic_write(_path()) as stream:
        stream.write(json.dumps({"format_version": FORMAT_VERSION, "presets": presets}, indent=2).encode())


def _path() -> Path:
    return data_folder() / "presets.json"
