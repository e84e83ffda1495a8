"""Steps a trainer until its budget is spent, with progress, checkpoints, cancelling and resuming."""

import json
import math
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Protocol

import torch
from torch import nn

from sketchdesk.errors import Cancelled, InUse, SketchDeskError, WriteError
from sketchdesk.models.card import ModelCard
from sketchdesk.models.weights import save_model
from sketchdesk_training.loop import ranks
from sketchdesk_training.loop.checkpoint import Parts, load_checkpoint, save_checkpoint
from sketchdesk_training.loop.events import Notice, Progress, Validated
from sketchdesk_training.loop.job import Job
from sketchdesk_training.loop.position import Position

WARM_UP = 60  # steps
COOL_DOWN = 0.5  # share of the run in which the learning rate falls to nothing
CHECKPOINT_EVERY = 60  # seconds
MOST_ROLLBACKS = 4
SLOW_STEP = 1  # seconds; a longer step is abandoned when the run is cancelled


class Trainer(Protocol):
    parts: Parts  # all that a checkpoint must hold
    product: nn.Module  # what the model file holds

    def step(self, step: int) -> dict[str, float]:
        """Train on one batch and return its losses. Randomness must derive from `step`, so runs resume exactly."""

    def validate(self) -> dict[str, float]:
        """Must change nothing."""


def run(trainer: Trainer, card: ModelCard, job: Job, steady: bool = False, is_trained: bool = False) -> Path:
    """Continues from the job's checkpoint if it has one, and returns the file of the best model.

    `steady` keeps the learning rates as the trainer set them. If the product `is_trained` already, it is judged as it
    comes, and stays the best until it is beaten.
    """
    _Run(trainer, card, job, steady).finish(is_trained)
    return job.model


class _Run:
    def __init__(self, trainer: Trainer, card: ModelCard, job: Job, steady: bool) -> None:
        self._trainer, self._card, self._job, self._steady = trainer, card, job, steady
        self._best = deepcopy(trainer.product)
        self._parts: Parts = {**trainer.parts, "best": self._best}
        self._recent: list[dict[str, float]] = []
        self._step_began = -math.inf  # until the first step, there is nothing to lose
        resumed = job.checkpoint.exists()
        self._position = position = load_checkpoint(job.checkpoint, self._parts) if resumed else Position()
        self._saved_at = position.seconds
        ranks.wait_for_all()
        if budget := job.extension or (None if resumed else job.budget):
            position.last_step = position.step + budget.steps if budget.steps else None
            position.last_second = position.seconds + 60 * budget.minutes if budget.minutes else None
            self._save()

    def finish(self, is_trained: bool) -> None:
        is_cancelled = False
        with self._interruptible():
            if is_trained and not self._position.step:
                self._validate(counts=True)
                self._save()
            while self._position.done < 1 and not is_cancelled:
                is_cancelled = self._step()
        self._validate(counts=self._position.done >= 1)
        self._save()
        if self._position.done < 1:
            raise Cancelled

    def _step(self) -> bool:
        """Whether the run has been cancelled."""
        position, job, self._step_began = self._position, self._job, time.monotonic()
        _set_learning_rates(self._parts, (1 if self._steady else _schedule(position)) / 2**position.rollbacks)
        losses = self._trainer.step(position.step)
        seconds, has_diverged, is_cancelled = ranks.greatest(
            time.monotonic() - self._step_began,
            not all(map(math.isfinite, losses.values())),
            job.watcher.cancel.is_set(),
        )
        self._step_began = math.inf
        if has_diverged:
            self._roll_back()
            return bool(is_cancelled)
        self._recent.append(losses)
        position.step += 1
        position.seconds += seconds
        job.watcher.report(Progress(job.stage, position.done, position.step, losses))
        if _is_milestone(position.step) and position.done < 1:
            self._validate(counts=True)
        if position.seconds - self._saved_at > CHECKPOINT_EVERY:
            self._save()
        return bool(is_cancelled) or (ranks.world_size() == 1 and job.watcher.cancel.is_set())

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        """A slow step is left half done and nothing is saved, so the run resumes from its last checkpoint."""

        def check(*_: object) -> None:
            if time.monotonic() - self._step_began > SLOW_STEP:
                self._job.watcher.cancel.check()

        networks = [part for part in self._trainer.parts.values() if isinstance(part, nn.Module)]
        with ExitStack() as hooks:
            for network in networks if ranks.world_size() == 1 else ():
                for layer in network.modules():
                    if isinstance(layer, nn.Conv2d | nn.Linear) and layer.weight.requires_grad:
                        hooks.enter_context(layer.register_forward_pre_hook(check))
                        hooks.enter_context(layer.weight.register_post_accumulate_grad_hook(check))
            yield

    def _roll_back(self) -> None:
        failed, job = self._position, self._job
        if failed.rollbacks == MOST_ROLLBACKS:
            raise SketchDeskError(f"{job.folder}: training keeps diverging; the last good checkpoint is kept")
        self._position, self._recent = load_checkpoint(job.checkpoint, self._parts), []
        self._position.rollbacks = failed.rollbacks + 1
        job.watcher.report(
            Notice(f"The loss diverged at step {failed.step}. Going back to step {self._position.step}, more gently.")
        )

    def _save(self) -> None:
        networks = (part for part in self._parts.values() if isinstance(part, nn.Module))
        is_sound = all(weight.isfinite().all() for network in networks for weight in network.parameters())
        if ranks.is_leader() and is_sound:  # a loss shows bad weights only a step later
            save_checkpoint(self._job.checkpoint, self._parts, self._position)
        self._saved_at = self._position.seconds
        ranks.wait_for_all()

    def _validate(self, counts: bool) -> None:
        """Weights at an unplanned stop are offered, but do not count as the best: an unbroken run never judges them."""
        if not ranks.is_leader():
            return
        position, job = self._position, self._job
        scores = self._trainer.validate()
        network, kept = self._trainer.product, scores | {"at_step": position.step}
        if not scores.keys() <= position.best.keys():
            position.best = {}  # an earlier release scored it, by other measures
        if not position.step and "f" in scores:
            position.start = {"f_at_start": scores["f"]}
        if not position.best or _error(scores) <= _error(position.best):
            if counts:
                self._best.load_state_dict(network.state_dict())
                position.best = kept
        else:
            network, kept = self._best, position.best
        spent = {"steps": position.step, "minutes": round(position.seconds / 60, 1)}
        training = self._card.training | spent | {"device": job.processor.type}
        if all(weight.isfinite().all() for weight in network.parameters()):
            try:
                save_model(job.model, network, replace(self._card, training=training, scores=kept | position.start))
            except InUse:
                if position.done >= 1:  # until then, a later validation writes it
                    raise
        if self._recent or not position.step:
            names = self._recent[0] if self._recent else ()
            means = {name: round(fmean(losses[name] for losses in self._recent), 5) for name in names}
            try:
                with job.metrics.open("a", encoding="utf-8") as log:
                    print(json.dumps(spent | means | scores), file=log)
            except OSError as error:
                raise WriteError(f"{job.metrics}: cannot be written: {error.strerror}") from error
            job.watcher.report(Validated(job.model))
        self._recent = []


def _error(scores: dict[str, float]) -> float:
    """A trainer that reports neither score is taken to be best at its last step."""
    return 1 - scores["f"] if "f" in scores else scores.get("validation_loss", 0)


def _is_milestone(step: int) -> bool:
    """Often at first and then seldom, and by steps and not by the clock, so that every run judges the same weights."""
    return step % min(max(2 ** (step.bit_length() - 3), 16), 1024) == 0


def _schedule(position: Position) -> float:
    """Flat until the cool-down, so that a run can be stopped or lengthened without having lost anything."""
    return min((position.step + 1) / WARM_UP, 1, (1 - position.done) / COOL_DOWN)


def _set_learning_rates(parts: Parts, share: float) -> None:
    for part in parts.values():
        if isinstance(part, torch.optim.Optimizer):
            for group in part.param_groups:
                group["lr"] = share * group.setdefault("full_lr", group["lr"])
