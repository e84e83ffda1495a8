"""One seed in, one photo, scan or digital page out, with what in it is not the drawing's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.models.planes import Surround
from sketchdesk_training.sheets import bindings, desks
from sketchdesk_training.sheets.canvas import Canvas, any_colour, box, times
from sketchdesk_training.sheets.drawn import drawn_sheet
from sketchdesk_training.synthesis.randomness import axis, clouds, direction, log_uniform

WIDTH, HEIGHT = 320, 256
FINER = 2  # the sheet is drawn at about this many times the size, so that thin things come out pale
BORDER = 60  # pixels around the sheet, for its binding and the sheets under it
SOURCES = {"digital": 0.19, "scan": 0.17, "close-up": 0.19, "photo": 0.4, "screenshot": 0.05}


@dataclass(frozen=True)
class Scenes:
    art: Sequence[Path]  # thumbnails

    def __call__(self, seed: Sequence[int]) -> Array:
        """(height, width, 5) bytes: red, green, blue, and each `Surround`."""
        rng = np.random.default_rng(seed)
        source = str(rng.choice(list(SOURCES), p=list(SOURCES.values())))
        is_digital = source in ("digital", "screenshot")
        width, height = int(WIDTH * FINER * rng.uniform(0.65, 1.05)), int(HEIGHT * FINER * rng.uniform(0.8, 1))
        sheet, corners = self._bound(width, height, is_digital, source == "photo", rng)
        in_photo = _framed(source, rng)
        ground = desks.desk(WIDTH, HEIGHT, rng)
        if source == "scan":  # the scanner's lid
            ground[:] = rng.choice([rng.uniform(0, 40), rng.uniform(120, 235), 255], p=[0.4, 0.4, 0.2])
        photo = _laid_on(ground, sheet, corners, in_photo, 0 if source != "photo" else rng.triangular(0, 0, 3.5), rng)
        if source == "screenshot":
            desks.bars(photo, rng)
        if source in ("photo", "close-up"):
            for side in rng.integers(4, size=rng.choice(3, p=[0.6, 0.32, 0.08])):
                start, end = (
                    complex(*np.clip(in_photo[corner % 4], 0, (WIDTH, HEIGHT))) for corner in (side, side + 1)
                )
                desks.reach_in(photo, start + (end - start) * rng.random(), 1j * (end - start) / abs(end - start), rng)
        pixels = photo.pixels if is_digital else _photographed(photo.pixels, source != "scan", rng)
        if rng.random() < 0.13:
            pixels = cv2.merge([cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)] * 3)
        return np.dstack([pixels, cv2.dilate(photo.answer, np.ones((3, 3), np.uint8))[..., : len(Surround)]])

    def _bound(self, width: int, height: int, is_digital: bool, is_photo: bool, rng: Generator) -> tuple[Canvas, Array]:
        """The sheet with its binding, and the corners of all that is drawn on."""
        is_turned = rng.random() < 0.5
        width, height = (height, width) if is_turned else (width, height)
        sheet, top = Canvas.blank(width + 2 * BORDER, height + 2 * BORDER), BORDER * (1 + 1j)
        paper = np.full(3, 255.0) if is_digital else 255 - rng.uniform(0, 25) * np.sort(rng.uniform(0.3, 1.5, 3))
        if rng.random() < 0.1:  # toned paper
            paper = 255 - (255 - any_colour(rng)) * rng.uniform(0.15, 0.7)
        half = complex(width, height) / 2
        if is_photo and rng.random() < 0.3:  # a cover, and the edges of the sheets below
            sheet.shape(box(top + half, half + rng.uniform(0, 16) * (1 + 1j)), any_colour(rng), Surround.DESK)
            for _ in range(int(rng.integers(4))):
                under = box(top + half + complex(*rng.normal(0, 4, 2)), half, np.exp(1j * rng.normal(0, 0.012)))
                sheet.shape(under, paper * rng.uniform(0.8, 0.97), Surround.DESK)
                sheet.line(under[[0, 1, 2, 3, 0]], 1, paper * rng.uniform(0.4, 0.85))
        drawn = drawn_sheet(width, height, self.art, rng)
        if rng.random() < 0.03 and not is_photo:  # chalk
            drawn = cv2.addWeighted(drawn, -0.8, drawn, 0, 245)
        inside = np.s_[BORDER:-BORDER, BORDER:-BORDER]
        sheet.pixels[inside], sheet.answer[inside] = cv2.transform(drawn, np.diag(paper / 255)), (0, 0, 255)
        if not is_digital:
            _bind(sheet, top, width, height, paper, rng)
        if is_turned:
            sheet = Canvas(*(cv2.transpose(image) for image in (sheet.pixels, sheet.answer)))
            half = complex(height, width) / 2
        return sheet, as_columns(box(top + half, half))


def _bind(sheet: Canvas, top: complex, width: int, height: int, paper: Array, rng: Generator) -> None:
    kind = rng.choice(["none", "holes", "spiral", "fold"], p=[0.44, 0.2, 0.27, 0.09])
    is_open = kind == "fold" or (kind == "spiral" and rng.random() < 0.2)
    if is_open:
        top += width * rng.choice([rng.uniform(0.03, 0.15), rng.uniform(0.3, 0.55)])
        if kind == "spiral":
            gap = box(top + 0.5j * height - 3, complex(rng.uniform(1, 6), height / 2))
            sheet.shape(gap, any_colour(rng, 0.5), Surround.BINDING)
    if kind == "fold":
        bindings.fold(sheet, top, height, rng)
    elif kind == "spiral":
        bindings.spiral(sheet, top, height, rng)
    if kind == "holes" or (kind == "spiral" and not is_open and rng.random() < 0.35):
        bindings.punch(sheet, top + rng.uniform(10, 30) * (kind == "spiral"), height, paper, rng)


def _framed(source: str, rng: Generator) -> Array:
    """Where the sheet's corners fall in the picture, clockwise."""
    match source:
        case "photo":
            margins = log_uniform(rng, 0.03, 0.3) * rng.uniform(0.15, 1, 4) * np.where(rng.random(4) < 0.25, -1, 1)
            slant, turn = rng.uniform(0, 0.04), rng.normal(0, rng.choice([0.015, 0.05, 0.2], p=[0.5, 0.4, 0.1]))
        case "scan":
            margins = np.where(rng.random(4) < 0.3, [log_uniform(rng, 0.004, 0.15) for _ in range(4)], -0.012)
            slant, turn = 0, rng.normal(0, 0.007)
        case "close-up":
            margins, slant, turn = -rng.uniform(0.02, 0.12, 4), 0.005, rng.normal(0, 0.015)
        case _:
            margins, slant, turn = np.full(4, -0.012), 0, 0
    left, upper, right, lower = margins
    corners = np.array([left, 1 - right, 1 - right, left]) * WIDTH + 1j * HEIGHT * np.repeat([upper, 1 - lower], 2)
    middle = complex(WIDTH, HEIGHT) / 2
    return as_columns(middle + (corners - middle) * np.exp(1j * turn)) + rng.normal(0, slant * WIDTH, (4, 2))


def _laid_on(ground: Array, sheet: Canvas, corners: Array, in_photo: Array, bowing: float, rng: Generator) -> Canvas:
    size = WIDTH * FINER, HEIGHT * FINER
    to_sheet = cv2.getPerspectiveTransform(in_photo.astype(np.float32), corners.astype(np.float32))
    grid = np.dstack(np.meshgrid(*((np.arange(32) + 0.5) * side / 30 - side / 30 for side in (WIDTH, HEIGHT))))
    grid += bowing * np.dstack([clouds(rng, 32, 22), clouds(rng, 32, 22)])
    places = cv2.perspectiveTransform(grid.astype(np.float32), to_sheet)
    across, down = (side // 30 for side in size)
    x, y = cv2.split(cv2.resize(places, (size[0] + 2 * across, size[1] + 2 * down))[down:-down, across:-across])
    pixels, answer = (
        cv2.resize(cv2.remap(image, x, y, cv2.INTER_LINEAR), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        for image in (sheet.pixels, sheet.answer)
    )
    cover = cv2.extractChannel(answer, 2) * np.float32(1 / 255)
    fall = rng.uniform(0.5, 3) * direction(rng)
    shadow = cv2.warpAffine(cover, np.array([[1, 0, fall.real], [0, 1, fall.imag]]), (WIDTH, HEIGHT))
    shadow = cv2.GaussianBlur(shadow, (0, 0), log_uniform(rng, 0.7, 4)) * rng.uniform(0.2, 0.75)
    answer[..., Surround.DESK] = cv2.add(answer[..., Surround.DESK], 255 - answer[..., 2])
    return Canvas(cv2.add(pixels, times(ground, (1 - cover) * (1 - shadow))), answer)


def _photographed(pixels: Array, is_lit_unevenly: bool, rng: Generator) -> Array:
    size = WIDTH // 2
    light = np.exp(rng.triangular(0, 0, 0.03) * clouds(rng, size, log_uniform(rng, 1, 30)))
    tint = np.ones(3)
    if is_lit_unevenly:
        off_centre = (axis(size, 1) ** 2 + axis(size, 1j) ** 2) / size**2
        falling = axis(size, direction(rng)) / size * rng.triangular(0, 0, 1.4) - rng.triangular(0, 0, 2) * off_centre
        light *= rng.uniform(0.55, 1.15) * np.exp(
            falling - falling.max() / 2 + rng.uniform(0, 0.07) * clouds(rng, size, 60)
        )
        for _ in range(rng.choice(3, p=[0.5, 0.38, 0.12])):  # the shadows of a phone and of the hand that holds it
            along, waves = direction(rng), rng.triangular(0, 0, 22) * clouds(rng, size, rng.uniform(25, 90))
            edge = np.minimum(*(axis(size, turn * along) + rng.normal(-15, 35) for turn in (1, 1j))) + waves
            light *= 1 - rng.uniform(0.1, 0.6) * (0.5 + 0.5 * np.tanh(edge / log_uniform(rng, 0.6, 14)))
        tint = np.exp(rng.normal(0, 0.09) * np.array([1, 0, -1.4]) + rng.normal(0, 0.02, 3))
    pixels = times(pixels, light[..., None] * tint.astype(np.float32))
    if rng.random() < 0.3:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.4, 0.9))
    noise = clouds(rng, WIDTH, 1)[:HEIGHT] * rng.triangular(0, 0, 3)
    haze = rng.triangular(0, 0, 30)
    return cv2.addWeighted(pixels, 1 - haze / 255, cv2.merge([noise] * 3), 1, haze, dtype=cv2.CV_8U)
