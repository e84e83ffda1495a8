"""Finds what a photo shows beside the drawing's own paper, and paints paper over it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import cv2
import numpy as np

from sketchdesk.cleanup.options import Extra
from sketchdesk.cleanup.page.paper import brightest_of
from sketchdesk.cleanup.page.scale import Pyramid
from sketchdesk.drawing.arrays import Array
from sketchdesk.models.planes import Surround
from sketchdesk.models.registry import find_model

if TYPE_CHECKING:
    from sketchdesk.models.sheet_net import SheetNet

SMALLEST = 128  # pixels on the shorter side; this and the next are what a photo of a sheet can be
LONGEST = 3  # times that side
# A patch is left out only if the network is SURE of this share of it.
SURE, SURE_SHARE = 0.9, {Surround.DESK: 0.55, Surround.BINDING: 0.35}
LEAST_DESK, LEAST_SHEET = 0.001, 0.08  # shares of the picture
BLACK, SHADOW = 0.35, 0.88  # shares of the paper's brightness
STRAIGHT, STRAIGHT_SHARE = 72, 0.5  # thumbnail pixels; so much of a sheet's edge is in stretches as long as that
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
SHORTEST_BINDING = 0.15  # of the picture's shorter side; a hole by itself may be a dot of the drawing


@dataclass(frozen=True, eq=False)
class Surroundings:
    thumbnail: Array  # grey or RGB, as the page is
    masks: dict[Extra, Array]  # of the thumbnail, for each kind that was found

    def hidden(self, keep: Collection[str]) -> Array | None:
        masks = [mask for kind, mask in self.masks.items() if kind not in keep]
        return cv2.dilate(np.maximum.reduce(masks), np.ones((3, 3), np.uint8)) if masks else None

    def on_sheet(self, keep: Collection[str], shape: tuple[int, ...]) -> Array | None:
        """A mask of any size, or None if all of the picture is sheet."""
        if (hidden := self.hidden(keep)) is None:
            return None
        return np.asarray(cv2.resize(cv2.blur(hidden * np.uint8(255), (3, 3)), shape[1::-1]) < 128).view(np.uint8)

    def covered(self, pixels: Array, keep: Collection[str]) -> Array:
        """The page, at any size, with paper in place of what is not to be kept."""
        if (on_sheet := self.on_sheet(keep, pixels.shape)) is None:
            return pixels
        return cv2.copyTo(pixels, on_sheet, cv2.resize(self._paper, pixels.shape[1::-1]))

    @cached_property
    def _paper(self) -> Array:
        """The sheet without its lines, carried on beyond its edges."""
        known = np.asarray(self.hidden(()) == 0, np.float32)
        return _spread(
            cv2.medianBlur(self.thumbnail, 7).astype(np.float32), cv2.erode(known, np.ones((5, 5), np.uint8))
        ).astype(np.uint8)


def _spread(image: Array, known: Array) -> Array:
    """Fills what is not known from ever smaller copies of what is."""
    weight = known if image.ndim == 2 else known[..., None]
    if min(known.shape) < 2:
        return np.broadcast_to((image * weight).sum((0, 1)) / max(known.sum(), 1e-6), image.shape).astype(np.float32)
    share = cv2.pyrDown(known)
    smaller = cv2.pyrDown(image * weight) / (share if image.ndim == 2 else share[..., None]).clip(1e-6)
    around = cv2.resize(_spread(smaller, np.minimum(4 * share, 1)), known.shape[::-1])
    return np.asarray(around + weight * (image - around))


def find_surroundings(page: Pyramid) -> Surroundings:
    height, width = page.image.shape[:2]
    if min(height, width) < max(SMALLEST, max(height, width) / LONGEST):
        return Surroundings(page.image[:: height // 300 + 1, :: width // 300 + 1], {})
    network = _network()
    zoom = (network.area / (height * width)) ** 0.5
    size = [round(side * zoom / network.stride) * network.stride for side in (width, height)]
    thumbnail = cv2.resize(page.at(min(2 * zoom, 1)), size, interpolation=cv2.INTER_AREA)
    desk, binding = network.probabilities(thumbnail if thumbnail.ndim == 3 else cv2.merge([thumbnail] * 3))
    is_desk, is_binding = _believed(desk, Surround.DESK), _believed(binding, Surround.BINDING)
    tone = _tone(thumbnail, is_desk)
    is_desk = _without_blacks(is_desk, is_binding, tone)
    # A finger's shadow goes with the finger, and the middle of a wide hole with its rim.
    is_desk = _grown(
        is_desk, cv2.morphologyEx(((tone > BLACK) & (tone < SHADOW)).view(np.uint8), cv2.MORPH_OPEN, CROSS), 6
    )
    is_binding = _grown(is_binding, (tone < BLACK).view(np.uint8), 2)
    masks = {}
    if LEAST_DESK < is_desk.mean() < 1 - LEAST_SHEET:
        masks[Extra.DESK] = is_desk
    if is_binding.any() and np.ptp(np.nonzero(is_binding), axis=1).max() > SHORTEST_BINDING * min(size):
        masks[Extra.BINDING] = is_binding
    return Surroundings(thumbnail, masks)


@cache
def _network() -> SheetNet:
    """It is so small that it always runs on the CPU."""
    from sketchdesk.models.layers import fold_batch_norm
    from sketchdesk.models.sheet_net import SheetNet
    from sketchdesk.models.weights import load_network

    network = load_network(find_model("sheet", "sheet"), SheetNet)
    fold_batch_norm(network)
    return network


def _believed(probability: Array, kind: Surround) -> Array:
    """A patch is taken or left as a whole. A desk reaches the picture's edge."""
    count, numbered = cv2.connectedComponents((probability > 0.4).view(np.uint8))
    labels = np.asarray(numbered, np.int32)
    sure, area = np.bincount(labels[probability > SURE], minlength=count), np.bincount(labels.ravel(), minlength=count)
    is_believed = sure > SURE_SHARE[kind] * area
    if kind is Surround.DESK:
        is_believed &= np.isin(np.arange(count), np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]))
    is_believed[0] = False
    return np.asarray(is_believed.view(np.uint8)[labels.astype(np.intp)])


def _tone(thumbnail: Array, is_desk: Array) -> Array:
    """Brightness, as a share of the paper's nearby."""
    grey = cv2.medianBlur(brightest_of(thumbnail), 3)
    paper = cv2.dilate(grey * (1 - is_desk), np.ones((17, 17), np.uint8))
    divisor = np.where(paper > 0, paper, paper.max() + 1.0)
    return np.asarray(grey / divisor)


def _without_blacks(is_desk: Array, is_binding: Array, tone: Array) -> Array:
    """A night sky that runs off the page looks like a black desk, but its edge is not straight."""
    count, labels = cv2.connectedComponents(is_desk)
    is_free = np.pad(cv2.dilate(is_binding, np.ones((9, 9), np.uint8))[1:-1, 1:-1] == 0, 1)
    for patch in (labels == label for label in range(1, count)):
        if np.mean(tone[patch] < BLACK) < 0.8:
            continue
        stretches = []
        for outline in cv2.findContours(patch.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            starts = cv2.approxPolyDP(outline, 1.6, True)[:, 0]
            ends = np.roll(starts, -1, 0)
            x, y = ((starts + ends) // 2).T
            stretches += np.hypot(*(ends - starts).T)[is_free[y, x]].tolist()
        if sum(stretches) > 2 * STRAIGHT and sum(each for each in stretches if each > STRAIGHT) < STRAIGHT_SHARE * sum(
            stretches
        ):
            is_desk = is_desk * ~patch
    return is_desk


def _grown(mask: Array, within: Array, steps: int) -> Array:
    for _ in range(steps):
        mask = mask | (cv2.dilate(mask, CROSS) & within)
    return mask
