"""The names of the formats. This module imports nothing heavy, so that help and dialogs can list them at once."""

from pathlib import Path

from sketchdesk.errors import SketchDeskError

FORMATS = {
    "png": "PNG",
    "svg": "SVG",
    "pdf": "PDF",
    "tiff": "1-bit TIFF",
    "psd": "Layered Photoshop",
    "ora": "Layered OpenRaster",
    "jpg": "JPEG",
    "webp": "WebP",
}
SYNONYMS = {"tif": "tiff", "jpeg": "jpg"}
PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".webp", ".bmp", ".gif", ".avif", ".pgm", ".ppm", ".pbm"),
    *(".heic", ".heif", ".svg", ".pdf", ".psd", ".ora"),
)


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def named_format(path: Path) -> str | None:
    suffix = path.suffix.lower().removeprefix(".")
    return suffix if suffix in FORMATS else SYNONYMS.get(suffix)


def format_of(path: Path) -> str:
    if kind := named_format(path):
        return kind
    raise SketchDeskError(f"{path}: does not end in one of the formats {', '.join(FORMATS)}")
