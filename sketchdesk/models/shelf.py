"""The user's own models: adding, renaming, deleting and exporting them. Shipped models are never changed."""

import re
import shutil
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, read_bytes, same_file
from sketchdesk.models.registry import installed_models, record_rename, user_models

# What every system allows in a file's name. The last clause is Windows' list of devices.
NAME = re.compile(
    r'(?!(con|prn|aux|nul|com\d|lpt\d)$)[^\x00-\x1f<>:"/\\|?*. ][^\x00-\x1f<>:"/\\|?*]{0,59}(?<![. ])', re.I
)


def shelf_path(name: str) -> Path:
    return user_models() / f"{name}.safetensors"


def material_of(name: str) -> Path:
    """The folder of finished pages that the next model to start from this one learns from."""
    return user_models() / f"{name}.material"


def is_own(name: str) -> bool:
    return installed_models().get(name) == shelf_path(name)


def check_new_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise SketchDeskError(f'“{name}” cannot name a model: use 1 to 60 characters, without < > : " / \\ | ? or *')
    if name.casefold() in map(str.casefold, installed_models()):
        raise SketchDeskError(f"There is a model called “{name}” already")


def free_name(wanted: str, otherwise: str) -> str:
    stem = wanted[:50] if NAME.fullmatch(wanted[:50]) else otherwise
    taken = {name.casefold() for name in installed_models()}
    names = (f"{stem} {number}" if number > 1 else stem for number in range(1, len(taken) + 2))
    return next(name for name in names if name.casefold() not in taken)


def shelve(model: Path, name: str) -> None:
    """Replaces the model of that name, as a run does whenever it improves."""
    _copy(model, shelf_path(name))


def import_model(path: Path) -> str:
    """Returns the name that it was given. The whole file is checked first."""
    from sketchdesk.models.catalogue import load_model

    load_model(path)
    name = free_name(path.resolve().parent.name if path.stem == "model" else path.stem, "imported")
    shelve(path, name)
    return name


def export_model(name: str, path: Path) -> None:
    if any(same_file(path, installed) for installed in installed_models().values()):
        raise SketchDeskError(f"{path}: is an installed model; choose another place")
    _copy(installed_models()[name], path)


def rename_model(name: str, new_name: str) -> str:
    if new_name.casefold() != name.casefold():
        check_new_name(new_name)
    record_rename(name, new_name)
    try:
        shelf_path(name).rename(shelf_path(new_name))
        if material_of(name).exists():
            material_of(name).rename(material_of(new_name))
    except OSError as error:
        raise SketchDeskError(f"{name}: cannot be renamed: {error.strerror}") from error
    return new_name


def delete_model(name: str) -> None:
    try:
        shelf_path(name).unlink()
        if material_of(name).exists():
            shutil.rmtree(material_of(name))
    except OSError as error:
        raise SketchDeskError(f"{name}: cannot be deleted: {error.strerror}") from error


def _copy(source: Path, target: Path) -> None:
    data = read_bytes(source)
    with atomic_write(target) as stream:
        stream.write(data)
