"""Photoshop files: reads the flattened picture, and writes layers."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from sketchdesk.drawing.document import Document
from sketchdesk.formats.limits import check_size
from sketchdesk.formats.raster import flattened, layer_image

FIXED_POINT = 65536
RUN_LENGTH = 1


def read_psd(path: Path) -> Image.Image:
    from psd_tools import PSDImage
    from psd_tools.constants import Resource

    with path.open("rb") as stream:
        header = stream.read(22)
    check_size((int.from_bytes(header[18:22]), int.from_bytes(header[14:18])))
    try:
        psd = PSDImage.open(path)
        _check_whole(psd.low_level)
        image: Image.Image | None = psd.topil()
    except Exception as error:  # psd-tools reports damage through assertions and many other types
        raise ValueError("the PSD is damaged or cut short") from error
    if image is None:
        raise ValueError('the PSD has no flattened picture; save it again with "Maximize Compatibility"')
    if resolution := psd.image_resources.get_data(Resource.RESOLUTION_INFO):
        image.info["dpi"] = resolution.horizontal / FIXED_POINT, resolution.vertical / FIXED_POINT
    return image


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
