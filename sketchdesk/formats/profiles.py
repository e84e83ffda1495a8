"""Applies ICC profiles, so that all pixels are sRGB."""

import io
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PIL import Image

UNSEEN = 2  # levels; the many profiles that are all meant to be sRGB differ by this much

Conversion = Callable[[Image.Image], Image.Image]


def to_srgb(image: Image.Image) -> Conversion | None:
    """What turns `image`, or a part of it, into sRGB. None if it is so already, or its profile is of no use.

    Browsers and editors also ignore a profile that is damaged, or is for another kind of pixels.
    """
    profile = image.info.get("icc_profile")
    if not isinstance(profile, bytes):
        return None
    is_grey, is_cmyk = Image.getmodebase(image.mode) == "L", image.mode == "CMYK"
    space = {b"GRAY": "L", b"RGB ": "RGB", b"CMYK": "CMYK"}.get(profile[16:20])
    if space is None or (space == "CMYK") != is_cmyk:
        return None
    return _conversion(profile, space, is_grey or space == "L")


@lru_cache(8)
def _conversion(profile: bytes, space: str, is_grey: bool) -> Conversion | None:
    from PIL import ImageCms

    def transform(flags: ImageCms.Flags) -> ImageCms.ImageCmsTransform:
        # This intent keeps the paper white and the ink black.
        intent, flags = ImageCms.Intent.RELATIVE_COLORIMETRIC, flags | ImageCms.Flags.BLACKPOINTCOMPENSATION
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), space, "RGB", intent, flags=flags)

    levels = np.arange(256, dtype=np.uint8)
    colours = np.stack(np.meshgrid(*[levels[::51]] * 3), -1).reshape(1, -1, 3)
    probe = Image.fromarray(levels[None] if is_grey else colours)
    try:
        moved = transform(ImageCms.Flags.NOOPTIMIZE).apply(probe.convert(space)).convert(probe.mode)
        if space != "CMYK" and np.abs(np.asarray(moved, int) - np.asarray(probe)).max() <= UNSEEN:
            return None
        if is_grey:
            return lambda part: part.point(list(moved.tobytes()) * len(part.getbands()))
        fast = transform(ImageCms.Flags.NOCACHE)  # with no cache, threads can share it
    except OSError, ImageCms.PyCMSError:
        return None
    return fast.apply
