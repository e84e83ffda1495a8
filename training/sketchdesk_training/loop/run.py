"""Steps a trainer until its budget is spent, with progress, checkpoints, cancelling and resuming."""

import json
import math
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Protocol

import torch
from torch import nn

from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import ModelCard
from sketchdesk.models.weights import save_model
from sketchdesk_training.loop.checkpoint import Parts, Position, load_checkpoint, save_checkpoint
from sketchdesk_training.loop.events import Notice, Progress
from sketchdesk_training.loop.job import Job

WARM_UP = 60  # steps
COOL_DOWN = 0.5  # share of the run in which the learning rate falls to nothing
CHECKPOINT_EVERY = 90  # seconds
MOST_ROLLBACKS = 4


class Trainer(Protocol):
    parts: Parts  # all that a checkpoint must hold
    product: nn.Module  # what the model file holds

    def step(self, step: int) -> dict[str, float]:
        """Train on one batch and return its losses. All chance must derive from `step`, so that runs resume exactly."""

    def validate(self) -> dict[str, float]: ...


def run(trainer: Trainer, card: ModelCard, job: Job, steady: bool = False) -> Path:
    """Continues from the job's checkpoint if it has one, and returns the model file.

    `steady` keeps the learning rates as the trainer set them.
    """
    resumed = job.checkpoint.exists()
    position = load_checkpoint(job.checkpoint, trainer.parts) if resumed else Position()
    if budget := job.extension or (None if resumed else job.budget):
        position.last_step = position.step + budget.steps if budget.steps else None
        position.last_second = position.seconds + 60 * budget.minutes if budget.minutes else None
        save_checkpoint(job.checkpoint, trainer.parts, position)

    recent: list[dict[str, float]] = []
    saved_at = position.seconds
    while position.done < 1 and not job.watcher.cancel.is_set():
        started = time.monotonic()
        _set_learning_rates(trainer.parts, (1 if steady else _schedule(position)) / 2**position.rollbacks)
        losses = trainer.step(position.step)
        if not all(map(math.isfinite, losses.values())):
            position, recent = _roll_back(trainer, job, position), []
            continue
        recent.append(losses)
        position.step += 1
        position.seconds += time.monotonic() - started
        job.watcher.report(Progress(job.stage, position.done, position.step, losses))
        if position.seconds - saved_at > CHECKPOINT_EVERY:
            _save(trainer, card, job, position, recent)
            recent, saved_at = [], position.seconds
    _save(trainer, card, job, position, recent)
    job.watcher.cancel.check()
    return job.model


def _schedule(position: Position) -> float:
    """Flat until the cool-down, so that a run can be stopped or lengthened without having lost anything."""
    return min((position.step + 1) / WARM_UP, 1, (1 - position.done) / COOL_DOWN)


def _set_learning_rates(parts: Parts, share: float) -> None:
    for part in parts.values():
        if isinstance(part, torch.optim.Optimizer):
            for group in part.param_groups:
                group["lr"] = share * group.setdefault("full_lr", group["lr"])


def _roll_back(trainer: Trainer, job: Job, failed: Position) -> Position:
    if failed.rollbacks == MOST_ROLLBACKS:
        raise SketchDeskError(f"{job.folder}: training keeps diverging; the last good checkpoint is kept")
    position = load_checkpoint(job.checkpoint, trainer.parts)
    position.rollbacks = failed.rollbacks + 1
    job.watcher.report(
        Notice(f"The loss diverged at step {failed.step}. Going back to step {position.step}, more gently.")
    )
    return position


def _save(trainer: Trainer, card: ModelCard, job: Job, position: Position, recent: list[dict[str, float]]) -> None:
    save_checkpoint(job.checkpoint, trainer.parts, position)
    scores = trainer.validate()
    spent = {"steps": position.step, "minutes": round(position.seconds / 60, 1)}
    training = card.training | spent | {"device": job.processor.type}
    save_model(job.model, trainer.product, replace(card, training=training, scores=scores))
    if recent:
        metrics = {name: round(fmean(losses[name] for losses in recent), 5) for name in recent[0]} | scores
        try:
            with job.metrics.open("a", encoding="utf-8") as log:
                print(json.dumps(spent | metrics), file=log)
        except OSError as error:
            raise SketchDeskError(f"{job.metrics}: cannot be written: {error.strerror}") from error
        job.watcher.report(Progress(job.stage, position.done, position.step, metrics))
