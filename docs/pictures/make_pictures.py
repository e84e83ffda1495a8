"""Makes the README's pictures. The window needs a screen: xvfb-run python docs/pictures/make_pictures.py"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtWidgets import QApplication

import sketchdesk
from sketchdesk.drawing.playback import Playback
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.formats.animation import write_animation
from sketchdesk.formats.raster import flattened
from sketchdesk.ui.features import FEATURES
from sketchdesk.ui.shell.window import Window
from sketchdesk_resources import SAMPLE_PAGE

HERE = Path(__file__).parent
sys.path.append(str(HERE.parents[1] / "tests"))

from artist import Artist  # noqa: E402

# Where the bucket is put on the sample, which is synthetic. Fill the Rest does the other areas.
COLOURS = {
    "#dff0f7": [(100, 100), (925, 950)],
    "#ee8434": [(630, 400), (470, 950), (860, 1100), (1100, 1000), (400, 200), (880, 200), (710, 1000)],
    "#fff6e8": [(470, 270), (810, 270), (630, 850), (1160, 700), (521, 463), (731, 463)],
    "#2a9d9a": [(520, 740), (830, 840)],
    "#f5c53d": [(845, 915)],
    "#6fae4e": [(245, 830), (170, 930), (255, 1010), (160, 1080), (300, 1200), (332, 1203)],
}

around, over = np.linspace(0, 2 * np.pi, 30), np.linspace(np.pi, 0, 16)
rim = np.column_stack([200 + 100 * np.cos(around), 120 + 20 * np.sin(around)])
base = np.column_stack([200 + 75 * np.cos(over), 310 + 16 * np.sin(over)])
handle = np.column_stack([200 + 98 * np.cos(over), 116 - 95 * np.sin(over)])
bucket = [rim, np.vstack([(100, 120), base, (300, 120)]), handle]
(plant,) = sketchdesk.translate(bucket, "house plant").drawings
write_animation(HERE / "playback.gif", Playback(Polylines.of(bucket), Polylines.of(plant)))

with tempfile.TemporaryDirectory() as os.environ["SKETCHDESK_HOME"]:
    application, artist = QApplication(), Artist(Window(FEATURES))
    artist.window.show()
    artist.window.greet(SAMPLE_PAGE)
    artist.wait(lambda: "Ink" in artist.layer_names)
    stages = [Image.open(SAMPLE_PAGE), flattened(artist.session.document.finished())]
    artist.do("flats")
    for colour, places in COLOURS.items():
        artist.editor.colouring.choose(colour)
        for place in places:
            artist.drag([place])
    artist.do("fill_rest")
    stages.append(flattened(artist.session.document.finished()))
    artist.do("compare")
    artist.window.grab().save(str(HERE / "window.png"))
    artist.session.saved = artist.session.document
    artist.window.close()

row = Image.fromarray(np.hstack([stage.convert("RGB") for stage in stages]))
row.reduce(2).quantize(128, Image.Quantize.FASTOCTREE).save(HERE / "before-after.png", optimize=True)
