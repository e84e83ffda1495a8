"""The small square pictures that the Train panel shows."""

import numpy as np
from PIL import Image, ImageOps

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.models.planes import Plane
from sketchdesk.translation.normal import Frame
from sketchdesk_training.evaluation.contact_sheet import draw_lines
from sketchdesk_training.synthesis.synthesiser import Synthesiser

SIDE = 384
TRIES = 4  # a few synthetic pages are blank, or nearly


def small(pixels: Array) -> Image.Image:
    return ImageOps.pad(Image.fromarray(pixels).convert("RGB"), (SIDE, SIDE), color="white")


def of_lines(lines: Polylines) -> Image.Image:
    picture = Image.new("RGB", (2 * SIDE, 2 * SIDE), "white")
    if len(lines):
        draw_lines(picture, Frame.around(lines).enter(lines), (SIDE, SIDE), 1.7 * SIDE, "black", 6)
    return picture.reduce(2)


def sample_pair(synthesiser: Synthesiser, seed: int) -> list[Image.Image]:
    """A synthetic rough, and the ink that the model is taught to make of it."""
    pair = max(
        (synthesiser.page([seed, attempt]) for attempt in range(TRIES)), key=lambda pair: pair.planes[Plane.LINE].sum()
    )
    return [small(pair.rough), small((255 - 255 * pair.planes[Plane.INK]).astype(np.uint8))]
