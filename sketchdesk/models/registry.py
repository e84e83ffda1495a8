"""Finds models by name: those that ship with SketchDesk, and those in the user's own folder."""

from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import data_folder
from sketchdesk.models.card import read_card
from sketchdesk_resources import MODELS


def user_models() -> Path:
    return data_folder() / "models"


def installed_models() -> dict[str, Path]:
    """Shipped models come first, and keep their names."""
    models: dict[str, Path] = {}
    for folder in (MODELS, user_models()):
        for path in sorted(folder.glob("*.safetensors")):
            models.setdefault(path.stem, path)
    return models


def models_for(task: str) -> list[str]:
    return [name for name, path in installed_models().items() if _task_of(path) == task]


def find_model(model: str | Path, task: str) -> Path:
    """`model` is a name, a model file or a run's folder."""
    path = installed_models().get(model, Path(model)) if isinstance(model, str) else model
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
