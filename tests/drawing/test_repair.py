import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from helpers import drawn, stroke
from sketchdesk.drawing import curves, figures, shapes
from sketchdesk.drawing.arrays import as_columns
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Solid, Stroke
from sketchdesk.drawing.pen import PenStyle, pen_stroke
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.repair import brushes, control_points
from sketchdesk.drawing.repair.joints import followers
from sketchdesk.drawing.repair.redrawing import redrawn
from sketchdesk.drawing.sampled import is_closed
from sketchdesk.editor.repairing import bending

LINE = [(20, 200), (380, 200)]
PRESSED = np.array([[0, 0, 1, 0, 0, 0], [1, 0, 1, 0, 0, 1]], float)


def exact(figure, size=4):
    return figures.inked(figure, PenStyle(size, taper=0), PRESSED)


def bulge(left, right, height, y=200, miss=0):
    x = np.linspace(left, right, 60)
    return stroke(np.column_stack([x, y + miss - height * np.sin(np.linspace(0, np.pi, 60)) ** 2]))


def wobbly():
    x = np.arange(20, 381, 2.0)
    return stroke(np.column_stack([x, 200 + 2 * np.sin(x / 4)]))


def brush(marks, effect, path, radius=20, events=50, keep_joined=True):
    brushing = brushes.Brushing(Layer("", tuple(marks)), radius, effect)
    for place in np.linspace(*path, events):
        brushing.move_to(place, 1)
    changed = brushing.finished(keep_joined)
    return [changed.get(mark, mark) for mark in marks]


def gap(mark, place):
    return shapely.distance(shapes.shapes_of([mark])[0], shapely.Point(place[:2]))


def sharpest(line):
    return np.degrees(probe(line, 1).turns().max())


def width_at(line, x):
    points = probe(line).points
    return points[np.argmin(np.abs(points[:, 0] - x)), 2]


@given(st.booleans(), st.booleans(), st.floats(-8, 8))
def test_redraw_replaces_what_was_drawn_along_with_no_step(flip_line, flip_hand, miss):
    line = stroke(LINE[:: -1 if flip_line else 1], size=7)
    hand = bulge(*(100, 300)[:: -1 if flip_hand else 1], 40, miss=miss)
    ((new,),) = redrawn(Layer("", (line,)), hand, 14).values()
    assert gap(new, (200, 160 + miss)) < 0.6 and gap(new, (200, 200)) > 25
    assert np.allclose(new.controls[[0, -1]], line.controls[[0, -1]]) and gap(new, (60, 200)) < 0.01
    assert sharpest(new) < 5 and width_at(new, 200) == pytest.approx(7, abs=0.2)
    assert np.abs(new.samples[:, 1] - 200).max() > 30


def test_redraw_lengthens_a_line_and_moves_its_taper():
    line = pen_stroke(stroke([(20, 200), (200, 200)]).samples, PenStyle(8, taper=0.4))
    ((new,),) = redrawn(Layer("", (line,)), stroke([(190, 201), (380, 201)]), 14).values()
    assert new.controls[-1, 0] == pytest.approx(380, abs=0.5)
    assert width_at(new, 200) > 7.5 and width_at(new, 380) < 3


def test_redraw_makes_one_line_of_two():
    first, second = stroke([(20, 200), (210, 200)]), stroke([(380, 206), (190, 206)])
    changes = redrawn(Layer("", (first, second)), stroke([(150, 200), (260, 206)]), 14)
    assert changes[second] == [] and sharpest(changes[first][0]) < 3
    assert changes[first][0].controls[[0, -1], 0] == pytest.approx([20, 380])


@pytest.mark.parametrize("tip", [(190.0, 260), (140.0, 250)])
@pytest.mark.parametrize("way", [1, -1])
def test_redraw_across_two_lines_spares_what_one_of_them_turns_off_into(way, tip):
    cheek = stroke([(20, 200), (200, 200)])
    hair_and_jaw = exact(curves.straight(Polylines.of([np.array([tip, (200, 200), (380, 200)])])).positions)
    changes = redrawn(Layer("", (cheek, hair_and_jaw)), bulge(*(120, 300)[::way], 6), 14)
    jaw, hair = (mark for marks in changes.values() for mark in marks)
    assert sorted(jaw.controls[[0, -1], 0]) == pytest.approx([20, 380]) and gap(hair, tip) < 0.5
    assert min(gap(jaw, end) for end in hair.controls[[0, -1]]) < 0.5


@pytest.mark.parametrize("middle", [0, 2, np.pi])
def test_redraw_keeps_a_loop_closed_wherever_its_seam_is(middle):
    angles = np.linspace(-0.8, 0.8, 60)
    path = 200 + 200j + (100 + 30 * np.cos(angles / 1.6 * np.pi) ** 2) * np.exp(1j * (middle + angles))
    hand = exact(curves.straight(Polylines.of([as_columns(path)])).positions)
    ((new,),) = redrawn(Layer("", (exact(figures.ellipse(100 + 100j, 300 + 300j)),)), hand, 14).values()
    assert is_closed(new.controls) and gap(new, as_columns(path[30])) < 1
    assert gap(new, as_columns(200 + 200j - 100 * np.exp(1j * middle))) < 0.2


def test_redraw_leaves_a_line_that_was_only_crossed():
    assert not redrawn(Layer("", (stroke(LINE),)), stroke([(200, 195), (205, 300)]), 14)


def test_smoothing_calms_only_what_is_under_the_brush():
    (new,) = brush([line := wobbly()], brushes.smooth, (40 + 200j, 200 + 200j))
    x, y = probe(new).points[:, :2].T
    assert np.abs(y[(x > 70) & (x < 180)] - 200).max() < 0.3
    assert np.array_equal(new.controls[-20:], line.controls[-20:]) and len(new.controls) < len(line.controls)


def test_smoothing_keeps_corners_and_the_size_of_circles():
    box, ring = exact(figures.rectangle(100 + 100j, 300 + 300j)), exact(figures.ellipse(185 + 85j, 215 + 115j))
    for _ in range(4):
        box, ring = brush([box, ring], brushes.smooth, (60 + 100j, 340 + 100j), 40)
    assert max(gap(box, corner) for corner in [(100, 100), (300, 100)]) < 0.2
    assert is_closed(ring.controls) and np.abs(probe(ring).positions - (200 + 100j)).min() > 14


@pytest.mark.parametrize("events", [2, 30, 500])
def test_a_pass_thickens_as_much_however_often_the_pen_reports(events):
    (new,) = brush([stroke(LINE)], brushes.thicken, (100 + 203j, 300 + 203j), events=events)
    assert [width_at(new, x) for x in (50, 200, 350)] == pytest.approx([4, 4 * brushes.GROWTH, 4], abs=0.2)
    assert np.abs(probe(new).points[:, 1] - 200).max() < 0.01


def test_solids_thicken_and_thin_and_nothing_is_thinned_away():
    bar = Solid((as_columns(figures.rectangle(50 + 198j, 350 + 202j)),))
    (thick,), marks = brush([bar], brushes.thicken, (20 + 200j, 380 + 200j)), [bar, stroke(LINE)]
    for _ in range(12):
        marks = brush(marks, brushes.thin, (0 + 200j, 400 + 200j))
    assert shapes.area_of(thick).area > 1.4 * 1200 and 0 < shapes.area_of(marks[0]).area < 500
    assert width_at(marks[1], 200) == pytest.approx(brushes.FINEST, abs=0.05)


def test_a_brush_shows_what_it_will_leave():
    marks = (wobbly(), stroke([(200, 190)], 9), Solid((as_columns(figures.ellipse(150 + 150j, 180 + 190j)),)))
    brushing = brushes.Brushing(Layer("", marks), 30, brushes.thicken)
    for place in np.linspace(100 + 190j, 300 + 190j, 20):
        brushing.move_to(place, 1)
    shown, left = drawn(brushing.sketch()((0, 0, 400, 400), 1)), drawn(brushing.finished(True).values())
    assert np.abs(np.asarray(shown, int) - left).max() < 110 < np.abs(np.asarray(drawn(marks), int) - left).max()


def test_joints_hold_through_every_repair():
    host, stem = wobbly(), stroke([(208, 202), (208, 350)])
    layer = Layer("", (host, stem, apart := stroke([(150, 215), (150, 350)])))
    more, knot = control_points.with_knot(host, 208 + 202j)
    moved, move = control_points.with_point_moved(more, knot, 208 + 180j)
    results = [
        brush([host, stem], brushes.smooth, (100 + 200j, 300 + 200j)),
        [bending(layer, host, 200 + 200j, 200 + 160j, 100, True)[each] for each in (host, stem)],
        [redrawn(layer, bulge(100, 300, 40), 14)[each][0] for each in (host, stem)],
        [moved, followers(layer, [move])[stem]],
    ]
    for new_host, new_stem in results:
        assert new_stem.controls[0, 1] < 200.5 and gap(new_host, new_stem.controls[0]) < 0.6
        assert np.allclose(new_stem.controls[-1], stem.controls[-1])
    assert apart not in bending(layer, host, 150 + 200j, 150 + 160j, 100, True)
    assert stem not in bending(layer, host, 200 + 200j, 200 + 160j, 100, False)


def test_an_end_slides_along_the_line_that_it_lies_on_and_pulls_one_that_it_meets():
    host, stem, tail = stroke(LINE), stroke([(200, 200), (200, 300)]), stroke([(200, 300), (300, 380)])
    changed = bending(Layer("", (host, stem, tail)), stem, 200 + 250j, 240 + 280j, 100, True)
    assert host not in changed and changed[stem].controls[0, 1] == pytest.approx(200, abs=0.01)
    assert changed[stem].controls[-1, 0] > 210 and np.allclose(changed[tail].controls[0], changed[stem].controls[-1])


def test_a_knot_is_added_and_removed_without_changing_the_shape():
    ring = exact(figures.ellipse(100 + 100j, 300 + 260j))
    more, index = control_points.with_knot(ring, 280 + 120j)
    fewer, _ = control_points.without_knot(more, index)
    assert (len(more.controls), len(fewer.controls)) == (16, 13)
    assert all(gap(ring, place) < 0.7 for each in (more, fewer) for place in probe(each, 5).points)
    assert is_closed(control_points.without_knot(ring, 0)[0].controls)
    assert is_closed(control_points.with_point_moved(ring, 0, 350 + 200j)[0].controls)
    assert control_points.without_knot(exact(figures.line(0, 50 + 50j)), 0) is None


def test_a_handle_keeps_its_knot_smooth_unless_it_is_broken_off():
    ring = exact(figures.ellipse(100 + 100j, 300 + 300j))
    smooth, broken = (control_points.with_point_moved(ring, 4, 150 + 340j, breaks)[0] for breaks in (False, True))
    assert sharpest(smooth) < 5 and sharpest(broken) > 20


@given(st.integers(0, 999), st.floats(0, 6.28), st.floats(0.2, 20))
def test_a_shaky_hand_is_read_as_the_figure_that_it_meant(seed, angle, scale):
    t = np.linspace(0, 1, 80)
    shake = np.interp(t, np.linspace(0, 1, 12), np.random.default_rng(seed).uniform(-2, 2, (12, 2)) @ [1, 1j])
    meant = {
        "line": 200 * t + 0j,
        "arc": 100 * np.exp(2.5j * t),
        "ellipse": 120 * np.cos(6.6 * t) + 60j * np.sin(6.6 * t),
        "none": 200 * t + 40j * np.sin(7 * t),
    }
    for name, path in meant.items():
        turn = scale * np.exp(1j * angle)
        figure = figures.meant((path + shake) * turn)
        assert (figure is None) == (name == "none")
        if figure is not None:
            line = curves.flatten(Polylines.of([as_columns(figure / turn)])).resampled(1).positions
            assert np.abs(line - path[:, None]).min(1).max() < 9
            assert (len(figure) == 4, abs(figure[0] - figure[-1]) < 1e-6) == (name == "line", name == "ellipse")


@given(st.integers(0, 9999), st.sampled_from([0.01, 1, 40, 3000]))
def test_any_repair_of_any_marks_gives_sound_marks(seed, size):
    rng = np.random.default_rng(seed)
    paths = [size * rng.uniform(0, 1, (count, 2)) for count in (1, 2, 2, 3, 6, 4)]
    corner, opposite = paths[1] @ [1, 1j]
    flat = exact(figures.ellipse(corner, corner + size))
    marks = (*map(stroke, paths[:-1]), exact(figures.rectangle(corner, opposite)), flat)
    layer = Layer("", (*marks, Solid((as_columns(figures.ellipse(corner, opposite)),))))
    made = [new for parts in redrawn(layer, stroke(paths[4][1:5] + size / 99), size / 8).values() for new in parts]
    for effect in (brushes.smooth, brushes.thicken, brushes.thin):
        made += brush(layer.marks, effect, (corner, opposite), size * rng.uniform(0.05, 2), 3)
    made += bending(layer, layer.marks[seed % 8], corner, opposite, size, True).values()
    for mark in made:
        for chain in [mark.controls] if isinstance(mark, Stroke) else mark.rings:
            assert len(chain) % 3 == 1 and len(chain) > 3 and np.abs(chain).max() < 4 * size + 20
