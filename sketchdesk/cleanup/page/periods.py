"""Finds what repeats evenly across a whole page, though the page is bowed or seen in perspective.

A frequency is a complex number: cycles for each pixel across, and down. Lengths are in the pixels of a probe.
"""

import cv2
import numpy as np

from sketchdesk.cleanup.planes import blurred
from sketchdesk.drawing.arrays import Array, sample

TILE = 256
FEWEST, MOST = 5, 70  # cycles in a tile; fewer are panels, and more are screentone
# A peak's prominence is the logarithm of its power over that around it. Few drawings have any as high as these.
PROMINENT = 2.8, 2.3  # what a first family needs, and a second
RIVAL = 0.8  # of the best prominence
AS_STRONG = 0.7  # a fundamental is as strong as its harmonics, or nearly
DOT_WEIGHT = 20
RING = (np.abs(np.hypot(*np.ogrid[-3:4, -3:4]) - 3) < 0.7).view(np.uint8)  # around a dot, and across any line
DRIFT = 0.25  # the share by which perspective may change a frequency
POWERS = np.array([(x, y) for x in range(4) for y in range(4) if 0 < x + y < 4])  # of the polynomial of the phase


def find_phases(probe: Array) -> list[Array]:
    """A picture for each family of lines, or of rows of dots, that counts them: it is a whole number along each.

    There is one family in ruling, and two in squares and dots. Both sides of `probe` are at least a tile.
    """
    relief = _relief(probe)
    centres, prominences = _spectra(relief)
    phases: list[Array] = []
    for frequency in _fundamentals(prominences):
        local, heights = _followed(prominences, frequency)
        start = _fitted(relief.shape, centres, local, (heights - 2).clip(0.1), 5)
        phases.append(_whole_period(relief, _refined(relief, start)))
    if len(phases) == 2:  # dots line up along their diagonals too
        halves = [(phases[0] + phases[1]) / 2, (phases[0] - phases[1]) / 2]
        phases = halves if _strength(relief, halves[0]) > AS_STRONG * _strength(relief, phases[0]) else phases
    return [_drawn_onto(relief, phase) for phase in phases]


def _relief(probe: Array) -> Array:
    """Thin marks, all at about one height, so that the drawing counts for no more than the ruling.

    Dots cover so little of a page that they are counted again, by themselves.
    """
    smooth = cv2.GaussianBlur(probe, (3, 3), 0.6)
    marks = cv2.morphologyEx(smooth, cv2.MORPH_TOPHAT, np.ones((5, 5), np.uint8))
    floor, level = np.percentile(marks[::3, ::3], [60, 92]).tolist()
    marks = ((marks - floor) / (level - floor + 1e-3)).clip(0, 1.5)
    rises = smooth - 1.5 * cv2.dilate(smooth, RING).clip(0)
    dots = (rises / max(float(np.percentile(rises[::2, ::2], 99.7)), 0.02) - 0.15).clip(0, 1)
    relief = marks + DOT_WEIGHT * dots
    return np.asarray(relief - cv2.blur(relief, (61, 61)))


def slope_of(phase: Array) -> complex:
    """Its mean frequency."""
    return complex(np.mean(phase[:, -1] - phase[:, 0]) / phase.shape[1], np.mean(phase[-1] - phase[0]) / len(phase))


def _frequencies() -> Array:
    return np.asarray((np.arange(MOST + 1) + 1j * np.arange(-MOST, MOST + 1)[:, None]) / TILE)


def _spectra(relief: Array) -> tuple[Array, Array]:
    """For each tile that is not blank, its centre and how far each frequency stands above those around it."""
    starts = (np.linspace(0, side - TILE, max(round(side / TILE * 1.5), 2)).astype(int) for side in relief.shape)
    corners = np.stack(np.meshgrid(*starts), -1).reshape(-1, 2)
    tiles = np.stack([relief[y : y + TILE, x : x + TILE] for y, x in corners])
    tiles *= cv2.createHanningWindow((TILE, TILE), cv2.CV_32F)
    energy = np.square(tiles[:, ::2, ::2]).mean((1, 2))
    is_used = energy >= 0.02 * np.percentile(energy, 75)
    spectra = np.fft.fft(np.fft.rfft(tiles[is_used])[..., : MOST + 1], axis=1)[:, np.arange(-MOST, MOST + 1)]
    powers = np.log(spectra.real**2 + spectra.imag**2 + 1e-4)
    prominences = np.array([power - cv2.blur(power, (13, 13)) for power in powers])
    cycles = np.abs(_frequencies()) * TILE
    return (corners[is_used] + TILE / 2) @ (1j, 1), prominences * ((cycles >= FEWEST) & (cycles <= MOST))


def _fundamentals(prominences: Array) -> list[complex]:
    """The lowest of the peaks that most tiles share, and the lowest that lies across it."""
    frequencies, slack = _frequencies(), np.ones((3, 3), np.uint8)
    shared = cv2.blur(np.median([cv2.dilate(each, slack) for each in prominences], 0), (2, 2))
    shared *= shared == cv2.dilate(shared, np.ones((5, 5), np.uint8))
    found: list[complex] = []
    while len(found) < 2 and shared.max() > PROMINENT[len(found)]:
        rivals = frequencies[shared > RIVAL * shared.max()]
        found.append(complex(rivals[np.abs(rivals).argmin()]))
        shared *= np.abs(np.cos(np.angle(frequencies / found[0]))) < 0.4
    return found


def _followed(prominences: Array, usual: complex) -> tuple[Array, Array]:
    """Each tile's own peak near a frequency, and its height."""
    frequencies = _frequencies()
    frequencies = np.where((frequencies / usual).real < 0, -frequencies, frequencies)
    is_near = np.abs(frequencies - usual) < DRIFT * abs(usual) + 1 / TILE
    near = prominences[:, is_near]
    weights = np.exp(2 * (near - near.max(1, keepdims=True)))
    return (weights * frequencies[is_near]).sum(1) / weights.sum(1), near.max(1)


def _refined(relief: Array, phase: Array) -> Array:
    """Adds the polynomial by which the lines' own phase runs ahead."""
    pitch = 1 / abs(slope_of(phase))
    grid = np.mgrid[4 : relief.shape[0] : 12, 4 : relief.shape[1] : 12].reshape(2, -1).T @ (1j, 1)
    for reach in (1.2, 2):
        real, imaginary = _demodulated(relief, phase, reach * pitch)
        ahead, behind, below, above = (
            sample(real, grid + step) + 1j * sample(imaginary, grid + step) for step in (3, -3, 3j, -3j)
        )
        slope = (np.angle(ahead * behind.conj()) + 1j * np.angle(below * above.conj())) / (12 * np.pi)
        strength = np.abs(ahead) / (np.median(np.abs(ahead)) + 1e-9)
        phase += _fitted(relief.shape, grid, slope, strength / (1 + strength**3), len(POWERS))
    return phase


def _whole_period(relief: Array, phase: Array) -> Array:
    """Thin lines have harmonics, which may stand out more than their fundamental does."""
    needed = AS_STRONG * _strength(relief, phase)
    return next((phase / n for n in (3, 2) if _strength(relief, phase / n) > needed), phase)


def _strength(relief: Array, phase: Array) -> float:
    parts = cv2.polarToCart(relief, (phase - np.rint(phase)) * np.float32(2 * np.pi))
    squares = max(relief.shape[1] // 170, 1), max(len(relief) // 170, 1)
    return float(np.median(np.hypot(*(cv2.resize(part, squares, interpolation=cv2.INTER_AREA) for part in parts))))


def _drawn_onto(relief: Array, phase: Array) -> Array:
    """Follows what bowing the polynomial has missed."""
    marks, pitch = relief, 1 / abs(slope_of(phase))
    for breadth in (3, 1.5, 0):
        real, imaginary = _demodulated(marks, phase, max(2 * pitch, 20))
        # The angle is taken from its mean, so that it has no jump.
        mean = float(np.arctan2(imaginary.sum(), real.sum())) / (2 * np.pi)
        ahead = cv2.phase(real, imaginary) * np.float32(0.5 / np.pi) - mean
        phase += ahead - np.rint(ahead) + mean
        if breadth:  # only what lies near a line has a say in where that line is
            marks = relief.clip(0) * (np.abs(phase - np.rint(phase)) < min(breadth / pitch, 0.3))
    return phase


def _demodulated(relief: Array, phase: Array, reach: float) -> tuple[Array, Array]:
    """Its angle is how far the lines' own phase is ahead of `phase`."""
    real, imaginary = cv2.polarToCart(relief, (phase - np.rint(phase)) * np.float32(-2 * np.pi))
    return blurred(real, reach), blurred(imaginary, reach)


def _fitted(shape: tuple[int, ...], places: Array, slopes: Array, weights: Array, terms: int) -> Array:
    """At each pixel, the value of the polynomial that has these slopes, outliers aside."""
    size, (i, j) = max(shape), POWERS[np.argsort(POWERS.sum(1), kind="stable")[:terms]].T

    def powers(along: Array, exponents: Array, side: int) -> tuple[Array, Array]:
        scaled = (along[:, None] - side / 2) / size
        return scaled**exponents, exponents * scaled ** (exponents - 1).clip(0) / size

    (x, dx), (y, dy) = powers(places.real, i, shape[1]), powers(places.imag, j, shape[0])
    design, wanted, trust = np.vstack([dx * y, x * dy]), np.append(slopes.real, slopes.imag), weights
    for _ in range(4):
        both = np.tile(trust, 2)
        coefficients = np.linalg.lstsq(design * both[:, None], wanted * both, rcond=1e-3)[0]
        error = np.hypot(*(design @ coefficients - wanted).reshape(2, -1))
        trust = weights / (1 + (error / (2 * np.median(error) + 1e-9)) ** 2)
    x, y = (powers(np.arange(side) + 0.5, each, side)[0] for side, each in ((shape[1], i), (shape[0], j)))
    return np.asarray((y * coefficients).astype(np.float32) @ x.T.astype(np.float32))
