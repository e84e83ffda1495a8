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
from sketchdesk.ui.window import Window
from sketchdesk_resources import SAMPLE_PAGE

HERE = Path(__file__).parent
sys.path.append(str(HERE.parents[1] / "tests"))

from artist import Artist  # noqa: E402
from helpers import BUCKET  # noqa: E402

with Image.open(SAMPLE_PAGE) as rough:
    both = Image.fromarray(np.hstack([rough, sketchdesk.clean(rough).image().convert("RGB")]))
both.reduce(2).quantize(64).save(HERE / "before-after.png", optimize=True)

(cup,) = sketchdesk.translate(BUCKET, "cup").drawings
write_animation(
    HERE / "playback.gif", Playback(Polylines.of([np.array(line, float) for line in BUCKET]), Polylines.of(cup))
)

with tempfile.TemporaryDirectory() as os.environ["SKETCHDESK_HOME"]:
    application, artist = QApplication(), Artist(Window())
    artist.window.show()
    artist.window.greet(SAMPLE_PAGE)
    artist.wait(lambda: "Ink" in artist.layer_names)
    artist.do("compare")
    artist.window.grab().save(str(HERE / "window.png"))
    artist.desk.saved = artist.desk.document
    artist.window.close()
