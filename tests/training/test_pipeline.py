import errno
import json
import os
import socket
import subprocess
import sys
from contextlib import closing

import cv2
import numpy as np
import pytest
import safetensors.torch
import scipy.linalg
import torch
from PIL import Image

import sketchdesk
from helpers import agreement, pencil_page
from sketchdesk.models.card import read_card
from sketchdesk_training.cleanup.batches import Batches, Synthetic
from sketchdesk_training.cleanup.presets import Crops
from sketchdesk_training.cleanup.trainer import CleanupTrainer
from sketchdesk_training.evaluation.fid import frechet_distance
from sketchdesk_training.evaluation.matching import score_page
from sketchdesk_training.munit.conversion import lines_stayed
from sketchdesk_training.munit.networks import adain
from sketchdesk_training.synthesis.library import Library, generate
from sketchdesk_training.synthesis.synthesiser import Synthesiser

pytestmark = pytest.mark.usefixtures("little_material")


def card_of(folder):
    return read_card(folder / "model.safetensors")


@pytest.mark.parametrize(
    ("folders", "data"),
    [
        (["--lines", "inks"], "3 clean drawings"),
        (["--roughs", "roughs"], "3 roughs inked by the model"),
        (["--lines", "inks", "--roughs", "roughs"], "3 real pairs"),
    ],
)
def test_any_folder_serves(command, lines, folders, data, tmp_path):
    assert command("train", "cleanup", *folders, "-o", "run", "--steps", 2)[0] == 0
    assert data in card_of(tmp_path / "run").data


def test_drawings_that_only_share_a_name_are_no_pair(command, lines, tmp_path):
    (lines / "0.png").replace(lines / "1.png")
    errors = command("train", "cleanup", "--lines", lines, "--roughs", "roughs", "-o", "run", "--steps", 1)[2]
    assert "1.jpg: as a pair" in errors and "1 real pairs" in card_of(tmp_path / "run").data


def test_the_cleaning_paper_s_preset_takes_real_steps_at_full_size(command, lines, tmp_path, monkeypatch):
    monkeypatch.setattr("sketchdesk_training.munit.conversion.PAGES_PER_FILE", 1)
    monkeypatch.setattr("sketchdesk_training.loop.run.save_checkpoint", lambda *_: None)  # each would be gigabytes
    # The networks are of full size. Pages that were too would take minutes on a small machine.
    monkeypatch.setattr("sketchdesk_training.cleanup.pipeline._crops", lambda *_: Crops(96, 1))
    for module in ("pages", "pipeline", "real_pages"):
        monkeypatch.setattr(f"sketchdesk_training.cleanup.{module}.SIDE", 128)
    arguments = "--lines", lines, "--roughs", "roughs", "--preset", "paper", "--steps", 2
    assert command("train", "cleanup", *arguments, "-o", "run")[0] == 0
    munit, spade = card_of(tmp_path / "run" / "munit"), card_of(tmp_path / "run")
    assert (munit.architecture["width"], munit.architecture["layers"], munit.training["steps"]) == (64, 4, 1)
    assert (spade.architecture["channels"][-1], spade.training["steps"]) == (1024, 1)
    assert np.isfinite(json.loads((tmp_path / "run" / "metrics.jsonl").read_text())["critic_loss"])


def test_a_spade_model_learns_to_clean(command, lines):
    assert (
        command("train", "cleanup", "--lines", lines, "--preset", "spade", "--steps", 90, "--batch", 2, "-o", "run")[0]
        == 0
    )
    rough = lines.parent / "roughs" / "0.jpg"
    assert agreement(sketchdesk.clean(rough, model="run", simplify=0.2).image(), Image.open(lines / "0.png")) > 0.8


def test_the_translation_paper_s_preset_takes_real_steps_at_full_size(command, words, tmp_path):
    assert command("train", "translate", *words, "--preset", "paper", "--steps", 2, "--batch", 2, "-o", "run")[0] == 0
    card = card_of(tmp_path / "run")
    assert [card.architecture[size] for size in ("width", "layers", "points")] == [256, 12, 50]
    assert card.training["steps"] == 2 and np.isfinite(card.scores["held_out_loss"])


def test_two_processes_train_one_model(command, words, tmp_path):
    arguments = ["train", "translate", *map(str, words), "--preset", "cold", "--steps", "3", "--batch", "4"]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2", "--standalone"]
    torchrun += ["--rdzv-endpoint", "127.0.0.1:0", "--local-addr", "127.0.0.1"]
    loopback = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([*torchrun, "-m", "sketchdesk", *arguments, "-o", "team"], check=True, env=loopback, timeout=120)
    command(*arguments, "-o", "alone")
    team, alone = (safetensors.torch.load_file(tmp_path / name / "model.safetensors") for name in ("team", "alone"))
    assert card_of(tmp_path / "team").training["steps"] == 3
    # The leader has the same start and batches as a process alone, so any difference is the other's gradients.
    assert 1e-4 < max((team[name] - alone[name]).abs().max() for name in team) < 0.02


@pytest.mark.parametrize("resource", ["memory", "disk"])
def test_running_out_gives_advice(command, lines, monkeypatch, resource):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    if resource == "memory":
        monkeypatch.setattr(CleanupTrainer, "step", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    else:
        monkeypatch.setattr(os, "fsync", no_space)
    status, _, errors = command("train", "cleanup", "--lines", lines, "-o", "run", "--steps", 1)
    assert status == 1 and resource in errors.splitlines()[-1] and "resume" in errors.splitlines()[-1]


def test_a_texture_may_change_but_lines_may_not_move():
    rng = np.random.default_rng(0)
    page = (240 - pencil_page(rng.uniform(20, 380, (12, 2, 2))).astype(np.float32)) / 150
    grainy = cv2.GaussianBlur(page, (0, 0), 0.7) * rng.uniform(0.4, 1.2, page.shape).astype(np.float32)
    assert lines_stayed(page, grainy)
    assert not lines_stayed(page, np.roll(grainy, 2, 1)) and not lines_stayed(page, grainy.T.copy())


def test_adain_gives_each_channel_the_style_s_mean_and_deviation():
    features, scale, shift = 3 * torch.randn(2, 4, 16, 16) + 1, torch.rand(2, 4) + 0.5, torch.randn(2, 4)
    deviation, mean = torch.std_mean(adain(features, scale, shift), (2, 3), correction=0)
    assert torch.allclose(mean, shift, atol=1e-4) and torch.allclose(deviation, scale, atol=1e-3)


def test_the_frechet_distance_is_the_textbook_s():
    rng = np.random.default_rng(0)
    first, second = rng.normal(0, 1, (50, 6)), rng.normal(0.5, 1, (70, 6)) @ rng.normal(0, 1, (6, 6))
    a, b = np.cov(first.T), np.cov(second.T)
    expected = np.square(first.mean(0) - second.mean(0)).sum() + np.trace(a + b - 2 * scipy.linalg.sqrtm(a @ b).real)
    assert frechet_distance(first, second) == pytest.approx(expected)


def test_a_doubled_line_costs_precision():
    single = np.zeros((100, 100), bool)
    single[50, 10:90] = True
    score = score_page(np.roll(single, 1, 0) | np.roll(single, -2, 0), single)
    assert (score.precision, score.recall) == (0.5, 1)
    assert score_page(np.zeros_like(single), single).f == 0


def test_the_command_scores_pairs(command, lines):
    status, output, _ = command("evaluate", "lines", "roughs", lines)
    assert status == 0 and json.loads(output)["pages"] == 3 and json.loads(output)["f"] > 0.95


@pytest.mark.parametrize(("preset", "loss"), [("steady", "unsteadiness"), ("adversarial", "critic_loss")])
def test_the_refining_presets_add_their_own_loss(command, lines, tmp_path, preset, loss):
    arguments = "--lines", lines, "--roughs", "roughs", "--preset", preset, "--steps", 2, "--batch", 2
    assert command("train", "cleanup", *arguments, "-o", "run")[0] == 0
    assert 0 < json.loads((tmp_path / "run" / "metrics.jsonl").read_text().splitlines()[-1])[loss] < 10


def test_batches_made_ahead_in_other_processes_are_the_same(tmp_path, monkeypatch):
    monkeypatch.delattr(socket.socket, "connect")  # the processes talk over local sockets
    source = Synthetic(Synthesiser(Library([generate(index, tmp_path) for index in range(3)])))
    own, ahead = (Batches(source, Crops(64, 2, 1), 0, torch.device("cpu"), workers) for workers in (0, 2))
    with closing(ahead):
        for step in (40, 41, 0):  # resumed, and then rolled back
            assert all(map(torch.equal, own.training(step), ahead.training(step), strict=True))
