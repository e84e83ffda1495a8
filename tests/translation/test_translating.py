import json

import numpy as np
import pytest

import sketchdesk
from helpers import BUCKET, doodles, write_ndjson
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.registry import find_model
from sketchdesk.models.weights import load_network
from sketchdesk.translation.normal import share_kept
from sketchdesk.translation.recognition import recognise
from sketchdesk.translation.translator import load_translator
from sketchdesk.translation.words import words_of

SUITCASE = [[(50, 100), (350, 100), (350, 300), (50, 300), (50, 100)], [(160, 100), (165, 55), (235, 55), (240, 100)]]
SOCK = [[(200, 40), (200, 220), (90, 250), (70, 290), (110, 315), (290, 300), (300, 240), (290, 40), (200, 40)]]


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
    assert len(words_of("doodles")) == 345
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
