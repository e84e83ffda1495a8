"""Measures the ink of real roughs against itself: on other paper, as SVG, and traced by autotrace.

python tests/benchmarks/robustness.py ROUGHS [PAGES]      needs rsvg-convert, and pyautotrace from PyPI
"""

import io
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np
from autotrace import Bitmap, VectorFormat
from autotrace import Color as Colour
from PIL import Image

import sketchdesk
from helpers import ink_of, on_other_papers
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.evaluation.matching import score_page


def f_of(result, wanted):
    return score_page(ink_of(result.resize(wanted.size, Image.Resampling.LANCZOS)), ink_of(wanted)).f


def rendered(svg, size):
    arguments = ["rsvg-convert", "-b", "white", "-w", str(size[0]), "-h", str(size[1]), svg]
    return Image.open(io.BytesIO(subprocess.check_output(arguments)))


def main(roughs, pages=22):
    figures, svg = defaultdict(list), Path(tempfile.mkdtemp(), "ink.svg")
    for path in sorted(Path(roughs).iterdir())[: int(pages)]:
        grey = read_scan(path).grey()
        cleaned = sketchdesk.clean(grey)
        plain = cleaned.image()
        for name, page in on_other_papers(grey).items():
            figures[name].append(f_of(sketchdesk.clean(page).image(), plain))
        figures["SVG"].append(f_of(rendered(cleaned.save(svg), plain.size), plain))
        figures["centre-line SVG"].append(f_of(rendered(cleaned.save(svg, centre_lines=True), plain.size), plain))
        figures["our paths"].append(len(cleaned.strokes))
        bitmap = Bitmap(np.where(ink_of(plain)[..., None], 0, [255] * 3).astype(np.uint8))
        vector = bitmap.trace(centerline=True, background_color=Colour(255, 255, 255))
        vector.save(str(svg), format=VectorFormat.SVG)
        figures["autotrace's paths"].append(len(vector.paths))
        svg.write_text(svg.read_text().replace("fill:none", "fill:none;stroke-width:2;stroke-linecap:round"))
        figures["autotrace"].append(f_of(rendered(svg, plain.size), plain))
    for name, values in figures.items():
        print(f"{name:24} mean {np.mean(values):8.3f}   least {min(values):8.3f} (page {np.argmin(values)})")


if __name__ == "__main__":
    main(*sys.argv[1:])
