"""From a folder of clean drawings to a cleaning model."""

import shlex
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

import torch

from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.scan import images_in
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk.models.device import choose_device
from sketchdesk.models.line_net import LineNet
from sketchdesk.models.registry import find_model
from sketchdesk.models.weights import load_line_net
from sketchdesk_training.cleanup.batches import Batches
from sketchdesk_training.cleanup.presets import PRESETS
from sketchdesk_training.cleanup.trainer import CleanupTrainer
from sketchdesk_training.loop.events import Notice, Watcher
from sketchdesk_training.loop.folder import RunFolder
from sketchdesk_training.loop.run import Budget, run
from sketchdesk_training.synthesis.library import Library, generate, vectorise
from sketchdesk_training.synthesis.real_paper import bare_patches
from sketchdesk_training.synthesis.synthesiser import Synthesiser

MOST_MOTIFS = 400
MOST_ROUGHS = 200  # more would add memory, and no new kinds of paper

Result = TypeVar("Result")


@dataclass(frozen=True)
class CleanupRecipe:
    lines: Path
    roughs: Path | None = None
    preset: str = "quick"
    seed: int = 0
    credits: str = ""


def train_cleanup(
    recipe: CleanupRecipe, out: Path, budget: Budget, watcher: Watcher, resume: bool = False, device: str = "auto"
) -> Path:
    """Returns the model file. A resumed run keeps the preset, seed and credits that it started with."""
    drawings = _images(recipe.lines)
    roughs = _images(recipe.roughs)[:MOST_ROUGHS] if recipe.roughs else []
    processor = choose_device(device)
    folder = RunFolder(out)
    fixed = {"task": "cleanup", "preset": recipe.preset, "seed": recipe.seed, "credits": recipe.credits}
    stored = folder.open(fixed, resume)
    recipe = CleanupRecipe(recipe.lines, recipe.roughs, stored["preset"], stored["seed"], stored["credits"])
    preset = PRESETS[recipe.preset]

    traced = list(dict.fromkeys(_usable("Tracing", drawings, lambda path: vectorise(path, folder.cache), watcher)))
    if not traced:
        raise SketchDeskError(f"{recipe.lines}: none of its images has lines to learn from")
    motifs = [generate(index, folder.cache) for index in watcher.each("Drawing", range(min(len(traced), MOST_MOTIFS)))]
    papers = [patch for patches in _usable("Reading roughs", roughs, bare_patches, watcher) for patch in patches]
    synthesiser = Synthesiser(Library(traced + motifs), papers=papers)

    data = f"{len(traced)} clean drawings, {len(motifs)} generated drawings and paper from {len(roughs)} roughs"
    network, card = _starting_point(recipe, data, budget)
    batches = Batches(synthesiser, preset.cpu_batch if processor.type == "cpu" else preset.gpu_batch, recipe.seed)
    run(CleanupTrainer(network, batches, preset.pace, card, processor), folder, budget, Budget(minutes=preset.minutes), watcher)
    return folder.model


def _images(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise SketchDeskError(f"{folder}: is not a folder")
    if images := images_in(folder, recursive=True):
        return images
    raise SketchDeskError(f"{folder}: holds no images")


def _usable(stage: str, paths: list[Path], read: Callable[[Path], Result], watcher: Watcher) -> list[Result]:
    results = []
    for path in watcher.each(stage, paths):
        try:
            results.append(read(path))
        except SketchDeskError as error:
            watcher.report(Notice(f"Skipped {error}"))
    return results


def _starting_point(recipe: CleanupRecipe, data: str, budget: Budget) -> tuple[LineNet, ModelCard]:
    preset, credits = PRESETS[recipe.preset], recipe.credits
    if preset.starts_from:
        parent = find_model(preset.starts_from, "cleanup")
        network = load_line_net(parent)
        data += f", starting from the model {preset.starts_from}"
        credits = f"{credits} {read_card(parent).credits}".strip()
    else:
        network = LineNet(preset.channels)
        network.randomise(torch.Generator().manual_seed(recipe.seed))
    # Cards travel with shared models, so they name folders without saying where those lie.
    options = {"lines": recipe.lines.name, "roughs": recipe.roughs and recipe.roughs.name, "preset": recipe.preset}
    words = (f"--{key} {shlex.quote(str(value))}" for key, value in (options | asdict(budget) | {"seed": recipe.seed}).items() if value)
    architecture = {"name": "line-net", "channels": network.channels}
    return network, ModelCard("cleanup", architecture, data, credits, f"sketchdesk train cleanup {' '.join(words)} -o RUN")
