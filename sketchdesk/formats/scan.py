"""The one image reader, for the window, the command, the API and training."""

import io
import math
import warnings
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from sketchdesk.drawing.arrays import Array
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.svg_picture import rasterise_svg

MOST_PIXELS = 300_000_000  # A3 at 1200 dpi has 278 million
PILLOW_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "AVIF", "PPM")
SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif", ".avif", ".pgm", ".ppm", ".svg")

Image.MAX_IMAGE_PIXELS = None  # Pillow's own guard lies below A4 at 1200 dpi; MOST_PIXELS stands in for it

Dpi = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Scan:
    pixels: Array  # uint8, upright, on white: (height, width) for grey or (height, width, 3) for RGB
    dpi: Dpi | None = None
    path: Path | None = None

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def grey(self) -> Array:
        return self.pixels if self.pixels.ndim == 2 else cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)


def read_scan(path: Path) -> Scan:
    try:
        source = io.BytesIO(rasterise_svg(path)) if path.suffix.lower() == ".svg" else path
        with warnings.catch_warnings(action="ignore"), Image.open(source, formats=PILLOW_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise ValueError(f"{image.width}x{image.height} is over the limit of {MOST_PIXELS:,} pixels")
            scan = scan_of_image(image)
            return Scan(scan.pixels, scan.dpi, path)
    except UnidentifiedImageError as error:
        cause = "is not an image that SketchDesk can read" if path.stat().st_size else "is empty"
        raise SketchDeskError(f"{path}: {cause}") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise SketchDeskError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


def scan_of_image(image: Image.Image) -> Scan:
    """Turns `image` upright in place."""
    dpi = _stated_dpi(image)
    tags = image.getexif()
    if dpi and tags.get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
        dpi = dpi[1], dpi[0]
    white_is_zero = tags.get(ExifTags.Base.PhotometricInterpretation) == 0
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):
        pixels = _to_bytes(np.asarray(image))
        return Scan(255 - pixels if white_is_zero else pixels, dpi)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        layer = image.convert(mode + "A")
        image = Image.new(mode, image.size, "white")
        image.paste(layer, mask=layer)
    return Scan(np.asarray(image if image.mode == mode else image.convert(mode)), dpi)


def scan_of_array(array: Array) -> Scan:
    """Grey, RGB or RGBA; integers of 8 or 16 bits, booleans (True is white), or floats from 0 to 1."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    is_picture = array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)
    if not is_picture or array.dtype.kind not in "buif" or not 0 < math.prod(array.shape[:2]) <= MOST_PIXELS:
        raise SketchDeskError(f"an array of shape {array.shape} and type {array.dtype} is not a grey or colour image")
    return scan_of_image(Image.fromarray(_to_bytes(array)))


def images_in(folder: Path, recursive: bool = False) -> list[Path]:
    """Hidden files are left out: macOS leaves a `._` twin beside each picture on shared disks."""
    paths = folder.rglob("*") if recursive else folder.iterdir()
    return sorted(path for path in paths if path.suffix.lower() in SUFFIXES and path.name[0] != "." and path.is_file())


def _to_bytes(values: Array) -> Array:
    if values.dtype == np.uint8:
        return values
    peak = float(np.max(values, where=np.isfinite(values), initial=0))
    white = 1 if values.dtype.kind in "fb" and peak <= 2 else 255 if peak <= 255 else max(peak, 65535)
    scaled = np.nan_to_num(values.astype(np.float32) * (255 / white), copy=False, nan=255)
    pixels: Array = np.rint(scaled.clip(0, 255, out=scaled), out=scaled).astype(np.uint8)
    return pixels


def _stated_dpi(image: Image.Image) -> Dpi | None:
    if image.format in ("JPEG", "MPO") and not image.info.get("jfif_unit") and 282 not in image.getexif():
        return None  # Pillow invents 72 dpi for a JPEG whose EXIF names no resolution
    x, y = (float(value) for value in image.info.get("dpi", (0, 0)))
    if not (1 < x < 100_000 and 1 < y < 100_000):  # a TIFF without a resolution reports 1
        return None
    # PNG and BMP count pixels a metre, so 300 dpi comes back as 299.9994.
    x, y = (round(value) if abs(value - round(value)) < 0.02 else value for value in (x, y))
    return x, y
