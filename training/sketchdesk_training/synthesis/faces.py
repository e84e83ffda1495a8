"""Generated faces, in the manner of manga and comics, which the clip art lacks and sketchbooks are full of."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from sketchdesk_training.synthesis.eyes import eye
from sketchdesk_training.synthesis.randomness import direction, scatter
from sketchdesk_training.synthesis.sheet import SIZE, Frame, Sheet, T, area, bow, ellipse, swell


def head(sheet: Sheet, rng: Generator) -> None:
    """One head and shoulders. The face is 2 units wide, with the eyes at 0."""
    turn = 135 * np.exp(1j * rng.normal(0, 0.18))
    frame = Frame(SIZE * (0.5 + 0.5j), turn, 1j * turn)
    yaw, chin, size = rng.normal(0, 0.17), rng.uniform(0.85, 1.45), rng.uniform(0.2, 0.36)
    hair_is_sheer, eyes, brows = rng.random() < 0.4, rng.integers(2**32), rng.integers(2**32)
    if not hair_is_sheer:
        _fringe(sheet, frame, rng)
    if rng.random() < 0.1:
        for side in (-1, 1):
            for rim in (1.45, 1.3)[: 1 + eyes % 2]:
                sheet.line(frame(ellipse(0.5 * side + yaw, rim * size, (rim - 0.4) * size)))
    for side in (-1, 1):  # the two share their seeds, so they match
        narrowed = float(np.clip(1 - 1.3 * side * yaw, 0.5, 1.1))
        socket = frame.within(yaw + side * (0.2 + size) * narrowed**0.5, side * size * narrowed, size)
        eye(sheet, socket, side, np.random.default_rng(eyes))
        _brow(sheet, socket, np.random.default_rng(brows))
        if brows % 6 == 0:
            for x in np.arange(-0.5, 0.7, rng.uniform(0.28, 0.4)):
                sheet.line(socket(bow(x + 0.1 * side + 1.25j, x - 0.1 * side + rng.uniform(1.5, 1.8) * 1j, 0)), 0.6)
    _nose(sheet, frame.within(1.3 * yaw + 0.42j * chin, rng.choice([-0.1, 0.1]), 0.1), rng)
    _mouth(sheet, frame.within(1.1 * yaw + 0.68j * chin, *[rng.uniform(0.08, 0.3)] * 2), rng)
    if hair_is_sheer:
        _fringe(sheet, frame, rng)
    _outline(sheet, frame, yaw + 1j * chin, rng)


def _brow(sheet: Sheet, frame: Frame, rng: Generator) -> None:
    lift, tilt = rng.uniform(1.2, 1.9), rng.normal(0, 0.25)
    brow = bow(-1 - 1j * (lift - tilt), rng.uniform(0.5, 1.3) - 1j * (lift + tilt), -rng.uniform(0, 0.16))
    if rng.random() < 0.3:
        sheet.black(frame.placed(swell(brow, rng.uniform(0.12, 0.3) * np.sin(np.pi * (0.15 + 0.84 * T)))))
    else:
        sheet.line(frame(brow), rng.uniform(0.6, 1.4))


def _nose(sheet: Sheet, frame: Frame, rng: Generator) -> None:
    weight = rng.uniform(0.6, 1.3)
    match rng.integers(6):
        case 0 | 1:
            sheet.line(frame(bow(0, direction(rng) * rng.uniform(0.15, 0.7), 0.1)), weight + 0.2)
        case 2:
            sheet.line(frame(np.append(bow(-1j * rng.uniform(0.6, 3), 0.6, 0.12), bow(0.6, 0.5j, 0)[1:])), weight)
        case 3:
            for side in (-1, 1):
                sheet.line(frame(bow(0.5 * side + 0.1j, rng.uniform(0.7, 1.1) * side, -0.3 * side)), weight + 0.3)
        case 4:
            sheet.line(frame(bow(-0.7, 0.7, 0.3, 0.1)), weight)
        case _:
            sheet.black(area(frame(ellipse(0, *rng.uniform(0.15, 0.5, 2)))))


def _mouth(sheet: Sheet, frame: Frame, rng: Generator) -> None:
    smile, weight = rng.normal(0.06, 0.12), rng.uniform(0.6, 1.4)
    lips = bow(-1, 1, smile, rng.normal(0, 0.06))
    if (kind := rng.random()) < 0.1:
        sheet.shape(frame(ellipse(0, *rng.uniform(0.2, 0.55, 2))))
        return
    if kind < 0.22:  # full lips
        peak = -1j * rng.uniform(0.25, 0.4)
        sheet.line(frame(lips), weight + 0.3)
        sheet.line(frame(np.append(bow(-0.9, 0.8 * peak, -0.15, 0.1), bow(0.9, 0.8 * peak, 0.15, -0.1)[-2::-1])), 0.6)
        sheet.line(frame(bow(-1, 1, smile + rng.uniform(0.2, 0.32))[rng.integers(8) : 32 - rng.integers(8)]), 0.7)
        return
    if kind < 0.62:
        parted = rng.random() < 0.3
        for part in (lips[:14], lips[19:]) if parted else (lips,):
            sheet.line(frame(part), weight)
        if rng.random() < 0.45:
            sheet.line(frame(lips[10:22] + 1j * rng.uniform(0.35, 0.6)), 0.6)
        return
    edge = np.concatenate([lips, bow(-1, 1, smile + rng.uniform(0.25, 0.7))[-2::-1]])
    inside = area(frame(edge))
    if rng.random() < 0.15:
        sheet.black(inside)
        return
    if rng.random() < 0.6:  # teeth
        sheet.line(frame(lips + 1j * rng.uniform(0.3, 0.45)), 0.7, inside)
    if rng.random() < 0.4:  # a tongue
        sheet.line(frame(ellipse(rng.normal(0, 0.3) + 1j * edge.imag.max(), 0.6, 0.45)), 0.7, inside)
    sheet.shape(frame(edge))


def _fringe(sheet: Sheet, frame: Frame, rng: Generator) -> None:
    """Pointed locks that fall from the crown, and longer ones beside the cheeks."""
    crown, reach = rng.normal(0, 0.3) - 1.7j, rng.uniform(-0.75, 0.05)
    for side in (-1, 1):
        for _ in range(rng.integers(3)):
            root, tip = side * rng.uniform(0.9, 1.1) - 0.9j, side * rng.uniform(0.6, 1.3) + 1j * rng.uniform(0.4, 2.2)
            sides = (bow(root + shift, tip, -0.08 * side, rng.normal(0, 0.04)) for shift in (-0.12, 0.12))
            sheet.shape(frame(np.append(next(sides), next(sides)[-2::-1])), closed=False)
    across = np.cumsum(rng.uniform(0.5, 1.5, 30) * rng.uniform(0.16, 0.4)) - 1.25
    for left, right in pairwise(across[across < 1.2]):
        tip = 1.1 * (left + right) / 2 + rng.normal(0, 0.08) + 1j * (reach + rng.normal(0, 0.18))
        roots = [place + (crown - place) * rng.uniform(0.25, 0.7) for place in (left + 1j * reach, right + 1j * reach)]
        curl = -0.09 * tip.real + rng.normal(0, 0.03)
        edges = bow(roots[0], tip, curl + 0.04), bow(roots[1], tip, curl - 0.04)
        if rng.random() < 0.4:
            sheet.line(frame((edges[0] + edges[1])[rng.integers(8) : rng.integers(14, 24)] / 2), 0.6)
        sheet.shape(frame(np.append(edges[0], edges[1][-2::-1])), closed=False)


def _outline(sheet: Sheet, frame: Frame, chin: complex, rng: Generator) -> None:
    """Jaw, ears, neck, shoulders, and the hair behind them."""
    cheek, neck = rng.uniform(0.14, 0.3), rng.uniform(0.25, 0.45)
    jaw = np.append(bow(-1 - 0.4j, chin, cheek, -0.08), bow(1 - 0.4j, chin, -cheek, 0.08)[-2::-1])
    sheet.line(frame(jaw), 1.15)
    sheet.hide(area(frame(np.append(jaw, [1 - 1j, -1 - 1j]))))
    for side in (-1, 1):
        if rng.random() < 0.5:
            sheet.line(frame(ellipse(side * 1.05 + 0.15j, 0.08, 0.15)[5:38]), 0.7)
            sheet.shape(frame(ellipse(side * 1.05 + 0.15j, 0.18, 0.28)))
        nape = side * neck + 1j * (chin.imag + 0.35)
        body = np.append(
            bow(side * neck + 0.5j, nape, 0.05 * side), bow(nape, 1.7 * side + 1j * nape.imag + 0.5j, 0)[1:]
        )
        sheet.line(frame(body))
        sheet.line(frame(bow(nape, 1j * nape.imag + 1j * rng.uniform(0.3, 0.8), rng.normal(0, 0.2))))
        sheet.hide(area(frame(np.append(body, [3j + 1.7 * side, 3j, 0]))))
    length, flare = rng.uniform(0.3, 2.6), rng.uniform(1.1, 1.7)
    for place in np.clip(rng.normal(0, 0.8, rng.integers(4, 22)), -1.15, 1.15):
        tip = place * flare + 1j * length * rng.uniform(0.2, 1) + 0.1 * scatter(rng, 1)[0]
        strand = bow(0.3 * place - 1.65j, tip, -0.2 * place, rng.normal(0, 0.04) - 0.1 * place)
        sheet.line(frame(strand[rng.integers(2, 16) : rng.integers(20, 33)]), rng.uniform(0.6, 1))
    for side in (-1, 1):
        sheet.line(frame(bow(-1.75j, side * (flare + 0.1) + 1j * length, -0.3 * side, -0.25 * side)), 1.2)
