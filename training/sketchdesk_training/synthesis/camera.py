"""Lights a sheet, and photographs or scans it. A sheet is its brightness from 0 to 1, in grey or RGB."""

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk_training.synthesis.randomness import axis, clouds, direction, log_uniform


def plain_page(sheet: Array, rng: Generator) -> Array:
    """The paper's own augmentation: a background colour and uneven light."""
    return _bytes(sheet * _lighting(len(sheet), rng))


def photograph(sheet: Array, source: str, line: float, rng: Generator) -> Array:
    """Bytes. `source` is digital, scanner or camera. `line` is a firm line's darkness, which noise must stay below."""
    size = len(sheet)
    page = sheet
    if source == "camera":
        light = _lighting(size, rng) * (_shadow(size, rng) if rng.random() < 0.3 else 1)
        page = page * (
            light if page.ndim == 2 else cv2.merge([light * tint for tint in rng.uniform(0.8, 1, 3).tolist()])
        )
    if rng.random() < 0.5:
        page = cv2.GaussianBlur(page, (0, 0), log_uniform(rng, 0.4, 1.4))
    if source != "digital":
        noise = clouds(rng, size, log_uniform(rng, 1, 2.2)) * (
            line * float(page.mean()) * log_uniform(rng, 0.004, 0.08)
        )
        page = page + (noise if page.ndim == 2 else cv2.merge([noise + 0.4 * np.rot90(noise, k) for k in (1, 2, 3)]))
    if rng.random() < 0.25:  # cameras sharpen, which leaves a bright halo beside each line
        page = page + rng.uniform(0.3, 1.3) * (page - cv2.GaussianBlur(page, (0, 0), rng.uniform(0.8, 2.5)))
    if source == "scanner":  # scanners clip the paper to white
        page = page * (rng.uniform(0.93, 1.02) / max(float(np.percentile(page[::6, ::6], 70)), 0.8))
    return _stored(_bytes(page), rng) if rng.random() < 0.8 else _bytes(page)


def _bytes(page: Array) -> Array:
    return np.asarray(cv2.convertScaleAbs(np.maximum(page, 0), alpha=255))


def _lighting(size: int, rng: Generator) -> Array:
    slope = axis(size, direction(rng)) * (rng.uniform(0, 0.4) / size)
    light: Array = rng.uniform(0.35, 0.92) * np.exp(slope + rng.uniform(0, 0.06) * clouds(rng, size, 150))
    return light


def _shadow(size: int, rng: Generator) -> Array:
    edge = axis(size, direction(rng)) + rng.normal(0, 50) + rng.uniform(0, 30) * clouds(rng, size, 130)
    light: Array = 1 - rng.uniform(0.1, 0.55) * (0.5 + 0.5 * np.tanh(edge / log_uniform(rng, 0.6, 25)))
    return light


def _stored(page: Array, rng: Generator) -> Array:
    """As JPEG, and often smaller than the size that the page is cleaned at."""
    size = len(page)
    stored = size if rng.random() < 0.35 else int(size * log_uniform(rng, 0.5, 1.3))
    resized = cv2.resize(page, (stored, stored), interpolation=cv2.INTER_AREA if stored < size else cv2.INTER_CUBIC)
    _, data = cv2.imencode(".jpg", resized, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 99))])
    decoded = cv2.imdecode(data, cv2.IMREAD_UNCHANGED)
    assert decoded is not None
    return cv2.resize(decoded, (size, size), interpolation=cv2.INTER_AREA if stored > size else cv2.INTER_CUBIC)
