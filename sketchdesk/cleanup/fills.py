"""Settles what the network only suspects, by the rough's own tone: a doubtful pupil, or a large iris that is greyed in.

The network says roughly where there is a black, and the tone says where its edges and highlights are.
The work is done at half the working size, and lengths are in those pixels.
"""

import cv2
import numpy as np

from sketchdesk.cleanup.planes import Planes, blend, blurred, doubled, halved, ramp
from sketchdesk.drawing.arrays import Array

# Each pair is the range over which a measure comes to count. They were chosen by eye on real faces: lower values fill
# more irises, and blot more bundles of lines.
FIRM = 0.55, 0.85  # the tone that bears the near view out
SUSPECTED = 0.01, 0.05  # the probability of a black that is then enough
BOLDER = 3  # the factor by which its ink is then darkened
PEAK = 0.16, 0.3  # the highest probability of a black nearby
OWN = 0.33, 0.53  # a place's own probability, as a share of that
CROWDED = 0.17, 0.25  # the mean of the near view's ridges
DECIDED = 0.7, 0.95  # the near view's own highest probability nearby
DARK = 0.62, 0.8  # the usual tone of a patch; a paler one is shading, whatever ridges the network sees in it
EVEN = 0.4, 0.52  # the tone that a broad patch has all over
CROSSED = 0.2, 0.3  # the height of a ridge that makes it uneven
HINT = 0.03, 0.07  # the mean probability that is enough for an even patch
AFAR = 0.74, 0.9  # the probability, from further off, that makes a broad patch black whatever ridges it has
BUSY = 0.15, 0.2  # the mean of the ridges all around, at which that view sees only a blur of lines
# A black is where the tone is over a share of the patch's usual. Where the near view has drawn, only the darkest is.
SHARE, DRAWN_SHARE, PALEST = 0.56, 0.95, 0.28
NARROWEST, BROAD = 5, 15
INTO_CORNERS = 9  # steps by which an even patch is followed where it narrows
GAP = 5  # a narrower gap between a black and a line is filled too, if it is shaded


def add_fills(planes: Planes, far_solids: tuple[Array, Array], dark: Array, may_be_black: Array | float) -> None:
    """Changes `planes` in place, to spare memory.

    The network knows an iris best when it is small, so `far_solids` has its blacks as seen at half the size, and from
    further still. Those and `may_be_black` are at half the size.
    """
    solid, ridges, tone = blurred(halved(planes.solid), 1), halved(planes.line), blurred(halved(dark), 0.6)
    far, further = (blurred(each, 1) * may_be_black for each in far_solids)
    hint = np.maximum(solid * may_be_black, far)
    is_even = _even(tone, hint, further, ridges)
    patches = _patches(tone, hint, solid, ridges, is_even, halved(planes.ink))

    is_firm = ramp(tone, *FIRM) * may_be_black
    is_borne_out = doubled(is_firm * ramp(np.maximum(solid, 0.4 * far), *SUSPECTED), dark.shape)
    bolder = np.minimum(is_borne_out, BOLDER * planes.ink)
    fill = np.maximum(doubled(blurred(patches, 0.7), dark.shape), bolder)
    fill = _opened(fill.clip(0, 1), NARROWEST)  # a narrower one is a burr on a line
    rim = np.minimum(1.6 * planes.ink, cv2.dilate(fill, _disc(7)))
    np.maximum(fill, rim, out=fill)  # but for a highlight's rim
    del bolder, rim
    if is_even.any():  # a large black has no pinholes or lumps
        tight, wide = (cv2.morphologyEx(fill.clip(0, 1), cv2.MORPH_CLOSE, _disc(width)) for width in (NARROWEST, 9))
        smooth = blurred(np.maximum(tight, np.minimum(wide, doubled(ramp(tone, *EVEN), dark.shape))), 1.3)
        blend(fill, smooth, doubled(_highest(is_even, 17), dark.shape).clip(0, 1))
    # In a dark tangle the network hedges, and its faint ridges there are lines all the same.
    surer = doubled(1 + is_firm * (1 - _highest(ridges, 3) / 0.7).clip(0), dark.shape)
    np.multiply(planes.line, surer * (1 - cv2.erode(fill, _disc(NARROWEST))), out=planes.line)
    for plane in (planes.ink, planes.solid):
        np.maximum(plane, fill, out=plane)


def _even(tone: Array, hint: Array, further: Array, ridges: Array) -> Array:
    """Broad shading that is black as a whole."""
    is_toned = ramp(blurred(tone, 1.2), *EVEN)
    is_even = np.maximum(
        _opened(is_toned * (1 - ramp(ridges, *CROSSED)), BROAD) * ramp(_mean(hint, is_toned, 8), *HINT),
        _opened(is_toned, BROAD - 4)
        * ramp(_mean(further, is_toned, 4), *AFAR)
        * (1 - ramp(blurred(ridges, 10), *BUSY)),
    )
    for _ in range(INTO_CORNERS if is_even.any() else 0):
        is_even = np.minimum(cv2.dilate(is_even, _disc(3)), is_toned)
    return _highest(is_even, 5)


def _patches(tone: Array, hint: Array, solid: Array, ridges: Array, is_even: Array, ink: Array) -> Array:
    """The blacks that the near view may not have drawn at all."""
    usual, peak = _mean(tone, hint, 4), _highest(hint, 15)
    is_drawn = np.maximum(ramp(blurred(ridges, 4), *CROWDED), ramp(_highest(solid, 11), *DECIDED))
    is_drawn *= ramp(usual, *DARK) * (1 - is_even)
    shading = tone / np.maximum(usual * (SHARE + (DRAWN_SHARE - SHARE) * is_drawn), PALEST)
    shading = np.maximum(shading, is_even * _opened(blurred(shading, 1), 5))  # its grain is no highlight
    fill = np.maximum(np.minimum(ramp(hint / (peak + 1e-3), *OWN), ramp(peak, *PEAK)), is_even)
    fill = _opened(np.minimum(fill, ramp(shading, 0.8, 1.2)), NARROWEST)
    # A dot that the near view has drawn would only swell.
    fill *= 1 - ramp(_highest(solid, 7), 0.3, 0.5) * (1 - _highest(_opened(fill, 7), 9))
    inked = np.maximum(fill, ramp(ink, 0.25, 0.5))
    gaps = np.minimum(cv2.morphologyEx(inked, cv2.MORPH_CLOSE, _disc(GAP)) - inked, ramp(shading, 0.8, 1.1))
    beside = np.minimum(cv2.dilate(gaps, _disc(3)), cv2.dilate(fill, _disc(GAP)))
    return np.asarray(np.maximum(fill, beside))


def _mean(values: Array, weights: Array, reach: float) -> Array:
    return np.asarray(blurred(values * weights, reach) / (blurred(weights, reach).clip(0) + 1e-3))


def _highest(image: Array, width: int) -> Array:
    return cv2.blur(cv2.dilate(image, np.ones((width, width), np.uint8)), (width // 2 | 1,) * 2)


def _opened(image: Array, width: int) -> Array:
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, _disc(width))


def _disc(width: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))
