"""From folders of drawings to a sheet finder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from sketchdesk.models.card import ModelCard
from sketchdesk.models.sheet_net import SheetNet
from sketchdesk_training.cache import cached
from sketchdesk_training.folders import usable_files
from sketchdesk_training.loop.job import Budget, Job
from sketchdesk_training.loop.run import run
from sketchdesk_training.sheets.drawn import thumbnail
from sketchdesk_training.sheets.scenes import Scenes
from sketchdesk_training.sheets.trainer import SheetTrainer

BUDGET = Budget(minutes=30)
CHANNELS = [16, 32, 48, 64, 96]


def train_sheets(folders: Sequence[Path], job: Job) -> Path:
    """Each folder gives as many of the scenes' drawings as any other. Returns the model file."""
    job.check("sheet")
    files = [usable_files(folder, job.watcher) for folder in folders]
    job = job.opened("sheet", BUDGET)

    def shrunk(names: dict[Path, str], path: Path) -> Path:
        return cached(job.cache, f"thumbnail-{names[path]}", partial(thumbnail, path))

    groups = [[*job.watcher.usable("Shrinking", list(names), partial(shrunk, names)).values()] for names in files]
    most = max(map(len, groups))
    art = [file for group in groups if group for file in group * round(most / len(group))]
    data = f"made-up photos of {sum(map(len, groups))} drawings"
    card = ModelCard(
        "sheet", {"name": "sheet-net", "channels": CHANNELS}, data, job.credits, job.command("sheets", *folders)
    )
    return run(SheetTrainer(SheetNet(CHANNELS), Scenes(art), job), card, job)
