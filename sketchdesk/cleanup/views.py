"""Looks at a page from near and from further off, and decides place by place which view to ink from.

A loose contour is one line from further off, while the eye beside it needs the near view. Each view is half the size
of the one before, and lengths here are in the pixels of the further of two.
"""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from sketchdesk.cleanup import paper
from sketchdesk.cleanup.fills import filled
from sketchdesk.cleanup.planes import Planes, doubled, halved
from sketchdesk.drawing.arrays import Array
from sketchdesk.models.planes import Channel

VIEWS = 4
SMALLEST = 24  # pixels; a view with a shorter side has nothing to show
REACH, ROOM = 3, 14  # over which two views are compared, and over which a contour must be alone to be called loose
# Each pair is the range over which a measure comes to count.
LEAD = 0.03, 0.13  # by how much the far view is surer
ONE_WAY = 0.5, 0.75  # coherence; lines that run every way are detail, and not passes
NOTHING_ELSE = 0.8, 0.92  # coherence over ROOM; any other line nearby lowers it
CROWDED = 0.14, 0.22  # the mean of the far ridges; a line alone gives 0.1
PASSES = 0.9, 1.5  # lines in the near view for each in the far one
SURE = 0.52, 0.62  # the near view's certainty; a pair of lines that it is sure of was meant
LOOSE, BUSY = 0.6, 0.1  # added to the far view's lead on a loose contour, and taken from it where lines crowd
SWALLOW = 3  # where there is room, the far view also takes the stray passes within this square

Look = Callable[[Array], Planes]


def planes_of(channels: Array, look: Look) -> Planes:
    near, far = look(channels), _from_further(channels, look, VIEWS - 1)
    return filled(_merged(near, far), near, far, channels[..., Channel.DARK]) if far else near


def _from_further(channels: Array, look: Look, views: int) -> Planes | None:
    if not views or min(channels.shape[:2]) < 2 * SMALLEST:
        return None
    small = halved(channels)
    small[..., : Channel.BLACK] /= np.clip(paper.ink_level(np.ascontiguousarray(small[..., Channel.DARK])), 0.5, 1)
    own, further = look(small), _from_further(small, look, views - 1)
    return _merged(own, further) if further else own


def _merged(near: Planes, far: Planes) -> Planes:
    shape = near.line.shape
    share = doubled(_far_share(near.line, far.line), shape).clip(0, 1)
    # Enlarged, a ridge is twice as wide. It is narrowed again, and its ink with it.
    smooth = _around(far.line, 0.6)
    crest = _around(cv2.dilate(smooth, np.ones((5, 5), np.uint8)), 1) + 1e-3
    flank = 1.15 * (doubled(smooth / crest, shape).clip(0, 1)) ** 3
    line, ink = (doubled(plane, shape) * flank for plane in (smooth, _around(far.ink, 0.6)))
    return replace(near, ink=near.ink + share * (ink - near.ink), line=near.line + share * (line - near.line))


def _far_share(near: Array, far: Array) -> Array:
    """From two ridge planes. The mean height of the ridges nearby, weighted by themselves, says how sure a view is."""
    near_mass, far_mass = _around(halved(near), REACH), _around(far, REACH)
    near_certainty = _around(halved(near * near), REACH) / (near_mass + 0.01)
    far_certainty = _around(far * far, REACH) / (far_mass + 0.01)
    room = (1 - _ramp(_around(far, ROOM), *CROWDED)) * _ramp(_coherence(halved(near), ROOM), *NOTHING_ELSE)
    # Several unsure lines, where the far view has one with plenty of room, are the passes of a loose contour.
    is_loose = _ramp(2 * near_mass / (far_mass + 0.02), *PASSES) * (1 - _ramp(near_certainty, *SURE)) * room
    lead = far_certainty - near_certainty + LOOSE * is_loose * _ramp(far_certainty, 0.25, 0.35) - BUSY * (1 - room)
    share = _ramp(lead, *LEAD) * _ramp(_coherence(far, REACH), *ONE_WAY)
    return _around(np.maximum(share, room * cv2.dilate(share, np.ones((SWALLOW, SWALLOW), np.uint8))), 1.2)


def _ramp(values: Array, low: float, high: float) -> Array:
    return ((values - low) / (high - low)).clip(0, 1)


def _around(values: Array, reach: float) -> Array:
    return cv2.GaussianBlur(values, (0, 0), reach)


def _coherence(ridge: Array, reach: float) -> Array:
    """1 where all lines nearby run one way, and 0 where they run every way."""
    across, down = (cv2.Sobel(ridge, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    xx, yy, xy = (_around(a * b, reach) for a, b in ((across, across), (down, down), (across, down)))
    return np.asarray(cv2.magnitude(xx - yy, 2 * xy) / (xx + yy + 1e-6))
