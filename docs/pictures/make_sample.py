"""Roughens sample.svg with the synthesiser, and writes the sample page that the window offers."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from sketchdesk.drawing.render import fill
from sketchdesk_resources import SAMPLE_PAGE
from sketchdesk_training.synthesis import pencil, regions, roughen
from sketchdesk_training.synthesis.clutter import construction_lines, light_marks, smudges
from sketchdesk_training.synthesis.layout import STEP
from sketchdesk_training.synthesis.library import Library, vectorise
from sketchdesk_training.synthesis.randomness import clouds
from sketchdesk_training.synthesis.style import Style

SIZE = 1400

with tempfile.TemporaryDirectory() as cache:
    art = Library([vectorise(Path(__file__).with_name("sample.svg"), "sample", Path(cache))])[0]
rng = np.random.default_rng(4)
style = Style(20, 0.5, 2, 3.5, 110, 9, 0.2, 0.85, 0.55, 0.25, 0.45, 0, 0.5)
lines = art.spans.resampled(STEP)
graphite = pencil.deposit(roughen.roughen(lines, style, SIZE, rng).marks, SIZE)
graphite += regions.tone(fill(art.solids, (SIZE, SIZE)).astype(np.float32) / 255, rng) * 1.6
for _ in range(3):
    graphite += pencil.deposit(light_marks(construction_lines(lines, SIZE, rng), 0.13, 0.8, rng), SIZE)
graphite += 0.6 * smudges(np.minimum(graphite, 1.5), 0.4, rng)
light = 1 + 0.012 * clouds(rng, SIZE, 2) + 0.015 * clouds(rng, SIZE, 500) - np.linspace(0, 0.14, SIZE)
page = ((1 - 0.8 * pencil.develop(graphite, style, rng)) * light)[..., None] * (240, 234, 221)
Image.fromarray(page.clip(0, 255).astype(np.uint8)).save(SAMPLE_PAGE, quality=85, dpi=(200, 200))
