import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchdesk.drawing.playback import Fate, Playback
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.translation.neatening import flaws
from sketchdesk.translation.normal import normalised, share_kept
from sketchdesk.translation.tidying import tidied

CELLS = st.tuples(st.integers(0, 63), st.integers(0, 63))
DRAWINGS = st.lists(st.lists(CELLS, min_size=1, max_size=8), min_size=1, max_size=5)


def lines(*strokes):
    return Polylines.of([np.array(points, float) for points in strokes])


@given(DRAWINGS)
def test_tidying_keeps_any_drawing_in_its_place(strokes):
    before = normalised(lines(*strokes))
    after = tidied(before)
    assert 0 < len(after) <= len(before) and np.abs(after.points).max() < 0.75


def test_tidying_closes_a_shaky_ring_and_drops_a_doubled_line():
    angles = np.linspace(0, 6.15, 20)
    shaky = np.column_stack([np.cos(angles), np.sin(angles)]) * np.random.default_rng(0).normal(0.5, 0.008, (20, 1))
    result = tidied(lines(shaky, [(-0.2, 0), (0.2, 0)], [(-0.15, 0.01), (0.15, 0.01)]))
    loop, _ = result.split()
    assert np.allclose(loop[0], loop[-1]) and np.ptp(np.hypot(*(loop - loop[:-1].mean(0)).T)) < 0.03


def ring(x, y, radius):
    angles = np.linspace(0, 2 * np.pi, 24)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def test_tidying_squares_a_box_ends_a_line_on_it_and_leaves_a_slope():
    box = [(-0.4, -0.3), (0.4, -0.36), (0.44, 0.3), (-0.42, 0.34), (-0.4, -0.3)]
    square, post, slope = tidied(lines(box, [(0, 0), (0.02, 0.37)], [(-0.3, 0), (-0.1, -0.1)])).split()
    assert np.abs(np.diff(square, axis=0)).min(1).max() < 1e-9
    assert post[:, 1].max() == pytest.approx(square[:, 1].max(), abs=0.003)
    assert np.ptp(slope, axis=0) == pytest.approx([0.2, 0.1], abs=0.01)


def test_tidying_matches_two_eyes_and_puts_an_ear_behind_the_head():
    _, left, right, ear = tidied(
        lines(ring(0, 0, 0.4), ring(-0.15, 0, 0.05), ring(0.15, 0.03, 0.065), ring(0.33, -0.33, 0.14))
    ).split()
    assert np.allclose(left, right * (-1, 1), atol=0.01)
    assert np.hypot(*ear.T).min() == pytest.approx(0.4, abs=0.015)


def test_knots_and_doubled_lines_are_flaws_and_joints_are_not():
    line = [(-0.5, 0), (0.5, 0)]
    assert flaws(lines(line, [(0, 0), (0, 0.4)], ring(0, -0.3, 0.1))) == 0
    assert flaws(lines(line, [(-0.2, 0.015), (0.2, 0.015)])) > 2
    assert flaws(lines(line, [(0, 0.3), (0, -0.04), (0.04, -0.04), (-0.05, 0.05)])) > 1


def test_each_stroke_stays_moves_or_fades_before_new_ones_are_drawn():
    source = lines([(0, 0), (100, 0)], [(0, 50), (100, 50)], [(0, 100), (5, 100)])
    playback = Playback(source, lines([(50, 70), (50, 100)], [(100, 56), (0, 58)]), np.array([[0, 0, 1.0]]))
    assert [track.fate for track in playback.tracks] == [Fate.STAYS, Fate.MOVES, Fate.FADES, Fate.IS_DRAWN]
    assert playback.tracks[1].at(0.5)[0].points[:, 1].mean() == pytest.approx(53.5)


@given(DRAWINGS, DRAWINGS)
def test_a_playback_runs_from_the_source_to_the_result(source, added):
    playback = Playback(lines([(0, 0), (63, 63)], *source), lines(*added), np.array([[0, 0.25, 1]]))
    for time, whole in ((0, playback.source), (1, playback.result)):
        looks = [track.at(share) for track, share in zip(playback.tracks, playback.shares(time), strict=True)]
        seen = lines(*(points for each, colour in looks if colour[3] for points in each.split()))
        assert min(share_kept(whole, seen, 130), share_kept(seen, whole, 130)) > 0.99
