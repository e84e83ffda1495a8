"""Steps a trainer until its budget is spent, with progress, checkpoints, cancelling and resuming."""

import json
import math
import time
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Protocol

import torch
from torch import nn

from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import ModelCard
from sketchdesk.models.weights import save_model
from sketchdesk_training.loop.checkpoint import Parts, Position, load_checkpoint, save_checkpoint
from sketchdesk_training.loop.events import Notice, Progress, Watcher
from sketchdesk_training.loop.folder import RunFolder

WARM_UP = 60  # steps
COOL_DOWN = 0.5  # share of the run in which the learning rate falls to nothing
CHECKPOINT_EVERY = 90  # seconds
MOST_ROLLBACKS = 4


class Trainer(Protocol):
    parts: Parts  # all that a checkpoint must hold
    product: nn.Module  # what the model file holds

    def step(self, step: int) -> dict[str, float]:
        """Train on one batch and return its losses. All randomness must derive from `step`, so that runs resume exactly."""

    def validate(self) -> dict[str, float]: ...

    def card(self, training: dict[str, Any], scores: dict[str, float]) -> ModelCard: ...


@dataclass(frozen=True)
class Budget:
    """The run ends when either is spent. On resuming, both count from where the run stopped."""

    steps: int | None = None
    minutes: float | None = None

    def __bool__(self) -> bool:
        return bool(self.steps or self.minutes)


def run(trainer: Trainer, folder: RunFolder, budget: Budget, usual: Budget, watcher: Watcher) -> None:
    """Continues from the folder's checkpoint if it has one. An empty `budget` means the one before, or else `usual`."""
    resumed = folder.checkpoint.exists()
    position = load_checkpoint(folder.checkpoint, trainer.parts) if resumed else Position()
    if budget or not resumed:
        budget = budget or usual
        position.last_step = position.step + budget.steps if budget.steps else None
        position.last_second = position.seconds + 60 * budget.minutes if budget.minutes else None
        save_checkpoint(folder.checkpoint, trainer.parts, position)

    recent: list[dict[str, float]] = []
    saved_at = position.seconds
    while position.done < 1 and not watcher.cancel.is_set():
        started = time.monotonic()
        _set_learning_rates(trainer.parts, position)
        losses = trainer.step(position.step)
        if not all(map(math.isfinite, losses.values())):
            position, recent = _roll_back(trainer, folder, position, watcher), []
            continue
        recent.append(losses)
        position.step += 1
        position.seconds += time.monotonic() - started
        watcher.report(Progress("Training", position.done, position.step, losses))
        if position.seconds - saved_at > CHECKPOINT_EVERY:
            _save(trainer, folder, position, recent, watcher)
            recent, saved_at = [], position.seconds
    _save(trainer, folder, position, recent, watcher)
    watcher.cancel.check()


def _set_learning_rates(parts: Parts, position: Position) -> None:
    """Flat until the cool-down, so that a run can be stopped or lengthened without having lost anything."""
    share = min((position.step + 1) / WARM_UP, 1, (1 - position.done) / COOL_DOWN) / 2**position.rollbacks
    for part in parts.values():
        if isinstance(part, torch.optim.Optimizer):
            for group in part.param_groups:
                group["lr"] = share * group.setdefault("full_lr", group["lr"])


def _roll_back(trainer: Trainer, folder: RunFolder, failed: Position, watcher: Watcher) -> Position:
    if failed.rollbacks == MOST_ROLLBACKS:
        raise SketchDeskError(f"{folder.path}: training keeps diverging; the last good checkpoint is kept")
    position = load_checkpoint(folder.checkpoint, trainer.parts)
    position.rollbacks = failed.rollbacks + 1
    watcher.report(Notice(f"The loss diverged at step {failed.step}. Going back to step {position.step}, more gently."))
    return position


def _save(trainer: Trainer, folder: RunFolder, position: Position, recent: list[dict[str, float]], watcher: Watcher) -> None:
    save_checkpoint(folder.checkpoint, trainer.parts, position)
    scores = trainer.validate()
    device = next(trainer.product.parameters()).device.type
    training = {"steps": position.step, "minutes": round(position.seconds / 60, 1)}
    save_model(folder.model, trainer.product, trainer.card(training | {"device": device}, scores))
    if recent:
        metrics = {name: round(fmean(losses[name] for losses in recent), 5) for name in recent[0]} | scores
        with folder.metrics.open("a", encoding="utf-8") as log:
            print(json.dumps(training | metrics), file=log)
        watcher.report(Progress("Training", position.done, position.step, metrics))
