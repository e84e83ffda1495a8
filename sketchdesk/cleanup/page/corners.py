"""The corners of the sheet in a photo, also where the frame cuts them off. Points are complex numbers."""

import cv2
import numpy as np

from sketchdesk.cleanup.options import Extra
from sketchdesk.cleanup.page.scale import Pyramid
from sketchdesk.cleanup.page.surroundings import Surroundings, find_surroundings
from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.formats.scan import Scan

LEAST_DESK = 0.015  # of the picture; with less, there is nothing to straighten
SEEN = 0.15  # of a side's length, for its direction to be known
INSET = 1.4  # thumbnail pixels by which the desk that was found overlaps the sheet


def find_corners(scan: Scan) -> Array | None:
    """Clockwise from the top left, or None if the sheet fills the picture or cannot be told from what it lies on."""
    return corners_of(find_surroundings(Pyramid(scan.pixels)), scan.size)


def corners_of(surroundings: Surroundings, size: tuple[int, int]) -> Array | None:
    desk = surroundings.masks.get(Extra.DESK)
    if desk is None or desk.mean() < LEAST_DESK:
        return None
    stretch = np.divide(size, desk.shape[::-1])
    sheet = cv2.morphologyEx(1 - desk, cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    if not (outlines := cv2.findContours(sheet, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]):
        return None
    largest = max(map(cv2.contourArea, outlines))
    outline = np.concatenate([each[:, 0] for each in outlines if cv2.contourArea(each) >= 0.2 * largest])
    is_edge = ((outline > 0) & (outline < np.array(desk.shape[::-1]) - 1)).all(1)
    places = (outline + 0.5) * stretch
    turn = np.exp(1j * np.radians((cv2.minAreaRect(places.astype(np.float32))[2] + 45) % 90 - 45))
    points, pixel = places @ (1, 1j), float(stretch.mean())
    normals = [_side(points, is_edge, outward, pixel) for outward in turn * np.array([-1j, 1, 1j, -1])]
    if all(normal is None for normal in normals):
        return None
    # A side that is out of sight is taken to be parallel to the one opposite, or else square to its neighbours.
    guesses = (
        next(normal * (-1j) ** step for step in (0, 2, 1, 3) if (normal := normals[(index + step) % 4]) is not None)
        for index in range(4)
    )
    sides = as_columns(np.array(list(guesses)))
    reach = np.percentile(places @ sides.T, 99, axis=0) + INSET * pixel * np.array(
        [normal is not None for normal in normals]
    )
    meeting = ([index - 1, index] for index in range(4))
    solved = [np.linalg.solve(sides[pair], reach[pair]) for pair in meeting]
    corners = np.array(solved)
    return corners if cv2.isContourConvex(corners.astype(np.float32)) else None


def _side(points: Array, is_edge: Array, outward: complex, pixel: float) -> complex | None:
    """The outward normal that puts most of the sheet's edge on a line with none of the sheet beyond it."""
    normals = outward * np.exp(1j * np.linspace(-0.6, 0.6, 121))
    heights = (points * normals[:, None].conj()).real
    is_on = (heights > heights.max(1, keepdims=True) - 2.5 * pixel) & is_edge
    best = int(is_on.sum(1).argmax())
    if is_on[best].sum() * pixel < SEEN * np.ptp((points * normals[best].conj()).imag):
        return None
    x, y = cv2.fitLine(as_columns(points[is_on[best]]).astype(np.float32), cv2.DIST_HUBER, 0, 0.01, 0.001).ravel()[:2]
    normal = 1j * complex(x, y)
    return normal if (normal * outward.conjugate()).real > 0 else -normal
