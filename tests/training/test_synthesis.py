from dataclasses import replace

import cv2
import numpy as np
import pytest

from helpers import drawn, stroke
from sketchdesk.cleanup.page import paper
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.models.planes import Channel, Plane
from sketchdesk_training.synthesis import regions
from sketchdesk_training.synthesis.art import quadratics
from sketchdesk_training.synthesis.layout import STEP
from sketchdesk_training.synthesis.library import LETTERING_EVERY, Library, generate, vectorise
from sketchdesk_training.synthesis.roughen import cut_into_pieces, roughen
from sketchdesk_training.synthesis.style import published_style
from sketchdesk_training.synthesis.synthesiser import Synthesiser


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    cache = tmp_path_factory.mktemp("art")
    return Library([generate(index, cache) for index in range(LETTERING_EVERY)])


@pytest.mark.parametrize("as_published", [False, True])
def test_pages_are_seeded_and_their_targets_lie_on_the_pencil(library, as_published):
    synthesiser = Synthesiser(library, as_published=as_published)
    pages = [synthesiser.page(seed) for seed in range(80)]
    assert np.array_equal(pages[3].rough, synthesiser.page(3).rough)
    contrasts = []
    for page in pages:
        assert 0 <= page.planes.min() <= page.planes.max() < 1.001
        ink, line, solid = page.planes[: Plane.HATCHING]
        assert (solid <= ink + 1e-5).all()
        if line.sum() > 100:
            dark = paper.channels(paper.darkness(page.rough))[..., Channel.DARK]
            contrasts.append(dark[line > 0.8].mean() - dark[line == 0].mean())
            assert ink[line > 0.9].mean() > 0.7
    assert min(contrasts) > 0.05 and np.median(contrasts) > 0.4
    kinds = Plane.RULING if as_published else len(Plane)
    assert min(sum(page.planes[plane].any() for page in pages) for plane in range(kinds)) > 3
    assert any(page.rough.ndim == 3 for page in pages) != as_published


def test_raster_and_svg_art_vectorise_alike(tmp_path):
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400"><path d="M50 50H350V350" fill="none" stroke="#000" stroke-width="3"/></svg>'
    )
    drawn([stroke([(50, 50), (350, 50), (350, 350)], 3)]).save(tmp_path / "a.png")
    for name in ("a.svg", "a.png"):
        art = Library([vectorise(tmp_path / name, name, tmp_path)])[0]
        assert art.spans.lengths / art.extent == pytest.approx([1, 1], abs=0.02)


def test_quadratics_follow_the_cubics():
    arc = stroke(100 * np.column_stack([np.cos(angles := np.linspace(0, 3, 60)), np.sin(angles)]))
    controls, _ = quadratics([arc])
    middles = (controls[:, 0] + 2 * controls[:, 1] + controls[:, 2]) / 4
    assert np.hypot(middles[:, 0], middles[:, 1]) == pytest.approx(100, abs=1)


def straight_lines(count, length):
    x = np.arange(0, length, STEP)
    return Polylines.of([np.column_stack([x, *np.tile([0, 1, 90, 1e4, 0], (len(x), 1)).T])] * count)


def test_pieces_and_passes_are_poisson_and_at_least_one():
    rng = np.random.default_rng(0)
    line, repeat, start, _ = cut_into_pieces(straight_lines(3000, 10), published_style(rng), rng)
    expected = 3 + np.exp(-3)
    assert (start == 0).sum() / 3000 == pytest.approx(expected, rel=0.03)
    assert len(line) / (start == 0).sum() == pytest.approx(expected, rel=0.03)
    assert set(line[repeat == 0]) == set(range(3000))


@pytest.mark.parametrize("length", [20, 400])
def test_control_points_move_by_the_logarithm_of_length(length):
    rng = np.random.default_rng(0)
    style = replace(published_style(rng), alpha=0.4, pieces=0, passes=0)
    ends = roughen(straight_lines(600, length), style, 256, rng).marks.positions.reshape(600, -1)[:, 0]
    assert ends.imag.std() == pytest.approx(0.4 * np.log(length), rel=0.1)


def test_regions_do_not_leak_through_a_small_gap():
    mask = cv2.rectangle(np.zeros((100, 100), np.uint8), (20, 20), (80, 80), 1, 2)
    mask[48:51, 15:25] = 0
    labels, _ = regions.find_regions(mask)
    assert labels[50, 50] == labels[30, 70] != labels[5, 5]
