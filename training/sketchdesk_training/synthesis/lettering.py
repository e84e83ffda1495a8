"""Handwritten-looking notes, made by warping the fonts that Pillow and OpenCV carry."""

import string

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from sketchdesk.drawing.ink import Ink, Stroke
from sketchdesk.drawing.tracing.clean_art import trace_clean_art
from sketchdesk_training.synthesis.randomness import clouds

SIZE = 800
CHARACTERS = list(string.ascii_lowercase * 3 + string.ascii_uppercase + string.digits + ".,!?:-#&*" + " " * 22)
FACES = cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX


def draw_lettering(rng: Generator) -> Ink:
    page = np.zeros((SIZE, SIZE), np.uint8)
    top, face, shaky = 10, int(rng.integers(len(FACES) + 1)), rng.uniform(0, 2.5)
    while top < SIZE - 70:
        height, left = int(rng.integers(40, 64)), int(rng.integers(10, 120))
        words = "".join(rng.choice(CHARACTERS, rng.integers(10, 30)))
        if face < len(FACES):
            cv2.putText(page, words, (left, top + height), FACES[face], height / 34, 255, 3, cv2.LINE_AA)
        else:
            printed = Image.fromarray(page)
            ImageDraw.Draw(printed).text((left, top), words, 255, ImageFont.load_default(height))
            page = np.array(printed)
        top += int(height * rng.uniform(1.1, 2))
    y, x = np.mgrid[:SIZE, :SIZE].astype(np.float32)
    x += np.float32(rng.normal(0.1, 0.15)) * (y - SIZE / 2) + shaky * clouds(rng, SIZE, 28)
    y += 1.2 * shaky * clouds(rng, SIZE, 28) + 6 * clouds(rng, SIZE, 150)
    traced = trace_clean_art(cv2.remap(page / np.float32(255), x, y, cv2.INTER_LINEAR))
    return tuple(mark for mark in traced if isinstance(mark, Stroke))
