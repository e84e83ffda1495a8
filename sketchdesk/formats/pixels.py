"""Any kind of pixels to the one kind that SketchDesk works with: 8-bit grey or RGB, on white."""

import numpy as np
from PIL import ExifTags, Image, ImageStat

from sketchdesk.drawing.arrays import Array

STRIP = 250_000  # pixels
Image.MAX_IMAGE_PIXELS = None  # Pillow's own guard lies below A4 at 1200 dpi; `check_size` stands in for it


def plain_pixels(image: Image.Image) -> Array:
    if image.mode.startswith(("I", "F")):
        pixels = to_bytes(np.asarray(image))
        white_is_zero = image.getexif().get(ExifTags.Base.PhotometricInterpretation) == 0  # Pillow inverts only 8 bits
        return 255 - pixels if white_is_zero else pixels
    if image.mode == "LAB":
        image = image.getchannel("L")
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        layer = image.convert(mode + "A")
        if _is_white_ink(layer):
            return np.invert(np.asarray(layer.getchannel("A"), np.uint8))
        image = Image.new(mode, image.size, "white")
        image.paste(layer, mask=layer)
    return array_of(image, mode)


def array_of(image: Image.Image, mode: str) -> Array:
    """In strips: copying a large page at once would treble its memory, and keep the GIL from the window."""
    pixels = np.empty((image.height, image.width, *[len(mode)] * (mode != "L")), np.uint8)
    rows = max(STRIP // image.width, 1)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        pixels[top : top + rows] = np.asarray(strip if strip.mode == mode else strip.convert(mode))
    return pixels


def to_bytes(values: Array) -> Array:
    if values.dtype == np.uint8:
        return values
    peak = float(np.max(values, where=np.isfinite(values), initial=0))
    white = 1 if values.dtype.kind in "fb" and peak <= 2 else 255 if peak <= 255 else max(peak, 65535)
    scaled = np.nan_to_num(values.astype(np.float32) * (255 / white), copy=False, nan=255)
    pixels: Array = np.rint(scaled.clip(0, 255, out=scaled), out=scaled).astype(np.uint8)
    return pixels


def _is_white_ink(layer: Image.Image) -> bool:
    """A drawing that is held in alpha alone, and would vanish on white paper."""
    alpha = layer.getchannel("A")
    if not 0 < ImageStat.Stat(alpha).mean[0] < 128:
        return False
    return sum(layer.convert("L").histogram(alpha.point([0] * 32 + [255] * 224))[:225]) == 0
