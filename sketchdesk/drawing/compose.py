"""Draws a document's layers through any view. The canvas, the clipboard and raster exports all use it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from PIL import Image

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Layer, Picture
from sketchdesk.drawing.ink import BLACK, Ink, box_around, move, overlapping
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill, fill_groups

TOLERANCE = 0.06  # pixels of the result
Size = tuple[int, int]

_pyramids: WeakKeyDictionary[Picture, dict[int, Array]] = WeakKeyDictionary()


def on_white(layers: Sequence[Layer], view: Array, size: Size) -> Image.Image:
    """Grey if that loses nothing, and RGB otherwise. `view` is a 2x3 matrix from the page to the result."""
    shown = [layer for layer in layers if layer.visible]
    if is_black_ink(shown):
        covered = fill(_rings(tuple(mark for layer in shown for mark in _in_view(layer, view, size)), view)[0], size)
        return Image.fromarray(np.invert(covered, out=covered))
    page = Image.new("RGB", size, "white")
    for layer in shown:
        if layer.picture:
            _lay_picture(page, layer.picture, layer.opacity, view)
        elif layer.opacity == 1:
            _paint(page, _in_view(layer, view, size), view)
        else:
            page = Image.blend(page, _paint(page.copy(), _in_view(layer, view, size), view), layer.opacity)
    return page


def is_black_ink(layers: Sequence[Layer]) -> bool:
    return all(
        not layer.picture and layer.opacity == 1 and all(mark.colour == BLACK for mark in layer.marks)
        for layer in layers
    )


def on_transparent(layers: Sequence[Layer], view: Array, size: Size) -> Image.Image:
    """RGBA, of marks alone."""
    page = Image.new("RGBA", size)
    for layer in layers:
        if layer.visible and layer.marks:
            sheet = _paint(Image.new("RGBA", size), _in_view(layer, view, size), view)
            if layer.opacity < 1:
                sheet.putalpha(sheet.getchannel("A").point([round(level * layer.opacity) for level in range(256)]))
            page.alpha_composite(sheet)
    return page


def _in_view(layer: Layer, view: Array, size: Size) -> Ink:
    corners = np.array([[0, 0], [size[0], 0], [0, size[1]], size], float)
    return tuple(
        layer.marks[index]
        for index in overlapping(layer.bounds, box_around(move(corners, cv2.invertAffineTransform(view))))
    )


def _zoom(view: Array) -> float:
    return float(np.sqrt(abs(np.linalg.det(view[:, :2]))))


def _rings(ink: Ink, view: Array) -> tuple[Polylines, Array]:
    rings, owners = outlines(ink, TOLERANCE / _zoom(view))
    return Polylines(move(rings.points, view), rings.counts), owners


def _paint(page: Image.Image, ink: Ink, view: Array) -> Image.Image:
    for colour, corner, mask in _masks(ink, view, page.size):
        if page.mode == "RGBA":
            patch = Image.new("RGBA", mask.size, colour)
            patch.putalpha(mask)
            page.alpha_composite(patch, corner)
        else:
            page.paste(colour, corner, mask)
    return page


def _masks(ink: Ink, view: Array, size: Size) -> Iterator[tuple[str, Size, Image.Image]]:
    """For each run of marks of one colour: that colour, the corner of what they cover, and how much of each pixel."""
    if not ink:
        return
    colours, lengths = zip(
        *((colour, len(list(run))) for colour, run in groupby(mark.colour for mark in ink)), strict=True
    )
    rings, owners = _rings(ink, view)
    covers = fill_groups(rings, np.repeat(np.arange(len(colours)), lengths)[owners], size)
    for colour, (corner, cover) in zip(colours, covers, strict=True):
        if cover.size:
            yield colour, corner, Image.fromarray(cover)


def _lay_picture(page: Image.Image, picture: Picture, opacity: float, view: Array) -> None:
    pixels = _reduced(picture, max(int(np.log2(1 / _zoom(view)) + 0.25), 0))
    stretch = np.divide(picture.pixels.shape[1::-1], pixels.shape[1::-1])
    # OpenCV counts from the middle of the first pixel, and the page from its corner.
    warp = np.column_stack([view[:, :2] * stretch, move((picture.origin + stretch / 2)[None], view)[0] - 0.5])
    warped = cv2.warpAffine(pixels, warp, page.size, borderMode=cv2.BORDER_REPLICATE)
    height, width = pixels.shape[:2]
    corners = move(np.array([[0, 0], [width, 0], [width, height], [0, height]]) - 0.5, warp).clip(-1e6, 1e6)
    corners += 0.01 * np.sign(corners.mean(0) - corners)  # an edge between two pixels must not round outwards
    cover = cv2.fillConvexPoly(
        np.zeros(warped.shape[:2], np.uint8), np.rint(corners).astype(np.int32), round(255 * opacity)
    )
    if warped.shape[2:] == (4,):
        cover = cv2.multiply(cover, warped[..., 3], scale=1 / 255)
        warped = cv2.cvtColor(cv2.cvtColor(warped, cv2.COLOR_mRGBA2RGBA), cv2.COLOR_RGBA2RGB)
    sheet = Image.fromarray(warped)
    if picture.multiplies:
        sheet = Image.fromarray(cv2.multiply(np.asarray(sheet.convert("RGB")), np.asarray(page), scale=1 / 255))
    page.paste(sheet, mask=Image.fromarray(cover))


def _reduced(picture: Picture, halvings: int) -> Array:
    """Alpha is premultiplied, so that the colour of clear pixels does not bleed."""
    levels = _pyramids.setdefault(picture, {})
    if halvings not in levels:
        if halvings:
            finer = _reduced(picture, halvings - 1)
            levels[halvings] = cv2.resize(
                finer, (max(finer.shape[1] // 2, 1), max(finer.shape[0] // 2, 1)), interpolation=cv2.INTER_AREA
            )
        else:
            levels[0] = (
                cv2.cvtColor(picture.pixels, cv2.COLOR_RGBA2mRGBA)
                if picture.pixels.shape[2:] == (4,)
                else picture.pixels
            )
    return levels[halvings]
