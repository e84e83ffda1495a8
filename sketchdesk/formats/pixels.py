"""Any kind of pixels to the one kind that SketchDesk works with: 8-bit grey or RGB, on white."""

import numpy as np
from PIL import ExifTags, Image, ImageStat

from sketchdesk.drawing.arrays import Array
from sketchdesk.formats.profiles import to_srgb

STRIP = 250_000  # pixels
Image.MAX_IMAGE_PIXELS = None  # Pillow's own guard lies below A4 at 1200 dpi; `check_size` stands in for it


def plain_pixels(image: Image.Image) -> Array:
    if image.mode.startswith(("I", "F")):
        pixels = to_bytes(np.asarray(image))
        white_is_zero = image.getexif().get(ExifTags.Base.PhotometricInterpretation) == 0  # Pillow inverts only 8 bits
        profile, image = image.info.get("icc_profile"), Image.fromarray(255 - pixels if white_is_zero else pixels)
        image.info["icc_profile"] = profile
    if image.mode == "LAB":
        image = image.getchannel("L")
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        layer = Image.fromarray(array_of(image, mode + "A")) if to_srgb(image) else image.convert(mode + "A")
        if _is_white_ink(layer):
            return np.asarray(np.invert(np.asarray(layer.getchannel("A"), np.uint8)))
        image = Image.new(mode, image.size, "white")
        image.paste(layer, mask=layer)
    return array_of(image, mode)


def layer_pixels(image: Image.Image) -> Array:
    """As `plain_pixels`, but RGBA if the image has transparency."""
    return array_of(image, "RGBA") if image.has_transparency_data else plain_pixels(image)


def array_of(image: Image.Image, mode: str) -> Array:
    """In sRGB. In strips: copying a large page at once would treble its memory, and keep the GIL from the window."""
    pixels = np.empty((image.height, image.width, *[len(mode)] * (mode != "L")), np.uint8)
    rows, convert = max(STRIP // image.width, 1), to_srgb(image)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        if strip.mode != mode and not (convert and strip.mode == "CMYK"):
            strip = strip.convert(mode)
        if convert and mode.endswith("A"):
            strip = Image.merge(mode, (*convert(strip.convert(mode[:-1])).split(), strip.getchannel("A")))
        elif convert:
            strip = convert(strip)
        pixels[top : top + rows] = np.asarray(strip)
    return pixels


def to_bytes(values: Array) -> Array:
    if values.dtype == np.uint8:
        return values
    scaled = np.nan_to_num(values.astype(np.float32) * (255 / _white(values)), copy=False, nan=255)
    pixels: Array = np.rint(scaled.clip(0, 255, out=scaled), out=scaled).astype(np.uint8)
    return pixels


def _white(values: Array) -> float:
    """Programs put it at 1, 255 or the top of a wider type. In floats, glare may lie far above it."""
    peak = float(np.max(values, where=np.isfinite(values), initial=0))
    if values.dtype.kind in "fb" and np.count_nonzero(values > 2) <= np.count_nonzero(values > 0) / 2:
        return 1
    if values.dtype == np.uint32 and peak > 65535:
        return 2**32 - 1
    return 255 if peak <= 255 else max(peak, 65535)


def _is_white_ink(layer: Image.Image) -> bool:
    """A drawing that is held in alpha alone, and would vanish on white paper."""
    alpha = layer.getchannel("A")
    if not 0 < ImageStat.Stat(alpha).mean[0] < 128:
        return False
    return sum(layer.convert("L").histogram(alpha.point([0] * 32 + [255] * 224))[:225]) == 0
