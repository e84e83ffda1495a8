"""Solid blacks, which an inker keeps, and tone and hatching, which an inker leaves out."""

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.polylines import Polylines
from sketchdesk_training.synthesis import clutter, regions
from sketchdesk_training.synthesis.layout import STEP, Layout
from sketchdesk_training.synthesis.pencil import deposit
from sketchdesk_training.synthesis.randomness import clouds, direction, log_uniform
from sketchdesk_training.synthesis.sheet import bow
from sketchdesk_training.synthesis.style import Style

# These are depths: the distance, in pixels, from the middle of a black to its edge.
THIN = 3  # a lash or a swell, which is drawn as firmly as a line
LARGE = 22  # any more, and grey is taken for the paper's own tone


def shade_solids(layout: Layout, level: float, contrast: float, style: Style, rng: Generator) -> tuple[Array, Array]:
    """The solids that stay black in the ink, and the graphite of all. The others are only outlined.

    An iris is black even when it is only greyed in, unless a much darker pupil shows in it. Anything larger must be
    as dark as the lines.
    """
    has_grey, firm = layout.grey.any(), 1 - np.exp(-level)
    is_whole = has_grey and rng.random() < 0.5  # the iris is shaded all over, and not only where it is blackest
    shape = layout.solid
    if is_whole:
        shape = cv2.morphologyEx(np.maximum(shape, layout.grey), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    mask = (shape > 0.02).astype(np.uint8)
    count, found, stats, _ = cv2.connectedComponentsWithStats(mask)
    labels = found.astype(np.intp)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_3)
    deepest = np.zeros(count, np.float32)
    np.maximum.at(deepest, labels[mask > 0], depth[mask > 0])
    area, extent = stats[:, cv2.CC_STAT_AREA], stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1)
    is_like_eye = (deepest < LARGE) & (area < 4000) & (extent < 130) & (area > 0.22 * extent**2)
    is_like_eye |= (deepest < THIN) | has_grey

    def as_dark_as(share: float) -> float:
        """The graphite that looks this share of a line's darkness."""
        return float(-np.log(1 - min(share * firm, 0.95)))

    tone = log_uniform(rng, 0.36 if is_whole else 0.55, 1.25)
    heavy = max(log_uniform(rng, 1.1, 4) * level, 0.7)
    is_black = is_like_eye | (rng.random(count) < rng.choice([0.1, 0.8]))
    is_black &= (deepest < LARGE) | (contrast * (1 - np.exp(-heavy)) > 0.62) | has_grey
    shade = as_dark_as(max(rng.uniform(-0.3, 0.4), 0))
    force = np.where(is_like_eye, as_dark_as(tone), np.where(is_black, heavy, shade)) * rng.uniform(0.88, 1.12, count)
    graphite = _shaded(shape, style, rng) * force[labels]

    solid = shape * is_black[labels]
    body = cv2.morphologyEx(solid, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * THIN + 1,) * 2))
    # A greyed-in iris has a darker pupil, strokes of its own, and a rim and lashes that are as firm as the lines.
    pupil = cv2.GaussianBlur((depth > rng.uniform(0.5, 0.7) * deepest[labels]).astype(np.float32), (0, 0), 1)
    graphite *= 1 + rng.uniform(-0.25, 0.6) * (layout.solid if is_whole else pupil) * is_like_eye[labels]
    if body.any() and rng.random() < 0.6:
        graphite += body * _flicks(body, level * rng.uniform(0.3, 1), style, rng)
    lashes = cv2.GaussianBlur(solid - body, (0, 0), 0.6 * style.radius) * level * rng.uniform(0.6, 1.6)
    rim = cv2.GaussianBlur(cv2.morphologyEx(body, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)), (0, 0), style.radius)
    graphite = np.maximum(graphite, lashes) + rim * level * rng.triangular(0, 0, 3)
    smear = cv2.GaussianBlur(graphite, (0, 0), rng.uniform(2, 5)) * rng.triangular(0, 0, 0.55)  # even over highlights
    if has_grey and not is_whole:
        has_pupil = (layout.solid * layout.grey).sum() > 0.08 * layout.grey.sum()
        smear += _shaded(layout.grey, style, rng) * as_dark_as(rng.uniform(0, 0.45 * tone if has_pupil else 0.2))
    return solid, np.maximum(graphite, smear).astype(np.float32)


def _shaded(shape: Array, style: Style, rng: Generator) -> Array:
    """About 1 within the shape: flat, streaked or scribbled, and mottled."""
    size = len(shape)
    cover = regions.tone(shape, rng) if rng.random() < 0.7 else shape
    if rng.random() < 0.6:
        interval, flat = rng.uniform(1.8, 4.5) * max(style.radius, 0.8), rng.uniform(0.15, 0.55)
        if rng.random() < 0.3:  # round and round, along the edge
            depth = cv2.distanceTransform((shape > 0.5).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
            strokes = shape * (1 + np.cos(2 * np.pi * depth / interval + 1.5 * clouds(rng, size, 14)))
        else:
            scribble = clutter.light_marks(
                regions.hatch(shape, interval, rng, rng.uniform(0.5, 2)), 1, style.radius, rng
            )
            strokes = 0.5 * interval / style.radius * deposit(scribble, size)
        cover = flat * cover + (1 - flat) * strokes
    mottle = rng.uniform(0, 0.4) * clouds(rng, size, log_uniform(rng, 2.5, 14)) + rng.uniform(0, 0.25) * clouds(
        rng, size, 25
    )
    return np.asarray(cover * np.exp(mottle))


def _flicks(body: Array, pressure: float, style: Style, rng: Generator) -> Array:
    """Short strokes and arcs, here and there within a black."""
    rows, columns = np.nonzero(body)
    starts = rng.choice(columns + 1j * rows, min(int(len(rows) / log_uniform(rng, 60, 400)) + 1, 60))
    strokes = (bow(start, start + rng.uniform(5, 28) * direction(rng), rng.normal(0, 0.25)) for start in starts)
    lines = Polylines.of([as_columns(stroke) for stroke in strokes]).resampled(STEP)
    return deposit(clutter.light_marks(lines, pressure, style.radius, rng), len(body))


def shade_regions(
    line: Array, is_face: bool, level: float, style: Style, rng: Generator
) -> tuple[list[Polylines], Array]:
    """Hatching that can be told apart stroke by stroke, and the graphite of all shading."""
    graphite = np.zeros_like(line)
    if rng.random() > style.clutter:
        return [], graphite
    labels, distance = regions.find_regions((line > 0.5).astype(np.uint8))
    strength = log_uniform(rng, 0.1, 0.9)
    whole = style.as_published or rng.random() < 0.2
    mask = regions.choose_shade(labels, distance, rng, whole, spare_eyes=strength > (0.25 if is_face else 0.6))
    manner = rng.choice(["tone", "hatching"] if style.as_published else ["tone", "hatching", "both"])
    if manner != "hatching":
        graphite += regions.tone(mask, rng) * min(level * strength, 0.5) * (0.7 if manner == "tone" else 0.5)
    if manner == "tone":
        return [], graphite
    radius = style.radius * rng.uniform(0.6, 1)
    interval = log_uniform(rng, 2.6, 12) * max(radius, 0.9)
    pressure = min(level, 1.4) * strength**0.6 * (0.9 if interval < 6 else 0.62)
    irregularity = 0 if style.as_published else rng.uniform(0.1, 1.6)
    layers = [regions.hatch(mask, interval, rng, irregularity) for _ in range(1 + (rng.random() < 0.2))]
    for layer in layers:
        graphite += deposit(clutter.light_marks(layer, pressure / len(layers) ** 0.7, radius, rng), len(line))
    return (layers if interval > max(3, 2.8 * radius) else []), graphite
