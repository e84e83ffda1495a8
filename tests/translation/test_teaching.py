import json

import numpy as np
import pytest

import sketchdesk
from helpers import BUCKET, drawn, stroke, write_ndjson
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.translation import taught
from sketchdesk.translation.normal import normalised, share_kept


def totems(count=3):
    """Two posts that do not touch, with a bar across each."""
    rng = np.random.default_rng(0)
    parts = [(80, 40), (80, 360)], [(320, 40), (320, 360)], [(30, 120), (130, 120)], [(270, 280), (370, 280)]
    return [[np.array(points) + rng.normal(0, 6, (2, 2)) for points in parts] for _ in range(count)]


def test_a_taught_word_is_drawn_at_once_and_can_be_forgotten(command, tmp_path):
    examples = write_ndjson(tmp_path / "totems.ndjson", totems())
    assert command("teach", "Totem Pair", examples)[1] == command("teach")[1] == "Totem Pair  (3 examples)\n"
    (result,) = sketchdesk.translate([[(0, 0), (0, 200)], [(150, 0), (150, 200)]], "totem-pair").drawings
    assert share_kept(*(normalised(Polylines.of(each)) for each in (totems()[0], result)), 2) > 0.9
    assert command("teach", "totem pair", "--forget")[0] == 0
    with pytest.raises(SketchDeskError, match="cannot draw"):
        sketchdesk.translate(BUCKET, "totem pair")


def test_the_moves_between_the_lines_of_a_picture_are_never_drawn(tmp_path):
    for index, drawing in enumerate(totems()):
        drawn([stroke(points, 3) for points in drawing]).save(tmp_path / f"{index}.png")
    assert sketchdesk.teach("totems", *sorted(tmp_path.glob("*.png"))) == 3
    for learnt, drawing in zip(taught.lessons()["totems"].drawings, totems(), strict=True):
        assert share_kept(learnt, normalised(Polylines.of(drawing))) > 0.99


def test_examples_add_up_and_repeats_do_not_count():
    with pytest.raises(SketchDeskError, match="has 1"):
        sketchdesk.teach("totems", *totems(1) * 3)
    assert not taught.lessons()
    assert (sketchdesk.teach("totems", *totems()), sketchdesk.teach("TOTEMS", *totems(5))) == (3, 5)


@pytest.mark.parametrize("word", ["../../up", "CON", "猫", "?"])
def test_any_name_is_stored_safely(word, tmp_path):
    sketchdesk.teach(word, *totems())
    (stored,) = tmp_path.rglob("*.json")
    assert stored.parent.name == "words" and json.loads(stored.read_text())["format_version"] == 1
    assert sketchdesk.translate(BUCKET, word).sketches[0].word == word


@pytest.mark.parametrize(("text", "cause"), [("{", "is damaged"), ('{"format_version": 2}', "newer SketchDesk")])
def test_an_unreadable_word_is_named_and_spoils_nothing(text, cause, command, tmp_path):
    sketchdesk.teach("totems", *totems())
    (stored,) = tmp_path.rglob("*.json")
    stored.write_text(text)
    assert cause in command("teach")[2] and sketchdesk.translate(BUCKET, "mug").drawings[0]
    with pytest.raises(SketchDeskError, match=cause):
        sketchdesk.teach("totems", *totems())
    assert stored.read_text() == text
