"""`sketchdesk models`."""

import click

from sketchdesk.errors import SketchDeskError


@click.command()
@click.option("--words", is_flag=True, help="List the words that each translation model draws.")
def models(words: bool) -> None:
    """List the installed models, with their cards."""
    from sketchdesk.models.card import read_card
    from sketchdesk.models.description import facts_of
    from sketchdesk.models.registry import installed_models, user_models
    from sketchdesk.translation.words import words_of

    for name, path in installed_models().items():
        try:
            card = read_card(path)
        except SketchDeskError as error:
            click.echo(f"sketchdesk: {error}", err=True)
            continue
        click.echo(f"{name}  ({card.task}, {path.stat().st_size / 1e6:.1f} MB)")
        for label, text in facts_of(card).items():
            click.echo(click.wrap_text(text, 100, f"  {label:<10}", " " * 12))
        if words and card.task == "translate":
            click.echo(click.wrap_text(", ".join(words_of(path)), 100, f"  {'Words':<10}", " " * 12))
    click.echo(f"\nModel files in {user_models()} are listed too.")
