"""Photoshop files: reads the merged picture or the layers, and writes layers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from sketchdesk.drawing.document import Document, Dpi, Layer, Picture
from sketchdesk.formats.layered import MERGED, Opened, looking_like, stacked
from sketchdesk.formats.limits import check_size
from sketchdesk.formats.pixels import plain_pixels
from sketchdesk.formats.raster import flattened, layer_image

FIXED_POINT = 65536
RUN_LENGTH = 1
TOO_MANY = "its layers are over the limit on their number or size"


def read_psd(path: Path) -> Image.Image:
    psd = _open(path)
    image = _merged(psd)
    image.info["dpi"] = _dpi(psd) or (0, 0)
    return image


def read_layers(path: Path) -> Opened | None:
    """None unless the file has several."""
    from sketchdesk.formats import psd_layers

    psd = _open(path)
    with _decoding():
        if len(psd_layers.leaves(psd)) < 2:
            return None
        layers = tuple(psd_layers.flat_layers(psd)) if psd_layers.are_within_limits(psd) else None
    merged = _merged(psd, layers)
    if layers is not None:
        return looking_like(merged, Document(psd.size, _dpi(psd), layers))
    document = Document(psd.size, _dpi(psd), (Layer.of_picture(MERGED, Picture(plain_pixels(merged))),))
    return Opened(document, False, f"This file has been opened as one picture, since {TOO_MANY}.")


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except ImportError as error:  # of the optional parts of psd-tools
        raise ValueError('its shapes cannot be drawn; save it again with "Maximize Compatibility"') from error
    except Exception as error:  # psd-tools reports damage through assertions and many other types
        raise ValueError("the PSD is damaged or cut short") from error


def _open(path: Path) -> Any:
    from psd_tools import PSDImage

    with path.open("rb") as stream:
        header = stream.read(22)
    check_size((int.from_bytes(header[18:22]), int.from_bytes(header[14:18])))
    with _decoding():
        return PSDImage.open(path)


def _dpi(psd: Any) -> Dpi | None:
    from psd_tools.constants import Resource

    stated = psd.image_resources.get_data(Resource.RESOLUTION_INFO)
    dpi = (stated.horizontal / FIXED_POINT, stated.vertical / FIXED_POINT) if stated else (0, 0)
    return dpi if min(dpi) > 1 else None


def _merged(psd: Any, layers: tuple[Layer, ...] | None = None) -> Image.Image:
    """The file's own merged picture, or else one made from its layers. `layers` saves decoding them twice."""
    from sketchdesk.formats import psd_layers

    with _decoding():
        if len(psd) == 0 or psd.low_level.image_data.data:
            _check_whole(psd.low_level)
            image: Image.Image | None = psd.topil()
            # Some programs leave it blank without saying so.
            if image is not None and (len(psd) == 0 or image.getcolors(1) is None):
                return image
    if len(psd) == 0:
        raise ValueError("the PSD has neither layers nor a merged picture")
    if not psd_layers.are_within_limits(psd):
        raise ValueError(f"the PSD has no merged picture, and {TOO_MANY}")
    with _decoding():
        if psd_layers.are_plain(psd):  # many times faster than the library's general way
            return stacked(layers or tuple(psd_layers.flat_layers(psd)), psd.size)
        composed: Image.Image = psd.composite(ignore_preview=True)
        return composed


def _check_whole(record: Any) -> None:
    """psd-tools fills in rows that are missing with black."""
    header, picture = record.header, record.image_data
    rows = header.channels * header.height
    lengths = (
        np.frombuffer(picture.data, f">u{2 * header.version}", rows) if picture.compression == RUN_LENGTH else None
    )
    if lengths is not None and len(picture.data) < lengths.nbytes + lengths.sum():
        raise EOFError


def write_psd(stream: BinaryIO, document: Document) -> None:
    from psd_tools import PSDImage
    from psd_tools.constants import BlendMode, Resource
    from psd_tools.psd.image_resources import ImageResource, ResoulutionInfo

    psd = PSDImage.frompil(flattened(document).convert("RGBA"))
    paper = ("Paper", Image.new("RGBA", document.size, "white"), (0, 0), 1.0, True, False)
    layers = [
        (
            layer.name,
            *layer_image(layer, document.size),
            layer.opacity,
            layer.visible,
            bool(layer.picture and layer.picture.multiplies),
        )
        for layer in document.layers
    ]
    for name, image, (left, top), opacity, visible, multiplies in (paper, *layers):
        blend = BlendMode.MULTIPLY if multiplies else BlendMode.NORMAL
        made = psd.create_pixel_layer(
            image.convert("RGBA"), "Layer", top, left, opacity=round(255 * opacity), blend_mode=blend
        )
        made.name, made.visible = name[:255], visible  # the setter stores any characters, which the argument cannot
    if document.dpi:
        across, down = (round(value * FIXED_POINT) for value in document.dpi)
        resolution = ResoulutionInfo(across, 1, 1, down, 1, 1).tobytes()
        psd.image_resources[Resource.RESOLUTION_INFO] = ImageResource(key=Resource.RESOLUTION_INFO, data=resolution)
    psd.low_level.write(stream)  # `save` would flatten the layers again, slowly
