import cv2
import numpy as np
import pytest

from helpers import agreement, drawn, is_inked, stroke
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.ink import Solid
from sketchdesk.drawing.tracing.clean_art import trace_clean_art


def traced(*paths):
    return trace_clean_art(1 - np.asarray(drawn([stroke(path, 3.5) for path in paths]), np.float32) / 255)


@pytest.mark.parametrize("rise", [150, 90, 50])
def test_strokes_run_through_a_crossing(rise):
    marks = traced([(50, 200 - rise), (350, 200 + rise)], [(50, 200 + rise), (350, 200 - rise)])
    assert [probe(mark).lengths[0] for mark in marks] == pytest.approx([np.hypot(300, 2 * rise)] * 2, rel=0.03)


def test_a_sharp_tip_stays_a_v():
    (mark,) = traced([(150, 50), (200, 300), (250, 50)])
    assert probe(mark).points[:, 1].max() == pytest.approx(300, abs=3)


def test_a_circle_is_true_and_closed():
    angles = np.linspace(0, 2 * np.pi, 200)
    (mark,) = traced(200 + 80 * np.column_stack([np.cos(angles), np.sin(angles)]))
    assert np.abs(np.abs(probe(mark).positions - (200 + 200j)) - 80).max() < 0.8
    assert np.allclose(mark.controls[0, :2], mark.controls[-1, :2])


def test_solids_keep_their_holes():
    page = 1 - np.asarray(drawn([stroke([(20, 20), (380, 20), (380, 380), (20, 380)], 3.5)]), np.float32) / 255
    cv2.circle(page, (150, 200), 50, 1, -1)
    cv2.circle(page, (150, 200), 15, 0, -1)
    marks = trace_clean_art(page)
    assert sum(isinstance(mark, Solid) for mark in marks) == 1
    assert is_inked(marks, 150, 235) and not is_inked(marks, 150, 200)


@pytest.mark.parametrize("seed", range(4))
def test_random_drawings_survive_tracing(seed):
    paths = np.random.default_rng(seed).uniform(20, 380, (5, 3, 2))
    assert agreement(drawn(traced(*paths)), drawn([stroke(path, 3.5) for path in paths]), 1.5) > 0.98
