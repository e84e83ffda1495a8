"""The names of the formats. This module imports nothing heavy, so that help and dialogs can list them at once."""

import re
from pathlib import Path

from sketchdesk.errors import SketchDeskError

FORMATS = {
    "png": "PNG",
    "svg": "SVG",
    "pdf": "PDF",
    "tiff": "TIFF",
    "psd": "Layered Photoshop",
    "ora": "Layered OpenRaster",
    "jpg": "JPEG",
    "webp": "WebP",
}
SYNONYMS = {"tif": "tiff", "jpeg": "jpg"}
PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".webp", ".bmp", ".gif", ".avif", ".pgm", ".ppm", ".pbm"),
    *(".pnm", ".tga", ".heic", ".heif", ".svg", ".pdf", ".psd", ".psb", ".ora"),
)


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def natural_order(path: Path) -> tuple[list[list[str | int]], Path]:
    """A sort key that puts f2 before f10, and ignores case."""
    names = (re.split(r"(\d+)", name.casefold()) for name in (*path.parent.parts, path.stem))
    return [[int(part) if index % 2 else part for index, part in enumerate(parts)] for parts in names], path


def named_format(path: Path) -> str | None:
    suffix = path.suffix.lower().removeprefix(".")
    return suffix if suffix in FORMATS else SYNONYMS.get(suffix)


def format_of(path: Path) -> str:
    if kind := named_format(path):
        return kind
    raise SketchDeskError(f"{path}: does not end in one of the formats {', '.join(FORMATS)}")
