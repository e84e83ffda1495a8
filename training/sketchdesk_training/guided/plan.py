"""What the artist asked for. It is stored beside the run, so that the run outlives the window. No torch is needed."""

import json
from dataclasses import dataclass
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, data_folder, read_bytes
from sketchdesk.models.shelf import material_of

FORMAT_VERSION = 1
FILE = "plan.json"


@dataclass(frozen=True)
class Plan:
    task: str  # "cleanup" or "translate"
    first: Path | None  # the clean drawings, or the first subject
    second: Path | None  # the roughs, or the second subject
    name: str = ""  # of the model
    preset: str = ""
    minutes: float = 10
    is_finished: bool = False
    parent: str = ""  # the name of a cleaning model to go on from

    @property
    def folder(self) -> Path:
        return _runs() / self.name

    @property
    def cleanup_folders(self) -> tuple[list[Path], list[Path]]:
        """Those of clean drawings, and those of roughs. A run that has begun has its own copy of any corrections."""
        material = material_of(self.name if self.folder.joinpath(FILE).exists() else self.parent)
        lines = [self.first] if self.first else []
        return lines + [material] * any(material.glob("*.png")), [self.second] if self.second else []

    @property
    def comparison(self) -> Path:
        return self.folder / "pictures.png"

    def save(self) -> None:
        folders = {key: str(path.resolve()) for key in ("first", "second") if (path := getattr(self, key))}
        with atomic_write(self.folder / FILE) as stream:
            stream.write(json.dumps({"format_version": FORMAT_VERSION} | vars(self) | folders, indent=2).encode())


def stored_plans() -> list[Path]:
    """Newest first."""
    return sorted(_runs().glob(f"*/{FILE}"), key=lambda path: -path.stat().st_mtime)


def read_plan(path: Path) -> Plan:
    try:
        stored = json.loads(read_bytes(path))
        if stored["format_version"] > FORMAT_VERSION:
            raise SketchDeskError(f"{path}: was made by a newer SketchDesk; upgrade to resume it")
        first, second = (Path(stored[key]) if stored[key] else None for key in ("first", "second"))
        rest = (
            str(stored["preset"]),
            float(stored["minutes"]),
            bool(stored["is_finished"]),
            str(stored.get("parent", "")),
        )
        return Plan(str(stored["task"]), first, second, path.parent.name, *rest)
    except (ValueError, KeyError, TypeError) as error:
        raise SketchDeskError(f"{path}: is damaged") from error


def _runs() -> Path:
    return data_folder() / "runs"
