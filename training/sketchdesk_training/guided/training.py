"""Carries out a plan, keeping the best model on the artist's shelf as it goes."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from PIL import Image

from sketchdesk.errors import InUse
from sketchdesk.models.card import read_card
from sketchdesk.models.device import share_processor
from sketchdesk.models.shelf import material_of, shelve
from sketchdesk_training.cleanup.pipeline import train_cleanup
from sketchdesk_training.cycle_gan.pipeline import train_translation
from sketchdesk_training.guided.comparison import Comparison
from sketchdesk_training.guided.history import store_pictures
from sketchdesk_training.guided.plan import Plan
from sketchdesk_training.guided.previews import Preview, translation_preview
from sketchdesk_training.loop.events import Event, HeldOut, Validated, Watcher
from sketchdesk_training.loop.job import Budget, Job
from sketchdesk_training.loop.session import conduct

PREVIEW_EVERY = 5  # seconds, at the most
LESS_MEMORY = "Close other programs and press Resume, or first choose the CPU in the status bar"

Show = Callable[[dict[str, Image.Image]], object]


def carry_out(plan: Plan, device: str, watcher: Watcher, show: Show) -> None:
    """Starts the plan's run or resumes it. A finished one trains for as long again."""
    held_out, shown_at = HeldOut(None, None), -float("inf")

    @cache
    def preview() -> Preview:
        return Comparison.of(held_out.rough, held_out.ink) if plan.task == "cleanup" else translation_preview(plan)

    def compare(model: Path) -> None:
        show(shown := preview()(model))
        store_pictures(plan.comparison, shown)

    def report(event: Event) -> None:
        nonlocal held_out, shown_at
        if isinstance(event, HeldOut):
            held_out = event
            return
        if isinstance(event, Validated) and read_card(event.model).task == plan.task:
            with suppress(InUse):  # the next validation tries again
                shelve(event.model, plan.name)
            if time.monotonic() - shown_at > PREVIEW_EVERY and not watcher.cancel.is_set():
                compare(event.model)
                shown_at = time.monotonic()
        watcher.report(event)

    def train(job: Job) -> Path:
        if plan.task == "cleanup":
            return train_cleanup(*plan.cleanup_folders, (), job)
        assert plan.first and plan.second
        return train_translation(plan.first, plan.second, job)

    resume = Job(plan.folder).has_begun
    if not resume and material_of(plan.parent).is_dir():
        shutil.copytree(material_of(plan.parent), material_of(plan.name), dirs_exist_ok=True)
    budget = Budget(minutes=plan.minutes) if plan.is_finished or not resume else Budget()
    watching = Watcher(report, watcher.cancel)
    job = Job(plan.folder, budget, plan.preset, parent=plan.parent, resume=resume, device=device, watcher=watching)
    share_processor(lambda usual: usual - 1)  # the pen needs a core of its own
    model = conduct(job, train, LESS_MEMORY)
    shelve(model, plan.name)
    compare(model)
