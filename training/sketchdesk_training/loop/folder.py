"""A run's folder: where each file lies, and the settings that it was started with."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, read_bytes

FORMAT_VERSION = 1


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def model(self) -> Path:
        return self.path / "model.safetensors"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    @property
    def metrics(self) -> Path:
        return self.path / "metrics.jsonl"

    @property
    def cache(self) -> Path:
        return self.path / "cache"

    def open(self, settings: dict[str, Any], resume: bool) -> dict[str, Any]:
        """The settings to train with: those given for a new run, and the stored ones for a resumed run."""
        stored = self.path / "run.json"
        if resume:
            return _read_settings(stored, settings["task"])
        if self.checkpoint.exists() or self.model.exists():
            raise SketchDeskError(f"{self.path}: already holds a run; add --resume, or choose another folder")
        with atomic_write(stored) as stream:
            stream.write(json.dumps({"format_version": FORMAT_VERSION} | settings, indent=2).encode())
        return settings


def _read_settings(path: Path, task: str) -> dict[str, Any]:
    if not path.exists():
        raise SketchDeskError(f"{path.parent}: holds no run to resume")
    try:
        settings = dict(json.loads(read_bytes(path)))
        if settings.pop("format_version") > FORMAT_VERSION:
            raise SketchDeskError(f"{path}: was made by a newer SketchDesk; upgrade to resume it")
        if settings["task"] != task:
            raise SketchDeskError(f"{path.parent}: is a {settings['task']} run, not a {task} run")
    except (ValueError, KeyError, TypeError) as error:
        raise SketchDeskError(f"{path}: is damaged") from error
    return settings
