"""Carries out a plan, keeping the best model on the artist's shelf as it goes."""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from PIL import Image

from sketchdesk.models.card import read_card
from sketchdesk.models.device import share_processor
from sketchdesk.models.shelf import shelve
from sketchdesk_training.cleanup.pipeline import train_cleanup
from sketchdesk_training.cycle_gan.pipeline import train_translation
from sketchdesk_training.guided.plan import Plan
from sketchdesk_training.guided.previews import preview_for
from sketchdesk_training.loop.events import Event, Validated, Watcher
from sketchdesk_training.loop.job import Budget, Job
from sketchdesk_training.loop.session import conduct

PREVIEW_EVERY = 5  # seconds, at the most


def carry_out(plan: Plan, device: str, watcher: Watcher, show: Callable[[list[Image.Image]], object]) -> None:
    """Starts the plan's run or resumes it. A finished one trains for as long again."""
    preview, shown_at = cache(lambda: preview_for(plan)), -float("inf")

    def report(event: Event) -> None:
        nonlocal shown_at
        if isinstance(event, Validated) and read_card(event.model).task == plan.task:
            shelve(event.model, plan.name)
            if time.monotonic() - shown_at > PREVIEW_EVERY and not watcher.cancel.is_set():
                show(preview()(event.model))
                shown_at = time.monotonic()
        watcher.report(event)

    def train(job: Job) -> Path:
        if plan.task == "cleanup":
            return train_cleanup(*plan.cleanup_folders, (), job)
        assert plan.first and plan.second
        return train_translation(plan.first, plan.second, job)

    resume = Job(plan.folder).has_begun
    budget = Budget(minutes=plan.minutes) if plan.is_finished or not resume else Budget()
    job = Job(plan.folder, budget, plan.preset, resume=resume, device=device, watcher=Watcher(report, watcher.cancel))
    share_processor(lambda usual: usual - 1)  # the pen needs a core of its own
    model = conduct(job, train)
    shelve(model, plan.name)
    show(preview()(model))
