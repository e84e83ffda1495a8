import cv2
import numpy as np
import pytest
import torch
from PIL import Image

import sketchdesk
from helpers import agreement, face, ink_of, is_inked, on_other_papers, pencil_page
from sketchdesk.cleanup import tiles
from sketchdesk.cleanup.page import paper
from sketchdesk.drawing.cutting import probe
from sketchdesk.drawing.edges import is_uniform
from sketchdesk.drawing.ink import Solid, Stroke
from sketchdesk.errors import Cancelled, CancelToken
from sketchdesk.models.registry import find_model
from sketchdesk_resources import SAMPLE_PAGE

BOX = [(60, 60), (340, 60), (340, 340), (60, 340), (60, 60)]


def length(result):
    return sum(probe(mark).lengths[0] for mark in result.strokes if isinstance(mark, Stroke))


def test_the_sample_becomes_black_lines_with_solid_eyes():
    result = sketchdesk.clean(face())
    pixels = np.asarray(result.image())
    assert result.size == (480, 440)
    assert 0.02 < np.mean(pixels < 128) < 0.12
    assert np.mean((pixels > 40) & (pixels < 215)) < np.mean(pixels <= 40) * 1.5
    solids = [mark for mark in result.strokes if isinstance(mark, Solid)]
    assert is_inked(solids, 170, 275) and is_inked(solids, 310, 275)


def test_a_bundle_of_strokes_becomes_one_line():
    rng = np.random.default_rng(0)
    x = np.linspace(40, 360, 30)
    passes = [
        np.column_stack([x, 200 + 60 * np.sin(x / 70) + 2 * np.sin(x / 25 + rng.uniform(0, 7))]) for _ in range(5)
    ]
    (line,) = sketchdesk.clean(pencil_page(passes, darkness=110)).strokes
    assert probe(line).lengths[0] == pytest.approx(np.hypot(*np.diff(passes[0], axis=0).T).sum(), rel=0.06)


@pytest.mark.parametrize("slant", [0, 25, 60])
def test_two_lines_that_cross_are_two_strokes(slant):
    page = pencil_page([[(40, 200), (360, 200)], [(200 - slant, 100), (200 + slant, 300)]], darkness=170)
    lengths = sorted(probe(mark).lengths[0] for mark in sketchdesk.clean(page).strokes if isinstance(mark, Stroke))
    assert lengths == pytest.approx([np.hypot(200, 2 * slant), 320], rel=0.03)


def test_a_box_stays_closed_and_straight():
    result = sketchdesk.clean(pencil_page([BOX]))
    assert cv2.connectedComponents((~ink_of(result.image())).astype(np.uint8), connectivity=4)[0] == 3
    points = np.vstack([probe(mark).points[:, :2] for mark in result.strokes])
    assert np.abs(np.abs(points - 200.5).max(1) - 140).max() < 1.2


@pytest.mark.parametrize("noise", [0, 2, 8])
def test_blank_paper_stays_blank(noise):
    light = np.linspace(170, 240, 700) + np.random.default_rng(0).normal(0, noise, (500, 700))
    result = sketchdesk.clean(light.clip(0, 255).astype(np.uint8))
    assert result.is_blank
    assert np.asarray(result.image()).min() == 255


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 2), (17, 17), (3, 9000)])
def test_odd_sizes_work(shape):
    pixels = np.random.default_rng(0).integers(0, 256, shape).astype(np.uint8)
    assert sketchdesk.clean(pixels).image().size == shape[::-1]


def test_simplify_goes_from_more_lines_to_fewer():
    most, usual, fewest = (length(sketchdesk.clean(face(), simplify=amount)) for amount in (0, 0.5, 1))
    assert most > usual > fewest > 0.5 * usual


def test_line_width_and_weight():
    result = sketchdesk.clean(face(), line_width=5, weight="uniform")
    strokes = [mark for mark in result.strokes if isinstance(mark, Stroke)]
    assert all(is_uniform(mark) and mark.controls[0, 2] == pytest.approx(5, rel=0.01) for mark in strokes)
    assert not all(is_uniform(mark) for mark in sketchdesk.clean(face()).strokes if isinstance(mark, Stroke))


def test_line_width_in_millimetres(rough):
    (first, *_) = (
        mark
        for mark in sketchdesk.clean(rough, line_width_mm=0.254, weight="uniform").strokes
        if isinstance(mark, Stroke)
    )
    assert first.controls[0, 2] == pytest.approx(3, rel=0.01)
    with pytest.raises(sketchdesk.SketchDeskError, match="no resolution"):
        sketchdesk.clean(np.asarray(face()), line_width_mm=0.3)


def test_gaps_and_specks():
    page = pencil_page(
        [[(40, 100), (192, 100)], [(206, 100), (360, 100)], [(40, 300), (360, 300)], [(200, 200), (204, 203)]],
        darkness=190,
    )
    assert not is_inked(sketchdesk.clean(page, gaps=0).strokes, 199, 100, 1)
    assert is_inked(sketchdesk.clean(page, gaps=1).strokes, 199, 100, 1)
    assert is_inked(sketchdesk.clean(page).strokes, 202, 201)
    assert not is_inked(sketchdesk.clean(page, specks=1).strokes, 202, 201)


def test_hatching_is_dropped_unless_asked_for():
    hatching = [[(x, 120), (x + 50, 260)] for x in range(100, 220, 5)]
    page = pencil_page([BOX, *hatching], darkness=[170] + [45] * len(hatching))
    assert length(sketchdesk.clean(page)) < 1300
    assert length(sketchdesk.clean(page, hatching=True)) > 3000


PAPERS = on_other_papers(np.asarray(face().convert("L")))


@pytest.mark.parametrize("name", PAPERS)
def test_real_paper_gives_the_ink_of_the_plain_page(name):
    result = sketchdesk.clean(PAPERS[name])
    assert agreement(sketchdesk.clean(face()).image(), result.image()) > 0.95


def test_an_eye_keeps_its_highlight():
    ink = ink_of(sketchdesk.clean(SAMPLE_PAGE).image())
    for x in (530, 740):
        _, parts = cv2.connectedComponents((~ink[425:535, x - 50 : x + 50]).astype(np.uint8))
        assert ink[490, x] and parts.max() == 2  # the face around it, and the highlight


def test_the_artists_straight_lines_survive_on_squared_paper():
    y, x = np.mgrid[:400, :400]
    page = pencil_page([BOX]) * np.where((y % 20 == 10) | (x % 20 == 10), 0.87, 1)
    assert length(sketchdesk.clean(page.astype(np.uint8))) == pytest.approx(4 * 280, rel=0.03)


@pytest.mark.parametrize("pencil", [(0.9, 0.5, 0.1), (0.1, 0.8, 0.8)])
def test_an_underdrawing_is_kept_dropped_or_given_a_layer(pencil):
    under = 1 - pencil_page([[(30, 200), (370, 230)], [(200, 30), (230, 370)]], darkness=190)[..., None] / 240
    page = (pencil_page([BOX])[..., None] * (1 - under * pencil)).clip(0, 255).astype(np.uint8)
    assert is_inked(sketchdesk.clean(page).strokes, 143, 210)
    dropped = sketchdesk.clean(page, underdrawing="drop")
    assert length(dropped) == pytest.approx(4 * 280, rel=0.05)
    _, layer, _ = sketchdesk.clean(page, underdrawing="layer").document.layers
    assert is_inked([Stroke(mark.controls) for mark in layer.marks], 143, 210) and not is_inked(layer.marks, 120, 60)
    assert np.argmax(list(bytes.fromhex(layer.marks[0].colour[1:]))) == np.argmin(pencil)


def test_dropping_colour_spares_a_drawing_that_is_all_colour():
    page = PAPERS["blue pencil"]
    assert agreement(sketchdesk.clean(page).image(), sketchdesk.clean(page, underdrawing="drop").image()) > 0.99


def test_a_photographed_page_is_found_and_straightened():
    corners = np.float32([[130, 90], [620, 120], [660, 560], [90, 540]])
    warp = cv2.getPerspectiveTransform(np.float32([[0, 0], [480, 0], [480, 440], [0, 440]]), corners)
    photo = cv2.warpPerspective(np.asarray(face()), warp, (760, 640), borderValue=(110, 75, 50))
    assert agreement(sketchdesk.clean(face()).image(), sketchdesk.clean(photo, straighten=True).image(), 4) > 0.93
    assert sketchdesk.clean(face(), straighten=True).size == (480, 440)


@pytest.fixture
def dark():
    return paper.channels(paper.darkness(np.asarray(face().convert("L"))))


def test_tiles_leave_no_seams(dark):
    whole, tiled = (
        tiles.find_ink(dark, find_model("ink", "cleanup"), "cpu", CancelToken(), size) for size in (1024, 128)
    )
    assert np.abs(whole.line - tiled.line).max() < 0.08


def test_a_cancelled_job_stops(dark):
    (cancel := CancelToken()).set()
    with pytest.raises(Cancelled):
        tiles.find_ink(dark, find_model("ink", "cleanup"), "cpu", cancel)


def test_a_gpu_out_of_memory_gets_smaller_tiles_and_then_the_cpu(dark, monkeypatch):
    tried, run, network = [], tiles._run, tiles._network

    def short_of_memory(loaded, page, tile, cancel):
        tried.append((loaded is None, tile))
        if loaded is None:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return run(loaded, page, tile, cancel)

    monkeypatch.setattr(tiles, "choose_device", torch.device)
    monkeypatch.setattr(tiles, "_network", lambda *key: network(*key) if key[-1].type == "cpu" else None)
    monkeypatch.setattr(tiles, "_run", short_of_memory)
    assert tiles.find_ink(dark, find_model("ink", "cleanup"), "cuda", CancelToken()).line.max() > 0.8
    assert tried == [(True, 1536), (True, 768), (True, 384), (True, 192), (False, 1536)]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_cuda_agrees_with_the_cpu():
    assert agreement(*(sketchdesk.clean(face(), device=device).image() for device in ("cpu", "cuda")), 1) > 0.99


@pytest.mark.parametrize(
    "options",
    [
        {"simplify": 2},
        {"simplify": float("nan")},
        {"line_width": 0},
        {"weight": "bold"},
        {"model": "nib"},
        {"model": "doodles"},
        {"device": "tpu"},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(sketchdesk.SketchDeskError, match=next(iter(options))):
        sketchdesk.clean(face(), **options)


def test_a_result_never_replaces_its_source(rough):
    before = rough.read_bytes()
    (link := rough.with_name("link.png")).symlink_to(rough)
    for source in (rough, Image.open(rough)):
        with pytest.raises(sketchdesk.SketchDeskError, match="source"):
            sketchdesk.clean(source).save(link)
    assert rough.read_bytes() == before
