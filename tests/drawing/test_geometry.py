import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from helpers import drawn, is_inked, stroke
from sketchdesk.drawing import curves, cutting, reshaping, shapes
from sketchdesk.drawing.edges import edge_curves
from sketchdesk.drawing.ink import Sample, Solid, bounds_of, scaling
from sketchdesk.drawing.pen import PenStyle, pen_stroke, strokes_from_stroke5, strokes_to_stroke5
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill
from sketchdesk.drawing.stroke5 import from_stroke5, to_stroke5

point = st.tuples(st.integers(20, 380), st.integers(20, 380))
paths = st.lists(point, min_size=1, max_size=8)
long_paths = st.lists(point, min_size=2, max_size=6, unique=True)


def area_inked(marks):
    return (255 - np.asarray(drawn(marks), float)).sum() / 255


@given(long_paths)
def test_fitted_curves_stay_within_tolerance(path):
    line = Polylines.of([np.array(path, float)]).resampled(1)
    fitted = curves.flatten(curves.fit(line, 0.3, line.turns() > 0.3))
    assert shapely.hausdorff_distance(*(shapes.line_strings(each)[0] for each in (line, fitted))) < 1


@given(st.lists(st.tuples(st.floats(-20, 80), st.floats(-20, 80)), min_size=3, max_size=9))
def test_fill_covers_exactly_the_area_on_the_page(points):
    hull = shapely.MultiPoint(points).buffer(1).convex_hull
    covered = fill(Polylines.of([shapely.get_coordinates(hull)]), (60, 50)).sum() / 255
    assert covered == pytest.approx((hull & shapely.box(0, 0, 60, 50)).area, abs=0.6)


@given(paths, st.floats(2, 20))
def test_a_stroke_inks_what_a_round_pen_would(path, size):
    mark = stroke(path, size)
    assert area_inked([mark]) == pytest.approx(shapes.shapes_of([mark])[0].buffer(size / 2).area, rel=0.15)


@given(paths, st.floats(2, 20))
def test_exported_edges_fill_the_same_pixels(path, size):
    mark = stroke(path, size, pressure=np.linspace(0.3, 1, len(path)))
    difference = np.asarray(drawn([Solid(tuple(edge_curves([mark])[0]))]), int) - np.asarray(drawn([mark]))
    assert np.mean(np.abs(difference) > 128) < 1e-4


@given(st.lists(paths, max_size=4), st.integers(0, 5))
def test_stroke5_round_trip(drawing, padding):
    lines = Polylines.of([np.array(path, float) for path in drawing])
    moves = to_stroke5(lines, len(lines.points) + padding)
    assert (moves[:, 2:].sum(1) == 1).all()
    back = from_stroke5(moves)
    assert back.counts.tolist() == lines.counts.tolist()
    assert np.array_equal(back.points, lines.points)


@given(st.lists(paths, min_size=1, max_size=3))
def test_pen_strokes_convert_to_stroke5_and_back(drawing):
    moves = strokes_to_stroke5([stroke(path) for path in drawing])
    assert [each.samples[:, :2].tolist() for each in strokes_from_stroke5(moves, PenStyle())] == [
        np.array(path).tolist() for path in drawing
    ]


def test_a_state_describes_the_move_to_its_point():
    moves = to_stroke5(Polylines.of([np.array([[1, 1], [3, 1]]), np.array([[3, 5]])]))
    assert moves.tolist() == [[1, 1, 0, 1, 0], [2, 0, 1, 0, 0], [0, 4, 0, 1, 0], [0, 0, 0, 0, 1]]


@given(long_paths, point, st.integers(3, 60))
def test_erasing_clears_the_area_and_moves_nothing_else(path, centre, radius):
    mark, area = stroke(path), shapely.Point(centre).buffer(radius)
    whole, parts = shapes.shapes_of([mark])[0], cutting.outside(mark, area)
    left = shapely.GeometryCollection(list(shapes.shapes_of(parts)))
    assert not left.intersects(area)
    assert whole.buffer(0.5).contains(left) or left.is_empty
    assert (whole - area.buffer(5) - left.buffer(0.5)).length < 3
    assert all(part.samples.shape[1] == len(Sample) for part in parts)


def test_erasing_cuts_a_hole_in_a_solid():
    square = Solid(
        (
            curves.fit(
                line := Polylines.of([np.array([[50, 50], [150, 50], [150, 150], [50, 150], [50, 50]], float)]),
                0.1,
                line.turns() > 1,
            ).points,
        )
    )
    parts = cutting.outside(square, shapely.Point(100, 100).buffer(20))
    assert area_inked(parts) == pytest.approx(100**2 - np.pi * 20**2, rel=0.01)
    assert area_inked([part.transformed(scaling(-1, 1, (300, 0))) for part in parts]) == pytest.approx(
        area_inked(parts), rel=0.001
    )


def test_erasing_to_crossings_takes_only_the_span_between_them():
    ink = (stroke([(10, 50), (300, 50)]), stroke([(100, 10), (100, 90)]), stroke([(200, 50), (200, 90)]))
    left, right = cutting.without_span(ink, 0, shapely.Point(150, 50), bounds_of(ink))
    assert (left.controls[-1, 0], right.controls[0, 0]) == pytest.approx((100, 200), abs=1)


def test_bending_holds_the_far_ends():
    bent = reshaping.bent(stroke([(20, 100), (380, 100)]), 200 + 100j, 200 + 60j, 80)
    assert is_inked([bent], 200, 60) and is_inked([bent], 100, 100) and not is_inked([bent], 200, 100)


@given(st.booleans(), st.booleans())
def test_joining_bridges_the_nearest_ends(flip_first, flip_second):
    first, second = (
        stroke([(20, 100), (150, 100)][:: -1 if flip_first else 1]),
        stroke([(190, 100), (380, 100)][:: -1 if flip_second else 1]),
    )
    line = reshaping.joined(first, second)
    assert shapes.shapes_of([line])[0].length == pytest.approx(360, abs=1)
    assert (np.diff(line.samples[:, Sample.TIME]) >= 0).all()


def test_smoothing_takes_out_shake_and_keeps_the_samples():
    x = np.arange(0, 300, 2.0)
    samples = np.column_stack(
        [x, 100 + np.random.default_rng(0).normal(0, 0.8, len(x)), np.ones(len(x)), np.zeros((len(x), 3))]
    )
    raw, calm = (pen_stroke(samples, PenStyle(smoothing=amount)) for amount in (0, 0.8))
    assert len(calm.controls) < len(raw.controls) / 4
    assert calm.samples is samples


def test_pressure_curve_and_taper():
    half = np.array(0.5)
    assert PenStyle(firmness=0).width(half) > PenStyle().width(half) > PenStyle(firmness=1).width(half)
    widths = cutting.probe(pen_stroke(stroke([(0, 0), (300, 0)]).samples, PenStyle(10, taper=0.5))).points[:, 2]
    assert widths[0] < 4 and widths[-1] < 4 and widths[len(widths) // 2] == pytest.approx(10, abs=0.5)
