"""Experiments in training on an artist's own folders.

python tests/benchmarks/adapting.py style DATA WORK       `quick`, for a style that the shipped model gets wrong
python tests/benchmarks/adapting.py pairs DATA WORK       `quick`, on three quarters of train/pairs
python tests/benchmarks/adapting.py weight DATA WORK      half a minute on ten inks, as they are and 4 pixels thicker
python tests/benchmarks/adapting.py pictures DATA WORK    a translator, from two folders of line images
"""

import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import sketchdesk
from sketchdesk.drawing.arrays import as_columns
from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import Stroke, scaling, transformed
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.formats.raster import flattened
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.corpus import read_subject
from sketchdesk_training.guided.pictures import of_lines
from sketchdesk_training.loop.events import Watcher
from sketchdesk_training.synthesis.library import traced

PAIRS = 10  # to train on, and as many again to hold out
EDGE = 1100


def command(*words):
    print("sketchdesk", *words, flush=True)
    subprocess.run([sys.executable, "-m", "sketchdesk", *map(str, words)], check=True)


def zigzagged(lines, size, rng):
    """A hand that feels its way along each line in a small zigzag. The synthesiser has no such style."""
    page = np.zeros(size[::-1], np.uint8)
    lines = lines.resampled(5)
    swing = rng.uniform(2.5, 6, len(lines.points)) * (-1) ** np.arange(len(lines.points))
    for points in Polylines(as_columns(lines.positions + 1j * lines.tangents(2) * swing), lines.counts).split():
        cv2.polylines(
            page, [np.rint(16 * points - 8).astype(np.int32)], False, int(rng.integers(120, 200)), 1, cv2.LINE_AA, 4
        )
    graphite = cv2.GaussianBlur(page, (0, 0), 0.6) * rng.uniform(0.7, 1.3, page.shape)
    return Image.fromarray((235 - graphite + rng.normal(0, 2, page.shape)).clip(0, 255).astype(np.uint8))


def style(data, work):
    rng = np.random.default_rng(0)
    for index, path in enumerate(rng.permutation(sorted((data / "train/line").rglob("*.svg")))[: 2 * PAIRS]):
        ink, size = traced(path)
        zoom = EDGE / max(size)
        strokes = [mark for mark in transformed(ink, scaling(zoom, zoom)) if isinstance(mark, Stroke)]
        strokes = [Stroke(mark.controls * (1, 1, 0) + (0, 0, 2.5)) for mark in strokes]
        size = round(size[0] * zoom), round(size[1] * zoom)
        clean = flattened(Document(size, None, (Layer("", tuple(strokes)),)))
        for kind, picture in (("inks", clean), ("roughs", zigzagged(centre_lines(strokes, 0.2), size, rng))):
            (folder := work / ("own" if index < PAIRS else "held-out") / kind).mkdir(parents=True, exist_ok=True)
            picture.save(folder / f"{index}.png")
    adapt(data, work)


def pairs(data, work):
    for kind, folder in (("inks", "clean"), ("roughs", "rough")):
        for index, path in enumerate(sorted((data / "train/pairs" / folder).iterdir())):
            (target := work / ("own" if index % 4 else "held-out") / kind).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target / path.name)
    adapt(data, work)


def weight(data, work):
    for name, added in (("fine", 0), ("bold", 4)):
        (work / name).mkdir(parents=True, exist_ok=True)
        for path in sorted((data / "train/inked/scriberia").iterdir())[:PAIRS]:
            thickened = cv2.erode(
                read_scan(path).grey(), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (added + 1,) * 2)
            )
            Image.fromarray(thickened).save(work / name / f"{path.stem}.png")
        command("train", "cleanup", "--lines", work / name, "--minutes", 0.5, "-o", work / f"{name}-run")
        marks = sketchdesk.clean(data / "eval/pairs/rough/0000.jpg", model=work / f"{name}-run").strokes
        print(
            name,
            np.median(centre_lines([mark for mark in marks if isinstance(mark, Stroke)]).resampled(1).points[:, 2]),
        )


def adapt(data, work):
    command("train", "cleanup", "--lines", work / "own/inks", "--roughs", work / "own/roughs", "-o", work / "quick")
    for model in ("ink", work / "quick"):
        command("evaluate", "lines", work / "held-out/roughs", work / "held-out/inks", "--model", model)
        command("evaluate", "lines", data / "eval/pairs/rough", data / "eval/pairs/clean", "--model", model)


def pictures(data, work):
    words = data / "train/quickdraw"
    for word in ("apple", "pear"):
        (work / word).mkdir(parents=True, exist_ok=True)
        for index, lines in enumerate(read_subject(words / f"{word}.ndjson.gz", Watcher()).training[:60]):
            of_lines(lines).save(work / word / f"{index}.png")
    command("train", "translate", work / "apple", work / "pear", "-o", work / "apple-pear", "--minutes", 4)
    command(
        "evaluate",
        "translation",
        words,
        "--model",
        work / "apple-pear",
        "--finished-only",
        "--sheet",
        work / "sheet.png",
    )


if __name__ == "__main__":
    {"style": style, "pairs": pairs, "weight": weight, "pictures": pictures}[sys.argv[1]](
        Path(sys.argv[2]), Path(sys.argv[3])
    )
