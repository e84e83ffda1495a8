"""Scores the cleaner on real pairs, beside two methods that need no training.

python tests/benchmarks/baselines.py PAIRS [WORK]      PAIRS holds rough/ and clean/; WORK gets each method's pictures
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
from PIL import Image

from sketchdesk.cleanup.inking import fit_marks
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.planes import Planes
from sketchdesk.cleanup.result import CleanPipeline, LineArt
from sketchdesk.cleanup.rough import THINNEST, Rough
from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import transformed
from sketchdesk_training.evaluation.lines import evaluate_lines, summary
from sketchdesk_training.loop.events import Watcher


class Threshold:
    """Ink wherever the page, with its lighting divided out, is nearly half as dark as a firm line."""

    def run(self, scan, cancel):
        dark = cv2.resize(Rough(scan.pixels).seen(CleanOptions()).dark, scan.size, interpolation=cv2.INTER_CUBIC)
        return SimpleNamespace(image=lambda: Image.fromarray(dark < 0.4))


@dataclass
class InPlaceOfNetwork:
    """Our paper flattening, scale and fitting, around another way from darkness to lines."""

    redraw: object

    def run(self, scan, cancel):
        page = Rough(scan.pixels).seen(CleanOptions())
        line = self.redraw(np.ascontiguousarray(page.dark)).clip(0, 1)
        fitting = fit_marks(Planes(line, line, 0 * line, 0 * line, 0 * line), page.strength, CleanOptions())
        ink = transformed(fitting.marks(2.3, THINNEST * page.zoom, False), page.to_page)
        return LineArt(Document(scan.size, None, (Layer("Ink", ink),)))


@dataclass
class Saving:
    method: object
    folder: Path

    def run(self, scan, cancel):
        result = self.method.run(scan, cancel)
        self.folder.mkdir(parents=True, exist_ok=True)
        result.image().convert("L").save(self.folder / f"{scan.path.stem}.png")
        return result


def main(pairs, work=None):
    blur = InPlaceOfNetwork(lambda dark: 1.25 * cv2.GaussianBlur(dark, (0, 0), 1.4))
    for name, method in {"ink": CleanPipeline(CleanOptions()), "blur": blur, "threshold": Threshold()}.items():
        method = Saving(method, Path(work, name)) if work else method
        scores = evaluate_lines(Path(pairs, "rough"), Path(pairs, "clean"), method, Watcher())
        print(name, json.dumps(summary(list(scores.values()))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
