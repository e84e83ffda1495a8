"""From a folder with a stroke file for each word to a model that draws them all, or to a judge of such drawings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from sketchdesk.models.card import ModelCard
from sketchdesk.models.doodler import Doodler
from sketchdesk.models.layers import randomise
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.weights import load_network
from sketchdesk_training.corpus import Subject, read_subjects
from sketchdesk_training.doodles.drawing import DoodlerTrainer
from sketchdesk_training.doodles.recognising import RecogniserTrainer
from sketchdesk_training.loop.job import Budget, Job
from sketchdesk_training.loop.run import run

PICKER: dict[str, Any] = {"side": 48, "channels": [24, 48, 96, 160]}
JUDGE: dict[str, Any] = {"side": 56, "channels": [16, 40, 80, 160]}
DOODLER: dict[str, Any] = {"width": 160, "layers": 4, "points": 72, "picker": PICKER}
PICKER_SHARE = 0.15  # of a run's budget
JUDGE_STREAM = 1_000_003  # added to the seed, so that a judge and a picker never see the same batches


def train_doodles(folder: Path, job: Job) -> Path:
    job = job.opened("doodles", Budget(minutes=60))
    subjects = read_subjects(folder, job.watcher)
    card = _card("translate", {"name": "doodler", **DOODLER}, subjects, job, job.command("doodles", folder))

    picking, drawing = job.stages("picker", PICKER_SHARE, "Training the picker")
    picker = _train_recogniser(PICKER, subjects, replace(card, task="recognise"), picking)
    network = Doodler(card.architecture["words"], **DOODLER)
    randomise(network, job.seed)
    network.picker = load_network(picker, Recogniser).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    return run(DoodlerTrainer(network, subjects, job.seed, job.processor, job.watcher), card, drawing)


def train_judge(folder: Path, job: Job) -> Path:
    job = job.opened("judge", Budget(minutes=8))
    subjects = read_subjects(folder, job.watcher)
    card = _card("recognise", {}, subjects, job, job.command("judge", folder))
    return _train_recogniser(JUDGE, subjects, card, replace(job, seed=job.seed + JUDGE_STREAM))


def _train_recogniser(sizes: dict[str, Any], subjects: list[Subject], card: ModelCard, job: Job) -> Path:
    network = Recogniser(card.architecture["words"], **sizes)
    randomise(network, job.seed)
    card = replace(card, architecture={"name": "recogniser", "words": network.words, **sizes})
    return run(RecogniserTrainer(network, subjects, job.seed, job.processor), card, job)


def _card(task: str, architecture: dict[str, Any], subjects: list[Subject], job: Job, command: str) -> ModelCard:
    data = f"{sum(len(subject.training) for subject in subjects):,} drawings of {len(subjects)} words"
    return ModelCard(task, architecture | {"words": [subject.word for subject in subjects]}, data, job.credits, command)
