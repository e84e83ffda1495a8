"""What holds sheets together, along the left edge of one: holes, spirals and a book's fold."""

import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk.models.planes import Surround
from sketchdesk_training.sheets.canvas import Canvas, any_colour, box
from sketchdesk_training.synthesis.randomness import log_uniform
from sketchdesk_training.synthesis.sheet import bow, ellipse


def punch(sheet: Canvas, top: complex, length: float, paper: Array, rng: Generator) -> None:
    """Ring holes or an animator's peg holes. Each shows the desk, or the next sheet in a crescent of shadow."""
    radius, inset = length * rng.uniform(0.008, 0.017), length * rng.uniform(0.025, 0.065)
    count = int(rng.choice([2, 3, 4, 6, 0], p=[0.2, 0.3, 0.2, 0.05, 0.25]))
    pitch = length * (rng.uniform(0.24, 0.38) if count < 4 else rng.uniform(0.8, 0.85) / (count - 1))
    behind = any_colour(rng, 0.6) * (1 if rng.random() < 0.5 else 0.3)
    shadow = radius * rng.uniform(0.15, 0.6) * np.exp(1j * rng.uniform(0, 7)) * (rng.random() < 0.35)
    for place in np.arange(count or 3) - ((count or 3) - 1) / 2:
        centre = top + inset + 1j * (length / 2 + place * pitch)
        is_slot = not count and place != 0
        hole = box(centre, radius * (0.6 + 2.6j)) if is_slot else ellipse(centre, radius, radius)
        sheet.shape(hole, behind, Surround.BINDING)
        if shadow:
            sheet.shape(centre + shadow / 2 + (hole - centre) * 0.8, paper * rng.uniform(0.7, 1))


def spiral(sheet: Canvas, top: complex, length: float, rng: Generator) -> None:
    """A row of small holes, with a coil, twin wires or a comb through them, or torn off with none."""
    pitch = length * log_uniform(rng, 0.018, 0.06)
    radius, inset = min(pitch * rng.uniform(0.17, 0.32), 8), rng.uniform(9, 26)
    wire = np.full(3, rng.choice([15, 40, 130, 225])) if rng.random() < 0.8 else any_colour(rng)
    kind, is_square = rng.choice(["coil", "twin", "comb", "none"], p=[0.35, 0.35, 0.08, 0.22]), rng.random() < 0.4
    dark, weight = any_colour(rng, 0.4), max(pitch * rng.uniform(0.08, 0.2), 1)
    reach = -inset - rng.uniform(4, 28) + 1j * pitch * rng.normal(0, 0.5 if kind == "coil" else 0.1)
    bend, shade, is_torn = rng.normal(0, 0.12), np.full(3, rng.uniform(70, 190)), rng.random() < 0.3
    margin = rng.uniform(0.5, 2) * pitch
    holes = top + inset + 1j * np.arange(margin, length - margin / 2, pitch)
    if kind != "none":  # between the wires there is nothing to keep
        sheet.label(holes[[0, -1]] - inset / 2, inset, Surround.BINDING)
    for centre in holes:
        hole = box(centre, radius * (0.9 + 1j)) if is_square else ellipse(centre, radius, radius)
        sheet.shape(hole, dark, Surround.BINDING)
        if kind == "none":
            if is_torn:
                sheet.line(np.array([centre, centre - inset + 2j * rng.normal()]), radius, dark, Surround.BINDING)
            continue
        # Seen from one point, the loops lean more the further they are from the middle.
        loop = bow(centre, centre + reach + 0.03j * (centre - top - 0.5j * length).imag, bend)
        for aside in (-1j * weight, 1j * weight) if kind == "twin" else (0,):
            thickness = 1.7 * radius if kind == "comb" else weight
            sheet.line(loop + aside + 2j, thickness, shade, Surround.BINDING)
            sheet.line(loop + aside, thickness, wire, Surround.BINDING)
            sheet.line(loop[12:17] + aside, thickness / 2, (wire + 255) / 2)


def fold(sheet: Canvas, top: complex, length: float, rng: Generator) -> None:
    """Paper darkens as it curves down into the middle of a book."""
    x, rows = int(top.real), np.s_[int(top.imag) : int(top.imag + length)]
    across = np.arange(-40, 40) / np.where(np.arange(80) < 40, *rng.uniform(2, 16, 2))
    light = 1 - rng.uniform(0.15, 0.6) * np.exp(-np.abs(across))
    sheet.pixels[rows, x - 40 : x + 40] = sheet.pixels[rows, x - 40 : x + 40] * light[:, None]
    crease = top + np.array([0, 1j * length])
    sheet.label(crease, 7, Surround.BINDING)
    sheet.line(crease, rng.uniform(1, 2.5), np.full(3, rng.uniform(20, 140)))
