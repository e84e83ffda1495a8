import json
from pathlib import Path

import numpy as np
import pytest

import sketchdesk
from helpers import BUCKET, doodles, write_ndjson
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import ModelCard
from sketchdesk.models.cycle_gan import CycleSketchGan
from sketchdesk.models.doodler import Doodler
from sketchdesk.models.layers import randomise
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.registry import find_model
from sketchdesk.models.weights import load_network, save_model
from sketchdesk.translation.normal import gaps, share_kept, sizes
from sketchdesk.translation.objects import current_object
from sketchdesk.translation.recognition import recognise
from sketchdesk.translation.topics import SYNONYMS, TOPICS
from sketchdesk.translation.translator import load_translator
from sketchdesk.translation.words import find_word, words_of

SUITCASE = [[(50, 100), (350, 100), (350, 300), (50, 300), (50, 100)], [(160, 100), (165, 55), (235, 55), (240, 100)]]
SOCK = [[(200, 40), (200, 220), (90, 250), (70, 290), (110, 315), (290, 300), (300, 240), (290, 40), (200, 40)]]

RELEASED = Path(__file__).parents[3] / "shared" / "released" / "ghost-apple.safetensors"


def arc(x, y, radius, start=0, end=2 * np.pi):
    angles = np.linspace(start, end, 40)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


FACE = [arc(200, 200, 120), arc(155, 170, 12), arc(245, 170, 12), arc(200, 215, 55, 0.5, np.pi - 0.5)]
HOUSE = [[(100, 200), (100, 350), (300, 350), (300, 200), (100, 200)], [(100, 200), (200, 90), (300, 200)]]
HOUSE += [[(175, 350), (175, 275), (225, 275), (225, 350)]]


def whole_strokes(result):
    return {int(stroke) for stroke, start, end in result.kept if (start, end) == (0, 1)}


def lines(strokes):
    return Polylines.of([np.array(points, float) for points in strokes])


def best_words(drawing):
    judge = load_network(find_model("judge", "recognise"), Recogniser)
    return [judge.words[index] for index in np.argsort(-recognise(judge, [drawing])[0])[:3]]


@pytest.mark.parametrize(
    ("source", "word", "model"),
    [
        (BUCKET, "mug", "doodles"),
        (SUITCASE, "envelope", "doodles"),
        (SOCK, "rollerskates", "doodles"),
        (BUCKET, "cup", "bucket-cup"),
        (SUITCASE, "envelope", "suitcase-envelope"),
        (SOCK, "rollerskates", "sock-rollerskates"),
    ],
)
def test_a_result_is_the_word_and_keeps_the_drawing(source, word, model):
    (result,) = sketchdesk.translate(source, word, model=model).drawings
    assert word in best_words(lines(result))
    assert share_kept(lines(source), lines(result)) > 0.5


def test_doodles_knows_every_word_and_guesses():
    words = words_of("doodles")
    assert len(words) == 345 and set(SYNONYMS) < set(words)
    assert sorted(word for topic in TOPICS.values() for word in topic) == sorted(words)
    assert "bucket" in load_translator().guess(lines(BUCKET))


def test_size_and_place_do_not_matter():
    (near,) = sketchdesk.translate(SUITCASE, "envelope").drawings
    (far,) = sketchdesk.translate([np.array(points) * 64 - 8192 for points in SUITCASE], "envelope").drawings
    assert np.allclose(np.vstack(near) * 64 - 8192, np.vstack(far), atol=1)


def test_seeds_repeat_and_differ():
    first, again, other = (sketchdesk.translate(BUCKET, "cup", seed=seed).stroke5()[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_faithful_keeps_more_than_free():
    def kept(freedom):
        return sum(
            share_kept(lines(source), lines(sketchdesk.translate(source, "cat", freedom=freedom).drawings[0]))
            for source in (BUCKET, SOCK, SUITCASE)
        )

    assert kept(0) > kept(1) + 0.3


def test_the_result_stays_steady_from_stroke_to_stroke():
    translator = load_translator()
    before = translator.translate(lines(SUITCASE[:1]), "envelope")[2]
    after = translator.translate(lines([*SUITCASE[:1], [(300, 280), (310, 285)]]), "envelope", earlier=before)[0]
    assert share_kept(before.lines, after.lines) > 0.9


def test_a_chain_of_live_results_repeats_exactly():
    def chain():
        result, ends = None, []
        for count in range(1, len(FACE) + 1):
            result = load_translator().translate(lines(FACE[:count]), "pig", earlier=result)[0]
            ends.append(result.lines.points.tobytes())
        return ends

    assert chain() == chain() == chain()


def test_a_stray_dot_changes_nothing():
    translator = load_translator()
    before = translator.translate(lines(BUCKET), "mug")[0]
    after = translator.translate(lines([*BUCKET, [(900, 900), (901, 901)]]), "mug", earlier=before)[0]
    assert min(share_kept(before.lines, after.lines), share_kept(after.lines, before.lines)) > 0.95


def test_a_face_that_becomes_a_cat_keeps_its_eyes_and_smile_and_gains_ears():
    result = load_translator().translate(lines(FACE), "cat")[0]
    assert whole_strokes(result) >= {1, 2, 3} and "cat" in best_words(result.lines)
    above = result.added.points[np.hypot(*(result.added.points - 200).T) > 140]
    above = above[above[:, 1] < 140]
    assert (above[:, 0] < 200).any() and (above[:, 0] > 200).any()


@pytest.mark.parametrize("word", ["owl", "castle", "car"])
def test_strokes_are_cut_only_at_corners_and_leave_no_crumbs(word):
    corners = np.vstack(HOUSE)
    for result in load_translator().translate(lines(HOUSE), word):
        kept = result.source.cut(result.kept)
        if len(kept):
            assert gaps(kept.points[[*kept.first, *kept.last]], corners).min(1).max() < 10
            assert sizes(kept).min() > 30


def test_pinned_strokes_stay_whole():
    for result in load_translator().translate(lines(BUCKET), "fish", pinned=[2]):
        assert 2 in whole_strokes(result) and len(result.added)


def test_keep_all_only_adds(command, tmp_path):
    source = write_ndjson(tmp_path / "in.ndjson", [BUCKET])
    assert command("translate", source, "-o", "out.ndjson", "--to", "owl", "--keep-all", "--device", "cpu")[0] == 0
    strokes = [np.array(stroke).T for stroke in json.loads((tmp_path / "out.ndjson").read_text())["drawing"]]
    assert len(strokes) > len(BUCKET) and share_kept(lines(BUCKET), lines(strokes[: len(BUCKET)]), 10) == 1


def test_a_drawing_that_is_its_word_comes_back_unharmed():
    (result,) = sketchdesk.translate(HOUSE, "house").drawings
    assert len(result) == len(HOUSE) and all(map(np.allclose, result, HOUSE, strict=True))


def test_results_stay_on_the_page():
    for result in load_translator().translate(lines([arc(62, 62, 60)]), "sun", page=(0, 0, 500, 500)):
        assert result.lines.points.min() > -1e-6


def test_the_object_in_hand_is_found_in_a_scene():
    house, sun, slip = (
        [[0, 100, 200, 300], [0, 0, 200, 100]],
        [[600, 0, 700, 100], [710, 45, 740, 55]],
        [[400, 400, 402, 401]],
    )
    assert np.flatnonzero(current_object(np.array(house + sun))).tolist() == [2, 3]
    assert np.flatnonzero(current_object(np.array(house + sun + slip))).tolist() == [2, 3]
    assert np.flatnonzero(current_object(np.array([*house, *sun, [80, 200, 120, 300]]))).tolist() == [0, 1, 4]


def test_a_drawing_with_too_much_detail_is_reduced_to_its_main_shapes():
    hatching = [[(x, y), (x + 8, y + 8)] for x in range(110, 290, 12) for y in range(210, 340, 12)]
    result = load_translator().translate(lines(HOUSE + hatching), "church")[0]
    assert result.is_reduced and share_kept(lines(HOUSE), result.lines) > 0.5


@pytest.mark.parametrize(
    ("name", "kind", "sizes"),
    [
        ("doodler", Doodler, {"points": 12, "picker": {"side": 16, "channels": [2] * 4}}),
        ("cycle-sketch-gan", CycleSketchGan, {"points": 50, "scales": [0.2, 0.2]}),
    ],
)
def test_networks_of_version_1_still_translate(name, kind, sizes, tmp_path):
    sizes = {"words": ["box", "ring"], "width": 32, "layers": 1, **sizes}
    randomise(network := kind(**sizes), 0)
    for key, bias in network.state_dict().items():
        if key.endswith("head.bias") and len(bias) in (3, 8):
            bias[Pen.DOWN - 3] = 9  # so that an untrained one draws
    save_model(tmp_path / "old.safetensors", network, ModelCard("translate", {"name": name, **sizes}))
    assert lines(sketchdesk.translate(BUCKET, "ring", model="old.safetensors").drawings[0]).lengths.sum() > 100


@pytest.mark.skipif(not RELEASED.exists(), reason="needs the released model")
def test_a_released_model_still_translates():
    assert "apple" in best_words(lines(sketchdesk.translate(FACE, "apple", model=RELEASED).drawings[0]))


@pytest.mark.parametrize("model", ["doodles", "bucket-cup"])
@pytest.mark.parametrize(
    "source",
    [
        [[(5, 5)]],
        [[(5, 5), (5, 5)]],
        [[(0, 0)], [(9, 9)]],
        [[(0, 0), (100, 0)]],
        [np.cumsum(np.random.default_rng(0).normal(size=(5000, 2)), 0)],
        np.random.default_rng(0).random((2500, 2, 2)),
    ],
    ids=["dot", "still", "dots", "line", "long", "many"],
)
def test_odd_drawings_give_a_drawing_nearby(source, model):
    (result,) = sketchdesk.translate(source, "cup", model=model).drawings
    points, given = np.vstack(result), np.vstack(source)
    assert np.ptp(points, axis=0).min() > 0
    assert np.abs(points - given.mean(0)).max() < 4 * (np.ptp(given, axis=0).max() or 100)


def test_words_are_forgiving_and_suggest():
    assert sketchdesk.translate(BUCKET, "Coffee-Cup").sketches[0].word == "coffee cup"
    assert [find_word(word, words_of("doodles")) for word in ("kitten", "automobile", "owls")] == ["cat", "car", "owl"]
    with pytest.raises(SketchDeskError, match="try envelope"):
        sketchdesk.translate(BUCKET, "envelop")
    with pytest.raises(SketchDeskError, match="try bucket, cup"):
        sketchdesk.translate(BUCKET, "cat", model="bucket-cup")


def test_the_command_gives_one_result_for_each_input_in_order(command, tmp_path):
    source = write_ndjson(tmp_path / "in.ndjson", [BUCKET, [], [np.array(points) + 5000 for points in BUCKET]])
    status, _, errors = command("translate", source, "-o", "out.ndjson", "--to", "cup")
    first, empty, far = map(json.loads, (tmp_path / "out.ndjson").read_text().splitlines())
    assert status == 0 and "1 of 3 drawings have no strokes" in errors
    assert (first["word"], first["key_id"], empty["drawing"]) == ("cup", "0", [])
    assert first["drawing"][0][0][0] < 1000 < far["drawing"][0][0][0]
    assert command("translate", source, "-o", "out.svg", "--to", "cup")[1].split() == [
        "out-1.svg",
        "out-2.svg",
        "out-3.svg",
    ]


def test_the_command_replaces_nothing_unasked(command, tmp_path):
    source = write_ndjson(tmp_path / "in.ndjson", [BUCKET])
    (tmp_path / "taken.ndjson").write_text("mine")
    before = source.read_text()
    assert "never replaced" in command("translate", source, "-o", source, "--to", "cup", "--overwrite")[2]
    assert "--overwrite" in command("translate", source, "-o", "taken.ndjson", "--to", "cup")[2]
    assert (source.read_text(), (tmp_path / "taken.ndjson").read_text()) == (before, "mine")


def test_evaluate_reports_each_direction(command, tmp_path):
    (folder := tmp_path / "words").mkdir()
    write_ndjson(folder / "square.ndjson", doodles("box"))
    write_ndjson(folder / "circle.ndjson", doodles("ring"))
    status, output, _ = command("evaluate", "translation", folder, "--pair", "square", "circle", "--sheet", "sheet.png")
    scores = json.loads(output.splitlines()[-1])
    assert status == 0 and "circle to square, half drawn" in output and (tmp_path / "sheet.png").exists()
    assert (
        scores["finished"]["ratio"] >= 0.5 and scores["finished"]["stuck"] == 0 and 0.1 < scores["finished"]["kept"] < 1
    )
