"""Lays an ink over its rough, though it was scanned at another size and place, and inkers move lines as they go."""

from collections.abc import Callable
from contextlib import suppress

import cv2
import numpy as np

from sketchdesk.cleanup.page.scale import resized
from sketchdesk.drawing.arrays import Array, as_columns, as_complex, sample
from sketchdesk.drawing.ink import move
from sketchdesk.drawing.polylines import Polylines

SEARCHED, FITTED = 200, 800  # pixels along the page's longer side, for the search and for the fit
SCALES = np.geomspace(0.6, 1 / 0.6, 35)  # about the one at which the two pages would be alike in size
STIFFNESS = (28, 16, 10)  # pixels over which lines move together, in each round
BESIDE = (9 + 7j, -7 + 9j, -9 - 7j, 7 - 9j)
ASIDE = np.linspace(-4, 4, 17)  # working pixels by which a line may be moved to meet the rough's
PULL = 0.004  # relief that a move must gain, for each pixel squared; less, and lines jump to their neighbours
RELIEF = 0.06  # of the faintest line, over what lies beside it
FIRM = 0.17

Warp = Callable[[Array], Array]  # of complex positions


def registration(places: Array, size: tuple[int, int], dark: Array) -> Warp | None:
    """From the ink's page to `dark`, which is the rough. `places` lie evenly along the ink's lines.

    None if they do not lie on it, since two unrelated drawings can share a name.
    """
    if not len(places):
        return None
    zoom = min(FITTED / max(dark.shape), 1)
    rough = resized(dark.clip(0, 1), zoom)
    matrix = _refined(places, _searched(places, size, rough), rough)
    moved = as_complex(move(as_columns(places), matrix))
    soft = cv2.GaussianBlur(rough, (0, 0), 1.5)
    under, *beside = (float(np.median(sample(soft, moved + shift))) for shift in (0, *BESIDE))
    if under < 1.15 * float(np.mean(beside)) + 0.04:
        return None
    flows = []
    for stiffness in STIFFNESS:
        flows.append(_flow(moved, rough, stiffness))
        moved = moved + sample(flows[-1], moved)

    def warp(positions: Array) -> Array:
        positions = as_complex(move(as_columns(positions), matrix))
        for flow in flows:
            positions = positions + sample(flow, positions)
        return np.asarray(positions / zoom)

    return warp


def snapped(lines: Polylines, dark: Array) -> Polylines:
    """The stretches of registered lines that the rough has too, each moved onto the middle of the rough's own.

    A target that is a pixel or two off teaches a network to doubt every line, and one that is made up, to guess.
    """
    lines, band = lines.resampled(1), _band(dark.clip(0, 1.2), 1.3)
    across = 1j * lines.tangents(3)
    relief = np.array([lines.mean_near(sample(band, lines.positions + aside * across), 7) for aside in ASIDE])
    best = ASIDE[(relief - PULL * ASIDE[:, None] ** 2).argmax(0)]
    positions = lines.positions + lines.mean_near(lines.mean_near(best * across, 4), 3)
    is_there = lines.mean_near(sample(cv2.dilate(band, np.ones((5, 5), np.uint8)), positions), 7) > RELIEF
    is_there = lines.without_brief_runs(is_there, False, 12)
    found = Polylines(np.column_stack([as_columns(positions), lines.points[:, 2:]]), lines.counts).runs(is_there)
    return found.select(found.counts > 6)


def inked_share(dark: Array, ink: Array) -> float:
    """How much of a rough's firmest lines has ink near it. It is low where the inker drew something else."""
    is_firm = _band(dark.clip(0, 1.2), 1.3) > FIRM
    return float(cv2.dilate(ink, np.ones((7, 7), np.uint8))[is_firm].sum() + 1) / (int(is_firm.sum()) + 1)


def _drawn(places: Array, shape: tuple[int, ...]) -> Array:
    picture, x, y = np.zeros(shape, np.float32), places.real, places.imag
    on_page = (x >= 0) & (y >= 0) & (x < shape[1]) & (y < shape[0])
    picture[y[on_page].astype(np.intp), x[on_page].astype(np.intp)] = 1
    return picture


def _band(picture: Array, blur: float) -> Array:
    """Lines, without the grain that is finer and the tone that is broader."""
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), blur) - cv2.GaussianBlur(picture, (0, 0), 3 * blur))


def _searched(places: Array, size: tuple[int, int], rough: Array) -> Array:
    """The scale and shift at which the two correlate best."""
    zoom = min(SEARCHED / max(rough.shape), 1)
    small, shape = resized(rough, zoom), (2 * SEARCHED, 2 * SEARCHED)
    spectrum = np.fft.rfft2(_band(small, 1), shape)
    tried = []
    for scale in SCALES * np.sqrt(small.size / np.prod(size)):
        ink = _band(_drawn(places * scale, shape), 1)
        likeness = np.fft.irfft2(spectrum * np.fft.rfft2(ink).conj()) / (np.linalg.norm(ink) + 1e-6)
        down, across = (np.array(np.unravel_index(likeness.argmax(), shape)) + SEARCHED) % shape - SEARCHED
        tried.append((likeness.max(), np.array([[scale, 0, across], [0, scale, down]]) / zoom))
    return np.asarray(max(tried, key=lambda each: each[0])[1])


def _refined(places: Array, matrix: Array, rough: Array) -> Array:
    """With any slight turn or stretch."""
    for blur in (6, 2.5):
        ink = _drawn(as_complex(move(as_columns(places), matrix)), rough.shape)
        with suppress(cv2.error):  # it does not converge on unlike drawings
            stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3
            start = np.eye(2, 3, dtype=np.float32)
            change = cv2.findTransformECC(_band(ink, blur), _band(rough, blur), start, cv2.MOTION_AFFINE, stop)[1]
            matrix = change @ np.vstack([matrix, (0, 0, 1)])
    return matrix


def _flow(places: Array, rough: Array, stiffness: float) -> Array:
    """A complex shift for each pixel: the optical flow along the ink's lines, spread over the page."""
    ink = _drawn(places, rough.shape)
    bands = (_band(picture, 1 + stiffness / 12).clip(0) for picture in (ink, rough))
    first, second = (cv2.convertScaleAbs(np.sqrt(band / (np.percentile(band, 99) + 1e-6)), alpha=200) for band in bands)
    flow = cv2.calcOpticalFlowFarneback(
        first, second, np.zeros((*ink.shape, 2), np.float32), 0.5, 1, int(2 * stiffness) + 5, 3, 7, 1.5, 0
    )
    total, weight = (cv2.GaussianBlur(each, (0, 0), stiffness / 2) for each in (flow * ink[..., None], ink))
    return np.asarray(as_complex(total) / (weight + 1e-3))
