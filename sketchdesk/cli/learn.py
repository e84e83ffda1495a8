"""`sketchdesk learn`."""

from pathlib import Path

import click

from sketchdesk.cli.options import PATH
from sketchdesk.errors import SketchDeskError


@click.command()
@click.argument("files", metavar="DOCUMENT...", type=PATH, nargs=-1, required=True)
@click.option("--model", default="", metavar="NAME", help="By default, the model that cleaned each.")
def learn(files: tuple[Path, ...], model: str) -> None:
    """Add finished documents to a model's material, each as a rough and its ink. Prints the folder to train on."""
    from sketchdesk.formats.openraster import read_document
    from sketchdesk.models.shelf import material_of
    from sketchdesk_training.guided.corrections import add_corrections

    names = []
    for path in files:
        document = read_document(path).document
        try:
            names.append(add_corrections(document, model))
        except SketchDeskError as error:
            raise SketchDeskError(f"{path}: {error}") from error
    for name in dict.fromkeys(names):
        click.echo(material_of(name))
