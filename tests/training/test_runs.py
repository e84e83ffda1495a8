import json
import shutil

import pytest
import safetensors.torch
import torch

import sketchdesk
from helpers import agreement, doodles, face
from sketchdesk.errors import Cancelled, SketchDeskError
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk_training.cleanup.pipeline import train_cleanup
from sketchdesk_training.cycle_gan.pipeline import train_translation
from sketchdesk_training.doodles.pipeline import train_doodles
from sketchdesk_training.loop.events import Notice, Progress, Watcher
from sketchdesk_training.loop.job import Budget, Job
from sketchdesk_training.loop.run import run

pytestmark = pytest.mark.usefixtures("little_material")


def stopping_at(step):
    def report(event):
        torch.rand(3)  # whatever else the application does with torch must not matter
        if isinstance(event, Progress) and (event.stage, event.step) == ("Training", step):
            watcher.cancel.set()

    watcher = Watcher(report)
    return watcher


@pytest.mark.parametrize(
    ("kind", "preset", "steps"),
    [
        ("cleanup", "full", 4),
        ("cleanup", "spade", 3),
        ("translate", "cold", 3),
        ("translate", "compact", 14),
        ("doodles", "", 4),
    ],
)
def test_a_stopped_run_resumes_to_the_same_weights(kind, preset, steps, lines, words, tmp_path):
    train = {
        "cleanup": lambda job: train_cleanup([lines], [], [], job),
        "translate": lambda job: train_translation(*words, job),
        "doodles": lambda job: train_doodles(words[0].parent, job),
    }[kind]
    train(Job(tmp_path / "whole", Budget(steps), preset, device="cpu"))
    with pytest.raises(Cancelled):
        train(Job(tmp_path / "broken", Budget(steps), preset, device="cpu", watcher=stopping_at(1)))
    assert read_card(tmp_path / "broken" / "model.safetensors").training["steps"] == 1
    train(Job(tmp_path / "broken", preset=preset, resume=True, device="cpu"))
    whole, resumed = (
        safetensors.torch.load_file(tmp_path / name / "checkpoint.safetensors") for name in ("whole", "broken")
    )
    assert whole.keys() == resumed.keys() and all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_a_run_that_is_stopped_while_it_judges_its_start_ends_there_and_resumes(tmp_path):
    class Judged(Diverging):
        def validate(self):
            judged.append(self.product(torch.ones(1)))
            return {}

    job, judged = Job(tmp_path, Budget(1)), []
    job.watcher.cancel.set()
    with pytest.raises(Cancelled):
        run(Judged(1), ModelCard("test", {}), job, is_trained=True)
    assert not judged
    model = run(Judged(1), ModelCard("test", {}), Job(tmp_path, resume=True), is_trained=True)
    assert len(judged) == 2 and read_card(model).training["steps"] == 1


def test_the_command_makes_a_model_that_cleans(command, lines, rough, tmp_path):
    (lines / "broken.png").write_text("junk")
    shutil.copy(lines / "0.png", lines / "copy.png")
    shutil.copy(rough, "roughs")
    status, output, errors = command(
        "train", "cleanup", "--lines", lines, "--roughs", "roughs", "-o", "run", "--minutes", 0.02, "--credits", "Me"
    )
    card = read_card(tmp_path / output.strip())
    assert status == 0 and "broken.png" in errors
    assert (
        card.data.startswith("3 clean drawings") and card.credits.startswith("Me") and str(tmp_path) not in card.command
    )
    assert json.loads((tmp_path / "run" / "metrics.jsonl").read_text().splitlines()[-1])["loss"] > 0
    assert agreement(sketchdesk.clean(face(), model="run").image(), sketchdesk.clean(face()).image()) > 0.9

    assert "--resume" in command("train", "cleanup", "--lines", lines, "-o", "run")[2]
    assert command("train", "cleanup", "--lines", lines, "-o", "run", "--resume", "--steps", 2)[0] == 0
    assert read_card(tmp_path / "run" / "model.safetensors").training["steps"] == card.training["steps"] + 2


def test_the_command_makes_a_model_that_translates(command, words):
    assert command("train", "translate", *words, "-o", "run", "--steps", 30)[0] == 0
    assert read_card(words[0].parents[1] / "run" / "model.safetensors").architecture["words"] == ["box", "ring"]
    assert sketchdesk.translate(doodles("box")[0], "ring", model="run").drawings[0]


@pytest.mark.parametrize(
    "arguments",
    [["cleanup", "--lines", "missing"], ["cleanup", "--lines", "inks", "--resume"], ["translate", "inks", "missing"]],
)
def test_bad_input_is_one_line(command, lines, arguments, tmp_path):
    status, _, errors = command("train", *arguments, "-o", "run")
    assert status == 1 and errors.count("\n") == 1 and not (tmp_path / "run").exists()


class Diverging:
    """Its loss is not a number at step 2, until its learning rate is below `safe`."""

    def __init__(self, safe):
        self.product, self.safe = torch.nn.Linear(1, 1), safe
        self.parts = {"network": self.product, "optimiser": torch.optim.SGD(self.product.parameters(), 1)}

    def step(self, step):
        if step == 2 and self.parts["optimiser"].param_groups[0]["lr"] > self.safe:
            self.product.weight.data[:] = torch.nan
        return {"loss": self.product.weight.item()}

    def validate(self):
        return {}


def test_a_diverging_run_rolls_back_and_slows_down(tmp_path):
    events = []
    model = run(
        Diverging(0.3), ModelCard("test", {}), Job(tmp_path, Budget(5), watcher=Watcher(events.append)), steady=True
    )
    assert sum(isinstance(event, Notice) for event in events) == 2
    assert safetensors.torch.load_file(model)["weight"].isfinite().all()
    with pytest.raises(SketchDeskError, match="keeps diverging"):
        run(Diverging(0), ModelCard("test", {}), Job(tmp_path / "other", Budget(5)), steady=True)
