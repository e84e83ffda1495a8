"""What a sheet lies on, and what lies on the sheet."""

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk.models.planes import Surround
from sketchdesk_training.sheets.canvas import Canvas, any_colour, box, times
from sketchdesk_training.synthesis.randomness import anywhere, axis, clouds, direction, log_uniform
from sketchdesk_training.synthesis.sheet import bow, ellipse

PALE_SKIN, DARK_SKIN = np.array([240, 200, 180]), np.array([85, 52, 38])


def desk(width: int, height: int, rng: Generator) -> Array:
    """RGB bytes: wood, cloth, stone, a cutting mat or a plain top, often with things lying about."""
    size = max(width, height)
    colour = any_colour(rng) if rng.random() < 0.82 else rng.uniform(170, 250) + rng.uniform(-6, 5, 3)
    top = Canvas(np.ascontiguousarray(_surface(size, colour, rng)[:height, :width]), np.empty(0))
    if rng.random() < 0.25:  # the desk's end, a sketchbook's cover, or a lap
        along = direction(rng) if rng.random() < 0.3 else 1j ** rng.integers(4) * np.exp(1j * rng.normal(0, 0.08))
        is_beyond = (axis(size, along) > rng.uniform(0.1, 0.48) * size)[:height, :width]
        cv2.copyTo(_surface(size, any_colour(rng), rng)[:height, :width], is_beyond.view(np.uint8), top.pixels)
    for place in anywhere(rng, size, int(log_uniform(rng, 1, 40)) * (rng.random() < 0.4)):
        half, along, shade = log_uniform(rng, 4, 70), direction(rng), any_colour(rng)
        match rng.integers(4):
            case 0:
                top.shape(ellipse(place, half, half * rng.uniform(0.4, 1), along), shade)
            case 1:
                top.line(bow(place, place + 4 * half * along, rng.normal(0, 0.2)), rng.uniform(1, 7), shade)
            case 2:  # keys, tiles or print
                for row, column in np.ndindex(4, 7):
                    top.shape(box(place + along * half / 3 * complex(column, row), half / 7.5 * (1 + 1j), along), shade)
            case _:
                top.shape(box(place, half * complex(1, rng.uniform(0.1, 1)), along), shade)
    return top.pixels


def _surface(size: int, colour: Array, rng: Generator) -> Array:
    along = direction(rng) if rng.random() < 0.5 else complex(1j ** rng.integers(2) * np.exp(1j * rng.normal(0, 0.05)))
    pattern: Array
    match rng.integers(6):
        case 0 | 1:
            streaks = clouds(rng, size, log_uniform(rng, 1, 7), log_uniform(rng, 8, 80))
            rings = np.sin(clouds(rng, size, 60, 4) * rng.uniform(2, 12))
            pattern = streaks + rng.uniform(0, 1.2) * rings
            turn = cv2.getRotationMatrix2D((size / 2, size / 2), float(np.angle(along, True)), 1)
            pattern = cv2.warpAffine(pattern, turn, (size, size), borderMode=cv2.BORDER_REFLECT)
        case 2:
            pitch, duty = log_uniform(rng, 3, 50), rng.choice([0.1, 0.5])
            stripes = [(axis(size, turn * along) / pitch % 1 < duty) for turn in (1, 1j)[: rng.integers(1, 3)]]
            pattern = np.asarray(np.sum(stripes, 0) * rng.choice([-3, 3]), np.float32)
        case 3:
            pattern = clouds(rng, size, log_uniform(rng, 1, 4)) + clouds(rng, size, log_uniform(rng, 4, 40))
        case 4:
            pattern = 2 * np.tanh(clouds(rng, size, log_uniform(rng, 5, 50), rng.uniform(1, 3)) * rng.uniform(0.5, 5))
        case _:
            pattern = 0.1 * clouds(rng, size, 2)
    contrast = log_uniform(rng, 0.01, 0.25) * (colour + 20) * rng.uniform(0.8, 1.2, 3)
    return cv2.merge([cv2.convertScaleAbs(pattern, None, *pair) for pair in zip(contrast, colour, strict=True)])


def bars(photo: Canvas, rng: Generator) -> None:
    """As in a screenshot: exactly level, of one colour, and perhaps with a clock and buttons."""
    height, width = photo.pixels.shape[:2]
    colour = np.full(3, rng.uniform(0, 45) * (rng.random() < 0.5)) if rng.random() < 0.85 else any_colour(rng, 0.7)
    along, share, has_buttons = (1, 1j)[rng.integers(2)], log_uniform(rng, 0.02, 0.32), rng.random() < 0.4
    for side in (-1, 1):
        half = (width if along == 1 else height) / 2
        depth = round(2 * half * share * rng.choice([1, rng.uniform(0.4, 1.2)]))
        centre = complex(width, height) / 2 + side * along * half
        photo.shape(box(centre, complex(depth, 999), along), colour, Surround.DESK)
        row = centre - side * along * rng.uniform(0.3, 0.6) * depth
        for aside in rng.uniform(-150, 150, rng.integers(9) * has_buttons):
            icon = box(row + 1j * along * aside, min(depth / 4, 3) * complex(1, rng.uniform(1, 4)), along)
            photo.line(icon, 1, np.full(3, 230))


def reach_in(photo: Canvas, start: complex, along: complex, rng: Generator) -> None:
    """Fingers, a pencil or a clip, from beyond `start` on the sheet's edge, with their shadow."""
    size = max(photo.pixels.shape)
    thing = Canvas.blank(*photo.pixels.shape[1::-1])
    along *= np.exp(1j * rng.normal(0, 0.5))
    if rng.random() < 0.62:
        _fingers(thing, start, along, size * rng.uniform(0.035, 0.11), rng)
    elif rng.random() < 0.75:
        _pencil(thing, start + along * size * rng.uniform(0.02, 0.4), along, size * rng.uniform(0.014, 0.04), rng)
    else:
        thing.shape(
            box(start, size * rng.uniform(0.025, 0.06) * (1 + 1.6j), along), any_colour(rng, 0.6), Surround.DESK
        )
    cover = cv2.extractChannel(thing.answer, 2)
    fall = rng.uniform(1, 7) * direction(rng)
    shadow = cv2.warpAffine(cover, np.array([[1, 0, fall.real], [0, 1, fall.imag]]), cover.shape[::-1])
    shadow = cv2.GaussianBlur(shadow, (0, 0), rng.uniform(1, 5))
    photo.pixels[:] = times(photo.pixels, 1 - shadow * np.float32(rng.uniform(0.1, 0.6) / 255))
    roundness = cv2.GaussianBlur(cover, (0, 0), rng.uniform(2, 6)) * np.float32(1 / 255)
    light = 1 - rng.uniform(0.3, 0.9) * (1 - roundness) + 0.04 * clouds(rng, size, 12)[: len(cover), : cover.shape[1]]
    cv2.copyTo(times(thing.pixels, light), cover, photo.pixels)
    cv2.copyTo(thing.answer, cover, photo.answer)


def _fingers(thing: Canvas, start: complex, along: complex, width: float, rng: Generator) -> None:
    skin = (PALE_SKIN + (DARK_SKIN - PALE_SKIN) * rng.random() ** 1.5) * rng.uniform(0.94, 1.05, 3)
    count, length, has_nails = int(rng.choice([1, 1, 2, 4])), width * rng.uniform(0.3, 2.5), rng.random() < 0.7
    palm = start - along * width * 3.5
    for place in np.arange(count) - (count - 1) / 2:
        tip = start + along * (length - width * rng.uniform(0, 0.5) * abs(place) + 1.15j * width * place)
        finger = bow(palm + 0.9j * along * width * place, tip, rng.normal(0, 0.05))
        thing.line(finger, width, skin * 0.75, Surround.DESK)
        thing.line(finger, 0.85 * width, skin)
        if has_nails:
            thing.shape(ellipse(tip, 0.42 * width, 0.3 * width, along), 0.75 * skin + np.array([62, 48, 50]))
    thing.line(palm - along * np.array([width, 999]), width * max(count, 2.5), skin, Surround.DESK)


def _pencil(thing: Canvas, tip: complex, along: complex, width: float, rng: Generator) -> None:
    barrel, neck = any_colour(rng), tip - 2.5 * width * along
    point = np.array([tip, neck + 0.5j * width * along, neck - 0.5j * width * along])
    thing.shape(point, PALE_SKIN * 0.9 if rng.random() < 0.6 else any_colour(rng), Surround.DESK)
    thing.shape(tip + (point - tip) * 0.3, np.full(3, 40))
    thing.shape(box(neck - 400 * along, complex(400, width / 2), along), barrel, Surround.DESK)
    thing.line(neck + along * (0.15j * width - np.array([0, 800])), width / 5, barrel + rng.uniform(-40, 90))
