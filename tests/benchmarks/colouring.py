"""Times the bucket, flats and a coloured export in the real window, on A4. Run it on an idle machine.

python tests/benchmarks/colouring.py ROUGH

The usual page is the rough's own ink. The crowded one has scribbles added, up to 10,000 strokes.
"""

import argparse
import os
import sys
import tempfile
import time
from functools import partial
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # the tests' helpers drive the window

import numpy as np
from measuring import A4, report, timed, write_pages
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication
from repairs_and_chapters import crowd

from artist import Artist, Type
from sketchdesk.formats.export import ExportOptions, export
from sketchdesk.formats.paper import PAPERS
from sketchdesk.ui.features import FEATURES
from sketchdesk.ui.launch import prepare_process
from sketchdesk.ui.shell.window import Window

CLICKS = 40
FIRST_USED = "sketchdesk.drawing.colouring.survey"


def until_shown(artist, *acts):
    """From the first event until the edit has been made and painted: the time, and the process's share of it."""
    began, used = time.perf_counter(), time.process_time()
    for act in acts:
        act()
    while artist.session.pending or not artist.canvas.frames.is_current:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()
    return time.perf_counter() - began, time.process_time() - used


def summarise(label, timings):
    for name, percentile in [("", 50)] if len(timings) == 1 else [(", median", 50), (", 95th percentile", 95)]:
        waited, used = np.percentile(timings, percentile, axis=0)
        report(label + name, waited)
        report("  of processor time", used)


def click(artist, place):
    return until_shown(
        artist, *(partial(artist.tablet, kind, place) for kind in (Type.TabletPress, Type.TabletRelease))
    )


def clicks(artist, label, places):
    timings = []
    for index, place in enumerate(places):
        artist.editor.colouring.choose(f"#{index:02x}80c0")
        artist.wait()
        timings.append(click(artist, place))
    summarise(label, timings)


def measure(artist, name):
    actions, places = artist.window.bench.actions, np.random.default_rng(1).uniform(0, A4, (CLICKS, 2))
    print(f"\n{name}: {len(artist.marks):,} strokes")
    summarise("flats, from nothing", [until_shown(artist, actions["flats"].trigger)])
    print(f"  {len(artist.marks):,} flats")
    clicks(artist, "bucket click on flats", places)
    summarise("fill the rest", [until_shown(artist, actions["fill_rest"].trigger)])
    artist.do("eraser")
    path = np.array(A4) / 2 + np.arange(CLICKS)[:, None] * 12 / artist.canvas.view.zoom / 2
    artist.tablet(Type.TabletPress, path[0])
    summarise("eraser step on flats", [until_shown(artist, partial(artist.tablet, Type.TabletMove, at)) for at in path])
    artist.tablet(Type.TabletRelease, path[-1])
    summarise("whole frame with flats", [until_shown(artist, partial(artist.canvas.scale_rotate, 1.01))])
    for kind in ("png", "pdf", "psd"):
        options = ExportOptions(dpi=600, page_size=PAPERS["B5"])
        timed(
            f"export as B5 at 600 dpi, {kind}", partial(export, artist.session.document, Path(f"b5.{kind}"), options), 1
        )
    artist.do("delete_layer")
    artist.do("bucket")
    clicks(artist, "bucket click on bare paper", places)
    artist.do("pen")
    artist.draw([(20, 20), (60, 60)])
    actions["bucket"].trigger()
    summarise("bucket click at once after a stroke", [click(artist, places[0])])
    artist.do("delete_layer")
    artist.do("pen")
    artist.draw([(20, 60), (60, 20)])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rough", type=lambda name: Path(name).resolve(), help="a real rough, to make the page from")
    rough = parser.parse_args().rough
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["SKETCHDESK_HOME"] = str(Path(folder, "home"))
        application = QApplication([])
        prepare_process()
        artist = Artist(Window(FEATURES))
        artist.window.show()
        artist.editor.opening.open(write_pages(rough)["A4"])
        artist.wait()
        timed("loading the colouring code, once a session", partial(import_module, FIRST_USED), 1)
        measure(artist, "A usual page")
        crowd(artist)
        measure(artist, "A crowded page")
        artist.session.saved = artist.session.document
        artist.window.close()
        application.shutdown()


if __name__ == "__main__":
    main()
