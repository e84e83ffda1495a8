"""`sketchdesk translate`."""

import sys
from collections import Counter
from pathlib import Path

import click

from sketchdesk.cli.options import PATH, Number, device_option
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import check_target, same_file


@click.command()
@click.argument("source", metavar="IN", type=PATH)
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="OUT", help="A .ndjson, .svg, .npz or .npy file, or a folder."
)
@click.option(
    "--to", "word", required=True, metavar="WORD", help="What to draw. `sketchdesk models --words` lists the words."
)
@click.option("--model", default="doodles", show_default=True, metavar="M", help="A model's name or file.")
@click.option(
    "--freedom", type=Number(0, 1), default=0.5, show_default=True, metavar="0..1", help="From faithful to free."
)
@click.option("--keep-all", is_flag=True, help="Keep every stroke, and only add.")
@click.option("--seed", type=int, default=0, metavar="N", help="Another seed gives other drawings.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["ndjson", "svg", "npz", "npy"]),
    default="ndjson",
    help="For results in a folder.",
)
@click.option("--overwrite", is_flag=True, help="Replace existing files. Sources are never replaced.")
@device_option
def translate(
    source: Path,
    output: Path,
    word: str,
    model: str,
    freedom: float,
    keep_all: bool,
    seed: int,
    kind: str,
    overwrite: bool,
    device: str,
) -> None:
    """Redraw stroke drawings as another subject. IN is a stroke file or a folder of them."""
    from tqdm import tqdm

    from sketchdesk.formats import stroke_files
    from sketchdesk.translation.words import find_word, words_of

    word = find_word(word, words_of(model))
    sources = stroke_files.stroke_files_in(source) if source.is_dir() else [source]
    if not sources:
        raise SketchDeskError(f"{source}: holds no stroke files")
    into_folder = source.is_dir() or output.is_dir() or not output.suffix
    stems, written, failed = Counter(stroke_files.stem_of(path).casefold() for path in sources), set[str](), False
    for path in sources:
        stem = stroke_files.stem_of(path)
        target = output / f"{stem if stems[stem.casefold()] == 1 else path.name}.{kind}" if into_folder else output
        try:
            sketches = list(stroke_files.read_sketches(path))
            if not sketches:
                raise SketchDeskError(f"{path}: holds no drawings")
            for file in stroke_files.files_for(target, len(sketches)):
                if file.name.casefold() in written or any(same_file(file, other) for other in sources):
                    raise SketchDeskError(f"{file}: is a source or another result, which are never replaced")
                if file.resolve().exists() and not overwrite:
                    raise SketchDeskError(f"{file}: already exists, and replacing was not asked for (--overwrite)")
                check_target(file)
            # Only now, so that a refusal does not wait for torch.
            from sketchdesk.translation.result import translate_all

            if empty := sum(not len(sketch.lines) for sketch in sketches):
                click.echo(
                    f"sketchdesk: {path}: {empty} of {len(sketches)} drawings have no strokes, and stay empty", err=True
                )
            results = translate_all(
                tqdm(sketches, unit="drawing", delay=1, leave=False), word, model, freedom, seed, keep_all, device
            )
            for file in stroke_files.write_sketches(target, results):
                written.add(file.name.casefold())
                click.echo(click.format_filename(file))
        except SketchDeskError as error:
            failed = True
            click.echo(f"sketchdesk: {error}", err=True)
    sys.exit(failed)
