"""TIFF: finds the pages, and decodes the kinds of samples that Pillow has no mode for."""

import io
from itertools import product
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import COMPRESSION_INFO, ImageFileDirectory_v2

from sketchdesk.drawing.arrays import Array
from sketchdesk.formats.limits import LARGEST_ARCHIVE, MOST_PAGES, check_size
from sketchdesk.formats.pixels import to_bytes

Tags = dict[int, Any]

# Pillow reads a tag's value when asked. Others, such as Photoshop's layers, may be huge or damaged.
LAYOUT = (
    *(Tag.ImageWidth, Tag.ImageLength, Tag.Orientation, Tag.XResolution, Tag.YResolution, Tag.ResolutionUnit),
    *(Tag.SamplesPerPixel, Tag.BitsPerSample, Tag.SampleFormat, Tag.ExtraSamples, Tag.PhotometricInterpretation),
    *(Tag.InterColorProfile, Tag.Compression, Tag.Predictor, Tag.PlanarConfiguration, Tag.RowsPerStrip),
    *(Tag.StripOffsets, Tag.StripByteCounts, Tag.TileWidth, Tag.TileLength, Tag.TileOffsets, Tag.TileByteCounts),
)
BIG_TIFF = 43
WHITE_IS_ZERO, BLACK_IS_ZERO, RGB = 0, 1, 2
SAMPLE_TYPES = {1: "u", 2: "i", 3: "f"}
PREMULTIPLIED, STRAIGHT = 1, 2  # what an extra sample is, if it is alpha
DIFFERENCES, FLOAT_DIFFERENCES = 2, 3  # predictors
PER_INCH = {2: 1, 3: 2.54}  # by resolution unit


def count_pages(path: Path) -> int:
    with path.open("rb") as stream:
        return len(_pages(stream))


def open_page(path: Path, index: int) -> Image.Image:
    with path.open("rb") as stream:
        frame, directory = _pages(stream)[index]
        tags: Tags = {tag: directory[tag] for tag in LAYOUT if tag in directory}
    if (compression := tags.get(Tag.Compression, 1)) not in COMPRESSION_INFO:
        raise ValueError(f"SketchDesk does not read TIFF compression {compression}; save it with LZW or Deflate")
    if not _is_beyond_pillow(tags):
        image: Image.Image = Image.open(path, formats=["TIFF"])
        image.seek(frame)
        return image
    with path.open("rb") as stream:
        image = _as_image(_samples(stream, tags, "<" if directory.prefix == b"II" else ">"), tags)
    if per_inch := PER_INCH.get(tags.get(Tag.ResolutionUnit, 2)):
        image.info["dpi"] = [per_inch * float(tags.get(tag, 0)) for tag in (Tag.XResolution, Tag.YResolution)]
    image.info["icc_profile"] = tags.get(Tag.InterColorProfile)
    image.getexif()[Tag.Orientation] = tags.get(Tag.Orientation, 1)
    return image


def _pages(stream: BinaryIO) -> list[tuple[int, ImageFileDirectory_v2]]:
    """The number and tags of each frame that is not a thumbnail."""
    header = stream.read(16)
    header = header if BIG_TIFF in header[2:4] else header[:8]
    place, frames = ImageFileDirectory_v2(header).next, dict[int, ImageFileDirectory_v2]()
    while place and place not in frames and len(frames) <= 2 * MOST_PAGES + 1:
        frames[place] = directory = ImageFileDirectory_v2(header)
        stream.seek(place)
        if len(stream.read(len(header))) == len(header):  # or Pillow would print a warning
            stream.seek(place)
            directory.load(stream)
        if Tag.ImageWidth not in directory:
            raise ValueError("the TIFF is damaged or cut short")
        place = directory.next
    numbered = list(enumerate(frames.values()))
    return [frame for frame in numbered if not frame[1].get(Tag.NewSubfileType, 0) & 1] or [numbered[0]]


def _first(tags: Tags, tag: int, default: int) -> int:
    """Some tags have a value for each sample."""
    return int(np.ravel(tags.get(tag, default))[0])


def _is_beyond_pillow(tags: Tags) -> bool:
    bits, colours = _first(tags, Tag.BitsPerSample, 1), tags.get(Tag.PhotometricInterpretation)
    if colours not in (WHITE_IS_ZERO, BLACK_IS_ZERO, RGB) or bits not in (16, 32, 64):
        return False
    is_grey_with_alpha = colours != RGB and tags.get(Tag.SamplesPerPixel, 1) > 1
    is_float = SAMPLE_TYPES.get(_first(tags, Tag.SampleFormat, 1)) == "f"
    return is_float or bits > 16 or is_grey_with_alpha or tags.get(Tag.PlanarConfiguration) == 2


def _samples(stream: BinaryIO, tags: Tags, order: str) -> Array:
    """(height, width, samples), put together from strips or tiles."""
    width, height, count = tags[Tag.ImageWidth], tags[Tag.ImageLength], tags.get(Tag.SamplesPerPixel, 1)
    kind = SAMPLE_TYPES[_first(tags, Tag.SampleFormat, 1)]
    dtype = np.dtype(f"{order}{kind}{_first(tags, Tag.BitsPerSample, 1) // 8}")
    is_tiled = Tag.TileWidth in tags
    across = tags[Tag.TileWidth] if is_tiled else width
    down = tags[Tag.TileLength] if is_tiled else min(_first(tags, Tag.RowsPerStrip, height), height)
    check_size((width, height))
    check_size((across, down))
    if max(width * height, across * down) * count * dtype.itemsize > LARGEST_ARCHIVE:
        raise ValueError(f"unpacked, it is over the limit of {LARGEST_ARCHIVE // 10**9} GB")
    together = 1 if tags.get(Tag.PlanarConfiguration) == 2 else count
    corners = product(range(0, count, together), range(0, height, down), range(0, width, across))
    places = (Tag.TileOffsets, Tag.TileByteCounts) if is_tiled else (Tag.StripOffsets, Tag.StripByteCounts)
    samples = np.empty((height, width, count), dtype.newbyteorder("="))
    for (first, top, left), offset, length in zip(corners, tags[places[0]], tags[places[1]], strict=True):
        stream.seek(offset)
        if len(packed := stream.read(length)) < length:
            raise ValueError("the TIFF is cut short")
        part = samples[top : top + down, left : left + across, first : first + together]
        rows = _unpacked(packed, tags.get(Tag.Compression, 1), across * together * dtype.itemsize, len(part))
        part[:] = _unpredicted(rows, tags.get(Tag.Predictor, 1), dtype, together)[:, : part.shape[1]]
    return samples


def _unpacked(packed: bytes, compression: int, row_bytes: int, rows: int) -> Array:
    """Pillow has libtiff's codecs, and will run them on any bytes that are labelled as an 8-bit grey TIFF."""
    if compression == 1:
        return np.frombuffer(packed, np.uint8, rows * row_bytes).reshape(rows, row_bytes)
    label = ImageFileDirectory_v2()
    label.update({Tag.ImageWidth: row_bytes, Tag.ImageLength: rows, Tag.BitsPerSample: 8, Tag.Compression: compression})
    label.update({Tag.PhotometricInterpretation: BLACK_IS_ZERO, Tag.StripOffsets: 0, Tag.StripByteCounts: len(packed)})
    label.save(stream := io.BytesIO())
    stream.write(packed)
    return np.asarray(Image.open(stream, formats=["TIFF"]))


def _unpredicted(rows: Array, predictor: int, dtype: np.dtype[Any], together: int) -> Array:
    shape = len(rows), -1, together
    if predictor == FLOAT_DIFFERENCES:
        # A row holds the highest byte of every sample, then the next, and so on, each as a difference from the last.
        planes = rows.reshape(shape).cumsum(1, np.uint8).reshape(len(rows), dtype.itemsize, -1)
        return np.ascontiguousarray(planes.swapaxes(1, 2)).view(dtype.newbyteorder(">")).reshape(shape)
    if predictor == DIFFERENCES:
        whole = np.dtype(f"u{dtype.itemsize}")
        steps = rows.view(whole.newbyteorder(dtype.byteorder)).reshape(shape)
        return steps.cumsum(1, whole).view(dtype.newbyteorder("="))
    return rows.view(dtype).reshape(shape)


def _as_image(samples: Array, tags: Tags) -> Image.Image:
    mode = "RGB" if tags[Tag.PhotometricInterpretation] == RGB else "L"
    pixels = to_bytes(samples[..., : len(mode)])
    if tags[Tag.PhotometricInterpretation] == WHITE_IS_ZERO:
        pixels = 255 - pixels
    size, extra = samples.shape[1::-1], _first(tags, Tag.ExtraSamples, STRAIGHT)
    if samples.shape[2] == len(mode) or extra not in (PREMULTIPLIED, STRAIGHT):
        return Image.frombytes(mode, size, pixels.tobytes())
    with_alpha = np.dstack([pixels, to_bytes(samples[..., len(mode)])]).tobytes()
    return Image.frombytes(mode + ("a" if extra == PREMULTIPLIED else "A"), size, with_alpha).convert(mode + "A")
