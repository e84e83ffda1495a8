"""Opens the window, or runs a command."""

import atexit
import gc
import io
import sys
from pathlib import Path

import click

from sketchdesk.cli.clean import clean
from sketchdesk.cli.evaluate import evaluate
from sketchdesk.cli.learn import learn
from sketchdesk.cli.models import models
from sketchdesk.cli.teach import teach
from sketchdesk.cli.train import train
from sketchdesk.cli.translate import translate
from sketchdesk.errors import Cancelled, SketchDeskError


class _WindowByDefault(click.Group):
    """A first word that is no command is a file for the window."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = Path(args[0])
        if args[0] not in self.commands and (word.suffix or word.exists()):
            return "", window, args
        return super().resolve_command(ctx, args)


@click.command()
@click.argument("files", metavar="[FILE]...", type=click.Path(path_type=Path), nargs=-1)
def window(files: tuple[Path, ...]) -> None:
    """Open each FILE in the window."""
    from sketchdesk.ui.launch import launch

    sys.exit(launch(*files))


@click.group(
    "sketchdesk",
    cls=_WindowByDefault,
    commands=[clean, translate, teach, train, learn, evaluate, models],
    invoke_without_command=True,
    subcommand_metavar="[FILE... | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="sketchdesk")
@click.pass_context
def sketchdesk(context: click.Context) -> None:
    """Turn rough sketches into crisp, editable line art. With no command, open the window."""
    if context.invoked_subcommand is None:
        context.invoke(window, files=())


def _spare_collection() -> None:
    """Unless training has loaded Triton, which fills the screen with warnings if its objects are not collected."""
    gc.unfreeze() if "triton" in sys.modules else gc.freeze()


def main(arguments: list[str] | None = None) -> None:
    # Loading torch makes a million objects. Searching them for garbage, often and again at exit, takes half a second.
    gc.set_threshold(50_000)
    atexit.register(_spare_collection)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected on Windows, a stream has the local code page, which cannot spell most names.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        sketchdesk(arguments, prog_name="sketchdesk")
    except SketchDeskError as error:
        click.echo(f"sketchdesk: {error}", err=True)
        sys.exit(1)
    except Cancelled:
        sys.exit("sketchdesk: stopped")


if __name__ == "__main__":
    main()
