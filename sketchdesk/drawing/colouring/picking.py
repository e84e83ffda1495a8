"""The shape, and the colour, at a place on the page."""

from collections.abc import Sequence

import numpy as np
import shapely

from sketchdesk.drawing import shapes
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Mark

PAPER = "#ffffff"


def mark_at(layer: Layer, place: complex, reach: float = 0) -> Mark | None:
    found = shapes.near(layer.marks, shapely.Point(place.real, place.imag), reach, layer.bounds)
    return layer.marks[found[0]] if found else None


def colour_at(layers: Sequence[Layer], place: complex) -> str:
    """That of the topmost thing, at full strength, so that a fill in it is the same colour exactly."""
    for layer in (each for each in reversed(layers) if each.visible):
        if mark := mark_at(layer, place):
            return mark.colour
        if picture := layer.picture:
            left, top, right, bottom = picture.box
            if left <= place.real < right and top <= place.imag < bottom:
                pixel = np.atleast_1d(picture.pixels[int(place.imag - top), int(place.real - left)])
                is_clear = pixel[3:].min(initial=255) < 128 or (picture.multiplies and pixel.min() == 255)
                if not is_clear:
                    return "#" + np.resize(pixel, 3).tobytes().hex()
    return PAPER
