"""What the window remembers between launches."""

import contextlib
import json
import re
import sys
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

import platformdirs

from sketchdesk.drawing.pen import PenStyle
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, data_folder, read_bytes

FORMAT_VERSION = 1
MOST_RECENT = 10


@dataclass
class Settings:
    theme: str = "system"
    device: str = "auto"
    geometry: str = ""  # this and the next are Qt's own bytes, in hexadecimal
    layout: str = ""
    scrolling: str = "auto"
    shortcuts: list[str] = field(default_factory=list)  # those that were changed, as "command=keys"
    recent: list[str] = field(default_factory=list)
    pen_size: float = 4.0
    pen_colour: str = "#000000"
    pen_smoothing: float = 0.3
    pen_taper: float = 0.3
    pen_firmness: float = 0.5
    pen_nib: float = 0.0
    pen_nib_angle: float = 40.0
    pen_hand: str = ""  # the model whose hand these came from
    eraser_size: float = 20.0
    eraser_mode: str = "part"
    brush_size: float = 20.0
    pen_snaps: bool = True
    repair_size: float = 40.0
    repair_strength: float = 0.6
    keeps_joints: bool = True
    fill_colour: str = "#f6d3b3"
    fill_gaps: float = 0.5
    lasso_fill: str = "ink"
    onion_skin: bool = False
    width_unit: str = "px"

    @staticmethod
    def load() -> tuple[Settings, str]:
        """The settings, and what was wrong with their file. Each is read by itself, so that a typo costs only one."""
        settings, path = Settings(), _path()
        try:
            data = read_bytes(path) if path.exists() else b"{}"
        except SketchDeskError as error:
            return settings, str(error)
        text, lost = data.decode(json.detect_encoding(data), errors="replace"), []
        is_whole = _is_json_object(text)
        if not is_whole:
            text = re.sub(r",\s*]", "]", text)
        for name in (entry.name for entry in fields(Settings)):
            if found := re.search(rf'"{name}"\s*:\s*', text):
                try:
                    value = json.JSONDecoder().raw_decode(text, found.end())[0]
                    setattr(settings, name, _like(getattr(settings, name), value))
                except ValueError, TypeError:
                    lost.append(name)
        if is_whole and not lost:
            return settings, ""
        problem = f"{path}: has a mistake. " + (f"These were reset: {', '.join(lost)}." if lost else "")
        problem += "" if lost else "Every setting that could be read is in use."
        with contextlib.suppress(SketchDeskError):
            with atomic_write(copy := path.with_stem("settings-damaged")) as stream:
                stream.write(data)
            problem += f" The file is kept as {copy.name}."
        return settings, problem

    def save(self) -> None:
        with contextlib.suppress(SketchDeskError), atomic_write(_path()) as stream:
            stream.write(json.dumps({"format_version": FORMAT_VERSION} | asdict(self), indent=2).encode())

    def remember(self, path: Path) -> None:
        self.recent = list(dict.fromkeys([str(path.resolve()), *self.recent]))[:MOST_RECENT]
        self.save()

    @property
    def folder(self) -> Path:
        """Where file dialogs start."""
        return Path(self.recent[0]).parent if self.recent else _first_folder()

    @property
    def pen(self) -> PenStyle:
        feel = self.pen_smoothing, self.pen_taper, self.pen_firmness
        return PenStyle(self.pen_size, self.pen_colour, *feel, self.pen_nib, self.pen_nib_angle)


def _first_folder() -> Path:
    """Finder starts a program in "/", and Explorer in the system's folder. Only a terminal's choice is meant."""
    if sys.stdin and sys.stdin.isatty():
        return Path.cwd()
    return next(
        filter(Path.is_dir, (platformdirs.user_pictures_path(), platformdirs.user_documents_path())), Path.home()
    )


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except ValueError:
        return False


def _like(default: object, value: object) -> object:
    if isinstance(default, float) and isinstance(value, int | float | str) and 0 <= float(value) < 1e4:
        return float(value)
    if isinstance(default, str | bool) and isinstance(value, type(default)):
        return value
    if isinstance(default, list) and isinstance(value, list):
        return [str(each) for each in value]
    raise TypeError


def _path() -> Path:
    return data_folder() / "settings.json"
