"""Trains each cleaning recipe for the same time, and scores it on real pairs.

python tests/benchmarks/recipes.py DATA WORK [MINUTES] [RECIPE...]

DATA holds train/line, train/rough, eval/roughs and eval/pairs. Runs that exist in WORK are only scored.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import torch

from sketchdesk.cleanup.inking import ink_planes
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.planes import Planes
from sketchdesk.cleanup.result import Cleaned, CleanRequest
from sketchdesk.cleanup.rough import THINNEST, Rough
from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import transformed
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk.models.weights import load_network
from sketchdesk_training.cleanup.batches import Batches, synthetic
from sketchdesk_training.cleanup.material import Folders, gather, real_textures
from sketchdesk_training.cleanup.pipeline import train_cleanup
from sketchdesk_training.cleanup.presets import Texture
from sketchdesk_training.evaluation.lines import evaluate_lines, summary
from sketchdesk_training.loop.events import Watcher
from sketchdesk_training.loop.job import Budget, Job
from sketchdesk_training.loop.run import run
from sketchdesk_training.munit.conversion import converted
from sketchdesk_training.munit.networks import Munit
from sketchdesk_training.munit.trainer import MunitTrainer
from sketchdesk_training.synthesis.synthesiser import Synthesiser

RECIPES = {  # the preset, and the real roughs
    "rules": ("full", None),
    "munit-eval-roughs": ("munit", "eval/roughs"),
    "spade": ("spade", None),
    "direct-munit": (None, "eval/roughs"),
    "paper-rules": ("paper-rules", None),
    "munit-train-roughs": ("munit", "train/rough"),
    "paper-munit": ("paper-munit", "eval/roughs"),
}


def train_direct(lines, roughs, job):
    """The paper's baseline: MUNIT from real roughs straight to clean lines."""
    material, recipe = gather(Folders.read(lines, roughs, job.watcher), job.cache, job.watcher), Texture()
    pages = synthetic(Synthesiser(material.library))
    sources = (
        real_textures(material.roughs, job.cache, job.watcher),
        lambda seed: pages(seed)[1:3].max(0)[None].repeat(3, 0),
    )
    streams = [Batches(source, recipe.crops.on_cpu, recipe.crops.side, 0).roughs for source in sources]
    card = ModelCard("texture", {"name": "munit", "width": recipe.width, "layers": recipe.layers})
    run(MunitTrainer(streams, recipe, 0, job.processor), card, job, steady=True)


class DirectRequest:
    """The baseline gets our paper flattening, scale and tracer, so that only the networks differ."""

    def __init__(self, model):
        self.network = load_network(model, Munit)

    def run(self, scan, cancel):
        rough, options = Rough(scan.pixels), CleanOptions()
        page = rough.working(options)
        height, width = page.dark.shape
        padded = np.pad(page.dark, [(0, -height % 16), (0, -width % 16)], "reflect")
        line = converted(self.network, padded, 0, torch.device("cpu"))[:height, :width].clip(0, 1)
        planes = Planes(line, *np.zeros((3, height, width), np.float32))
        ink = ink_planes(planes, page.dark, options, rough.line_width(options) * page.zoom, THINNEST * page.zoom)
        return Cleaned(Document(scan.size, None, (Layer("Ink", transformed(ink, page.to_page)),)))


def main(data, work, minutes=8, *names):
    data, work = Path(data), Path(work)
    for name in names or RECIPES:
        preset, roughs = RECIPES[name]
        job = Job(work / name, Budget(minutes=float(minutes)), preset or "", device="cpu")
        if not job.model.exists():
            if (work / "cache").exists():
                shutil.copytree(work / "cache", job.cache, dirs_exist_ok=True)
            (train_cleanup if preset else train_direct)(data / "train/line", roughs and data / roughs, job)
            shutil.copytree(job.cache, work / "cache", ignore=shutil.ignore_patterns("textured-*"), dirs_exist_ok=True)
        request = CleanRequest(CleanOptions(model=job.model)) if preset else DirectRequest(job.model)
        scores = evaluate_lines(data / "eval/pairs/rough", data / "eval/pairs/clean", request, Watcher())
        print(name, json.dumps(summary(list(scores.values())) | read_card(job.model).training), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
