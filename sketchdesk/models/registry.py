"""Finds models by name: those that ship with SketchDesk, and those in the user's own folder."""

import json
from contextlib import suppress
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, data_folder
from sketchdesk.models.card import read_card
from sketchdesk_resources import MODELS

RENAMES = "renamed.json"


def user_models() -> Path:
    return data_folder() / "models"


def installed_models() -> dict[str, Path]:
    """Shipped models come first, and keep their names."""
    models: dict[str, Path] = {}
    for folder in (MODELS, user_models()):
        for path in sorted(folder.glob("*.safetensors")):
            models.setdefault(path.stem, path)
    return models


def current_name(name: str) -> str:
    """Documents and presets name their model, and still find it after it is renamed."""
    renamed = _renames().get(name)
    return renamed if renamed and name not in installed_models() else name


def record_rename(name: str, new_name: str) -> None:
    renames = {old: new_name if new == name else new for old, new in _renames().items()} | {name: new_name}
    with atomic_write(user_models() / RENAMES) as stream:
        stream.write(json.dumps(renames, indent=2).encode())


def _renames() -> dict[str, str]:
    with suppress(OSError, ValueError, AttributeError):
        return {old: str(new) for old, new in json.loads((user_models() / RENAMES).read_bytes()).items()}
    return {}


def models_for(task: str) -> list[str]:
    return [name for name, path in installed_models().items() if _task_of(path) == task]


def find_model(model: str | Path, task: str) -> Path:
    """`model` is a name, a model file or a run's folder."""
    path = installed_models().get(current_name(model), Path(model)) if isinstance(model, str) else model
    path = path / "model.safetensors" if path.is_dir() else path
    if not path.exists():
        raise SketchDeskError(f"{model}: is neither a file nor one of the models {', '.join(models_for(task))}")
    if (found := read_card(path).task) != task:
        raise SketchDeskError(f"{path}: is a {found} model, not a {task} model")
    return path


def _task_of(path: Path) -> str | None:
    try:
        return read_card(path).task
    except SketchDeskError:
        return None
