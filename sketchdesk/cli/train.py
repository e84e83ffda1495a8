"""`sketchdesk train`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from sketchdesk.cli.options import PATH, Number, device_option
from sketchdesk.errors import Cancelled, SketchDeskError
from sketchdesk_training.cleanup.presets import PRESETS
from sketchdesk_training.loop.events import Event, Notice, Watcher


@click.group()
def train() -> None:
    """Make a model from your own drawings."""


@train.command()
@click.option("--lines", type=PATH, required=True, metavar="DIR", help="Clean line art, as pictures or SVG.")
@click.option("--roughs", type=PATH, metavar="DIR", help="Roughs of your own, whose paper the model learns to ignore.")
@click.option("-o", "--output", type=PATH, required=True, metavar="RUN", help="The folder for the run and its model.")
@click.option("--preset", type=click.Choice(PRESETS), default="quick", show_default=True)
@click.option("--minutes", type=Number(0, 1e6, min_open=True), metavar="N", help="How long to train, or how much longer.")
@click.option("--steps", type=click.IntRange(1), metavar="N", help="Stop after this many steps, for a repeatable run.")
@click.option("--resume", is_flag=True, help="Continue the run in RUN.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N")
@click.option("--credits", default="", help="Who made the drawings. It goes on the model's card.")
@device_option
def cleanup(
    lines: Path,
    roughs: Path | None,
    output: Path,
    preset: str,
    minutes: float | None,
    steps: int | None,
    resume: bool,
    seed: int,
    credits: str,
    device: str,
) -> None:
    """Train a model that cleans roughs."""
    from sketchdesk_training.cleanup.pipeline import CleanupRecipe, train_cleanup
    from sketchdesk_training.loop.run import Budget

    recipe = CleanupRecipe(lines, roughs, preset, seed, credits)
    with _watching(output) as watcher:
        model = train_cleanup(recipe, output, Budget(steps, minutes), watcher, resume, device)
    click.echo(model)


@contextmanager
def _watching(run: Path) -> Iterator[Watcher]:
    """Shows a bar for each stage, and turns Ctrl+C into a stop at the next checkpoint."""
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {remaining} left{postfix}"
    bars = {}

    def report(event: Event) -> None:
        if isinstance(event, Notice):
            tqdm.write(event.message, sys.stderr)
            return
        if event.stage not in bars:
            pause = 0.2 if sys.stderr.isatty() else 30
            bars[event.stage] = tqdm(total=1, initial=event.done, desc=event.stage, bar_format=layout, mininterval=pause, smoothing=0, miniters=0)
        bar = bars[event.stage]
        bar.set_postfix(event.metrics, refresh=False)
        bar.update(event.done - bar.n)
        if event.done == 1:
            bar.close()

    watcher = Watcher(report)
    handlers = {kind: signal.signal(kind, lambda *_: watcher.cancel.set()) for kind in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield watcher
    except Cancelled:
        raise SketchDeskError(f"{run}: stopped; add --resume to continue") from None
    finally:
        for kind, handler in handlers.items():
            signal.signal(kind, handler)
        for bar in bars.values():
            bar.close()
