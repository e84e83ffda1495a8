import cv2
import numpy as np
import pytest

from helpers import agreement, drawn, is_inked, stroke
from sketchdesk.drawing.arrays import as_columns, as_complex
from sketchdesk.drawing.curves import flatten
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.ink import Solid
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.clean_art import trace_clean_art
from sketchdesk.drawing.tracing.solids import trace_solids
from sketchdesk.drawing.tracing.tracer import trace_routes
from sketchdesk.drawing.tracing.widths import measured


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


@pytest.mark.parametrize("seed", range(8))
def test_width_and_middle_are_measured_from_the_picture_also_at_a_crossing(seed):
    rng = np.random.default_rng(seed)
    width, along = rng.uniform(1.2, 9), np.exp(1j * rng.uniform(0, 7))
    first, second = (as_columns(200 + 200j + turn * along * np.array([-150, 150])) for turn in (1, np.exp(1.2j)))
    ink = 1 - np.asarray(drawn([stroke(first, width), stroke(second, 3)]), np.float32) / 255
    beside = as_columns(0.5j * along)
    lines = measured(Polylines.of([first + beside, second]).resampled(1), ink, np.zeros((400, 400), np.uint8))
    points = lines.split()[0][20:-20]
    assert points[:, 2] == pytest.approx(width, rel=0.1, abs=0.15)
    assert np.median(np.abs(((as_complex(points) - 200 - 200j) / along).imag)) < 0.1


@pytest.mark.parametrize("seed", range(8))
def test_a_shape_is_traced_to_a_fraction_of_a_pixel(seed):
    rng = np.random.default_rng(seed)
    centre, outer = rng.uniform(25, 35, 2), rng.uniform(6, 20)
    inner, distance = (
        outer * rng.uniform(0.3, 0.6),
        np.hypot(*(np.indices((60, 60))[::-1] + 0.5 - centre[:, None, None])),
    )
    (ring,) = trace_solids((np.minimum(outer - distance, distance - inner) + 0.5).clip(0, 1).astype(np.float32))
    for edge, radius in zip(flatten(Polylines.of(ring.rings)).split(), (outer, inner), strict=True):
        assert np.hypot(*(edge - centre).T) == pytest.approx(radius, abs=0.35)


def test_a_broad_ridge_is_one_line_with_no_spurs():
    y, x = np.mgrid[:120, :200]
    ridge = 0.7 * np.exp(-((y - 60 - 20 * np.sin(x / 40)) ** 2) / 32) * (1 + 0.05 * np.sin(x / 2))
    assert len(trace_routes(ridge.astype(np.float32), 0.2, 0.5).lines) == 1
