"""The editor's state machine through the real window, with its real threads."""

import os
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from random_artist import BRUSHES, RandomArtist
from random_colouring import ColoursAtTheWindow
from random_repairs import RepairsAtTheWindow
from sketchdesk.drawing import compose
from sketchdesk.ui.widgets import dialogs
from sketchdesk.ui.widgets.images import pixels_of

ACTIONS = int(os.environ.get("SKETCHDESK_ACTIONS", 400))
IN_ONE_DRAWING = 200


class AtTheWindow(RepairsAtTheWindow, ColoursAtTheWindow, RandomArtist):
    weights = {name: weight for name, weight in RandomArtist.weights.items() if name != "die_and_recover"} | {"look": 2}

    def __init__(self, seed, folder, artist, monkeypatch):
        self.artist = self.driver = artist
        monkeypatch.setattr(dialogs, "ask", lambda _, question, answers: self.ask(question, answers))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: (str(folder / self.name_for(given[2])), ""))
        super().__init__(seed, folder)

    def name_for(self, suggestion):
        return "work.ora" if Path(suggestion).suffix == ".ora" else "out.png"

    def start(self):
        self.watch(self.artist.editor)

    def let_a_job_run(self):
        time.sleep(0.002)
        QApplication.processEvents()

    def trigger(self, *names):
        self.artist.window.bench.actions[self.random.choice(names)].trigger()

    def use(self, tool, path):
        self.trigger(tool)
        self.artist.draw(path, wait=False)

    def draw(self):
        self.use("pen", self.path())

    def erase(self):
        self.erasing = None
        self.session.settings.eraser_mode = self.random.choice(["part", "whole", "crossing"])
        self.use("eraser", self.path())

    def select(self):
        self.use(self.random.choice(["rectangle", "lasso"]), [self.place() for _ in range(4)])

    def change_selection(self):
        self.trigger("delete", "join", "select_all")

    def reshape(self):
        self.use("reshape", self.path())

    def brush(self):
        self.use(self.random.choice(BRUSHES).lower(), self.path())

    def slide(self):
        slider = self.artist.clean.panel.sliders[self.random.choice(["simplify", "line_width", "gaps"])]
        slider.bar.setValue(self.random.choice([20, 35, 50]))

    def escape(self):
        self.trigger("escape")

    def clean(self):
        self.trigger("clean")

    def undo(self):
        self.trigger("undo")

    def redo(self):
        self.trigger("redo")

    def do_save(self):
        self.trigger("save")

    def do_export(self, path):
        QTimer.singleShot(0, lambda: QApplication.activeModalWidget().accept())
        self.trigger("export")

    def look(self):
        """The screen shows the document, though it is repainted in patches."""
        self.trigger("pen")
        self.settle()
        frame = self.artist.canvas.frames.frame
        expected = compose.on_white(self.session.document.layers, frame.matrix, frame.image.size().toTuple())
        difference = np.abs(pixels_of(frame.image)[..., :3] - np.asarray(expected.convert("RGB"), int))
        assert (difference > 40).mean() < 1e-3
        self.counts["looks"] += 1


def test_no_work_is_lost_at_the_window(launch, tmp_path, monkeypatch):
    counts = Counter()
    for seed in range(ACTIONS // IN_ONE_DRAWING):
        (folder := tmp_path / str(seed)).mkdir()
        artist = AtTheWindow(seed, folder, launch(), monkeypatch)
        counts += artist.run(IN_ONE_DRAWING)
        artist.discarded = artist.session.document
    print(counts)
    assert all(counts[name] for name in ("Draw", "Erase", "Clean", "Fill", "saves", "looks"))
