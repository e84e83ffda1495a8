"""Solid blacks, which an inker keeps, and tone and hatching, which an inker leaves out."""

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk_training.synthesis import clutter, regions
from sketchdesk_training.synthesis.chance import clouds, log_uniform
from sketchdesk_training.synthesis.pencil import deposit
from sketchdesk_training.synthesis.style import Style


def shade_solids(solid: Array, level: float, style: Style, rng: Generator) -> tuple[Array, Array]:
    """The solids that stay black in the target, and their graphite. An eye counts even when it is only greyed in."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((solid > 0).astype(np.uint8))
    labels = labels.astype(np.intp)
    area, extent = stats[:, cv2.CC_STAT_AREA], stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1)
    is_like_eye = (area < 1300) & (area > 0.22 * extent**2)
    force = np.where(is_like_eye, log_uniform(rng, 0.27, 1.8), log_uniform(rng, 1.35, 4)) * rng.uniform(
        0.85, 1.2, count
    )
    solid = solid * (rng.random(count) < 0.9)[labels]
    cover = regions.tone(solid, rng) if rng.random() < 0.7 else solid
    if rng.random() < 0.4:
        scribble = regions.hatch(solid, rng.uniform(1.8, 3) * max(style.radius, 0.8), rng)
        cover = 0.35 * cover + 0.8 * deposit(clutter.light_marks(scribble, 1, style.radius, rng), len(solid))
    # A greyed-in iris is seldom even: it has a darker pupil, and fades to one side.
    depth = cv2.distanceTransform((solid > 0).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_3)
    pupil = cv2.GaussianBlur((depth > rng.uniform(0.25, 0.4) * np.sqrt(area)[labels]).astype(np.float32), (0, 0), 0.8)
    uneven = np.exp(rng.uniform(0, 0.9) * pupil + rng.uniform(0, 0.4) * clouds(rng, len(solid), rng.uniform(6, 16)))
    uneven *= np.exp(rng.uniform(0, 0.5) * clouds(rng, len(solid), rng.uniform(2.5, 5)))
    graphite = cover * np.where(is_like_eye[labels], uneven, 1) * (level * force).astype(np.float32)[labels]
    if rng.random() < 0.4:  # its tone often runs on below the part that is inked, but spares the highlights
        below = cv2.GaussianBlur(np.roll(graphite * is_like_eye[labels], int(rng.integers(2, 8)), 0), (0, 0), 1.5)
        is_highlight = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, np.ones((11, 11), np.uint8)) > 0.5
        graphite += rng.uniform(0.15, 0.5) * np.minimum(below, level) * ~is_highlight
    return solid, graphite


def shade_regions(line: Array, level: float, style: Style, rng: Generator) -> tuple[list[Polylines], Array]:
    """Hatching that can be told apart stroke by stroke, and the graphite of all shading."""
    graphite = np.zeros_like(line)
    if rng.random() > style.clutter:
        return [], graphite
    labels, distance = regions.find_regions((line > 0.5).astype(np.uint8))
    strength = log_uniform(rng, 0.12, 1)
    whole = style.as_published or rng.random() < 0.3
    mask = regions.choose_shade(labels, distance, rng, whole, spare_eyes=strength > 0.3)
    manner = rng.choice(["tone", "hatching"] if style.as_published else ["tone", "hatching", "both"])
    if manner != "hatching":
        graphite += regions.tone(mask, rng) * min(level * strength, 0.7) * (1 if manner == "tone" else 0.6)
    if manner == "tone":
        return [], graphite
    interval = log_uniform(rng, 2.2, 7) * max(style.radius, 0.9)
    pressure = min(level, 1.6) * strength**0.7 * (1 if interval < 5 else 0.65)
    irregularity = 0 if style.as_published else rng.uniform(0.5, 1.8)
    layers = [regions.hatch(mask, interval, rng, irregularity) for _ in range(1 + (rng.random() < 0.2))]
    for layer in layers:
        graphite += deposit(clutter.light_marks(layer, pressure / len(layers), 0.85 * style.radius, rng), len(line))
    return (layers if interval > 3 else []), graphite
