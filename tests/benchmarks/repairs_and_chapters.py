"""Times line repair and page turns in the real window, on A4 with 10,000 strokes. Run it on an idle machine.

python tests/benchmarks/repairs_and_chapters.py ROUGH [--only repairs turns memory]
"""

import argparse
import gc
import os
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # the tests' helpers drive the window

import numpy as np
from measuring import A4, report, scribble, write_pages
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication
from through_window import Watch

from artist import Artist, Type
from helpers import stroke
from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.editor import marks
from sketchdesk.formats.openraster import write_document
from sketchdesk.ui.canvas.view import View

HAND_STEP = 6  # screen pixels between pen events


def crowd(artist):
    """Fills the active layer up to 10,000 strokes."""
    count = 10_000 - len(artist.marks)
    places = np.random.default_rng(0).uniform(-200, np.subtract(A4, 200), (count, 1, 2))
    marks.draw(artist.session, tuple(stroke(path, 3) for path in scribble(20 * count) + places))
    artist.wait()


def until_shown(watch, act):
    """From an event until all that it changes is painted. Returns the time, and the process's share of it."""
    canvas, began, used = watch.artist.canvas, time.perf_counter(), time.process_time()
    act()
    while not canvas.frames.is_current:  # asleep meanwhile, as the real window is
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()
    return time.perf_counter() - began, time.process_time() - used


def summarise(label, timings):
    waited, used = np.percentile(timings, 95, axis=0)
    report(f"{label}, 95th percentile", waited)
    report("  of processor time", used)


def repairs(watch, pages):
    artist, canvas = watch.artist, watch.artist.canvas
    artist.editor.opening.open(pages["A4"])
    artist.wait()
    middle = np.array(A4) / 2
    views = {
        "usual page": canvas.view,
        "crowded": canvas.view,
        "crowded, 100%": View(1, canvas.middle - complex(*middle)),
    }
    for seen, view in views.items():
        if seen == "crowded":
            crowd(artist)
        canvas.set_view(view)
        for tool in ("smooth", "thicken", "thin", "redraw", "reshape", "points"):
            artist.do(tool)
            moves, lifts = [], []
            for number in range(8):
                gaps = np.abs(artist.session.layer.bounds[:, :2] - middle + 100).sum(1)
                nearest = (artist.marks[index] for index in np.argsort(gaps)[number:])
                line = next(mark for mark in nearest if isinstance(mark, Stroke))
                path = _gesture(tool, line, HAND_STEP / view.zoom)
                if tool == "points":
                    artist.press("Esc")
                    artist.draw(path[:1])
                for index, place in enumerate(path):
                    kind = Type.TabletMove if index else Type.TabletPress
                    moves.append(until_shown(watch, lambda kind=kind, place=place: artist.tablet(kind, place)))
                lifts.append(until_shown(watch, lambda path=path: artist.tablet(Type.TabletRelease, path[-1])))
            summarise(f"{seen}, {tool}: pen event to paint", moves)
            report("  pen-up to paint, median", np.median(lifts, axis=0)[0])


def _gesture(tool, line, step):
    """A brush sweeps 150 screen pixels, Redraw follows the line, and the others pull it aside."""
    points = centre_lines([line]).resampled(step).points[:, :2]
    if tool == "redraw":
        return points + np.sin(np.linspace(0, np.pi, len(points)))[:, None] * step
    count = 8 if tool in ("reshape", "points") else 30
    return line.controls[len(line.controls) // 6 * 3, :2] + np.arange(count)[:, None] * step * np.array([0.8, 0.6])


def chapter_of(artist, page, count, name):
    """Opens a folder of copies of `page`."""
    (folder := Path(name)).mkdir()
    for number in range(count):
        shutil.copy(page, folder / f"{number}{page.suffix}")
    artist.editor.opening.open(folder)
    rest(artist)


def rest(artist):
    """As an artist does who looks at a page, and meanwhile lets the next be made ready."""
    artist.wait(lambda: not artist.chapter.neighbours.timer.isActive(), seconds=600)


def turn(watch, action):
    """From the key until the other page is painted."""
    artist, count = watch.artist, watch.paints.count
    began, used = time.perf_counter(), time.process_time()
    artist.window.bench.actions[action].trigger()
    chapter, frames = artist.editor.chapter, artist.canvas.frames
    watch.until(lambda: chapter.index == chapter.wanted and frames.is_current and watch.paints.count > count)
    return time.perf_counter() - began, time.process_time() - used


def turns(watch, pages):
    artist = watch.artist
    artist.editor.opening.open(pages["A4"])
    artist.wait()
    crowd(artist)
    write_document(crowded := Path("crowded.ora").resolve(), artist.session.document)
    artist.session.saved = artist.session.document
    for seen, page in (("scans", pages["A4"]), ("crowded", crowded)):
        chapter_of(artist, page, 8, seen)
        artist.editor.chapter.turn_to(0)
        for label, is_edited in (("turn", False), ("turn after an edit", True)):
            timings = []
            for _ in range(3):
                if is_edited:
                    artist.draw([(500, 500), (900, 900)])
                rest(artist)
                timings.append(turn(watch, "next_page"))
            report(f"{seen}: {label}, slowest", max(timings)[0])
            report("  of processor time", max(timings)[1])
        rest(artist)
        began = time.perf_counter()
        artist.editor.chapter.turn_to(0)
        watch.until(lambda: artist.editor.chapter.index == 0 and artist.canvas.frames.is_current)
        report(f"{seen}: jump to a page that is not in memory", time.perf_counter() - began)
        rest(artist)


def memory(watch, pages):
    """Run it by itself, on Linux. A page is cleaned three times first, since that alone leaves the process larger."""

    def show(label):
        sizes = dict(re.findall(r"(VmRSS|VmHWM):\s*(\d+)", Path("/proc/self/status").read_text()))
        print(f"  {label:52}{int(sizes['VmRSS']) / 1e3:9.0f} MB, at most {int(sizes['VmHWM']) / 1e3:.0f}", flush=True)

    artist = watch.artist
    for _ in range(3):
        artist.editor.opening.open(pages["A4"])
        artist.wait()
        artist.session.saved = artist.session.document
    show("one page")
    chapter_of(artist, pages["A4"], 100, "hundred")
    show("a hundred pages, just opened")
    for number in range(1, 100):
        artist.window.bench.actions["next_page"].trigger()
        artist.watch(lambda number=number: artist.editor.chapter.index == number)
        if number % 10 == 0 or number == 99:
            artist.draw([(500, 500), (900, 900)])
            rest(artist)
        if number in (10, 50, 99):
            show(f"after {number} turns, working on every tenth page")


PARTS = {"repairs": repairs, "turns": turns, "memory": memory}


def main():
    from sketchdesk.ui.features import FEATURES
    from sketchdesk.ui.launch import prepare_process
    from sketchdesk.ui.shell.window import Window

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rough", type=lambda name: Path(name).resolve(), help="a real rough, to make the pages from")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=["repairs", "turns"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["SKETCHDESK_HOME"] = str(Path(folder, "home"))
        pages, application = write_pages(arguments.rough), QApplication([])
        prepare_process()
        gc.set_threshold(50_000)  # as the `sketchdesk` command does
        window = Window(FEATURES)
        window.show()
        window.editor.cleaning.warm_up()
        watch = Watch(Artist(window))
        for part in arguments.only:
            print(f"\n{part}")
            window.session.saved = window.session.document
            PARTS[part](watch, pages)
        window.session.saved = window.session.document
        window.close()
        application.shutdown()


if __name__ == "__main__":
    main()
