"""The Connect and Remove brushes, on ink of any origin."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import is_inked
from overdrawing import arc, drawn_along, path
from sketchdesk.cleanup.corrections import corrected
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.passes.pen_rough import PenRough
from sketchdesk.drawing import curves
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.document import Correction
from sketchdesk.drawing.ink import Solid
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import CancelToken


def line(*points, **pen):
    return drawn_along(path(*points), **pen)


def disc(x, y, radius):
    return Solid((curves.fit(Polylines.of([arc(0, 0, 50) * radius / 50 + (x, y)]), 0.05).points,))


def brush(kind, ink, *points):
    correction = Correction(kind, np.array(points, float), 10)
    return corrected(tuple(ink), correction, PenRough(()), CleanOptions(), CancelToken())


def tightest(controls):
    """The least radius of its bends. A kink has none to speak of."""
    return 1 / curves.flatten(Polylines.of([controls]), 1e-4).resampled(1).turns()[1:-1].max(initial=1e-9)


def steepest(stroke):
    """In degrees from the horizontal, whichever way it runs."""
    tangents = probe(stroke).tangents()
    return np.degrees(np.abs(np.angle(tangents * np.sign(tangents[0].real)))).max()


@given(st.integers(-12, 30), st.integers(-7, 7), st.sampled_from([2, 3, 7]), st.booleans())
def test_connect_leaves_no_step_between_ends_that_miss_each_other(gap, aside, size, backwards):
    ink = line((0, 60), (150, 60)), line((150 + gap, 60 + aside), (320, 60 + aside), size=size)
    (joined,) = brush("connect", ink, *[(135, 60), (165 + max(gap, 0), 60 + aside)][:: -1 if backwards else 1])
    points = probe(joined).points
    widths = points[np.abs(points[:, 0] - 160) < 80, 2]
    assert steepest(joined) < 12 and tightest(joined.controls) > 50
    assert widths.min() > 0.9 * min(size, 3) and np.abs(np.diff(widths)).max() < 0.1
    assert is_inked([joined], 40, 60, 0) and is_inked([joined], 280, 60 + aside, 0)


def test_connect_does_not_follow_hooked_ends():
    ink = line((0, 60), (80, 60), (86, 54)), line((114, 68), (120, 62), (200, 62))
    assert [steepest(each) < 5 for each in brush("connect", ink, (80, 60), (120, 62))] == [True]


@pytest.mark.parametrize("target", [line((130, 10), (130, 110)), disc(140, 60, 12)])
def test_connect_carries_a_line_itself_up_to_other_ink(target):
    longer, other = brush("connect", [line((0, 60), (90, 60), size=5, colour="#cc0000"), target], (78, 65), (127, 63))
    points = probe(longer).points
    assert other is target and longer.colour == "#cc0000" and steepest(longer) < 2
    assert points[:, 0].max() > 127 and points[points[:, 0] > 40, 2].min() > 4.5


def test_connect_closes_a_ring_smoothly():
    spiral = arc(100, 60, 45, 0.03, 0.97)
    spiral[:, 0] += np.linspace(0, 5, len(spiral))
    (ring,) = brush("connect", [drawn_along(spiral)], (146, 50), (146, 72))
    assert (ring.controls[0] == ring.controls[-1]).all()
    assert tightest(np.vstack([ring.controls, ring.controls[1:]])) > 15


def test_connect_goes_the_brushs_way_across_a_wide_gap():
    (joined,) = brush(
        "connect", [line((50, 160), (50, 100)), line((150, 100), (150, 160))], *arc(100, 100, 50, 0.5, 1, 1.7)
    )
    assert is_inked([joined], 100, 15) and tightest(joined.controls) > 10


@pytest.mark.parametrize(
    "neighbour",
    [
        line((10, 68), (190, 68)),
        line((20, 64), (180, 64), size=1.5),
        line((-50, 53), (250, 53), size=6),
        drawn_along(arc(100, 165, 99, 0.62, 0.88)),
        line((10, 35), (190, 85)),
        line((192, 58), (260, 30)),
        disc(60, 67, 5),
        disc(130, 78, 17),
        disc(205, 60, 17),
    ],
    ids=[
        "parallel",
        "close",
        "long",
        "tangent",
        "shallow crossing",
        "next in line",
        "dot",
        "black",
        "black at the end",
    ],
)
def test_remove_spares_a_neighbour_that_it_only_grazes(neighbour):
    assert brush("remove", [line((10, 60), (190, 60)), neighbour], (10, 59), (100, 61), (190, 60)) == (neighbour,)


@pytest.mark.parametrize("speck", [disc(100, 60, 4), line((98, 59), (103, 61))])
def test_a_dab_of_remove_takes_the_speck_and_not_the_line_beside_it(speck):
    beside = line((10, 67), (190, 67))
    assert brush("remove", [speck, beside], (100, 60), (100, 60)) == (beside,)


def test_remove_still_takes_what_it_is_aimed_at():
    assert brush("remove", [line((10, 60), (190, 60))], (10, 66), (190, 55)) == ()
    ticks = [line((x, 50), (x + 5, 70)) for x in range(40, 140, 9)]
    assert brush("remove", ticks, (40, 55), (150, 55), (150, 65), (40, 65)) == ()
    (leg,) = brush("remove", [line((10, 60), (100, 60), (100, 140))], (10, 60), (100, 60))
    assert is_inked([leg], 100, 65, 0) and not is_inked([leg], 90, 60)
    halves = brush("remove", [disc(100, 60, 30)], (100, 20), (100, 100))
    assert len(halves) == 2 and not is_inked(halves, 100, 60)
