"""Areas and flats, read back from their pixels."""

import cv2
import numpy as np
import pytest

from helpers import stroke
from sketchdesk.drawing import compose
from sketchdesk.drawing.colouring.areas import find_areas
from sketchdesk.drawing.colouring.flats import flats_of
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import scaling, transformed

PAGE = 400, 300


def ring(gap=0, radius=100, middle=(200, 150)):
    """Open by `gap` pixels on its right."""
    angles = np.linspace(gap / radius / 2, 2 * np.pi - gap / radius / 2, 80)
    return stroke(np.column_stack([np.cos(angles), np.sin(angles)]) * radius + middle, 3)


def line(start, end, size=3):
    return stroke(np.linspace(start, end, 12), size)


def pixels(marks, page=PAGE, zoom=1):
    size = page[0] * zoom, page[1] * zoom
    return np.asarray(compose.on_transparent([Layer("", marks)], scaling(zoom, zoom), size))


def flats(*ink, gaps=0.5):
    return pixels(flats_of(find_areas(ink, PAGE, gaps)))[..., :3]


@pytest.mark.parametrize("gap", [0, 8, 20, 40])
def test_a_broken_outline_still_holds_its_colour(gap):
    colours = flats(ring(gap))
    assert colours[150, 200].min() < 255 and colours[150, 340].min() == 255
    assert len(find_areas((ring(gap),), PAGE).gaps) == bool(gap)


def test_no_gap_is_closed_at_the_lowest_setting():
    assert flats(ring(20), gaps=0)[150, 200].min() == 255


def test_a_line_that_only_enters_an_area_does_not_part_it():
    assert len(find_areas((ring(), line((200, 50), (200, 130))), PAGE)) == 2
    assert len(find_areas((ring(), line((200, 50), (200, 243))), PAGE)) == 3


def test_a_sliver_goes_to_the_figure_beside_it():
    colours = flats(ring(), line((175, 56), (225, 56), 1.5), line((100, 150), (300, 150)))
    assert np.array_equal(colours[53, 200], colours[100, 200])


@pytest.mark.parametrize("factor", [0.25, 8])
def test_areas_do_not_depend_on_the_resolution(factor):
    ink = ring(15), line((200, 50), (200, 243)), ring(4, 20, (150, 150))
    assert len(find_areas(transformed(ink, scaling(factor, factor)), (int(400 * factor), int(300 * factor)))) == 4


@pytest.mark.parametrize("seed", range(4))
def test_flats_cover_the_page_and_meet_only_under_lines_in_unlike_colours(seed):
    rng = np.random.default_rng(seed)
    ink = (
        *(line((-9, rng.uniform(0, 300)), (409, rng.uniform(0, 300)), 4) for _ in range(4)),
        *(line((rng.uniform(0, 400), -9), (rng.uniform(0, 400), 309), 4) for _ in range(4)),
    )
    areas = find_areas(ink, PAGE, 0)
    marks = flats_of(areas)
    colours, paper = pixels(marks, zoom=3), pixels(ink, zoom=3)[..., 3] == 0
    assert (colours[..., 3] == 255).all() and len({mark.colour for mark in marks}) == len(areas) > 8

    count, pieces, stats, _ = cv2.connectedComponentsWithStats(paper.view(np.uint8), connectivity=4)
    for piece in range(1, count):
        assert stats[piece, cv2.CC_STAT_AREA] < 500 or not np.ptp(colours[pieces == piece], axis=0).any()
    shown = cv2.resize(colours[..., :3], areas.cells.shape[::-1], interpolation=cv2.INTER_NEAREST)
    own = np.array([np.median(shown[areas.area_of[areas.cells] == area], 0) for area in range(len(areas))])
    lab = cv2.cvtColor(own[None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[0]
    assert np.linalg.norm(np.subtract(*lab[areas.neighbours.T]), axis=1).min() > 20


@pytest.mark.parametrize(
    ("ink", "page"),
    [
        ((), PAGE),
        ((stroke([(50, 50)]),), PAGE),
        ((line((-500, -500), (-400, -500)),), PAGE),
        ((line((0, 5), (10, 5), 200),), (10, 10)),
        ((line((0, 0), (1, 1)),), (1, 1)),
        ((line((0, 1), (3000, 1), 0.1),), (3000, 2)),
    ],
)
def test_odd_pages_are_covered_too(ink, page):
    assert (pixels(flats_of(find_areas(ink, page)), page)[..., 3] == 255).all()
