"""Puts a drawing on paper, lights it, and photographs or scans it."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk_training.synthesis.chance import clouds, direction, log_uniform


def plain_page(dark: Array, rng: Generator) -> Array:
    """The paper's own augmentation: a background colour and uneven light."""
    return _bytes((1 - dark) * _lighting(len(dark), rng))


def photograph(dark: Array, firm: float, papers: Sequence[Array], rng: Generator) -> Array:
    """Grey bytes. `firm` is the darkness of a firm line, which ruling and noise must stay below."""
    size = len(dark)
    source = rng.choice(["digital", "scanner", "camera"], p=[0.18, 0.17, 0.65])
    is_digital, is_scanned = source == "digital", source == "scanner"
    contrast = rng.uniform(0.6, 1) if is_digital else log_uniform(rng, 0.22, 1)
    page: Array = 1 - contrast * dark
    line = contrast * firm
    if not is_digital:
        page = page * _paper(size, line, papers, rng) * (0.9 if is_scanned else _lighting(size, rng))
        if rng.random() < 0.3:
            page *= 1 - _ruling(size, rng) * line * log_uniform(rng, 0.12, 0.7)
        if not is_scanned and rng.random() < 0.3:
            page *= _shadow(size, rng)
    if rng.random() < 0.55:
        page = cv2.GaussianBlur(page, (0, 0), log_uniform(rng, 0.35, 1.15))
    if not is_digital:
        page = page + clouds(rng, size, log_uniform(rng, 1, 1.8)) * (line * page.mean() * log_uniform(rng, 0.004, 0.07))
    if rng.random() < 0.3:  # cameras sharpen, which leaves a bright halo beside each line
        page = page + rng.uniform(0.3, 1.3) * (page - cv2.GaussianBlur(page, (0, 0), rng.uniform(0.8, 2.5)))
    if is_scanned:  # scanners clip the paper to white
        page = page / np.percentile(page[::4, ::4], 55)
    return _compressed(_bytes(page), rng) if rng.random() < 0.7 else _bytes(page)


def _bytes(page: Array) -> Array:
    return np.asarray(np.rint(page.clip(0, 1) * 255).astype(np.uint8))


def _axis(size: int, along: complex) -> Array:
    """Each pixel's distance from the page's middle, in the direction `along`."""
    steps = np.arange(size, dtype=np.float32) - size / 2
    return steps * along.real + steps[:, None] * along.imag


def _paper(size: int, line: float, papers: Sequence[Array], rng: Generator) -> Array:
    if papers and rng.random() < 0.5:
        patch = np.rot90(papers[int(rng.integers(len(papers)))], int(rng.integers(4)))
        return np.pad(patch, (0, size), "symmetric")[:size, :size]
    fibres = clouds(rng, size, log_uniform(rng, 1.2, 5), log_uniform(rng, 0.5, 2)) * log_uniform(rng, 0.005, 0.07)
    mottle = clouds(rng, size, log_uniform(rng, 6, 40), log_uniform(rng, 0.3, 3)) * log_uniform(rng, 0.003, 0.04)
    if rng.random() < 0.12:  # a crease: dark on one side and bright on the other
        across = (_axis(size, direction(rng)) + rng.normal(0, 50) + 2 * clouds(rng, size, 40)) / rng.uniform(1, 4)
        mottle += rng.uniform(0.1, 0.35) * across / (1 + across * across)
    return 1 + line * (fibres + mottle)


def _lighting(size: int, rng: Generator) -> Array:
    slope = _axis(size, direction(rng)) * (rng.uniform(0, 0.4) / size)
    return rng.uniform(0.42, 0.95) * np.exp(slope + rng.uniform(0, 0.06) * clouds(rng, size, 130))


def _ruling(size: int, rng: Generator) -> Array:
    """Ruled or squared paper, a little askew and bowed, as in a photo of a notebook."""
    along = 1j * complex(np.exp(1j * rng.normal(0, 0.07)))
    pitch, radius = log_uniform(rng, 8, 48), log_uniform(rng, 0.45, 1.1)
    bowing = rng.uniform(0, 1.2) * clouds(rng, size, 200)
    rules = np.zeros((size, size), np.float32)
    for axis in (along, 1j * along)[: rng.integers(1, 3)]:
        distance = (_axis(size, axis) + bowing + rng.uniform(0, pitch)) % pitch - pitch / 2
        rules = np.maximum(rules, np.exp(-np.minimum(distance * distance / (2 * radius**2), 20)))
    return rules * (1 + rng.uniform(0, 0.25) * clouds(rng, size, rng.uniform(3, 60)))


def _shadow(size: int, rng: Generator) -> Array:
    edge = _axis(size, direction(rng)) + rng.normal(0, 40) + rng.uniform(0, 30) * clouds(rng, size, 130)
    return 1 - rng.uniform(0.1, 0.55) * (0.5 + 0.5 * np.tanh(edge / log_uniform(rng, 0.8, 25)))


def _compressed(page: Array, rng: Generator) -> Array:
    """JPEG, often at another size than the one that the page is cleaned at."""
    size = len(page)
    stored = size if rng.random() < 0.6 else int(size * rng.uniform(0.7, 1.4))
    resized = cv2.resize(page, (stored, stored), interpolation=cv2.INTER_AREA if stored < size else cv2.INTER_CUBIC)
    _, data = cv2.imencode(".jpg", resized, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])
    decoded = cv2.imdecode(data, cv2.IMREAD_GRAYSCALE)
    assert decoded is not None
    return cv2.resize(decoded, (size, size), interpolation=cv2.INTER_AREA if stored > size else cv2.INTER_CUBIC)
