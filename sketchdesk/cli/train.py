"""`sketchdesk train`."""

from collections.abc import Callable, Collection, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from sketchdesk.cli.options import PATH, Number, device_option
from sketchdesk.cli.progress import watching
from sketchdesk.errors import Cancelled, SketchDeskError
from sketchdesk_training.cleanup.presets import PRESETS as CLEANUP_PRESETS
from sketchdesk_training.cycle_gan.presets import PRESETS as GAN_PRESETS
from sketchdesk_training.doodles.presets import PRESETS as DOODLE_PRESETS
from sketchdesk_training.loop.events import Notice
from sketchdesk_training.loop.job import Budget, Job


@click.group()
def train() -> None:
    """Make a model from your own drawings."""


def trainer(presets: Collection[str] = ()) -> Callable[[Callable[..., Path]], click.Command]:
    """Makes a command of a function that takes a `Job` and returns the model file. The first preset is the default."""

    def command(function: Callable[..., Path]) -> click.Command:
        @click.option(
            "-o", "--output", type=PATH, required=True, metavar="RUN", help="The folder for the run and its model."
        )
        @click.option(
            "--minutes", type=Number(0, 1e6, min_open=True), metavar="N", help="How long to train, or how much longer."
        )
        @click.option("--steps", type=click.IntRange(1), metavar="N", help="Stop after N steps, for a repeatable run.")
        @click.option("--resume", is_flag=True, help="Continue the run in RUN.")
        @click.option("--seed", type=click.IntRange(0, 2**32), default=0, metavar="N")
        @click.option("--credits", default="", help="Who made the drawings. It goes on the model's card.")
        @device_option
        @wraps(function)
        def run(output: Path, minutes: float | None, steps: int | None, **arguments: Any) -> None:
            from sketchdesk_training.loop.session import conduct

            settings = {
                name: arguments.pop(name, "") for name in ("preset", "seed", "credits", "parent", "resume", "device")
            }
            settings["batch"] = arguments.pop("batch", None)
            try:
                with watching() as watcher:
                    job = Job(output, Budget(steps, minutes), watcher=watcher, **settings)
                    model = conduct(job, lambda job: function(job, **arguments))
            except Cancelled:
                raise SketchDeskError(f"{output}: stopped; add --resume to continue") from None
            click.echo(model)

        if presets:
            run = click.option("--batch", type=click.IntRange(1, 4096), metavar="N", help="Examples in each step.")(run)
            run = click.option("--preset", type=click.Choice(presets), default=next(iter(presets)), show_default=True)(
                run
            )
        return train.command()(run)

    return command


@trainer(CLEANUP_PRESETS)
@click.option("--from", "parent", default="", metavar="M", help="A model to go on from.")
@click.option("--papers", type=PATH, multiple=True, metavar="DIR", help="Blank sheets, to draw practice pages on.")
@click.option(
    "--roughs", type=PATH, multiple=True, metavar="DIR", help="Roughs. One named like a clean drawing is its pair."
)
@click.option("--lines", type=PATH, multiple=True, metavar="DIR", help="Clean line art, as pictures or SVG.")
@click.option("--hand/--no-hand", default=True, help="Ink as the clean drawings are inked.  [default: yes]")
def cleanup(job: Job, lines: Sequence[Path], roughs: Sequence[Path], papers: Sequence[Path], hand: bool) -> Path:
    """Train a model that cleans roughs, from clean drawings, roughs or both. Each folder option can be repeated."""
    from sketchdesk.models.card import read_card
    from sketchdesk.models.description import summary_of
    from sketchdesk_training.cleanup.pipeline import train_cleanup

    model = train_cleanup(lines, roughs, papers, job, hand)
    if summary := summary_of(read_card(model)):
        job.watcher.report(Notice(summary))
    return model


@trainer()
@click.argument("folders", metavar="FOLDER...", type=PATH, nargs=-1, required=True)
def sheets(job: Job, folders: Sequence[Path]) -> Path:
    """Train the model that tells a sheet from the desk. Each FOLDER has drawings with nothing around them."""
    from sketchdesk_training.sheets.pipeline import train_sheets

    return train_sheets(folders, job)


@trainer(GAN_PRESETS)
@click.argument("first", metavar="A", type=PATH)
@click.argument("second", metavar="B", type=PATH)
def translate(job: Job, first: Path, second: Path) -> Path:
    """Train a Cycle Sketch GAN between A and B: stroke files, or folders of those or of line images."""
    from sketchdesk_training.cycle_gan.pipeline import train_translation

    return train_translation(first, second, job)


@trainer(DOODLE_PRESETS)
@click.option("--from", "parent", default="", metavar="FILE", help="An earlier run's generator, to go on from.")
@click.argument("folder", type=PATH)
def doodles(job: Job, folder: Path) -> Path:
    """Train a model that translates into any word. FOLDER has a stroke file for each."""
    from sketchdesk_training.doodles.pipeline import train_doodles

    return train_doodles(folder, job)


@trainer()
@click.argument("folder", type=PATH)
def judge(job: Job, folder: Path) -> Path:
    """Train a recogniser for `evaluate`. FOLDER has a stroke file for each word."""
    from sketchdesk_training.doodles.pipeline import train_judge

    return train_judge(folder, job)
