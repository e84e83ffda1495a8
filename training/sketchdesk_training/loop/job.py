"""What every training run is given, and the folder that it keeps its state in."""

import json
import os
import shlex
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, read_bytes
from sketchdesk_training.loop.events import Watcher

if TYPE_CHECKING:
    import torch

FORMAT_VERSION = 2  # a cleaning run of version 1 trains a network of that version
SETTINGS = "run.json"
KEPT = ("preset", "seed", "credits", "parent", "batch")  # what a resumed run takes back, with its budget
MOST_WORKERS = 16  # each holds a few hundred megabytes
RANK_STREAM = 2**40  # added to the seed for each further rank, so that each has its own batches


@dataclass(frozen=True)
class Budget:
    """A run ends when either is spent."""

    steps: int | None = None
    minutes: float | None = None

    def __bool__(self) -> bool:
        return bool(self.steps or self.minutes)

    def share(self, share: float) -> Budget:
        return Budget(self.steps and max(round(self.steps * share), 1), self.minutes and self.minutes * share)


@dataclass(frozen=True)
class Job:
    folder: Path
    budget: Budget = Budget()  # empty for the preset's own; when resuming, how much longer to train
    preset: str = ""
    seed: int = 0
    credits: str = ""
    parent: str = ""  # a model to start from, in place of the preset's own start
    batch: int | None = None  # examples in each step, for each process; None for the preset's own
    resume: bool = False
    device: str = "auto"
    watcher: Watcher = field(default_factory=Watcher)
    stage: str = "Training"
    extension: Budget = Budget()  # this and the next are set by `opened`
    version: int = FORMAT_VERSION

    @property
    def model(self) -> Path:
        return self.folder / "model.safetensors"

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.safetensors"

    @property
    def metrics(self) -> Path:
        return self.folder / "metrics.jsonl"

    @property
    def cache(self) -> Path:
        return self.folder / "cache"

    @property
    def processor(self) -> torch.device:
        from sketchdesk.models.device import choose_device

        return choose_device(self.device)

    @property
    def workers(self) -> int:
        """Processes that prepare examples. On a CPU, the steps themselves want the cores."""
        from sketchdesk_training.loop import ranks

        return (
            0 if self.processor.type == "cpu" else min(((os.cpu_count() or 1) - 1) // ranks.world_size(), MOST_WORKERS)
        )

    @property
    def has_begun(self) -> bool:
        return (self.folder / SETTINGS).exists()

    def check(self, task: str) -> None:
        """Fails now for what would otherwise fail only once the folders have been read."""
        if self.resume:
            _read_settings(self.folder / SETTINGS, task)
        elif self.model.exists() or self.checkpoint.exists() or any(self.folder.glob("*/checkpoint.safetensors")):
            raise SketchDeskError(f"{self.folder}: already holds a run; add --resume, or choose another folder")

    def opened(self, task: str, usual: Budget) -> Job:
        """A new run stores its settings. A resumed run takes them back, whatever it was given."""
        from sketchdesk_training.loop import ranks

        self.check(task)
        stored = self.folder / SETTINGS
        if self.resume:
            job = replace(self, extension=self.budget, **_read_settings(stored, task))
            job = replace(job, batch=self.batch or job.batch)
        else:
            job = replace(self, budget=self.budget or usual)
            settings = {name: getattr(job, name) for name in KEPT} | {"task": task, "budget": asdict(job.budget)}
            if ranks.is_leader():
                with atomic_write(stored) as stream:
                    stream.write(json.dumps({"format_version": FORMAT_VERSION} | settings, indent=2).encode())
        ranks.wait_for_all()
        return replace(job, seed=job.seed + RANK_STREAM * ranks.rank())

    def stages(self, name: str, share: float, stage: str) -> tuple[Job, Job]:
        """A first stage in a folder of its own with `share` of the budget, and the rest of the run."""
        first = replace(
            self,
            folder=self.folder / name,
            budget=self.budget.share(share),
            extension=Budget(),
            stage=stage,
        )
        return first, replace(self, budget=self.budget.share(1 - share))

    def command(self, *arguments: str | Path) -> str:
        """For the card. Cards travel with shared models, so they name folders without saying where those lie."""
        words = [word.resolve().name if isinstance(word, Path) else word for word in arguments]
        settings = {"preset": self.preset, "from": Path(self.parent).name, "batch": self.batch, "seed": self.seed}
        for name, value in (settings | asdict(self.budget)).items():
            words += [f"--{name}", str(value).removesuffix(".0")] if value else []
        return shlex.join(["sketchdesk", "train", *words, "-o", "RUN"])


def _read_settings(path: Path, task: str) -> dict[str, Any]:
    if not path.exists():
        raise SketchDeskError(f"{path.parent}: holds no run to resume")
    try:
        stored = json.loads(read_bytes(path))
        if stored["format_version"] > FORMAT_VERSION:
            raise SketchDeskError(f"{path}: was made by a newer SketchDesk; upgrade to resume it")
        if stored["task"] != task:
            raise SketchDeskError(f"{path.parent}: is a {stored['task']} run, not a {task} run")
        return {name: stored[name] for name in KEPT} | {
            "budget": Budget(**stored["budget"]),
            "version": stored["format_version"],
        }
    except (ValueError, KeyError, TypeError) as error:
        raise SketchDeskError(f"{path}: is damaged") from error
