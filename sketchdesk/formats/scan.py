"""The one image reader, for the window, the command, the API and training. Content decides the format, not the name."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Document, Dpi, Layer, Picture
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats import openraster, pdf, psd
from sketchdesk.formats.limits import MOST_PAGES, check_size
from sketchdesk.formats.names import is_picture
from sketchdesk.formats.pixels import plain_pixels, to_bytes
from sketchdesk.formats.raster import flattened
from sketchdesk.formats.svg_picture import rasterise_svg

PILLOW_FORMATS = ["PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "AVIF", "PPM"]
HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis")

Kind = Literal["pdf", "psd", "ora", "svg", "heic", "other"]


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

    def document(self) -> Document:
        return Document(self.size, self.dpi, (Layer("Rough", picture=Picture(self.pixels)),))


def kind_of(path: Path) -> Kind:
    with _explained(path), path.open("rb") as stream:
        head = stream.read(64)
    if not head:
        raise SketchDeskError(f"{path}: is empty")
    signatures: dict[bytes, Kind] = {b"%PDF": "pdf", b"8BPS": "psd", b"PK\x03\x04": "ora"}
    if head[:4] in signatures:
        return signatures[head[:4]]
    if head[4:8] == b"ftyp" and any(brand in head for brand in HEIC_BRANDS):
        return "heic"
    return "svg" if head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<") else "other"


def count_pages(path: Path) -> int:
    kind = kind_of(path)
    with _explained(path):
        if kind == "other":
            with Image.open(path, formats=PILLOW_FORMATS) as image:
                count = len(_page_frames(image))
        else:
            count = pdf.count_pages(path) if kind == "pdf" else 1
        if count > MOST_PAGES:
            raise ValueError(f"it is over the limit of {MOST_PAGES} pages")
    return count


def read_scan(path: Path, page: int = 1) -> Scan:
    if page != 1 and not 1 <= page <= count_pages(path):
        raise SketchDeskError(f"{path}: has no page {page}, only {count_pages(path)}")
    with _explained(path), _open(path, page - 1) as image:
        check_size(image.size)
        return replace(scan_of_image(image), path=path)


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
        return sorted(path for path in folder.iterdir() if is_picture(path) and path.name[0] != "." and path.is_file())


@contextmanager
def _explained(source: Path | str) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise SketchDeskError(f"{source}: is damaged, or is not an image that SketchDesk can read") from error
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
            document = openraster.read_document(path).document
            image = flattened(document)
            image.info["dpi"] = document.dpi or (0, 0)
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
        case "other":
            image = Image.open(path, formats=PILLOW_FORMATS)
            image.seek(_page_frames(image)[index])
    return image


def _page_frames(image: Image.Image) -> list[int]:
    """Only a TIFF's frames are pages, and not the thumbnails among them. A phone JPEG's are depth or gain maps."""
    if image.format != "TIFF":
        return [0]
    frames = []
    for frame in range(min(getattr(image, "n_frames", 1), 2 * MOST_PAGES + 2)):
        image.seek(frame)
        if not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1:
            frames.append(frame)
    return frames or [0]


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
