"""From a folder with a stroke file for each word to a model that draws them all, or to a judge of such drawings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, read_bytes
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk.models.doodler import Doodler
from sketchdesk.models.layers import randomise
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.weights import load_network, save_model
from sketchdesk_training.corpus import subject_files
from sketchdesk_training.doodles.curating import write_sketchbook
from sketchdesk_training.doodles.drawing import DoodlerTrainer
from sketchdesk_training.doodles.material import Material, read_material
from sketchdesk_training.doodles.presets import PRESETS
from sketchdesk_training.doodles.recognising import RecogniserTrainer
from sketchdesk_training.doodles.sketching import shortlists
from sketchdesk_training.loop import ranks
from sketchdesk_training.loop.job import Budget, Job
from sketchdesk_training.loop.run import run

JUDGE: dict[str, Any] = {"side": 56, "channels": [16, 40, 80, 160]}
JUDGE_BATCH, JUDGE_POINTS = 192, 128
GENERATOR = "generator.safetensors"  # stays in the run's folder, when its sketchbook takes its place
PARENT = "parent.safetensors"
PICKER_SHARE = 0.15  # of a run's budget
JUDGE_STREAM = 1_000_003  # added to the seed, so that a judge and a picker never see the same batches


def train_doodles(folder: Path, job: Job) -> Path:
    job.check("doodles")
    if job.parent and not job.resume:
        parent = Path(job.parent)
        if (card := read_card(parent)).architecture.get("name") != "doodler":
            raise SketchDeskError(f"{parent}: is not a generator; a doodles run leaves its own in {GENERATOR}")
        if set(card.architecture["words"]) != subject_files(folder).keys():
            raise SketchDeskError(f"{parent}: draws other words than those of {folder}")
        with atomic_write(job.folder / PARENT) as stream:  # it may be gone when the run is resumed
            stream.write(read_bytes(parent))
    job = job.opened("doodles", PRESETS[job.preset or "compact"].budget)
    preset = PRESETS[job.preset or "compact"]  # a run of version 1 names none
    before = read_card(job.folder / PARENT) if job.parent else None
    known = before.architecture if before else preset.generator
    material, batch = read_material(folder, known["points"], job, known.get("words")), job.batch or preset.batch
    sizes = {"words": material.words, **preset.generator, "picker": preset.picker}
    card = ModelCard(
        "translate", {"name": "doodler", **sizes}, material.describe(), job.credits, job.command("doodles", folder)
    )
    if before:
        network, drawing, card = load_network(job.folder / PARENT, Doodler).train(), job, card.after(before)
    else:
        picking, drawing = job.stages("picker", PICKER_SHARE, "Training the picker")
        picker = _train_recogniser(preset.picker, material, 4 * batch, card, picking)
        network = Doodler(**sizes)
        randomise(network, job.seed)
        network.picker = load_network(picker, Recogniser)
    generator = run(DoodlerTrainer(network, material, batch, job.seed, job.processor), card, drawing)

    if not ranks.is_leader():
        return job.model
    network, card = load_network(generator, Doodler), read_card(generator)
    save_model(job.folder / GENERATOR, network, card)
    drawn = shortlists(network, material, preset.drawn, f"shortlist-{card.training['steps']}", job)
    return write_sketchbook(drawn, network.picker, card, job)


def train_judge(folder: Path, job: Job) -> Path:
    job = job.opened("judge", Budget(minutes=8))
    material = read_material(folder, JUDGE_POINTS, job)
    card = ModelCard("recognise", {}, material.describe(), job.credits, job.command("judge", folder))
    return _train_recogniser(JUDGE, material, JUDGE_BATCH, card, replace(job, seed=job.seed + JUDGE_STREAM))


def _train_recogniser(sizes: dict[str, Any], material: Material, batch: int, card: ModelCard, job: Job) -> Path:
    network = Recogniser(material.words, **sizes)
    randomise(network, job.seed)
    card = replace(card, task="recognise", architecture={"name": "recogniser", "words": network.words, **sizes})
    return run(RecogniserTrainer(network, material, batch, job.seed, job.processor), card, job)
