"""A model file: safetensors weights, with the model's card as the metadata. Reading a card needs no torch."""

import json
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from sketchdesk.drawing.hand import Hand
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
    hand: Hand | None = None  # how a cleaning model inks, if it was made from one artist's drawings

    def after(self, parent: ModelCard) -> ModelCard:
        """A model that goes on from another has its network, keeps its credits, and lists the runs that made it."""
        credits = self.credits if parent.credits in self.credits else f"{self.credits} {parent.credits}".strip()
        earlier = [*parent.training.get("earlier", []), f"{parent.command} ({parent.training.get('steps')} steps)"]
        return replace(self, architecture=parent.architecture, credits=credits, training={"earlier": earlier})

    def metadata(self) -> dict[str, str]:
        """Safetensors metadata is text, so nested values are JSON."""
        entries = {"format_version": FORMAT_VERSION} | asdict(self)
        return {key: value if isinstance(value, str) else json.dumps(value) for key, value in entries.items()}


def read_card(path: Path) -> ModelCard:
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
        if int(metadata["format_version"]) > FORMAT_VERSION:
            raise SketchDeskError(f"{path}: was made by a newer SketchDesk; upgrade to use it")
        entries: dict[str, Any] = {
            entry.name: metadata[entry.name] if entry.type is str else dict(json.loads(metadata[entry.name]))
            for entry in fields(ModelCard)
            if entry.name != "hand"
        }
        hand = json.loads(metadata.get("hand", "null"))
        return ModelCard(**entries, hand=Hand(**hand) if hand else None)
    except (SafetensorError, OSError, KeyError, ValueError, TypeError, RecursionError) as error:
        raise SketchDeskError(f"{path}: is damaged, or is not a SketchDesk model") from error
