"""What the window remembers between launches."""

import contextlib
import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, data_folder

FORMAT_VERSION = 1
MOST_RECENT = 10


@dataclass
class Settings:
    theme: str = "system"
    device: str = "auto"
    geometry: str = ""  # this and the next are Qt's own bytes, in hexadecimal
    layout: str = ""
    recent: list[str] = field(default_factory=list)
    pen_size: float = 4.0
    pen_colour: str = "#000000"
    pen_smoothing: float = 0.3
    pen_taper: float = 0.3
    pen_firmness: float = 0.5
    eraser_size: float = 20.0
    eraser_mode: str = "part"
    brush_size: float = 20.0

    @staticmethod
    def load() -> "Settings":
        """A missing or damaged file gives the defaults: nothing in it is worth keeping the window shut for."""
        settings = Settings()
        with contextlib.suppress(OSError, ValueError, TypeError):
            stored = dict(json.loads(_path().read_bytes()))
            for name in (entry.name for entry in fields(Settings)):
                if name in stored:
                    setattr(settings, name, type(getattr(settings, name))(stored[name]))
        return settings

    def save(self) -> None:
        with contextlib.suppress(SketchDeskError), atomic_write(_path()) as stream:
            stream.write(json.dumps({"format_version": FORMAT_VERSION} | asdict(self), indent=2).encode())

    def remember(self, path: Path) -> None:
        self.recent = list(dict.fromkeys([str(path.resolve()), *self.recent]))[:MOST_RECENT]
        self.save()

    @property
    def folder(self) -> Path:
        """Where file dialogs start."""
        return Path(self.recent[0]).parent if self.recent else Path.cwd()


def _path() -> Path:
    return data_folder() / "settings.json"
