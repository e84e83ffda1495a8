"""Measures an artist's hand on their finished inks."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array, sample
from sketchdesk.drawing.hand import TAPER, Hand, nib_weight
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill
from sketchdesk.drawing.tracing.widths import measured
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.line_art import coverage
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.synthesis.art import Art, Column

LINE_WIDTH = 3.5  # pixels; a page is measured at the size that gives its usual line this
LONGEST_EDGE = 2400
DIRECTIONS = 12
ROUND = 0.25  # a round pen measures as up to this flat, since upright things are outlined more boldly
FLATTEST = 0.97
PUPIL = 7  # line widths; every hand fills what is narrower
SOME = 0.2  # a hand that has wider blacks on this share of its pages fills all


def hand_of(path: Path, art: Art) -> Hand:
    ink = coverage(read_scan(path))
    zoom = min(LINE_WIDTH / art.width, LONGEST_EDGE / max(ink.shape))
    ink = cv2.resize(ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    blacks = (fill(Polylines(art.solids.points * zoom, art.solids.counts), ink.shape[::-1]) > 127).view(np.uint8)
    spans = Polylines(art.spans.points[:, [0, 1, Column.TO_TIP]] * zoom, art.spans.counts).resampled(1)
    widths = measured(Polylines(spans.points[:, :2], spans.counts), ink.clip(0, 1), blacks).points[:, 2]
    is_line = (sample(cv2.dilate(blacks, np.ones((7, 7), np.uint8)), spans.positions) == 0) & (widths > 0.2)
    is_line &= (spans.lengths > 4 * art.width * zoom)[spans.owner]
    if not is_line.any():
        raise SketchDeskError(f"{path}: has no line long enough to measure")
    usual, directions = float(np.median(widths[is_line])), spans.tangents(3)
    to_tip = spans.points[:, 2] / usual
    is_body = is_line & (to_tip > TAPER)
    is_body = is_body if is_body.any() else is_line
    nib, angle = _nib(directions[is_body], widths[is_body])
    logs = np.log(widths.clip(0.1) / nib_weight(directions, nib, angle))
    low, middle, high = np.percentile(logs[is_body], [16, 50, 84])
    # Each end is set against its own line, since a line that ends loose is often a finer one.
    body = spans.means(logs * is_body) / np.maximum(spans.means(is_body), 1e-9)
    is_tip = is_line & (to_tip < 1) & (spans.means(is_body) > 0)[spans.owner]
    tip = float(np.median((logs - body[spans.owner])[is_tip])) if is_tip.any() else 0
    widest = 2 * float(cv2.distanceTransform(np.pad(blacks, 1), cv2.DIST_L2, cv2.DIST_MASK_3).max()) / usual
    # Tracing stops short of a point, and widths are smoothed, so about half of a taper shows.
    taper = float(np.clip(2 * (1 - np.exp(tip)), 0, 0.9))
    width = min(float(np.exp(middle)) / min(ink.shape), 1)
    return Hand(width, min(float(high - low) / 2, 1), taper, nib, angle, 0 if widest > PUPIL else PUPIL)


def _nib(directions: Array, widths: Array) -> tuple[float, float]:
    """The square of an ellipse's width is a sinusoid of twice the direction."""
    sector = (np.angle(directions**2) / (2 * np.pi) * DIRECTIONS).round().astype(int) % DIRECTIONS
    seen = np.flatnonzero(np.bincount(sector, minlength=DIRECTIONS) > 10)
    if len(seen) < DIRECTIONS // 2:
        return 0, 0
    turns = np.exp(2j * np.pi * seen / DIRECTIONS)
    squares = [np.median(widths[sector == each]) ** 2 for each in seen]
    mean, cosine, sine = np.linalg.lstsq(np.column_stack([np.ones(len(seen)), turns.real, turns.imag]), squares)[0]
    return _polar(complex(-cosine, sine) / mean)


def _polar(nib: complex) -> tuple[float, float]:
    return min(abs(nib), FLATTEST), float(np.degrees(np.angle(nib)) / 2 % 180)


def combined(hands: Sequence[Hand]) -> Hand:
    """Each counts for its pages. The median leaves out a page that was drawn with another pen."""
    pages = np.array([hand.pages for hand in hands])

    def usual(values: Sequence[float]) -> float:
        return round(float(np.median(np.repeat(values, pages))), 6)

    nibs = np.array([hand.nib * np.exp(2j * np.radians(hand.nib_angle)) for hand in hands])
    nib, angle = _polar(complex(usual(nibs.real.tolist()), usual(nibs.imag.tolist())))
    return Hand(
        usual([hand.width for hand in hands]),
        usual([hand.swell for hand in hands]),
        usual([hand.taper for hand in hands]),
        round(nib, 2) * (nib > ROUND),
        round(angle) * (nib > ROUND),
        0 if np.average([not hand.blacks for hand in hands], weights=pages) >= SOME else PUPIL,
        int(pages.sum()),
    )
