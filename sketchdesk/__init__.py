"""SketchDesk's public API. Importing it is instant: each function loads what it needs when first called."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sketchdesk.errors import CancelToken, SketchDeskError

if TYPE_CHECKING:
    from PIL import Image

    from sketchdesk.cleanup.result import LineArt
    from sketchdesk.drawing.arrays import Array
    from sketchdesk.translation.result import Translated

__all__ = ["SketchDeskError", "clean", "teach", "translate"]


def clean(
    source: str | os.PathLike[str] | Array | Image.Image,
    *,
    page: int | None = None,
    line_width_mm: float | None = None,
    straighten: bool = False,
    flats: bool = False,
    device: str = "auto",
    **options: Any,
) -> LineArt:
    """Clean a rough, given as a path, a numpy array or a Pillow image.

    The options are `simplify`, `line_width`, `weight`, `specks`, `gaps`, `hatching`, `underdrawing`, `colours`,
    `keep` and `model`. A file with several pages needs a `page`, counted from 1. With `flats`, each area is filled
    with a colour of its own, under the ink.
    """
    import numpy as np
    from PIL import Image

    from sketchdesk.cleanup.options import CleanOptions
    from sketchdesk.cleanup.result import CleanPipeline
    from sketchdesk.formats import scan

    pipeline = CleanPipeline(CleanOptions(**options), line_width_mm, straighten, device, flats)
    if isinstance(source, str | os.PathLike):
        if page is None and (count := scan.count_pages(Path(source))) > 1:
            raise SketchDeskError(f"{source}: has {count} pages; choose one with page=")
        rough = scan.read_scan(Path(source), 1 if page is None else page)
    else:
        rough = (
            scan.scan_of_opened(source) if isinstance(source, Image.Image) else scan.scan_of_array(np.asarray(source))
        )
    return pipeline.run(rough, CancelToken())


def translate(
    source: str | os.PathLike[str] | Array | Sequence[Any],
    to: str,
    *,
    model: str | os.PathLike[str] = "doodles",
    freedom: float = 0.5,
    seed: int = 0,
    keep_all: bool = False,
    device: str = "auto",
) -> Translated:
    """Redraw as the word `to` every drawing in a stroke file, or one given as stroke-5 or as lists of (x, y) points.

    With `keep_all`, every stroke stays and lines are only added.
    """
    from sketchdesk.formats.stroke_files import read_sketches
    from sketchdesk.translation.examples import sketch_of
    from sketchdesk.translation.result import Translated, translate_all

    path = Path(source) if isinstance(source, str | os.PathLike) else None
    sketches = list(read_sketches(path)) if path else [sketch_of(source)]
    results = translate_all(sketches, to, os.fspath(model), freedom, seed, bool(keep_all), device)
    return Translated(results, path and path.resolve())


def teach(word: str, *examples: str | os.PathLike[str] | Array | Sequence[Any]) -> int:
    """Teach the default model a word, from stroke files, line images, folders of those, or drawings.

    A word that was taught before gains the examples. Returns how many it has, which must be three or more.
    """
    from sketchdesk.translation import taught
    from sketchdesk.translation.examples import examples_in, sketch_of

    found = [
        examples_in(Path(each)) if isinstance(each, str | os.PathLike) else [sketch_of(each).lines] for each in examples
    ]
    return len(taught.teach(word, [lines for drawings in found for lines in drawings]).drawings)
