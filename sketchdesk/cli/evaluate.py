"""`sketchdesk evaluate`."""

import json
from dataclasses import replace
from pathlib import Path

import click

from sketchdesk.cli.options import PATH, device_option
from sketchdesk.cli.progress import watching
from sketchdesk.errors import SketchDeskError


@click.group()
def evaluate() -> None:
    """Measure a model on drawings that it never trained on."""


@evaluate.command()
@click.argument("roughs", type=PATH)
@click.argument("inks", type=PATH)
@click.option("--model", default="ink", show_default=True, metavar="M")
@click.option("--each", is_flag=True, help="Also print a line for each page.")
@click.option("--record", is_flag=True, help="Put the scores on the model's card.")
@device_option
def lines(roughs: Path, inks: Path, model: str, each: bool, record: bool, device: str) -> None:
    """Clean the pictures in ROUGHS, and score them against those of the same names in INKS."""
    from sketchdesk.cleanup.options import CleanOptions
    from sketchdesk.cleanup.result import CleanPipeline
    from sketchdesk_training.evaluation.lines import evaluate_lines, summary

    pipeline = CleanPipeline(CleanOptions(model=model), device=device)
    pipeline.check()
    with watching() as watcher:
        scores = evaluate_lines(roughs, inks, pipeline, watcher)
    for rough, score in scores.items() if each else ():
        click.echo(f"{click.format_filename(rough.name)}  f {score.f:.3f}  ends {score.ends:.2f}")
    figures = summary(list(scores.values()))
    if record:
        _record(model, "cleanup", "real pairs", figures)
    click.echo(json.dumps(figures))


@evaluate.command()
@click.argument("first", metavar="A", type=PATH)
@click.argument("second", metavar="B", type=PATH)
@click.option("--network", default="facebook/dinov2-small", show_default=True, help="A Hugging Face image model.")
@click.option("--download", is_flag=True, help="Fetch the network from Hugging Face, unless it is here already.")
def fid(first: Path, second: Path, network: str, download: bool) -> None:
    """Report the Fréchet distance between two folders of unpaired pictures."""
    from sketchdesk_training.evaluation.fid import feature_network, features_of, frechet_distance

    features = feature_network(network, download)
    with watching() as watcher:
        sets = [features_of(folder, features, watcher) for folder in (first, second)]
    distance = round(frechet_distance(*sets), 2)
    click.echo(json.dumps({"fid": distance, "network": network, "pictures": [len(each) for each in sets]}))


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
@device_option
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
    device: str,
) -> None:
    """Report ratio, kept and stuck. FOLDER has a stroke file for each word; every tenth drawing is held out."""
    from sketchdesk.files import atomic_write
    from sketchdesk.translation.translator import load_translator
    from sketchdesk_training.evaluation import translation as measures
    from sketchdesk_training.evaluation.contact_sheet import contact_sheet

    if sheet and sheet.suffix.lower() != ".png":
        raise SketchDeskError(f"{sheet}: must end in .png")
    translator = load_translator(model, device)
    words = translator.library.network.words
    chosen = pairs or (
        measures.RELATED_PAIRS if related else [(words[0], words[1])] if len(words) == 2 else measures.PAPER_PAIRS
    )
    stages = list(measures.STAGES)[: 1 if finished_only else None]
    with watching() as watcher:
        directions = measures.evaluate_translation(translator, folder, chosen, judge, stages, single_pass, watcher)
    click.echo(f"{'':44}ratio   kept  stuck")
    for each in directions:
        name = f"{each.source} to {each.target}, {each.stage}"
        click.echo(f"{name:44}{each.ratio:5.2f}  {each.kept:5.2f}  {each.stuck:5.2f}")
    means = {stage: measures.mean_scores([each for each in directions if each.stage == stage]) for stage in stages}
    if sheet:
        with atomic_write(sheet) as stream:
            contact_sheet(directions).save(stream, "PNG")
    if record:
        label = "single pass" if single_pass else "best of several samples" + ", related words" * related
        _record(model, "translate", label, means["finished"])
    click.echo(json.dumps(means))


def _record(model: str, task: str, label: str, scores: dict[str, float]) -> None:
    from sketchdesk.models.card import read_card
    from sketchdesk.models.registry import find_model
    from sketchdesk.models.weights import rewrite_card

    card = read_card(path := find_model(model, task))
    rewrite_card(path, replace(card, scores=card.scores | {label: scores}))
