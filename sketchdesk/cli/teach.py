"""`sketchdesk teach`."""

from pathlib import Path

import click

import sketchdesk
from sketchdesk.cli.options import PATH


@click.command()
@click.argument("word", required=False)
@click.argument("files", metavar="[FILE]...", type=PATH, nargs=-1)
@click.option("--forget", is_flag=True, help="Delete WORD and its examples.")
def teach(word: str | None, files: tuple[Path, ...], forget: bool) -> None:
    """Teach the default model a WORD from three or more examples: stroke files, line images, or folders of those.

    A word that was taught before gains the examples. With no WORD, list the taught words.
    """
    from sketchdesk.translation import taught

    if word is None and not forget:
        for lesson in taught.lessons().values():
            click.echo(f"{lesson.word}  ({len(lesson.drawings)} examples)")
        for problem in taught.problems():
            click.echo(f"sketchdesk: {problem}", err=True)
    elif word is None or forget == bool(files):
        raise click.UsageError("give a WORD with either its FILEs or --forget")
    elif forget:
        taught.forget(word)
    else:
        click.echo(f"{word}  ({sketchdesk.teach(word, *files)} examples)")
