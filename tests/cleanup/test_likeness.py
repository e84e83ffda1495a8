"""The ink is still the artist's drawing."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import sketchdesk
from helpers import agreement, face, ink_of, pencil_page
from sketchdesk.cleanup.corrections import corrected
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.result import CleanPipeline
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.document import Correction
from sketchdesk.drawing.ink import Stroke
from sketchdesk.errors import CancelToken
from sketchdesk_training.evaluation.lines import evaluate_lines, summary
from sketchdesk_training.loop.events import Watcher

REAL = Path(__file__).parents[3] / "shared" / "data" / "eval"
FINE = 4  # pages are drawn this many times too large, for smooth edges


def in_ink(draw, size=(480, 360)):
    page = Image.new("L", (FINE * size[0], FINE * size[1]), 255)
    draw(ImageDraw.Draw(page))
    return page.reduce(FINE)


def pieces(mask):
    return cv2.connectedComponents(mask.astype(np.uint8))[0] - 1


def brushwork(pen):
    t = np.linspace(0, 1, 90)
    for row, widest in enumerate((3, 5, 8, 12)):
        x, y, half = 40 + 400 * t, 70 + 75 * row + 25 * np.sin(5 * t), 0.8 + widest / 2 * np.sin(np.pi * t)
        pen.polygon((FINE * np.r_[np.c_[x, y - half], np.c_[x, y + half][::-1]]).ravel().tolist(), 0)


def marker(pen):
    for left in (40, 250):
        pen.ellipse([FINE * each for each in (left, 60, left + 180, 300)], None, 0, FINE * 13)


def lettering(pen):
    for row, words in enumerate(("Panel three: a bad egg", "goes ahead, 8 by 6", "Do not ink the door")):
        pen.text((FINE * 30, FINE * (60 + 80 * row)), words, 0, ImageFont.load_default(FINE * 40))


@pytest.mark.parametrize("draw", [brushwork, marker, lettering])
def test_finished_ink_comes_back_as_it_was(draw):
    page = in_ink(draw)
    before, after = (np.asarray(image) < 128 for image in (page, sketchdesk.clean(page).image()))
    assert (before & after).sum() / (before | after).sum() > 0.9
    assert (pieces(after), pieces(~after)) == (pieces(before), pieces(~before))


def test_dashes_and_dots_stay_apart():
    def draw(pen):
        pen.ellipse([FINE * each for each in (30, 30, 450, 330)], None, 0, FINE * 3)
        for x in range(100, 380, 20):
            pen.line([FINE * each for each in (x, 120 + x / 20, x + 13, 120.65 + x / 20)], 0, FINE * 3)
            pen.circle((FINE * x, FINE * (220 + 14 * np.sin(x))), FINE * 3.2, 0)

    assert pieces(ink_of(sketchdesk.clean(in_ink(draw)).image())) == 1 + 2 * 14


def test_a_faint_line_is_fine_and_a_pressed_one_bold():
    x = np.linspace(40, 360, 30)
    waves = [np.column_stack([x, y + 20 * np.sin(x / 45)]) for y in (90, 200, 310)]
    strokes = sorted(
        sketchdesk.clean(pencil_page(waves, darkness=[70, 130, 220])).strokes, key=lambda mark: mark.bounds[1]
    )
    faint, usual, pressed = (np.median(probe(stroke).points[:, 2]) for stroke in strokes)
    assert faint < usual < pressed and pressed > 1.4 * faint


def test_a_long_line_loses_its_slow_waves_and_tapers_while_a_frill_keeps_its_own():
    x = np.linspace(40, 560, 260)
    paths = [np.column_stack([x, y + height * np.sin(x / 6.5)]) for y, height in ((80, 0.8), (200, 6))]
    strokes = sorted(sketchdesk.clean(pencil_page(paths, (600, 280))).strokes, key=lambda mark: mark.bounds[1])
    sweep, frill = (probe(stroke).resampled(1).points for stroke in strokes)
    assert sweep[60:-60, 1].std() < 0.3 and frill[60:-60, 1].std() > 3.8
    assert max(sweep[0, 2], sweep[-1, 2]) < 0.7 * np.median(sweep[:, 2])


def test_kept_hatching_is_fine_separate_strokes():
    box = [(60, 60), (340, 60), (340, 340), (60, 340), (60, 60)]
    hatching = [[(x, 120), (x + 50, 260)] for x in range(100, 220, 6)]
    result = sketchdesk.clean(pencil_page([box, *hatching], darkness=[170] + [45] * len(hatching)), hatching=True)
    assert pieces(ink_of(result.image())[90:310, 90:310]) == pytest.approx(len(hatching), abs=2)
    widths = {
        (mark.bounds[1] > 90): np.median(probe(mark).points[:, 2])
        for mark in result.strokes
        if isinstance(mark, Stroke)
    }
    assert widths[True] < 0.8 * widths[False]


def test_a_drawing_is_inked_alike_alone_and_on_a_long_strip():
    alone = sketchdesk.clean(face()).image()
    in_strip = sketchdesk.clean(np.tile(face(), (8, 1, 1))).image().crop((0, 0, *alone.size))
    assert agreement(alone, in_strip, 1.5) > 0.97
    assert ink_of(in_strip).sum() == pytest.approx(ink_of(alone).sum(), rel=0.08)


def test_the_same_page_gives_the_same_bytes():
    tangle = pencil_page(np.random.default_rng(0).uniform(20, 280, (120, 2, 2)), (300, 300), 60)
    litter, results = [], set()
    for run in range(6):
        litter.append([[] for _ in range(997 * run)][::3])  # so that objects land at other addresses
        results.add(sketchdesk.clean(tangle).image().tobytes())
    assert len(results) == 1


@pytest.mark.parametrize("grain", [0, 1.5, 6])
def test_keep_on_blank_paper_adds_nothing(grain):
    rng = np.random.default_rng(1)
    fibres = cv2.GaussianBlur(rng.normal(0, 3 * grain, (400, 400)), (0, 0), 1)
    rough = Rough((pencil_page([[(40, 40), (360, 50)]]) + fibres).clip(0, 255).astype(np.uint8))
    ink = rough.ink(CleanOptions(), CancelToken())
    for points in [*rng.uniform(100, 380, (10, 2, 2)), np.array([[200.0, 200]])]:
        keep = Correction("keep", points, rng.uniform(4, 25))
        assert corrected(ink, keep, rough, CleanOptions(), CancelToken()) == ink


@pytest.mark.skipif(not REAL.exists(), reason="needs the real pages")
@pytest.mark.parametrize(
    ("pages", "least"), [("pairs", {"f": 0.919, "marks": 0.91, "solids": 0.77}), ("hard", {"f": 0.863})]
)
def test_the_shipped_model_keeps_its_scores_on_real_pages(pages, least):
    scores = evaluate_lines(REAL / pages / "rough", REAL / pages / "clean", CleanPipeline(CleanOptions()), Watcher())
    figures = summary(list(scores.values()))
    assert {name: figures[name] for name in least if figures[name] < least[name]} == {}
    assert 0.85 <= figures["ends"] <= 1.15
