"""From a folder of clean drawings to a cleaning model."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.scan import images_in
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk.models.line_net import LineNet
from sketchdesk.models.registry import find_model
from sketchdesk.models.weights import load_network
from sketchdesk_training.cleanup.batches import Batches
from sketchdesk_training.cleanup.presets import PRESETS
from sketchdesk_training.cleanup.trainer import CleanupTrainer, untrained
from sketchdesk_training.loop.events import Notice, Watcher
from sketchdesk_training.loop.job import Budget, Job
from sketchdesk_training.loop.run import run
from sketchdesk_training.synthesis.library import Library, generate, vectorise
from sketchdesk_training.synthesis.real_paper import bare_patches
from sketchdesk_training.synthesis.synthesiser import Synthesiser

MOST_MOTIFS = 400
MOST_ROUGHS = 200  # more would add memory, and no new kinds of paper

Result = TypeVar("Result")


def train_cleanup(lines: Path, roughs: Path | None, job: Job) -> Path:
    """Returns the model file."""
    drawings = _images(lines)
    rough_pages = _images(roughs)[:MOST_ROUGHS] if roughs else []
    job = job.opened("cleanup", Budget(minutes=PRESETS[job.preset].minutes))
    preset, watcher = PRESETS[job.preset], job.watcher

    traced = list(dict.fromkeys(_usable("Tracing", drawings, lambda path: vectorise(path, job.cache), watcher)))
    if not traced:
        raise SketchDeskError(f"{lines}: none of its images has lines to learn from")
    motifs = [generate(index, job.cache) for index in watcher.each("Drawing", range(min(len(traced), MOST_MOTIFS)))]
    papers = [patch for patches in _usable("Reading roughs", rough_pages, bare_patches, watcher) for patch in patches]
    synthesiser = Synthesiser(Library(traced + motifs), papers=papers, as_published=preset.as_published)

    data, credits = f"{len(traced)} clean drawings and {len(motifs)} generated ones", job.credits
    if papers:
        data += f", on {len(papers)} patches of real paper"
    if preset.starts_from:
        parent = find_model(preset.starts_from, "cleanup")
        network = load_network(parent, LineNet).train()
        data, credits = (
            f"{data}, starting from the model {preset.starts_from}",
            f"{credits} {read_card(parent).credits}".strip(),
        )
    else:
        network = untrained(preset.channels, job.seed)
    command = job.command("cleanup", "--lines", lines, *(("--roughs", roughs) if roughs else ()))
    card = ModelCard("cleanup", {"name": "line-net", "channels": network.channels}, data, credits, command)
    batches = Batches(synthesiser, preset.cpu_batch if job.processor.type == "cpu" else preset.gpu_batch, job.seed)
    return run(CleanupTrainer(network, batches, preset.pace, job.processor), card, job)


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
