"""Handwritten-looking notes, made by warping Pillow's built-in font."""

import string

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from sketchdesk.drawing.ink import Ink, Stroke
from sketchdesk.drawing.tracing.clean_art import trace_clean_art
from sketchdesk_training.synthesis.chance import clouds

SIZE = 640
CHARACTERS = list(string.ascii_lowercase * 2 + string.ascii_uppercase + string.digits + ".,!?:-#&*" + " " * 18)


def draw_lettering(rng: Generator) -> Ink:
    page = Image.new("L", (SIZE, SIZE))
    top = 10
    while top < SIZE - 60:
        height = int(rng.integers(38, 62))
        words = "".join(rng.choice(CHARACTERS, rng.integers(8, 24)))
        ImageDraw.Draw(page).text((int(rng.integers(10, 120)), top), words, 255, ImageFont.load_default(height))
        top += int(height * rng.uniform(1.1, 2))
    y, x = np.mgrid[:SIZE, :SIZE].astype(np.float32)
    x += np.float32(rng.normal(0.1, 0.15)) * (y - SIZE / 2) + 2.5 * clouds(rng, SIZE, 28)
    y += 3 * clouds(rng, SIZE, 28) + 6 * clouds(rng, SIZE, 150)
    traced = trace_clean_art(cv2.remap(np.asarray(page, np.float32) / 255, x, y, cv2.INTER_LINEAR))
    return tuple(mark for mark in traced if isinstance(mark, Stroke))
