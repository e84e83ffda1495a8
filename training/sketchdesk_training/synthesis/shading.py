"""Solid blacks, which an inker keeps, and tone and hatching, which an inker leaves out."""

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk_training.synthesis import clutter, regions
from sketchdesk_training.synthesis.chance import clouds, log_uniform
from sketchdesk_training.synthesis.layout import Layout
from sketchdesk_training.synthesis.pencil import deposit
from sketchdesk_training.synthesis.style import Style

# These are depths: the distance, in pixels, from the middle of a black to its edge.
THIN = 3  # a lash or a swell, which is drawn as firmly as a line
LARGE = 22  # any more, and grey is taken for the paper's own tone


def shade_solids(layout: Layout, level: float, contrast: float, style: Style, rng: Generator) -> tuple[Array, Array]:
    """The solids that stay black in the ink, and the graphite of all. The others are only outlined.

    An eye is black even when it is only greyed in. Anything larger must be as dark as the lines.
    """
    mask = (layout.solid > 0.02).astype(np.uint8)
    count, found, stats, _ = cv2.connectedComponentsWithStats(mask)
    labels, size = found.astype(np.intp), len(mask)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_3)
    deepest = np.zeros(count, np.float32)
    np.maximum.at(deepest, labels[mask > 0], depth[mask > 0])
    area, extent = stats[:, cv2.CC_STAT_AREA], stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1)
    has_grey = layout.grey.any()
    is_like_eye = (deepest < LARGE) & (area < 4000) & (extent < 130) & (has_grey | (area > 0.22 * extent**2))
    is_like_eye |= deepest < THIN

    eye, heavy = log_uniform(rng, 0.34, 1.7), max(log_uniform(rng, 1.25, 4) * level, 0.7)
    is_black = is_like_eye | (rng.random(count) < rng.choice([0.1, 0.8]))
    is_black &= (deepest < LARGE) | (contrast * (1 - np.exp(-heavy)) > 0.62)
    shade = min(rng.uniform(-0.4, 0.5) * level, 0.45)
    force = np.where(is_like_eye, eye * level, np.where(is_black, heavy, max(shade, 0))) * rng.uniform(
        0.88, 1.12, count
    )

    cover = regions.tone(layout.solid, rng) if rng.random() < 0.7 else layout.solid
    if rng.random() < 0.4:
        scribble = regions.hatch(layout.solid, rng.uniform(1.6, 2.8) * max(style.radius, 0.8), rng)
        strokes = deposit(clutter.light_marks(scribble, 1, style.radius, rng), size)
        cover = 0.4 * cover + 0.75 * strokes
    graphite = cover * np.exp(rng.uniform(0, 0.42) * clouds(rng, size, log_uniform(rng, 2.5, 14))) * force[labels]
    # A greyed-in iris has a darker pupil, and lashes that are as firm as the lines.
    pupil = cv2.GaussianBlur((depth > rng.uniform(0.5, 0.7) * deepest[labels]).astype(np.float32), (0, 0), 1)
    graphite *= 1 + rng.uniform(-0.3, 0.65) * pupil * is_like_eye[labels]
    solid = layout.solid * is_black[labels]
    body = cv2.morphologyEx(solid, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * THIN + 1,) * 2))
    lashes = cv2.GaussianBlur(solid - body, (0, 0), 0.6 * style.radius) * level * rng.uniform(0.5, 1.4)
    graphite = np.maximum(graphite, lashes)
    if has_grey:
        graphite += regions.tone(layout.grey, rng) * min(eye * rng.uniform(0, 0.45), 0.4) * min(level, 1.2)
    return solid, graphite.astype(np.float32)


def shade_regions(line: Array, level: float, style: Style, rng: Generator) -> tuple[list[Polylines], Array]:
    """Hatching that can be told apart stroke by stroke, and the graphite of all shading."""
    graphite = np.zeros_like(line)
    if rng.random() > style.clutter:
        return [], graphite
    labels, distance = regions.find_regions((line > 0.5).astype(np.uint8))
    strength = log_uniform(rng, 0.12, 1)
    whole = style.as_published or rng.random() < 0.3
    mask = regions.choose_shade(labels, distance, rng, whole, spare_eyes=strength > 0.2)
    manner = rng.choice(["tone", "hatching"] if style.as_published else ["tone", "hatching", "both"])
    if manner != "hatching":
        graphite += regions.tone(mask, rng) * min(level * strength, 0.7) * (0.85 if manner == "tone" else 0.5)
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
