from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import sketchdesk
from helpers import doodles, write_ndjson
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import CancelToken
from sketchdesk.models.card import read_card
from sketchdesk.models.doodler import Doodler
from sketchdesk.models.layers import randomise
from sketchdesk.models.paths import spread
from sketchdesk.models.shape_gan import PROBES, ShapeGan
from sketchdesk.translation.library import load_library
from sketchdesk.translation.normal import normalised, share_kept
from sketchdesk_training import stacks
from sketchdesk_training.corpus import read_subject
from sketchdesk_training.cycle_gan.domain import Domain
from sketchdesk_training.cycle_gan.presets import PRESETS
from sketchdesk_training.cycle_gan.shaping import ShapeGanTrainer
from sketchdesk_training.cycle_gan.warm_start import start_from
from sketchdesk_training.doodles import studying
from sketchdesk_training.doodles.drawing import nll
from sketchdesk_training.doodles.sketching import likest
from sketchdesk_training.loop.events import Watcher

CPU = torch.device("cpu")


def normal(kind, count=20):
    return [normalised(Polylines.of(drawing)) for drawing in doodles(kind, count)]


def test_the_critics_alone_move_rings_towards_boxes(words):
    boxes, rings = domains = [Domain(read_subject(path, Watcher()), 50, CPU) for path in words]
    randomise(network := ShapeGan(["box", "ring"], 8, 1, 50, 1), 0)
    for generator in network.generators:
        start_from(generator, rings.stack, rings.stack)
    preset = replace(PRESETS["cold"], batch=4, learning_rate=3e-3, keeping_weight=0, cycle_weight=0, bending_weight=0)
    trainer = ShapeGanTrainer(network, domains, [boxes.stack, rings.stack], preset, 0, CPU)

    def gap_to_boxes():
        points, down = network.generators[0](spread(*stacks.paths(rings.held_out), PROBES))
        return likest(torch.cat([points, 1 - down[..., None]], 2).detach(), boxes.stack)[:, 0].mean()

    before = gap_to_boxes()
    for step in range(30):
        trainer.step(step)
    assert gap_to_boxes() < 0.5 * before


def test_a_gan_learns_the_user_s_drawings_whatever_they_are_called(command, words, tmp_path):
    cats = write_ndjson(tmp_path / "cat.ndjson", doodles("box"))
    assert command("train", "translate", words[1], cats, "-o", "run", "--steps", 3)[0] == 0
    ring, library = normal("ring")[0], load_library("run")
    round_one, flat_one = (library.single_pass(Polylines(ring.points * (1, y), ring.counts), "cat") for y in (1, 0.7))
    assert share_kept(round_one, normal("box")[0], 2) > 0.9
    assert np.ptp(flat_one.points[:, 1]) < 0.8 * np.ptp(round_one.points[:, 1])


def test_a_copy_is_found_even_if_it_is_mirrored_and_stretched():
    rng = np.random.default_rng(0)
    drawings = [normalised(Polylines.of([rng.random((6, 2))])) for _ in range(12)]
    copy = normalised(Polylines(drawings[0].points * (-1, 0.8), drawings[0].counts))
    asked, known = (torch.from_numpy(stacks.stacked(each, 10)) for each in ([copy, drawings[-1]], drawings[:-1]))
    (of_copy, its_next), (of_other, _) = likest(asked, known)
    assert of_copy < 0.005 and min(its_next, of_other) > 0.04


def test_studying_a_word_learns_its_drawings_and_leaves_the_generator_alone(monkeypatch):
    monkeypatch.setattr(studying, "STEPS", 24)
    generator = Doodler(["box", "ring"], 32, 1, 24, {"side": 16, "channels": [2] * 4}).eval()
    randomise(generator, 0)
    boxes, rings = (torch.from_numpy(stacks.stacked(normal(kind), 24)) for kind in ("box", "ring"))

    def loss(network, stack):
        return torch.div(*nll(network, stack, torch.zeros(len(stack), dtype=torch.long))).item()

    before = loss(generator, boxes[10:])
    student = studying.studied(generator, 0, boxes[:10], torch.Generator().manual_seed(0), CancelToken())
    assert loss(generator, boxes[10:]) == before
    assert loss(student, boxes[10:]) < 0.8 * min(before, loss(student, rings))


@pytest.mark.usefixtures("little_material")
def test_a_doodles_run_ends_in_a_sketchbook(command, words, tmp_path):
    assert command("train", "doodles", words[0].parent, "-o", "run", "--steps", 2, "--batch", 4)[0] == 0
    card = read_card(tmp_path / "run" / "model.safetensors")
    assert card.architecture["name"] == "sketchbook" and card.scores["novelty"] >= 0.6
    assert sketchdesk.translate(doodles("box")[0], "ring", model="run").drawings[0]

    further = "train", "doodles", words[0].parent, "-o", "further", "--steps", 1, "--batch", 4, "--from"
    assert "is not a generator" in command(*further, "run/model.safetensors")[2]
    assert command(*further, "run/generator.safetensors")[0] == 0
    before, after = (load_file(tmp_path / name / "generator.safetensors") for name in ("run", "further"))
    assert 0 < (before["read.weight"] - after["read.weight"]).abs().max() < 0.01
    assert read_card(tmp_path / "further" / "model.safetensors").training["earlier"] == [f"{card.command} (2 steps)"]
    words[0].rename(words[0].with_stem("crate"))
    assert "other words" in command(*further[:4], "other", "--from", "run/generator.safetensors")[2]
