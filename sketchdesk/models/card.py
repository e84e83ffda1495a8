"""A model file: safetensors weights, with the model's card as the metadata. Reading a card needs no torch."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from sketchdesk.errors import SketchDeskError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class ModelCard:
    task: str  # "cleanup", "sheet", "translate" or "recognise"
    architecture: dict[str, Any]  # "name", and that network's sizes
    data: str = ""
    credits: str = ""
    command: str = ""
    training: dict[str, Any] = field(default_factory=dict)  # steps, minutes, device
    scores: dict[str, Any] = field(default_factory=dict)

    def facts(self) -> dict[str, str]:
        """For people to read."""
        sizes = {key: value for key, value in self.architecture.items() if key not in ("words", "scales")}
        facts = {"Network": _listed(sizes), "Data": self.data, "Credits": self.credits, "Command": self.command}
        facts |= {"Training": _listed(self.training), "Scores": _listed(self.scores)}
        return {label: text for label, text in facts.items() if text}

    def metadata(self) -> dict[str, str]:
        """Safetensors metadata is text, so nested values are JSON."""
        entries = {"format_version": FORMAT_VERSION} | asdict(self)
        return {key: value if isinstance(value, str) else json.dumps(value) for key, value in entries.items()}


def _listed(entries: dict[str, Any]) -> str:
    return ", ".join(f"{key} {json.dumps(value, ensure_ascii=False)}" for key, value in entries.items()).replace(
        '"', ""
    )


def read_card(path: Path) -> ModelCard:
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
        if int(metadata["format_version"]) > FORMAT_VERSION:
            raise SketchDeskError(f"{path}: was made by a newer SketchDesk; upgrade to use it")
        entries: dict[str, Any] = {
            entry.name: metadata[entry.name] if entry.type is str else dict(json.loads(metadata[entry.name]))
            for entry in fields(ModelCard)
        }
        return ModelCard(**entries)
    except (SafetensorError, OSError, KeyError, ValueError, TypeError, RecursionError) as error:
        raise SketchDeskError(f"{path}: is damaged, or is not a SketchDesk model") from error
