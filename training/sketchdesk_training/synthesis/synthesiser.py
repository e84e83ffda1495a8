"""One seed in, one rough page and its targets out."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.drawing.arrays import Array
from sketchdesk.models.planes import Plane
from sketchdesk_training.synthesis import camera, clutter, colour, stationery, targets
from sketchdesk_training.synthesis.art import Art
from sketchdesk_training.synthesis.finished import finished
from sketchdesk_training.synthesis.layout import lay_out
from sketchdesk_training.synthesis.library import Library
from sketchdesk_training.synthesis.randomness import log_uniform
from sketchdesk_training.synthesis.sketch import Drawing, ruled_frame, sketch
from sketchdesk_training.synthesis.style import Style, published_style, random_style

# Shares of the pages.
BLANK, FINISHED, IN_COLOUR = 0.02, 0.12, 0.28
FRAMED = 0.1
EYES = 0.2  # these are faces, beside those that come by chance
TWO_HANDS = 0.25  # these have a second drawing, in another size and manner, so that each place is judged by itself
CLEARANCE = 15  # pixels between those two


@dataclass(frozen=True)
class Pair:
    rough: Array  # bytes, grey or RGB
    planes: Array  # (planes, size, size): the targets, in the order of `Plane`


class _Sheet:
    """Brightness, which each layer of marks multiplies."""

    def __init__(self, size: int, in_colour: bool) -> None:
        self._layers = [np.ones((size, size), np.float32) for _ in range(3 if in_colour else 1)]
        self.in_colour = in_colour

    def put(self, dark: Array, pigment: Array = colour.GREY) -> None:
        for index, layer in enumerate(self._layers):
            share = float(pigment[index]) if self.in_colour else 1
            layer *= 1 - share * (dark[..., index] if dark.ndim == 3 else dark)

    @property
    def brightness(self) -> Array:
        return cv2.merge(self._layers)


@dataclass(frozen=True)
class Synthesiser:
    library: Library
    size: int = 320
    papers: Sequence[Array] = ()  # patches of real paper, as brightness around 1
    as_published: bool = False

    def page(self, seed: int | Sequence[int], style: Style | None = None) -> Pair:
        rng = np.random.default_rng(seed)
        planes = np.zeros((len(Plane), self.size, self.size), np.float32)
        if self.as_published:
            drawing = self._sketch(self._art(rng), style or published_style(rng), 1, rng)
            _enter(planes, drawing)
            return Pair(camera.plain_page(1 - drawing.dark, rng) if drawing else self._white, planes)

        source = str(rng.choice(["digital", "scanner", "camera"], p=[0.2, 0.2, 0.6]))
        sheet = _Sheet(self.size, rng.random() < IN_COLOUR)
        line = 0.3
        if style or rng.random() > BLANK:
            line = self._draw(sheet, planes, source, style, rng) or line
        if source != "digital":
            self._furnish(sheet, planes, line, rng)
        return Pair(camera.photograph(sheet.brightness, source, line, rng), planes)

    @property
    def _white(self) -> Array:
        return np.full((self.size, self.size), 255, np.uint8)

    def _art(self, rng: Generator) -> Art:
        """Often the fuller of two, since an icon with five lines teaches little."""
        if rng.random() < EYES:
            drawn = (self.library[index] for index in rng.integers(len(self.library), size=12).tolist())
            if art := next((art for art in drawn if len(art.greys)), None):
                return art
        drawn = (self.library[index] for index in rng.integers(len(self.library), size=rng.integers(1, 3)).tolist())
        return max(drawn, key=lambda art: 0 if art.is_textured else min(len(art.spans), 150))

    def _sketch(self, art: Art, style: Style, contrast: float, rng: Generator) -> Drawing | None:
        layout = lay_out(art, style.spacing, style.nearest_twin, self.size, rng)
        return sketch(layout, style, contrast, rng) if len(layout.lines) else None

    def _drawing(self, source: str, style: Style | None, rng: Generator) -> tuple[Drawing | None, float]:
        """With the darkness of its medium at its heaviest."""
        art = self._art(rng)
        if not style and (art.is_textured or rng.random() < FINISHED):
            width = log_uniform(rng, 1.6, 5) if rng.random() < 0.75 else log_uniform(rng, 4, 24)
            layout = lay_out(art, art.spacing * width / art.width * rng.uniform(1, 1.3), 0, self.size, rng)
            return (finished(layout, rng) if len(layout.lines) else None), rng.uniform(0.72, 1)
        style = style or random_style(rng)
        contrast = rng.uniform(0.6, 1) if source == "digital" or style.pressure > 1.8 else log_uniform(rng, 0.2, 1)
        return self._sketch(art, style, contrast, rng), contrast

    def _draw(self, sheet: _Sheet, planes: Array, source: str, style: Style | None, rng: Generator) -> float | None:
        """Returns the darkness of the lightest drawing's usual line."""
        line = None
        for hand in range(1 + (not style and rng.random() < TWO_HANDS)):
            drawing, contrast = self._drawing(source, style, rng)
            if drawing is None:
                continue
            pigment = colour.line_pigment(rng)
            free: Array | float = 1
            strength = contrast * drawing.firm * (float(pigment.mean()) if sheet.in_colour else 1)
            if hand and line:
                if not 0.3 < strength / line < 3.3:
                    continue  # so much lighter a drawing would be a ghost
                free = _clear_of(planes[Plane.INK])
            sheet.put(contrast * drawing.dark * free, pigment)
            if drawing.guides is not None:
                under = pigment if rng.random() < 0.6 else colour.near(colour.BLUE, rng)
                sheet.put(contrast * drawing.guides * free * min(float(pigment.mean() / under.mean()), 1), under)
            _enter(planes, drawing, free)
            line = min(strength, line or 1)
        if line and not style and rng.random() < FRAMED:
            frame, free = ruled_frame(self.size, rng), _clear_of(planes[Plane.INK])
            sheet.put(min(line * rng.uniform(0.4, 1.3) / frame.firm, 1) * frame.dark * free)
            _enter(planes, frame, free)
        if line and sheet.in_colour and rng.random() < 0.3:
            sheet.put(colour.colouring(planes[Plane.INK], line, rng))
        elif line and line > 0.6 and rng.random() < 0.25:
            sheet.put(line * colour.screentone(planes[Plane.INK], rng))
        return line

    def _furnish(self, sheet: _Sheet, planes: Array, line: float, rng: Generator) -> None:
        """Real paper has texture and dust, and may be ruled or written on behind."""
        sheet.put(1 - stationery.texture(self.size, line, self.papers, rng))
        if rng.random() < 0.3:
            sheet.put(1 - np.exp(-clutter.dust(self.size, 1.3 * line, rng)))
        if rng.random() < 0.17:
            rules, margin = stationery.ruling(self.size, rng)
            pigment = colour.near(colour.BLUE if rng.random() < 0.7 else colour.GREY, rng)
            strength = min(line * log_uniform(rng, 0.15, 1.1 if sheet.in_colour else 0.65), 0.6)
            sheet.put(strength * rules * clutter.wear(self.size, rng), pigment)
            sheet.put(strength * margin, colour.near(colour.RED, rng))
            planes[Plane.RULING] = np.maximum(rules, margin)
        if rng.random() < 0.1:
            art = self._art(rng)
            back = lay_out(art, rng.uniform(12, 45), 0, self.size, rng)
            ink = targets.covered(back.lines, np.full(len(back.lines.points), rng.uniform(3, 7)), self.size)
            # Any darker, and only the whole page could tell it from a light line.
            sheet.put(stationery.show_through(ink, rng) * line * rng.uniform(0.05, 0.2))


def _clear_of(ink: Array) -> Array:
    taken = cv2.dilate(ink, np.ones((2 * CLEARANCE + 1,) * 2, np.uint8))
    return np.asarray(cv2.morphologyEx(taken, cv2.MORPH_CLOSE, np.ones((61, 61), np.uint8)) < 0.1, np.float32)


def _enter(planes: Array, drawing: Drawing | None, where: Array | float = 1) -> None:
    if drawing:
        for plane, target in zip(planes, (*vars(drawing.inked).values(), drawing.hatching), strict=False):
            np.maximum(plane, target * where, out=plane)
