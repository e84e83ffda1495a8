"""`sketchdesk evaluate`."""

import json
from dataclasses import replace
from pathlib import Path

import click

from sketchdesk.cli.options import PATH
from sketchdesk.cli.progress import watching
from sketchdesk.errors import SketchDeskError


@click.group()
def evaluate() -> None:
    """Measure a model on drawings that it never trained on."""


@evaluate.command()
@click.argument("folder", type=PATH)
@click.option("--model", default="doodles", show_default=True, metavar="M")
@click.option(
    "--pair",
    "pairs",
    nargs=2,
    multiple=True,
    metavar="A B",
    help="Measured both ways. By default the model's own two words, or the paper's pairs.",
)
@click.option("--related", is_flag=True, help="Measure ten other pairs of related words.")
@click.option("--single-pass", is_flag=True, help="For a Cycle Sketch GAN: one noise-free pass, with no picking.")
@click.option("--finished-only", is_flag=True, help="Leave out the half-drawn drawings.")
@click.option("--judge", default="judge", show_default=True, metavar="M", help="The recogniser that scores.")
@click.option("--sheet", type=PATH, metavar="PNG", help="Write a contact sheet.")
@click.option("--record", is_flag=True, help="Put the mean scores on the model's card.")
def translation(
    folder: Path,
    model: str,
    pairs: tuple[tuple[str, str], ...],
    related: bool,
    single_pass: bool,
    finished_only: bool,
    judge: str,
    sheet: Path | None,
    record: bool,
) -> None:
    """Report ratio, kept and stuck. FOLDER has a stroke file for each word; every tenth drawing is held out."""
    from sketchdesk.files import atomic_write
    from sketchdesk.models.card import read_card
    from sketchdesk.models.registry import find_model
    from sketchdesk.models.weights import rewrite_card
    from sketchdesk.translation.translator import load_translator
    from sketchdesk_training.evaluation import translation as measures
    from sketchdesk_training.evaluation.contact_sheet import contact_sheet

    if sheet and sheet.suffix.lower() != ".png":
        raise SketchDeskError(f"{sheet}: must end in .png")
    translator = load_translator(model, single_pass)
    words = translator.proposer.words
    chosen = pairs or (
        measures.RELATED_PAIRS if related else [(words[0], words[1])] if len(words) == 2 else measures.PAPER_PAIRS
    )
    stages = list(measures.STAGES)[: 1 if finished_only else None]
    with watching() as watcher:
        directions = measures.evaluate_translation(translator, folder, chosen, judge, stages, watcher)
    click.echo(f"{'':44}ratio   kept  stuck")
    for each in directions:
        name = f"{each.source} to {each.target}, {each.stage}"
        click.echo(f"{name:44}{each.ratio:5.2f}  {each.kept:5.2f}  {each.stuck:5.2f}")
    means = {stage: measures.mean_scores([each for each in directions if each.stage == stage]) for stage in stages}
    if sheet:
        with atomic_write(sheet) as stream:
            contact_sheet(directions).save(stream, "PNG")
    if record:
        path = find_model(model, "translate")
        card, label = (
            read_card(path),
            "single pass" if single_pass else "best of several samples" + ", related words" * related,
        )
        rewrite_card(path, replace(card, scores=card.scores | {label: means["finished"]}))
    click.echo(json.dumps(means))
