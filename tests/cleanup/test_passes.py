"""Pen strokes, cleaned as strokes."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import sketchdesk
from helpers import agreement, drawn
from overdrawing import arc, astray, drawn_along, feathered, hatched, overdrawn, path, scribbled, wave
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.passes.pen_rough import PenRough
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.edges import usual_width
from sketchdesk.drawing.ink import scaling, transformed
from sketchdesk.drawing.shapes import points_of, shapes_of
from sketchdesk.errors import Cancelled, CancelToken
from sketchdesk.formats.scan import read_scan

RING, WAVE = arc(150, 150, 70), wave(20, 100)
SQUARE = path((20, 20), (180, 20), (180, 160), (20, 160), (20, 20))
ONE_LINE = {
    "passes": (WAVE, lambda rng: overdrawn(WAVE, rng, 5, 2.5)),
    "thick pen": (WAVE, lambda rng: overdrawn(WAVE, rng, 4, 3, size=14)),
    "flicks": (WAVE, lambda rng: feathered(WAVE, rng)),
    "back and forth": (WAVE, lambda rng: scribbled(WAVE, rng)),
    "laps": (RING, lambda rng: [drawn_along(astray(arc(150, 150, 70, 0, 3.3), rng, 2.5))]),
    "arcs": (RING, lambda rng: [drawn_along(astray(arc(150, 150, 70, k / 3, k / 3 + 0.7), rng, 2)) for k in range(6)]),
    "corners": (SQUARE, lambda rng: [drawn_along(astray(SQUARE, rng, 1.5)) for _ in range(3)]),
}


@pytest.fixture(params=range(4))
def rng(request):
    return np.random.default_rng(request.param)


def clean(strokes, **options):
    return PenRough(tuple(strokes)).ink(CleanOptions(**options), CancelToken())


def length(ink):
    return shapely.length(shapes_of(ink)).sum()


def same(first, second):
    return len(first) == len(second) and all(
        a.controls.shape == b.controls.shape and np.allclose(a.controls, b.controls, rtol=0, atol=1e-6)
        for a, b in zip(first, second, strict=True)
    )


@pytest.mark.parametrize("kind", ONE_LINE)
def test_however_a_line_is_overdrawn_it_becomes_one_stroke(kind, rng):
    intended, draw = ONE_LINE[kind]
    rough = draw(rng)
    (line,) = shapes_of(ink := clean(rough))
    intended = shapely.LineString(intended)
    assert line.length == pytest.approx(intended.length, rel=0.1)
    ours, theirs = (
        shapely.distance(points_of(np.vstack([probe(each).points for each in marks])), intended)
        for marks in (ink, rough)
    )
    assert ours.mean() < theirs.mean() and ours.max() < theirs.max()
    assert line.is_closed == (kind in ("laps", "arcs", "corners"))


def test_corners_stay_sharp_and_the_rest_is_calm(rng):
    (square,), (curve,) = (clean(ONE_LINE[kind][1](rng)) for kind in ("corners", "flicks"))
    turns = probe(square, 1).turns(2)[2:-2]
    assert np.count_nonzero(np.diff(turns > 1.1)) == 6  # the fourth is at the seam
    assert probe(curve, 2).turns().max() < 0.06


def test_a_fork_keeps_both_arms_on_one_stem(rng):
    x = np.linspace(0, 300, 100)
    arms = [path(*np.column_stack([x, side * 70 * (np.maximum(x - 150, 0) / 150) ** 2])) for side in (1, -1)]
    ink = clean([stroke for arm in arms for stroke in overdrawn(arm, rng, 3, 1.5)])
    first, second = shapes_of(ink)
    assert first.distance(second) < 1
    crossed = [(first | second) & shapely.LineString([(at, -99), (at, 99)]) for at in (60, 270)]
    assert list(shapely.get_num_geometries(crossed)) == [1, 2]


def test_a_line_that_curls_back_to_itself_keeps_its_loop(rng):
    six = np.vstack([path((100, 0), (100, 198)), arc(120, 200, 20, 0.5, -0.25), path((118, 180), (106, 180))])
    (line,) = shapes_of(clean([drawn_along(astray(six, rng, 0.7)) for _ in range(3)]))
    assert line.length == pytest.approx(shapely.LineString(six).length, rel=0.05)


def test_lines_that_are_meant_to_be_two_stay_two(rng):
    assert len(clean([*overdrawn(WAVE, rng, 4, 1), *overdrawn(wave(20, 120), rng, 4, 1)])) == 2
    crossing = [path((0, 0), (240, 60)), path((0, 60), (240, 0))]
    assert shapely.crosses(*shapes_of(clean([each for line in crossing for each in overdrawn(line, rng, 3, 1.5)])))


def test_tidy_strokes_are_left_as_they_are(rng):
    turns = np.linspace(0, 10 * np.pi, 400)
    letters = [[(0, 0), (0, 40)], [(24, 0), (24, 40)], [(0, 20), (24, 20)], [(56, 0), (36, 0), (36, 40), (56, 40)]]
    letters += [[(66, 40), (66, 0), (80, 30), (94, 0), (94, 40)], [(112, 0), (112, 40)], [(105, 12), (121, 12)]]
    pupil = np.column_stack([700 + 0.3 * turns * np.sin(turns), 0.3 * turns * np.cos(turns)])
    tidy = (
        *(drawn_along(path(*letter)) for letter in letters),
        *(drawn_along(wave(0, y, 600)) for y in (100, 112)),
        drawn_along(np.column_stack([200 + 3.5 * turns + 10 * np.sin(turns), 20 * np.cos(turns)])),
        drawn_along(np.column_stack([500 + 2 * turns * np.sin(turns), 300 + 2 * turns * np.cos(turns)])),
        drawn_along(pupil),
        *(drawn_along(path((800, 200), (800 + side, 400))) for side in (-9, 9)),  # a strand of hair
        *(drawn_along(path((x, 200), (x + 20, 200))) for x in range(0, 150, 28)),
        *(drawn_along(np.array([[x, 230.0]])) for x in range(0, 90, 9)),
        *hatched(0, 300, rng, spacing=5),
    )
    assert clean(tidy) == tidy


def test_hatching_goes_evenly_or_not_at_all(rng):
    contour, shading = drawn_along(WAVE), hatched(50, 200, rng)
    assert clean([contour, *shading], simplify=0.8) == (contour,)
    assert clean([contour, *shading], simplify=0.8, hatching=True) == (contour, *shading)


def test_pressure_and_colour_survive(rng):
    swelling = np.linspace(0.2, 1, len(WAVE))
    red = [drawn_along(astray(WAVE, rng, 2), 8, "#cc0000", swelling) for _ in range(3)]
    ink = clean([*red, *overdrawn(WAVE, rng, 3, 1.5)])
    assert [line.colour for line in ink] == ["#cc0000", "#000000"]
    merged, drawn_widths = (line[np.argsort(line[:, 0]), 2] for line in (probe(ink[0]).points, probe(red[0]).points))
    for share in (0.25, 0.7):
        assert merged[int(share * len(merged))] == pytest.approx(drawn_widths[int(share * len(drawn_widths))], rel=0.12)


def test_every_option_has_its_effect(rng):
    passes = overdrawn(WAVE, rng)
    assert clean(passes, simplify=0, specks=0, gaps=0) == tuple(passes)
    apart = [drawn_along(wave(0, y)) for y in (0, 11)]
    assert [len(clean(apart, simplify=amount)) for amount in (0.5, 1)] == [2, 1]
    broken = [drawn_along(path((x, 0), (x + 100, 0))) for x in (0, 115)]
    assert [len(clean(broken, gaps=amount)) for amount in (0.3, 1)] == [2, 1]
    dot = [drawn_along(path((0, 0), (5, 0)))]
    assert [len(clean(dot, specks=amount)) for amount in (0.5, 1)] == [1, 0]
    assert (clean(passes, weight="uniform", line_width=7)[0].controls[:, 2] == 7).all()
    light, firm = clean([drawn_along(WAVE, pressure=0.3), drawn_along(wave(0, 300))], line_width=9)
    assert usual_width(firm) == pytest.approx(9) and usual_width(light) < 6


def test_a_blue_underdrawing_can_be_dropped_or_kept_apart():
    blue, black = drawn_along(RING, colour="#4080ff"), drawn_along(WAVE)
    assert clean([blue, black], underdrawing="drop") == (black,) and clean([blue], underdrawing="drop") == (blue,)
    assert PenRough((blue, black)).ink(CleanOptions(underdrawing="layer"), CancelToken(), True) == (blue,)


def test_overshoots_at_a_corner_are_trimmed(rng):
    sides = [path((0, 100), (215, 100)), path((200, 85), (200, 300))]
    rough = [drawn_along(astray(side, rng, 1)) for side in sides for _ in range(3)]
    assert length(clean(rough)) == pytest.approx(400, abs=6)
    assert length(clean(rough, specks=0, gaps=0)) == pytest.approx(430, abs=8)


@pytest.mark.parametrize("options", [{}, {"line_width": 5, "simplify": 0.9, "gaps": 0.8}])
def test_strokes_elsewhere_change_nothing_whenever_they_were_drawn(options, rng):
    here = [*overdrawn(WAVE, rng), *feathered(RING, rng), *hatched(300, 200, rng)]
    mixed = list(here)
    for stroke in transformed(tuple(overdrawn(RING, rng, 25, size=12)), scaling(3, 3, (2000, 0))):
        mixed.insert(rng.integers(len(mixed)), stroke)
    assert same([line for line in clean(mixed, **options) if line.bounds[0] < 1000], clean(here, **options))


def test_the_result_does_not_depend_on_what_was_tried_or_cancelled_before(rng):
    strokes = (*overdrawn(WAVE, rng, 6, 5), *feathered(RING, rng))
    rough, stopped = PenRough(strokes), CancelToken()
    stopped.set()
    for amount in (0.15, 0.9, 0.4):
        with pytest.raises(Cancelled):
            rough.ink(CleanOptions(simplify=amount), stopped)
        rough.ink(CleanOptions(simplify=amount), CancelToken())
    assert same(rough.ink(CleanOptions(simplify=0.6), CancelToken()), clean(strokes, simplify=0.6))


@given(
    st.lists(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=6), max_size=6),
    st.sampled_from([0.5, 4, 30]),
    st.sampled_from([0, 0.5, 1]),
)
def test_any_scrawl_gives_ink_that_stays_with_it(scrawl, scale, amount):
    strokes = [drawn_along(path(*np.array(points) * scale)) for points in scrawl]
    for line in clean(strokes, simplify=amount, gaps=amount):
        assert (np.abs(probe(line).points[:, :2] - 3 * scale) < 4 * scale + 5).all()


def write_svg(file, strokes, extra="", page='viewBox="0 0 400 300"'):
    lines = (" ".join(f"{x:.2f},{y:.2f}" for x, y in probe(stroke, 4).points[:, :2]) for stroke in strokes)
    paths = "".join(f'<path d="M{line}"/>' for line in lines)
    pen = 'fill="none" stroke="#203080" stroke-width="3"'
    file.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {page}><g {pen}>{paths}{extra}</g></svg>')
    return file


def test_the_command_and_the_api_clean_an_svg_of_strokes_as_strokes(command, tmp_path):
    file = write_svg(tmp_path / "rough.svg", overdrawn(WAVE, np.random.default_rng(0)))
    result = sketchdesk.clean(file)
    (line,) = result.strokes
    assert result.size == read_scan(file).size == (1400, 1050) and line.colour == "#203080"
    assert np.median(probe(line).points[:, 2]) == pytest.approx(10.5, rel=0.05)
    assert command("clean", file, "-o", "ink.svg", "--weight", "uniform")[0] == 0
    assert (tmp_path / "ink.svg").read_text().count("<path") == 1
    assert len(sketchdesk.clean(tmp_path / "ink.svg").strokes) == 1


@pytest.mark.parametrize(
    "page",
    ['width="400" height="300"', 'width="10cm" height="5cm" viewBox="-50,0,400,300"', 'width="4in" height="3in"'],
)
def test_an_svgs_strokes_lie_where_its_picture_has_them(page, tmp_path):
    curves = '<path transform="rotate(9) scale(1.2)" d="M60 200q40-50 80 0a30 20 0 0 1 70 0m20 0c9 30 50 30 60 0"/>'
    file = write_svg(tmp_path / "rough.svg", [drawn_along(WAVE)], curves, page)
    result, scan = sketchdesk.clean(file), read_scan(file)
    assert len(result.strokes) == 3 and result.dpi == scan.dpi
    picture = drawn([replace(line, colour="#000000") for line in result.strokes], result.size)
    assert agreement(picture, Image.fromarray(scan.pixels), 1) > 0.99


@pytest.mark.parametrize(
    "extra",
    [
        '<path d="M9 9h50v50" fill="black"/>',
        '<path d="M9 9h50v50z"/>',
        '<circle cx="50" cy="50" r="20"/>',
        '<path d="M9 9h50" stroke-dasharray="4 4"/>',
        '<path d="M9 9h50" stroke="white"/>',
        '<image width="9" height="9"/>',
    ],
)
def test_any_other_svg_is_cleaned_as_a_picture(extra, tmp_path):
    result = sketchdesk.clean(write_svg(tmp_path / "rough.svg", [drawn_along(WAVE)], extra))
    assert result.document.layers[0].picture and result.strokes
