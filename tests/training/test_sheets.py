from pathlib import Path

import numpy as np

from sketchdesk.models.card import read_card
from sketchdesk.models.catalogue import load_model
from sketchdesk.models.planes import Surround
from sketchdesk_training.cache import cached
from sketchdesk_training.sheets.drawn import thumbnail
from sketchdesk_training.sheets.scenes import HEIGHT, WIDTH, Scenes


def test_scenes_follow_their_seed_and_hold_each_kind_of_answer(rough, tmp_path):
    scenes = Scenes([cached(tmp_path, "art", lambda: thumbnail(rough))])
    made = np.stack([scenes([0, index]) for index in range(60)])
    assert made.shape == (60, HEIGHT, WIDTH, 3 + len(Surround))
    assert np.array_equal(made[7], scenes([0, 7]))
    desk, binding = (made[..., 3:] > 127).mean((1, 2)).T
    assert desk.max() < 0.9 and 0.2 < np.mean(desk > 0.02) < 0.8 and np.mean(desk == 0) > 0.15
    assert 0.15 < np.mean(binding > 0) < 0.6


def test_the_command_trains_a_sheet_finder(command, lines, monkeypatch):
    monkeypatch.setattr("sketchdesk_training.sheets.trainer.VALIDATION_SCENES", 4)
    status, output, _ = command("train", "sheets", lines, "-o", "run", "--steps", 3)
    card = read_card(model := Path(output.strip()))
    assert status == 0 and (card.task, card.training["steps"]) == ("sheet", 3)
    answer = load_model(model).probabilities(np.full((64, 96, 3), 200, np.uint8))
    assert answer.shape == (len(Surround), 64, 96) and np.isfinite(answer).all()
