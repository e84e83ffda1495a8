"""Generated eyes. An eye runs from its inner corner at -1 to its outer one at 1."""

import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from sketchdesk.drawing.arrays import Array
from sketchdesk_training.synthesis.randomness import direction, log_uniform
from sketchdesk_training.synthesis.sheet import Frame, Sheet, T, area, bow, ellipse, swell

IRISES = {"black": 0.27, "shadowed": 0.23, "pupil": 0.26, "open": 0.19, "ring": 0.05}  # with their shares


def eye(sheet: Sheet, frame: Frame, side: int, rng: Generator) -> None:
    if rng.random() < 0.12:  # a cartoon's ball
        ball = ellipse(0, rng.uniform(0.6, 0.95), tall := rng.uniform(0.6, 1.15))
        sheet.line(frame(ball[: 48 - rng.integers(-20, 14).clip(0)]), rng.uniform(0.8, 1.6))
        _iris(sheet, frame, side, area(ball), [], (-0.7 * tall, tall * rng.uniform(0.3, 0.9)), rng)
        return
    tall, slant = log_uniform(rng, 0.3, 1.15), rng.normal(-0.08, 0.14)
    is_shut = rng.random() < 0.08
    inner, outer = -1 - 0.3j * tall - 1j * slant, 1 - 0.3j * tall + 1j * slant
    upper = bow(inner, outer, rng.choice([-0.15, 0.2]) if is_shut else -rng.uniform(0.1, 0.3), rng.normal(0, 0.08))
    floor = 1j * tall * rng.uniform(0.3, 0.7) * (tall > 0.55)
    lower = bow(inner + floor + 0.2 * abs(floor), outer + floor - 0.3 * abs(floor), rng.uniform(0.1, 0.24))

    lashes = _lashes(sheet, frame, upper, lower, rng)
    if is_shut:
        sheet.black(frame.placed(shapely.union_all(lashes)))
        return
    if rng.random() < 0.6:
        sheet.line(frame(upper[rng.integers(2, 10) : rng.integers(18, 30)] - 1j * rng.uniform(0.3, 0.55)), 0.6)
    if rng.random() < 0.85:
        sheet.line(frame(lower[rng.integers(14) : 32 - rng.integers(8)]), rng.uniform(0.6, 1.2))
    _iris(sheet, frame, side, area(np.concatenate([upper, lower[::-1]])), lashes, (upper[16].imag, lower[16].imag), rng)


def _lashes(sheet: Sheet, frame: Frame, upper: Array, lower: Array, rng: Generator) -> list[BaseGeometry]:
    """Draws those that are lines, and returns those that are black shapes."""
    roots = upper[rng.integers(14, 32, rng.integers(5))] - 0.05j
    flicks = [bow(root, root + rng.uniform(0.3, 0.55) * np.exp(-1j * rng.uniform(0, 1.1)), -0.15) for root in roots]
    if rng.random() < 0.3:
        for root in lower[rng.integers(12, 20) : 30 : rng.integers(4, 8)]:
            sheet.line(frame(bow(root, root + rng.uniform(0.2, 0.35) * np.exp(1.1j), 0.1)), 0.6)
    if rng.random() < 0.35:
        sheet.line(frame(upper), rng.uniform(1, 2))
        for flick in flicks[: rng.integers(4)]:
            sheet.line(frame(flick), 0.8)
        return []
    body = log_uniform(rng, 0.08, 0.36) * np.sin(np.pi * T ** rng.uniform(1, 2.5) * 0.92) ** 0.7 + 0.01
    lashes = [swell(upper, body), *(swell(flick, 0.13 * (1.02 - T)) for flick in flicks)]
    if abs(corner := lower[-1] - upper[-1]) > 0.05 and rng.random() < 0.6:
        lashes.append(swell(bow(upper[-1] - 0.1j, upper[-1] + corner * rng.uniform(0.5, 1), -0.1), 0.16 * (1.02 - T)))
    return lashes


def _iris(
    sheet: Sheet,
    frame: Frame,
    side: int,
    opening: BaseGeometry,
    lashes: list[BaseGeometry],
    lids: tuple[float, float],
    rng: Generator,
) -> None:
    radius, (top, bottom) = rng.uniform(0.34, 0.72), lids
    look = side * rng.normal(0, 0.15) + 1j * (top + (bottom - top) * rng.uniform(0.3, 0.48))
    height = max(radius * 0.9, (bottom - look.imag) * rng.uniform(0.75, 1))
    rim = ellipse(look, radius, height)
    iris, glints = area(rim) & opening, list[Array]()
    for big in (1, 0.6)[: rng.choice(3, p=[0.25, 0.5, 0.25])]:
        place = rng.uniform(0.4, 0.95) * direction(rng)
        place = look + side * radius * place.real + 1j * height * (-abs(place.imag) if big == 1 else place.imag)
        glints.append(ellipse(place, *big * radius * rng.uniform(0.24, 0.48) * rng.uniform(0.8, 1.35, 2)))
    pupil = ellipse(look, radius * rng.uniform(0.25, 0.58), height * rng.uniform(0.3, 0.6))
    kind = rng.choice(list(IRISES), p=list(IRISES.values()))
    if kind == "ring":
        glints = [pupil]
    shine = shapely.union_all([area(glint) for glint in glints])
    shadow = area(ellipse(look - 1j * height, 2 * radius, height * rng.uniform(0.6, 1.35)))
    dark = {"shadowed": shadow | area(pupil), "pupil": area(pupil), "open": shapely.Polygon()}.get(kind, iris)
    sheet.black(frame.placed(shapely.union_all([*lashes, (dark & iris) - shine])))
    sheet.grey(frame.placed(iris - shine))
    inside = frame.placed(opening)
    for glint in glints if kind in ("open", "ring") or rng.random() < 0.3 else ():
        sheet.line(frame(glint), 0.7, frame.placed(iris))
    sheet.hide(frame.placed(shine & iris))
    if kind == "open" and rng.random() < 0.7:
        sheet.line(frame(pupil), 0.9, inside)
    if kind in ("open", "pupil") and rng.random() < 0.3:
        sheet.line(
            frame(bow(look - radius + 0.3j * height, look + radius + 0.3j * height, -0.15)), 0.6, frame.placed(iris)
        )
    sheet.line(frame(rim), 0.9, inside)
    sheet.hide(inside)
