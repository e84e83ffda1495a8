"""From two sets of stroke drawings to a model that translates between them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sketchdesk.models.card import ModelCard
from sketchdesk.models.cycle_gan import CycleSketchGan
from sketchdesk.models.layers import randomise
from sketchdesk.models.shape_gan import ShapeGan
from sketchdesk.models.weights import load_network
from sketchdesk.translation.library import load_library
from sketchdesk_training.corpus import Subject, read_subject, two_words
from sketchdesk_training.cycle_gan.domain import Domain, points_needed
from sketchdesk_training.cycle_gan.presets import PRESETS, PRESETS_1, Preset
from sketchdesk_training.cycle_gan.shaping import ShapeGanTrainer
from sketchdesk_training.cycle_gan.trainer import GanTrainer
from sketchdesk_training.cycle_gan.warm_start import start_from, start_from_nothing, typical
from sketchdesk_training.loop.job import Job
from sketchdesk_training.loop.run import run
from sketchdesk_training.stacks import step_rng


def train_translation(first: Path, second: Path, job: Job) -> Path:
    job.check("translate")
    words = two_words(first, second)
    subjects = [read_subject(source, job.watcher, job.cache) for source in (first, second)]
    job = job.opened("translate", PRESETS[job.preset].budget)
    preset = (PRESETS_1 if job.version == 1 else PRESETS)[job.preset]
    preset = replace(preset, batch=job.batch or preset.batch)
    if job.preset == "paper":
        subjects = _equalised(subjects, job.seed)
    points = preset.points or points_needed(subjects)
    domains = [Domain(subject, points, job.processor) for subject in subjects]
    data = " and ".join(f"{len(subject.training)} drawings of {subject.word}" for subject in subjects)
    sizes = {"words": words, "width": preset.width, "layers": preset.layers, "points": points}
    card = ModelCard("translate", sizes, data, job.credits, job.command("translate", first, second))
    return (_train_compact if preset.prototypes else _train_as_published)(domains, preset, card, job)


def _equalised(subjects: list[Subject], seed: int) -> list[Subject]:
    rng, size = np.random.default_rng(seed), min(len(subject.training) for subject in subjects)
    return [
        replace(subject, training=[subject.training[index] for index in rng.permutation(len(subject.training))[:size]])
        for subject in subjects
    ]


def _train_as_published(domains: list[Domain], preset: Preset, card: ModelCard, job: Job) -> Path:
    sizes: dict[str, Any] = card.architecture | {"scales": [domain.scale for domain in domains]}
    network = CycleSketchGan(**sizes)
    randomise(network, job.seed)
    if (warmed := job.folder / "warm-start" / job.model.name).exists():  # by version 1
        network = load_network(warmed, CycleSketchGan)
    card = replace(card, architecture={"name": "cycle-sketch-gan", **sizes})
    return run(GanTrainer(network, domains, preset, job.seed, job.processor), card, job, steady=True)


def _train_compact(domains: list[Domain], preset: Preset, card: ModelCard, job: Job) -> Path:
    sizes: dict[str, Any] = card.architecture | {"prototypes": preset.prototypes}
    device = job.processor
    card = replace(card, architecture={"name": "shape-gan", **sizes})
    network = ShapeGan(**sizes)
    randomise(network, job.seed)
    picker = load_library(device=job.device).picker
    examples = [typical(domain.stack, picker) for domain in domains]
    for side, generator in enumerate(network.to(device).generators):
        if preset.warm_start:
            start_from(generator, examples[side], domains[1 - side].stack)
        else:
            start_from_nothing(generator, step_rng(job.seed, side, device))
    return run(ShapeGanTrainer(network, domains, examples, preset, job.seed, device), card, job)
