"""Looks at a page from near and from further off, and decides place by place which view to ink from.

A loose contour is one line from further off, while the eye beside it needs the near view. Each view is half the size
of the one before, and lengths here are in the pixels of the further of two.
"""

from collections.abc import Callable

import cv2
import numpy as np

from sketchdesk.cleanup.colours import coloured_in
from sketchdesk.cleanup.fills import add_fills
from sketchdesk.cleanup.finished import with_finished_ink
from sketchdesk.cleanup.page import paper
from sketchdesk.cleanup.planes import Planes, blend, blurred, doubled, halved, ramp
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
SURE = 0.54, 0.64  # the near view's certainty; a pair of lines that it is sure of was meant
FURTHER_SOLID = 0.6  # how far a black that is seen only in the last view is believed
LOOSE, BUSY = 0.6, 0.1  # added to the far view's lead on a loose contour, and taken from it where lines crowd
SWALLOW = 5  # where there is room, the far view also takes the stray passes within this square

Look = Callable[[Array], Planes]


def planes_of(channels: Array, look: Look) -> Planes:
    near = look(channels)
    if not (views := _from_further(channels, look)):
        return near
    far, further_solid = views[-1], np.zeros_like(views[-1].solid)
    for view in views[-2::-1]:
        further_solid = doubled(np.maximum(far.solid, FURTHER_SOLID * further_solid), view.solid.shape)
        _merge(view, far, 1)
        far = view
    del views
    planes = with_finished_ink(near, cv2.extractChannel(channels, Channel.BLACK))
    is_rough = 1 if planes.is_finished is None else 1 - planes.is_finished
    _merge(planes, far, is_rough)
    may_be_black = is_rough * (1 - coloured_in(halved(channels), halved(planes.line)))
    add_fills(planes, (far.solid, further_solid), cv2.extractChannel(channels, Channel.DARK), may_be_black)
    return planes


def _from_further(channels: Array, look: Look) -> list[Planes]:
    """Nearest first."""
    views: list[Planes] = []
    while len(views) < VIEWS - 1 and min(channels.shape[:2]) >= 2 * SMALLEST:
        channels = halved(channels)
        channels[..., : Channel.BLACK] /= np.clip(paper.ink_level(cv2.extractChannel(channels, Channel.DARK)), 0.5, 1)
        views.append(look(channels))
    return views


def _merge(near: Planes, far: Planes, is_rough: Array | float) -> None:
    """Changes `near` in place."""
    shape = near.line.shape
    share = doubled(is_rough * _far_share(near.line, far.line), shape).clip(0, 1)
    # Enlarged, a ridge is twice as wide. It is narrowed again, and its ink with it.
    smooth = blurred(far.line, 0.6)
    crest = blurred(cv2.dilate(smooth, np.ones((5, 5), np.uint8)), 1) + 1e-3
    flank = 1.15 * (doubled(smooth / crest, shape).clip(0, 1)) ** 3
    for plane, from_afar in ((near.line, smooth), (near.ink, blurred(far.ink, 0.6))):
        blend(plane, doubled(from_afar, shape) * flank, share)


def _far_share(near: Array, far: Array) -> Array:
    """From two ridge planes. The mean height of the ridges nearby, weighted by themselves, says how sure a view is."""
    near_mass, far_mass = blurred(halved(near), REACH), blurred(far, REACH)
    near_certainty = blurred(halved(near * near), REACH) / (near_mass + 0.01)
    far_certainty = blurred(far * far, REACH) / (far_mass + 0.01)
    room = (1 - ramp(blurred(far, ROOM), *CROWDED)) * ramp(_coherence(halved(near), ROOM), *NOTHING_ELSE)
    # Several unsure lines, where the far view has one with plenty of room, are the passes of a loose contour.
    is_loose = ramp(2 * near_mass / (far_mass + 0.02), *PASSES) * (1 - ramp(near_certainty, *SURE)) * room
    lead = far_certainty - near_certainty + LOOSE * is_loose * ramp(far_certainty, 0.25, 0.35) - BUSY * (1 - room)
    share = ramp(lead, *LEAD) * ramp(_coherence(far, REACH), *ONE_WAY)
    return blurred(np.maximum(share, room * cv2.dilate(share, np.ones((SWALLOW, SWALLOW), np.uint8))), 1.2)


def _coherence(ridge: Array, reach: float) -> Array:
    """1 where all lines nearby run one way, and 0 where they run every way."""
    across, down = (cv2.Sobel(ridge, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    xx, yy, xy = (blurred(a * b, reach) for a, b in ((across, across), (down, down), (across, down)))
    return np.asarray(cv2.magnitude(xx - yy, 2 * xy) / (xx + yy + 1e-6))
