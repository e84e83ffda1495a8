"""Moves, scales, rotates and flips whole layers, and with them the page."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import cv2
import numpy as np
import shapely

from sketchdesk.drawing import cutting
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import MOST_PIXELS, Document, Dpi, Layer, Picture
from sketchdesk.drawing.hand_edits import with_changes
from sketchdesk.drawing.ink import corners_of, move, scaling
from sketchdesk.drawing.warping import warped

Size = tuple[int, int]

# The picture that each was resampled from, and the matrix between them. Starting from that again adds no more blur.
_originals: WeakKeyDictionary[Picture, tuple[Picture, Array]] = WeakKeyDictionary()


def moved_page(document: Document, matrix: Array, size: Size, dpi: Dpi | None) -> Document:
    return replace(document, size=size, dpi=dpi, layers=tuple(moved_layer(layer, matrix) for layer in document.layers))


def fitted_page(document: Document, size: Size, dpi: Dpi | None, is_flush: bool = False) -> Document:
    """As large as it goes in the middle of a page of `size`. What lay off the old page stays out of the margins.

    Lines keep their round ends, which reach a little way into them, unless they are cut off flush.
    """
    trimmed = replace(document, layers=tuple(_trimmed(layer, document.size, is_flush) for layer in document.layers))
    return moved_page(trimmed, _fitting(document, size), size, dpi)


def _fitting(document: Document, size: Size) -> Array:
    """Pixels that are not square become so."""
    shape = np.divide(document.size, document.dpi or 1)
    inner = shape * np.divide(size, shape).min()
    across, down = inner / document.size
    return scaling(across, down, tuple((size - inner) / 2))


def moved_layer(layer: Layer, matrix: Array) -> Layer:
    if layer.picture:
        return replace(layer, picture=moved_picture(layer.picture, matrix))
    return warped(layer, lambda points: move(points, matrix), float(np.sqrt(abs(np.linalg.det(matrix[:, :2])))))


def moved_picture(picture: Picture, matrix: Array) -> Picture:
    """Moves, flips and quarter turns keep every pixel. Raises ValueError if it would be too large."""
    source, earlier = _originals.get(picture, (picture, scaling(1, 1)))
    matrix = matrix @ np.vstack([earlier, (0, 0, 1)])
    corners = move(corners_of(source.box), matrix)
    left, top = np.rint(corners.min(0)).astype(int).tolist()
    width, height = np.rint(np.ptp(corners, axis=0)).clip(1).astype(int).tolist()
    if width * height > MOST_PIXELS:
        raise ValueError(f"a picture would be over the limit of {MOST_PIXELS:,} pixels")
    linear = matrix[:, :2].round(9)
    if np.count_nonzero(linear) == 2:
        across, down = np.sign(linear.sum(1)).astype(int)
        turned = (source.pixels if linear[0, 0] else source.pixels.swapaxes(0, 1))[::down, ::across]
        pixels = _resized(np.ascontiguousarray(turned), (width, height))
    else:
        pixels = _tilted(source.pixels, linear, (width, height))
    moved = replace(picture, pixels=pixels, origin=(left, top))
    _originals[moved] = source, matrix
    return moved


def _resized(pixels: Array, size: Size) -> Array:
    if size == pixels.shape[1::-1]:
        return pixels
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if size[0] < pixels.shape[1] else cv2.INTER_CUBIC)


def _tilted(pixels: Array, linear: Array, size: Size) -> Array:
    """RGBA, with clear corners."""
    before = np.array(pixels.shape[1::-1])
    after = np.rint(before * np.hypot(*linear).clip(max=1)).clip(1).astype(int)  # a warp cannot shrink smoothly
    pixels, linear = _resized(pixels, tuple(after.tolist())), linear * before / after
    if pixels.shape[2:] != (4,):
        pixels = cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGBA if pixels.ndim == 2 else cv2.COLOR_RGB2RGBA)
    warp = np.column_stack([linear, (np.array(size) - 1) / 2 - linear @ (after - 1) / 2])
    tilted = cv2.warpAffine(pixels, warp, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    tilted[..., 3] = cv2.warpAffine(np.ascontiguousarray(pixels[..., 3]), warp, size)
    return tilted


def _trimmed(layer: Layer, size: Size, is_flush: bool) -> Layer:
    if picture := layer.picture:
        box = np.reshape(picture.box, (2, 2)).astype(int)
        (left, top), (right, bottom) = inner = box.clip(0, size)
        if np.array_equal(inner, box) or left == right or top == bottom:
            return layer
        x, y = picture.origin
        pixels = np.ascontiguousarray(picture.pixels[top - y : bottom - y, left - x : right - x])
        return replace(layer, picture=replace(picture, pixels=pixels, origin=(int(left), int(top))))
    page, cut = shapely.box(0, 0, *size), cutting.clipped if is_flush else cutting.inside
    over = np.flatnonzero((layer.bounds[:, :2] < 0).any(1) | (layer.bounds[:, 2:] > size).any(1))
    return with_changes(layer, {layer.marks[index]: cut(layer.marks[index], page) for index in over})
