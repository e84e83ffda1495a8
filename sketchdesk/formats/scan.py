"""The one image reader, for the window, the command, the API and training. Content decides the format, not the name."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document, Dpi, Layer, Picture
from sketchdesk.drawing.ink import Ink
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats import openraster, pdf, psd
from sketchdesk.formats.kinds import kind_of as kind_of
from sketchdesk.formats.layered import Opened
from sketchdesk.formats.limits import MOST_PAGES, check_size
from sketchdesk.formats.names import is_picture, natural_order
from sketchdesk.formats.pixels import plain_pixels, to_bytes
from sketchdesk.formats.svg_picture import rasterise_svg
from sketchdesk.formats.svg_strokes import read_svg_strokes


@dataclass(frozen=True, eq=False)
class Scan:
    pixels: Array  # uint8, upright, on white: (height, width) for grey or (height, width, 3) for RGB
    dpi: Dpi | None = None
    path: Path | None = None
    strokes: Ink = ()  # the pen's own, where `with_strokes` has found them

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def grey(self) -> Array:
        return self.pixels if self.pixels.ndim == 2 else cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)

    def document(self) -> Document:
        rough = Layer("Rough", self.strokes) if self.strokes else Layer.of_picture("Rough", Picture(self.pixels))
        return Document(self.size, self.dpi, (rough,))

    def with_strokes(self) -> Scan:
        """An SVG of nothing but pen strokes is cleaned as those strokes."""
        is_svg = self.path and self.path.is_file() and kind_of(self.path) == "svg"
        return replace(self, strokes=read_svg_strokes(self.path, self.size)) if self.path and is_svg else self


def count_pages(path: Path) -> int:
    """Only a PDF and a TIFF have several. A phone JPEG's other frames are depth or gain maps."""
    kind, count = kind_of(path), 1
    with _explained(path):
        if kind == "tiff":
            from sketchdesk.formats import tiff

            count = tiff.count_pages(path)
        elif kind == "pdf":
            count = pdf.count_pages(path)
        if count > MOST_PAGES:
            raise ValueError(f"it is over the limit of {MOST_PAGES} pages")
    return count


def read_scan(path: Path, page: int = 1) -> Scan:
    if page != 1 and not 1 <= page <= count_pages(path):
        raise SketchDeskError(f"{path}: has no page {page}, only {count_pages(path)}")
    with _explained(path), _open(path, page - 1) as image:
        check_size(image.size)
        return replace(scan_of_image(image), path=path)


def read_layers(path: Path) -> Opened | None:
    """The layers of an OpenRaster file, or of a PSD that has several. None for any other picture."""
    kind = kind_of(path)
    with _explained(path):
        return openraster.read_document(path) if kind == "ora" else psd.read_layers(path) if kind == "psd" else None


def scan_of_image(image: Image.Image) -> Scan:
    """Turns `image` upright in place."""
    dpi = _stated_dpi(image)
    if dpi and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
        dpi = dpi[1], dpi[0]
    ImageOps.exif_transpose(image, in_place=True)
    return Scan(plain_pixels(image), dpi)


def scan_of_opened(image: Image.Image) -> Scan:
    """For an image that belongs to the caller, which is left as it is."""
    name = getattr(image, "filename", "")
    with _explained(name or "the image"):
        check_size(image.size)
        return replace(scan_of_image(image.copy()), path=Path(name) if name else None)


def scan_of_array(array: Array) -> Scan:
    """Grey, RGB or RGBA; integers of 8 or 16 bits, booleans (True is white), or floats from 0 to 1."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not (array.ndim == 2 or (array.ndim == 3 and 1 < array.shape[2] <= 4)) or array.dtype.kind not in "buif":
        raise SketchDeskError(f"an array of shape {array.shape} and type {array.dtype} is not a grey or colour image")
    with _explained("the array"):
        check_size((array.shape[1], array.shape[0]))
    return scan_of_image(Image.fromarray(to_bytes(array)))


def images_in(folder: Path) -> list[Path]:
    """Hidden files are left out: macOS leaves a `._` twin beside each picture on shared disks."""
    with _explained(folder):
        paths = [path for path in folder.iterdir() if is_picture(path) and path.name[0] != "." and path.is_file()]
    return sorted(paths, key=natural_order)


@contextmanager
def _explained(source: Path | str) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise SketchDeskError(f"{source}: is damaged, or is a rare variant of its format") from error
    except MemoryError as error:
        raise SketchDeskError(f"{source}: there is not enough memory to read it") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError, struct.error) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise SketchDeskError(f"{source}: cannot be read: {cause}") from error


def _open(path: Path, index: int) -> Image.Image:
    match kind_of(path):
        case "pdf":
            return pdf.render_page(path, index)
        case "psd":
            return psd.read_psd(path)
        case "ora":
            return openraster.read_merged(path)
        case "svg":
            png, dpi = rasterise_svg(path)
            image = Image.open(io.BytesIO(png))
            image.info["dpi"] = dpi, dpi
        case "heic":
            try:
                from pillow_heif import HeifImageFile
            except ImportError as error:
                raise ValueError('HEIC needs an extra: pip install "sketchdesk[heic]"') from error
            image = HeifImageFile(path)
        case "tiff":
            from sketchdesk.formats import tiff

            return tiff.open_page(path, index)
        case "tga":
            image = Image.open(path, formats=["TGA"])
            check_size(image.size)
            if image.mode == "RGBA" and not image.getbbox():  # many programs leave the fourth byte at zero
                image.putalpha(255)
        case kind:
            image = Image.open(path, formats=[kind.upper()])
    return image


def _stated_dpi(image: Image.Image) -> Dpi | None:
    if (
        image.format in ("JPEG", "MPO")
        and not image.info.get("jfif_unit")
        and ExifTags.Base.XResolution not in image.getexif()
    ):
        return None  # Pillow invents 72 dpi for a JPEG whose EXIF names no resolution
    x, y = (float(value) for value in np.broadcast_to(image.info.get("dpi", 0), 2))
    if not (1 < x < 100_000 and 1 < y < 100_000):  # a TIFF without a resolution reports 1
        return None
    # PNG and BMP count pixels a metre, so 300 dpi comes back as 299.9994.
    x, y = (round(value) if abs(value - round(value)) < 0.02 else value for value in (x, y))
    return x, y
