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
from sketchdesk.ui.features import FEATURES
from sketchdesk.ui.shell.window import Window
from sketchdesk_resources import SAMPLE_PAGE

HERE = Path(__file__).parent
sys.path.append(str(HERE.parents[1] / "tests"))

from artist import Artist  # noqa: E402

with Image.open(SAMPLE_PAGE) as rough:
    both = Image.fromarray(np.hstack([rough, sketchdesk.clean(rough).image().convert("RGB")]))
both.reduce(2).quantize(64).save(HERE / "before-after.png", optimize=True)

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
    artist.do("compare")
    artist.window.grab().save(str(HERE / "window.png"))
    artist.session.saved = artist.session.document
    artist.window.close()
