"""Trains each cleaning recipe for the same number of steps, and scores it on real pairs.

python tests/benchmarks/recipes.py DATA WORK [STEPS] [RECIPE...]

DATA holds train/line, train/rough and eval/pairs. Runs that exist in WORK are only scored. A recipe with
MUNIT gives it as many steps again. `baselines.py` scores a blur and a threshold on the same pairs.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import torch
from baselines import InPlaceOfNetwork

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.result import CleanPipeline
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk.models.planes import Channel, Plane
from sketchdesk.models.weights import load_network
from sketchdesk_training.cleanup.batches import Batches, Synthetic
from sketchdesk_training.cleanup.material import Folders, gather, real_pages
from sketchdesk_training.cleanup.pages import with_darkness
from sketchdesk_training.cleanup.pipeline import train_cleanup
from sketchdesk_training.cleanup.presets import PRESETS, Texture
from sketchdesk_training.evaluation.lines import evaluate_lines, summary
from sketchdesk_training.loop.events import Watcher
from sketchdesk_training.loop.job import Budget, Job
from sketchdesk_training.loop.run import run
from sketchdesk_training.munit.conversion import converted
from sketchdesk_training.munit.networks import Munit
from sketchdesk_training.munit.trainer import MunitTrainer
from sketchdesk_training.synthesis.synthesiser import Synthesiser

RECIPES = ("full", "munit", "spade", "paper-rules", "paper-munit", "direct-munit")


def train_direct(lines, roughs, job):
    """The paper's baseline: MUNIT from real roughs straight to clean lines."""
    material, recipe = gather(Folders.read(lines, roughs, [], job.watcher), job), Texture()
    pages = Synthetic(Synthesiser(material.library))

    def clean_page(seed):
        page = pages(seed)
        return with_darkness(page, page[len(Channel) + Plane.INK] / 255)

    sources = real_pages(material.roughs, job), clean_page
    crops = recipe.batch.on_cpu if job.processor.type == "cpu" else recipe.batch.on_gpu
    streams = [Batches(source, crops, 0, job.processor).roughs for source in sources]
    card = ModelCard("texture", {"name": "munit", "width": recipe.width, "layers": recipe.layers})
    run(MunitTrainer(streams, recipe, 0, job.processor), card, job, steady=True)


def direct(model):
    network = load_network(model, Munit)

    def redraw(dark):
        padded = np.pad(dark, [(0, -side % 16) for side in dark.shape], "reflect")
        return converted(network, padded, 0, torch.device("cpu"))[: dark.shape[0], : dark.shape[1]]

    return InPlaceOfNetwork(redraw)


def main(data, work, steps=1000, *names):
    data, work = Path(data), Path(work)
    lines, roughs = [data / "train/line"], [data / "train/rough"]
    for name in names or RECIPES:
        preset = PRESETS.get(name)
        job = Job(work / name, Budget(int(steps) * (2 if preset and preset.texture else 1)), name)
        if not job.model.exists():
            if (work / "cache").exists():
                shutil.copytree(work / "cache", job.cache, dirs_exist_ok=True)
            train_cleanup(lines, roughs, [], job, with_hand=False) if preset else train_direct(lines, roughs, job)
            shutil.copytree(job.cache, work / "cache", ignore=shutil.ignore_patterns("converted-*"), dirs_exist_ok=True)
        pipeline = CleanPipeline(CleanOptions(model=job.model)) if preset else direct(job.model)
        scores = evaluate_lines(data / "eval/pairs/rough", data / "eval/pairs/clean", pipeline, Watcher())
        print(name, json.dumps(summary(list(scores.values())) | read_card(job.model).training), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
