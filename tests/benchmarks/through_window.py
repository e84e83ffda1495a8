"""The real window, on the screen that DISPLAY names, driven by synthetic pen events."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from measuring import report, scribble, timed
from PIL import Image
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from artist import Artist, Type
from helpers import BUCKET, drawn, stroke
from sketchdesk.editor import marks

UNTIL_PAINTED = """
import os
from sketchdesk.ui.features.files.welcome import Welcome
Welcome.paintEvent = lambda *_: os._exit(0)
from sketchdesk.__main__ import main
main([])
"""


class Paints(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


class Watch:
    def __init__(self, artist):
        self.artist, self.paints = artist, Paints()
        artist.canvas.installEventFilter(self.paints)

    def until(self, is_done):
        """How long it took, and the longest that the GUI thread was away."""
        began = last = time.perf_counter()
        stall = 0
        while True:
            QApplication.processEvents()
            now = time.perf_counter()
            stall, last = max(stall, now - last), now
            if is_done():
                return now - began, stall
            time.sleep(0.0005)

    def painted(self, act):
        """From an event until the canvas has been painted."""
        count, began = self.paints.count, time.perf_counter()
        act()
        self.until(lambda: self.paints.count > count)
        return time.perf_counter() - began

    def shown(self, label, act, queues):
        began = time.perf_counter()
        act()
        acting = time.perf_counter() - began
        waited, stall = self.until(
            lambda: not any(queue.is_busy for queue in queues) and self.artist.canvas.frames.is_current
        )
        report(label, acting + waited)
        report("  longest stall of the window", max(stall, acting))

    def each(self, label, acts, pause):
        seconds = []
        for act in acts:
            seconds.append(self.painted(act))
            end = time.perf_counter() + pause
            self.until(lambda end=end: time.perf_counter() > end)
        report(f"{label}, 95th percentile", np.percentile(seconds, 95))

    def pen(self, label, strokes=12):
        artist, size = self.artist, min(self.artist.session.document.size)

        def events():
            for path in (scribble(20 * strokes) + 100) * size / 600:
                for index, place in enumerate(path):
                    yield lambda place=place, index=index: artist.tablet(
                        Type.TabletMove if index else Type.TabletPress, place
                    )
                artist.tablet(Type.TabletRelease, path[-1])

        self.each(label, events(), 0.005)


def measure(pages, peer):
    from sketchdesk.ui.features import FEATURES
    from sketchdesk.ui.launch import prepare_process
    from sketchdesk.ui.shell.window import Window

    timed("launch to first paint", lambda: subprocess.run([sys.executable, "-c", UNTIL_PAINTED], check=True))
    application = QApplication([])
    prepare_process()
    window = Window(FEATURES)
    window.show()
    window.editor.cleaning.warm_up()
    watch = Watch(Artist(window))
    watch.artist.wait()
    for part in (_cleaning, _crowded_page, _translating, _training):
        part(watch, pages)
    window.session.saved = window.session.document
    window.close()
    application.shutdown()


def _open(watch, label, page):
    window = watch.artist.window
    window.session.saved = window.session.document
    watch.shown(
        label, lambda: window.editor.opening.open(page), [window.editor.opening.queue, window.session.pending.queue]
    )


def _cleaning(watch, pages):
    window = watch.artist.window
    for name in ("small", "10x", "A4"):
        _open(watch, f"{name}: open, clean and show", pages[name])
    for name, step in (("line_width", 60), ("simplify", 70)):
        slider = watch.artist.clean.panel.sliders[name].bar
        watch.shown(
            f"A4: preview of {name}",
            lambda slider=slider, step=step: slider.setValue(step),
            [window.session.pending.queue],
        )
    window.session.undo()
    _corrections(watch)


def _corrections(watch):
    artist, window = watch.artist, watch.artist.window
    for row, brush in enumerate(("keep", "remove", "connect")):
        window.bench.use_tool(brush)
        path = np.array([(0.4, 0.4), (0.55, 0.43)]) * artist.session.document.size + (0, 150 * row)
        for index, place in enumerate(np.linspace(*path, 12)):
            artist.tablet(Type.TabletMove if index else Type.TabletPress, place)
        watch.shown(
            f"{brush} brush", lambda end=path[1]: artist.tablet(Type.TabletRelease, end), [window.session.pending.queue]
        )
    window.bench.use_tool("pen")


def _crowded_page(watch, pages):
    artist, window = watch.artist, watch.artist.window
    with Image.open(pages["A4"]) as page:
        page.resize((4961, 7016)).save("A4-600.jpg", quality=92, dpi=(600, 600))
    _open(watch, "A4 at 600 dpi: open, clean and show", Path("A4-600.jpg"))
    _corrections(watch)
    artist.do("new_layer")
    places = np.random.default_rng(0).uniform(0, (4600, 6600), (10_000, 1, 2))
    marks.draw(artist.session, tuple(stroke(path, 3) for path in scribble(200_000) + places))
    artist.wait()
    watch.pen("10,000 strokes: pen event to paint")
    canvas = artist.canvas
    watch.each(
        "10,000 strokes: zoom frame", (lambda by=by: canvas.scale_rotate(by) for by in [1.04] * 50 + [0.98] * 50), 0.008
    )
    pans = (lambda by=by: canvas.set_view(canvas.view.panned(by)) for by in 12 * np.exp(1j * np.arange(100) / 16))
    watch.each("10,000 strokes: pan frame", pans, 0.008)
    artist.wait()
    artist.draw([(2400, 3500), (2500, 3600)])
    saving = window.editor.saving
    watch.shown("10,000 strokes: autosave", window.editor.recovery.autosave, [saving.queue])
    saving.path = Path("crowded.ora").absolute()
    watch.shown("10,000 strokes: first save", saving.save, [saving.queue])
    artist.draw([(1400, 2500), (1500, 2600)])
    watch.shown("10,000 strokes: save again, after a stroke", saving.save, [saving.queue])
    _open(watch, "10,000 strokes: open", Path("crowded.ora"))
    artist.draw([(3400, 4500), (3500, 4600)])
    watch.shown("10,000 strokes: save after opening, and a stroke", saving.save, [saving.queue])


def _translating(watch, pages):
    artist, window = watch.artist, watch.artist.window
    artist.session.saved = artist.session.document
    artist.do("blank")
    window.tabs.setCurrentIndex(list(window.bench.tabs).index("Translate"))
    artist.wait()
    artist.translate.panel.word.setText("coffee cup")
    watch.shown("choose a word", artist.translate.panel.translate.click, [window.editor.translating.queue])
    for number, path in enumerate(BUCKET, 1):
        for index, place in enumerate(2 * np.array(path)):
            artist.tablet(Type.TabletMove if index else Type.TabletPress, place)
        lift = lambda place=place: artist.tablet(Type.TabletRelease, place)  # noqa: E731
        watch.shown(f"pen-up to playback, stroke {number}", lift, [window.editor.translating.queue])
    watch.pen("translating live: pen event to paint")


def _training(watch, pages):
    window = watch.artist.window
    Path("drawings").mkdir()
    for seed in range(10):
        drawn([stroke(path) for path in scribble(300, seed)]).save(f"drawings/{seed}.png")
    window.tabs.setCurrentIndex(list(window.bench.tabs).index("Train"))
    setup, progress = watch.artist.train.panel.setup, watch.artist.train.panel.progress
    setup.folders[0].path = Path("drawings")
    report("survey 10 drawings", watch.until(setup.train.isEnabled)[0])
    setup.train.click()
    watch.pen("preparing to train: pen event to paint")
    watch.until(lambda: progress.plot)
    watch.pen("training: pen event to paint", 40)
    _open(watch, "training: open, clean and show A4", pages["A4"])
    watch.shown("pause training", progress.pause.click, [watch.artist.train.training.queue])
