"""What the network answers for a page, and the arithmetic on such pictures."""

from dataclasses import dataclass

import cv2

from sketchdesk.drawing.arrays import Array


@dataclass(frozen=True, eq=False)
class Planes:
    """See `Plane`. The first three run from 0 to 1. The next two are seldom read, and are bytes to spare memory."""

    ink: Array
    line: Array
    solid: Array
    hatching: Array
    ruling: Array
    is_finished: Array | None = None  # at half the size, how far the page is in ink already


def halved(image: Array) -> Array:
    """An odd last row or column is left out."""
    height, width = (side // 2 for side in image.shape[:2])
    return cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def doubled(image: Array, shape: tuple[int, ...]) -> Array:
    """Undoes `halved`, for an image that had `shape`."""
    larger = cv2.resize(image, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    return cv2.copyMakeBorder(larger, 0, shape[0] % 2, 0, shape[1] % 2, cv2.BORDER_REPLICATE)


def blurred(image: Array, sigma: float) -> Array:
    """A wide blur is done at half the size, which is far quicker."""
    if sigma < 5 or min(image.shape) < 2:
        return cv2.GaussianBlur(image, (0, 0), sigma)
    return doubled(blurred(halved(image), sigma / 2), image.shape)


def ramp(values: Array, low: float, high: float) -> Array:
    """From 0 at `low` to 1 at `high`."""
    shares: Array = (values - low) / (high - low)
    return shares.clip(0, 1)


def blend(image: Array, other: Array, share: Array) -> None:
    """Moves `image` towards `other`, which is used up."""
    other -= image
    other *= share
    image += other
