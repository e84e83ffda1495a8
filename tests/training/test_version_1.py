"""The fixture is a run of `train cleanup --preset full` by commit 64167d4, with 8 channels at every level."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
from PIL import Image

import sketchdesk
from helpers import agreement
from sketchdesk.models.card import read_card

RUN = Path(__file__).parents[1] / "fixtures" / "run-1"
RELEASED = Path(__file__).parents[3] / "shared" / "released" / "run"


def copied(run):
    if not run.exists():
        pytest.skip("needs the released run")
    return Path(shutil.copytree(run, "run", copy_function=shutil.copyfile))


@pytest.mark.parametrize("run", [RUN, RELEASED])
def test_a_version_1_model_still_cleans(run, lines):
    result = sketchdesk.clean("roughs/0.jpg", model=copied(run) / "model.safetensors")
    assert agreement(result.image(), Image.open(lines / "0.png")) > 0.95


@pytest.mark.usefixtures("little_material")
@pytest.mark.parametrize(("run", "has_model"), [(RUN, True), (RELEASED, True), (RELEASED, False)])
def test_a_version_1_run_resumes_with_its_own_weights(run, has_model, command, lines):
    model = copied(run) / "model.safetensors"
    model.parent.chmod(0o755)
    before, weights = read_card(model), safetensors.torch.load_file(model)["head.weight"].clone()
    if not has_model:
        model.unlink()  # as after a kill before the first validation
    assert command("train", "cleanup", "--lines", lines, "--resume", "--steps", 3, "-o", "run")[0] == 0
    after = read_card(model)
    assert (after.architecture, after.training["steps"]) == (before.architecture, before.training["steps"] + 3)
    assert "ink_overlap" in after.scores
    change = (safetensors.torch.load_file(model)["head.weight"] - weights).abs().max()
    assert 0 < change < 0.1 * np.abs(weights.numpy()).max()
    assert agreement(sketchdesk.clean("roughs/0.jpg", model="run").image(), Image.open(lines / "0.png")) > 0.95
