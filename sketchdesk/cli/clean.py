"""`sketchdesk clean`."""

import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sketchdesk.cleanup.options import UNDERDRAWINGS, WEIGHTS, CleanOptions, Extra
from sketchdesk.cleanup.presets import find_preset, save_preset
from sketchdesk.cli.options import PATH, Number, device_option
from sketchdesk.errors import CancelToken
from sketchdesk.formats.names import FORMATS, SYNONYMS
from sketchdesk.formats.paper import paper_size

SHARE = Number(0, 1)
POSITIVE = Number(0, 1e5, min_open=True)


def _width(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[float | None, float | None]:
    """In pixels, and in millimetres."""
    if text is None:
        return None, None
    if not (match := re.fullmatch(r"(\d+\.?\d*|\.\d+) ?(mm|px)?", text)):
        raise click.BadParameter("give pixels, such as 3, or millimetres, such as 0.3mm.")
    return (None, float(match[1])) if match[2] == "mm" else (float(match[1]), None)


@click.command()
@click.argument("inputs", metavar="IN...", type=PATH, nargs=-1, required=True)
@click.option(
    "-o", "--output", required=True, metavar="OUT", help="A file, or a folder for results named as their sources."
)
@click.option(
    "--format", "kind", type=click.Choice([*FORMATS, *SYNONYMS], False), help="By default OUT's ending, or png."
)
@click.option("--simplify", type=SHARE, metavar="0..1", help="From every line to only the main ones.  [default: 0.5]")
@click.option(
    "--line-width",
    callback=_width,
    metavar="PX",
    help="Of a usual line, such as 3 or 0.3mm. By default it follows the rough.",
)
@click.option("--weight", type=click.Choice(WEIGHTS), help="Whether lines swell and taper.  [default: natural]")
@click.option("--specks", type=SHARE, metavar="0..1", help="How large a loose mark is dropped.  [default: 0.5]")
@click.option("--gaps", type=SHARE, metavar="0..1", help="How wide a break in a line is closed.  [default: 0.3]")
@click.option("--hatching/--no-hatching", default=None, help="Ink hatching too.  [default: no]")
@click.option(
    "--underdrawing", type=click.Choice(UNDERDRAWINGS), help="Coloured pencil under graphite.  [default: keep]"
)
@click.option("--colours/--no-colours", default=None, help="Lines keep their own colours.  [default: no]")
@click.option(
    "--keep",
    type=click.Choice([*map(str, Extra), "all"]),
    multiple=True,
    callback=lambda _, __, kinds: kinds or None,
    help="Ink this too, which is otherwise left out. It can be repeated.",
)
@click.option("--straighten", is_flag=True, help="Find the page in a photo, and crop to it.")
@click.option("--flats", is_flag=True, help="Fill each area with a colour of its own, on a layer under the ink.")
@click.option("--preset", metavar="NAME", help="Start from saved options.")
@click.option("--save-preset", "new_preset", metavar="NAME", help="Save these options for later.")
@click.option("--transparent", is_flag=True, help="No white behind the ink, in PNG and WebP.")
@click.option("--centre-lines", is_flag=True, help="In SVG, lines of one width each, for editing and plotters.")
@click.option("--scale", type=POSITIVE, metavar="N", help="Draw the result with N times the pixels across.")
@click.option("--dpi", type=POSITIVE, metavar="N", help="Draw the result at this resolution.")
@click.option(
    "--page-size",
    metavar="SIZE",
    help="Fit and centre the page on paper: 182x257mm, 11x17in, or a name such as A4, B5 or Letter-landscape.",
)
@click.option("--overwrite", is_flag=True, help="Replace existing files. Sources are never replaced.")
@click.option("--model", metavar="M", help="A model's name or file.  [default: ink]")
@device_option
def clean(inputs: tuple[Path, ...], output: str, kind: str | None, **given: Any) -> None:
    """Clean rough sketches into line art. IN is a picture, a PDF or a folder."""
    from tqdm import tqdm

    from sketchdesk.cleanup import batch
    from sketchdesk.cleanup.result import CleanPipeline
    from sketchdesk.formats.export import ExportOptions

    given["line_width"], millimetres = given["line_width"]
    options = find_preset(given["preset"]) if given["preset"] else CleanOptions()
    options = replace(options, **{name: given[name] for name in vars(options) if given[name] is not None})
    paper = None if given["page_size"] is None else paper_size(given["page_size"])
    export_options = ExportOptions(given["transparent"], given["centre_lines"], given["scale"], given["dpi"], paper)
    tasks = batch.plan(
        inputs, Path(output), SYNONYMS.get(kind or "", kind), given["overwrite"], output.endswith(("/", "\\"))
    )

    pipeline = CleanPipeline(options, millimetres, given["straighten"], given["device"], given["flats"])
    pipeline.check()
    if given["new_preset"]:
        save_preset(given["new_preset"], options)
    finished = batch.run(tasks, pipeline, export_options, CancelToken())

    failures = 0
    for task in tqdm(finished, total=len(tasks), unit="page", disable=len(tasks) == 1, delay=1, leave=False):
        failures += bool(task.error)
        if task.error or task.remarks:
            advice = "; see --keep" * any(remark.startswith("left out") for remark in task.remarks)
            remarks = f"{task.source}: {'; '.join(task.remarks)}{advice}"
            tqdm.write(f"sketchdesk: {task.error or remarks}", sys.stderr)
        if not task.error:
            tqdm.write(click.format_filename(task.target))
    if len(tasks) > 1:
        click.echo(f"Cleaned {len(tasks) - failures} of {len(tasks)} pages.", err=True)
    sys.exit(bool(failures))
