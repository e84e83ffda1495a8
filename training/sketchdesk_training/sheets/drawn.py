"""What is on the sheet, all of which must be kept, however much it looks like a desk, an edge or a hole."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.cache import Arrays, recall
from sketchdesk_training.sheets.canvas import Canvas, any_colour, box, times
from sketchdesk_training.synthesis.lettering import CHARACTERS, FACES
from sketchdesk_training.synthesis.randomness import clouds, direction, log_uniform
from sketchdesk_training.synthesis.sheet import bow, ellipse

THUMBNAIL = 448  # pixels on the longer side
WHITE = np.full(3, 255.0)


def thumbnail(picture: Path) -> Arrays:
    pixels = read_scan(picture).pixels
    zoom = THUMBNAIL / max(pixels.shape[:2])
    size = [max(round(side * zoom), 1) for side in pixels.shape[1::-1]]
    return {"pixels": cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)}


@lru_cache(1500)
def _recalled(file: Path) -> Array:
    return recall(file)["pixels"]


def drawn_sheet(width: int, height: int, art: Sequence[Path], rng: Generator) -> Array:
    """RGB bytes, on white paper."""
    sheet = Canvas.blank(width, height)
    sheet.pixels[:] = 255
    ink = np.full(3, rng.uniform(0, 50)) + rng.uniform(0, 14, 3)
    if rng.random() < 0.25:
        _rule(sheet, rng)
    if rng.random() < 0.22:
        _panels(sheet, ink, rng)
    if rng.random() < 0.17:
        _blacks(sheet, ink, rng)
    if rng.random() < 0.25:
        _spots(sheet, ink, rng)
    if rng.random() < 0.35:
        _notes(sheet, ink, rng)
    for _ in range(int(rng.integers(3))):  # horizons and ground lines
        if rng.random() < 0.15:
            start = 1j * rng.uniform(0, height) - 9
            end = start + (width + 18) * np.exp(1j * rng.normal(0, 0.03))
            sheet.line(bow(start, end, rng.normal(0, 0.01)), rng.uniform(1, 3), ink + rng.uniform(0, 170))
    pixels, pieces = sheet.pixels, rng.choice([0, 1, 2, 4], p=[0.04, 0.55, 0.2, 0.21])
    for _ in range(pieces):
        picture = _recalled(art[int(rng.integers(len(art)))])
        size = log_uniform(rng, 0.5, 1.7 if rng.random() < 0.7 else 4.5) if pieces == 1 else log_uniform(rng, 0.3, 0.8)
        pixels = cv2.multiply(pixels, _placed(picture, width, height, size, rng), scale=1 / 255)
    if rng.random() < 0.3:
        pixels = _in_soft_pencil(pixels, rng)
    if rng.random() < 0.12:  # a wash, or shading, that runs off the sheet
        wash = (clouds(rng, 96, rng.uniform(20, 70)) * log_uniform(rng, 1, 12) - rng.uniform(0, 2)).clip(0, 1)
        wash *= 1 + rng.uniform(0, 0.25) * clouds(rng, 96, 1.5, rng.uniform(1, 8))
        pixels = times(pixels, 1 - wash[..., None] * rng.uniform(0.2, 0.8) * (1 - any_colour(rng) / 255))
    return pixels


def _placed(picture: Array, width: int, height: int, size: float, rng: Generator) -> Array:
    """A picture whose own ground is not white fills the sheet, or it would look like a sheet on a white desk."""
    if (picture.shape[0] > picture.shape[1]) != (height > width) and rng.random() < 0.7:
        picture = np.ascontiguousarray(picture.swapaxes(0, 1))
    fits = np.divide((width, height), picture.shape[1::-1])
    zoom = size * fits.min() if np.median(picture[0]) > 245 else max(size, 1) * fits.max()
    room = np.array([width, height]) - zoom * np.array(picture.shape[1::-1])
    placing = np.column_stack([np.eye(2) * zoom, room * rng.random(2)])
    placed = cv2.warpAffine(picture, placing, (width, height), borderValue=(255, 255, 255))
    strength = rng.uniform(1, 1.8) if rng.random() < 0.45 else rng.uniform(0.2, 1)
    if placed.ndim == 3:
        return cv2.addWeighted(placed, strength**0.5, placed, 0, 255 * (1 - strength**0.5))
    if rng.random() < 0.15:
        placed = cv2.erode(placed, np.ones((int(rng.integers(2, 5)),) * 2, np.uint8))
    pigment = strength * (1 - any_colour(rng) / 255 if rng.random() < 0.15 else np.ones(3))
    return cv2.merge([cv2.addWeighted(placed, share, placed, 0, 255 * (1 - share)) for share in pigment.tolist()])


def _in_soft_pencil(pixels: Array, rng: Generator) -> Array:
    """Broad, grainy and smudged, as the edge of a sheet and its shadow can look."""
    height, width = pixels.shape[:2]
    dark = 255 - pixels
    smudged = cv2.blur(dark, (int(rng.integers(4, 22)),) * 2)
    dark = cv2.addWeighted(dark, rng.uniform(0.4, 0.9), smudged, rng.uniform(0.2, 1), 0)
    tooth = 1 + rng.uniform(0, 0.4) * clouds(rng, 200, rng.uniform(1, 3))
    return 255 - times(dark, tooth[: height // 3, : width // 3] * rng.uniform(0.7, 1))


def _notes(sheet: Canvas, ink: Array, rng: Generator) -> None:
    """Headings and paragraphs, whose letters are as regular as a spiral's loops."""
    is_upright = rng.random() < 0.7
    pixels = sheet.pixels if is_upright else cv2.transpose(sheet.pixels)
    height, width = pixels.shape[:2]
    for _ in range(int(rng.integers(1, 4))):
        size, letters = log_uniform(rng, 6, 55), rng.choice(CHARACTERS, rng.integers(3, 60))
        weight, face = max(round(size * log_uniform(rng, 0.04, 0.3)), 1), int(rng.choice(FACES))
        left, top = round(width * rng.triangular(0, 0, 0.7)), size + (height - size) * rng.beta(0.6, 0.6)
        colour = (ink + rng.triangular(0, 0, 170)).tolist()
        for row in top + size * rng.uniform(1.3, 2.4) * np.arange(rng.choice([1, 2, 12]) if size < 20 else 1):
            words = "".join(rng.choice(letters, int(log_uniform(rng, 0.1, 1.6) * width / size) + 1))
            cv2.putText(pixels, words, (left, round(row)), face, size / 30, colour, weight, cv2.LINE_AA)
            if weight > 2:
                cv2.putText(
                    pixels, words, (left + weight // 2, round(row) + weight // 2), face, size / 30, colour, weight
                )
    sheet.pixels[:] = pixels if is_upright else cv2.transpose(pixels)


def _rule(sheet: Canvas, rng: Generator) -> None:
    height, width = sheet.pixels.shape[:2]
    pitch, kind = log_uniform(rng, 7, 45), rng.integers(5)
    colour = WHITE - rng.uniform(20, 130) * np.array([1, *sorted(rng.uniform(0.2, 1, 2))[::-1]])
    rows, columns = (np.arange(rng.uniform(0, pitch), side - 2, pitch) for side in (height, width))
    if kind == 0:
        for down, across in np.ndindex(2, 2):
            sheet.pixels[np.ix_(rows.astype(int) + down, columns.astype(int) + across)] = 1.5 * colour - 127
        return
    for y in rows if kind != 1 else ():
        sheet.line(1j * y + np.array([0, width]), 1, colour)
    for x in columns if kind < 3 else ():
        sheet.line(x + np.array([0, 1j * height]), 1, colour)
    if rng.random() < 0.4:
        sheet.line(width * rng.uniform(0.06, 0.2) + np.array([0, 1j * height]), 1, colour[::-1])


def _panels(sheet: Canvas, ink: Array, rng: Generator) -> None:
    """Frames in ink or pencil, some toned, and some with black between them."""
    height, width = sheet.pixels.shape[:2]
    rows, columns = rng.integers(1, 5, 2) if rng.random() < 0.6 else (1, 1)
    margin, gutter, weight = log_uniform(rng, 4, 60), rng.uniform(2, 12), log_uniform(rng, 1, 7)
    colour = ink + rng.uniform(0, 170) * (rng.random() < 0.5)
    ground, inside = WHITE, WHITE
    if rows * columns > 2 and rng.random() < 0.5:
        ground, inside = (ink, WHITE) if rng.random() < 0.3 else (WHITE, WHITE - rng.uniform(12, 60))
        sheet.pixels[:] = ground
    cell = complex((width - 2 * margin) / columns, (height - 2 * margin) / rows)
    for row, column in np.ndindex(int(rows), int(columns)):
        centre = margin * (1 + 1j) + complex((column + 0.5) * cell.real, (row + 0.5) * cell.imag)
        frame = box(centre, cell / 2 - gutter * (1 + 1j), np.exp(1j * rng.normal(0, 0.004)))
        if ground is not inside:
            sheet.shape(frame, inside)
        if inside is WHITE or weight < 2:
            sheet.line(frame[[0, 1, 2, 3, 0]], weight, colour)


def _blacks(sheet: Canvas, ink: Array, rng: Generator) -> None:
    """A night sky or a silhouette that runs off the sheet, or a black panel with white things in it."""
    height, width = sheet.pixels.shape[:2]
    middle, reach = complex(width, height) / 2, max(width, height)
    if rng.random() < 0.3:
        sheet.shape(box(middle, middle - rng.uniform(12, 70) * (1 + 1j)), ink)
        holes = int(rng.integers(1, 5))
    else:
        along, t = 1j ** rng.integers(4) * np.exp(1j * rng.normal(0, 0.15)), np.linspace(-1, 1, 120)
        skyline = clouds(rng, 120, log_uniform(rng, 4, 16))[0] * log_uniform(rng, 6, 35)
        skyline = np.repeat(skyline[::4], 4) if rng.random() < 0.2 else skyline
        edge = reach * t + 1j * (skyline + rng.uniform(0, 0.4) * min(width, height) + rng.choice([0, 0, 900]) * t**2)
        sheet.shape(middle + along * np.append(edge, reach * np.array([1 + 2j, -1 + 2j])), ink)
        holes = int(rng.integers(4)) * (rng.random() < 0.4)
    for _ in range(holes):
        place = complex(width * rng.uniform(0.2, 0.8), height * rng.uniform(0.2, 0.8))
        across, down = log_uniform(rng, 15, 190) * rng.uniform(0.6, 1, 2)
        sheet.shape(ellipse(place, across, down, direction(rng)), WHITE)


def _spots(sheet: Canvas, ink: Array, rng: Generator) -> None:
    """Pupils, buttons, bullets and wheels, which lie in the drawing and not along the sheet's edge."""
    height, width = sheet.pixels.shape[:2]
    for _ in range(int(rng.integers(1, 5))):
        radius, is_filled = log_uniform(rng, 1.5, 18), rng.random() < 0.75
        step = radius * rng.uniform(2.6, 7) * (direction(rng) if rng.random() < 0.5 else 1j ** rng.integers(4))
        first = complex(width * rng.uniform(0.13, 0.87), height * rng.uniform(0.13, 0.87))
        for place in first + step * np.arange(rng.integers(1, 9)):
            if 0.11 < place.real / width < 0.89 and 0.11 < place.imag / height < 0.89:
                spot = ellipse(place + rng.normal(0, 1), *radius * rng.uniform(0.7, 1.3, 2))
                sheet.shape(spot, ink) if is_filled else sheet.line(spot, 2, ink)
