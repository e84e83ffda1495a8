"""Crops a photo to the sheet in it, and takes out the perspective."""

from dataclasses import replace

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.scan import Scan

LENS = 0.65  # a phone's usual focal length, over the picture's diagonal
TRIM = 0.004  # share of each side that is left out, so that no sliver of desk becomes a line


def in_order(corners: Array) -> Array:
    offsets = corners - corners.mean(0)
    clockwise = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    return np.asarray(np.roll(clockwise, -int(np.argmin(clockwise.sum(1))), 0))


def straightened(scan: Scan, corners: Array) -> Scan:
    """What the frame cut off the sheet comes out as its brightest paper, which no lighting can turn into a mark."""
    to_photo, size = straightening(scan.size, corners)
    centred = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])  # OpenCV counts from the middle of the first pixel
    warp, flags = centred @ to_photo @ np.linalg.inv(centred), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    few = cv2.warpPerspective(scan.pixels, warp @ np.diag([size[0] / 64, size[1] / 64, 1]), (64, 64), flags=flags)
    paper = np.resize(np.percentile(few, 98, axis=(0, 1)), 3).tolist()
    return replace(scan, pixels=cv2.warpPerspective(scan.pixels, warp, size, flags=flags, borderValue=paper))


def straightening(photo: tuple[int, int], corners: Array) -> tuple[Array, tuple[int, int]]:
    """The 3x3 matrix from the straight page to the photo, and that page's size."""
    corners = in_order(corners).astype(np.float32)
    if not cv2.isContourConvex(corners) or cv2.contourArea(corners) < 64:
        raise SketchDeskError("those four corners do not make a page")
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    to_photo = cv2.getPerspectiveTransform(square * (1 + 2 * TRIM) - TRIM, corners)
    # Undoing the camera leaves the page's two sides as vectors in space, whose lengths give its true shape.
    focal = LENS * np.hypot(*photo)
    camera = np.array([[focal, 0, photo[0] / 2], [0, focal, photo[1] / 2], [0, 0, 1]])
    across, down = np.linalg.norm(np.linalg.solve(camera, to_photo)[:, :2], axis=0)
    area = cv2.contourArea(corners) / (1 + 2 * TRIM) ** 2
    width, height = (max(round(np.sqrt(area * shape)), 1) for shape in (across / down, down / across))
    return to_photo @ np.diag([1 / width, 1 / height, 1]), (width, height)
