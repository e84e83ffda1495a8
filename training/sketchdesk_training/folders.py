"""What an artist's folder holds that training can use."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import read_bytes
from sketchdesk.formats.names import is_picture
from sketchdesk_training.loop.events import Watcher

Files = dict[Path, str]  # each with a digest of its content, which names what is cached for it


def files_in(folder: Path) -> list[Path]:
    """From the folder and those inside it, except hidden files and those of training runs."""
    if not folder.is_dir():
        raise SketchDeskError(f"{folder}: is not a folder")
    runs = {settings.parent for settings in folder.rglob("run.json")} - {folder}
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and runs.isdisjoint(path.parents)
    ]


def usable_files(folder: Path, watcher: Watcher, is_wanted: Callable[[Path], object] = is_picture) -> Files:
    """Strays and duplicates are reported."""
    paths = files_in(folder)
    if not any(map(is_wanted, paths)):
        raise SketchDeskError(f"{folder}: holds no drawings")
    first_with: dict[str, Path] = {}

    def digest(path: Path) -> str:
        if not is_wanted(path):
            raise SketchDeskError(f"{path}: is not a drawing")
        content = hashlib.sha256(read_bytes(path)).hexdigest()[:24]
        if (first := first_with.setdefault(content, path)) != path:
            raise SketchDeskError(f"{path}: is a duplicate of {first.name}")
        return content

    return watcher.usable(f"Reading {folder.resolve().name}", paths, digest)
