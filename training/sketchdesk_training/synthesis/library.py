"""The art to roughen: clean drawings, traced once and kept in the run's folder, and generated motifs."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from sketchdesk.drawing.ink import Ink
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.line_art import traced
from sketchdesk_training.cache import Arrays, cached, recall
from sketchdesk_training.synthesis.art import Art, art_of
from sketchdesk_training.synthesis.lettering import draw_lettering
from sketchdesk_training.synthesis.motifs import draw_motif

LETTERING_EVERY = 17


class Library:
    """Art stays on disk until a page needs it, so a large folder takes no more memory than a small one."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files

    def __len__(self) -> int:
        return len(self._files)

    def __getitem__(self, index: int) -> Art:
        return _load(self._files[index])


def vectorise(
    drawing: Path, name: str, cache: Path, trace: Callable[[Path], Ink] = lambda path: traced(path)[0]
) -> Path:
    """The file that holds the drawing's art."""

    def make() -> Arrays:
        if (art := art_of(trace(drawing))) is None:
            raise SketchDeskError(f"{drawing}: has no lines")
        return _arrays(art)

    return cached(cache, f"art-{name}", make)


def generate(index: int, cache: Path) -> Path:
    def make() -> Arrays:
        rng = np.random.default_rng(index)
        art = art_of(draw_motif(index, rng) if (index + 1) % LETTERING_EVERY else draw_lettering(rng))
        assert art is not None
        return _arrays(art)

    return cached(cache, f"motif-{index}", make)


def _arrays(art: Art) -> Arrays:
    arrays = {"twin_gap": art.twin_gap, "sizes": np.array([art.width, art.spacing, art.extent])}
    for name, lines in (("spans", art.spans), ("solids", art.solids), ("greys", art.greys)):
        arrays |= {name: lines.points, f"{name}_counts": lines.counts}
    return arrays


@lru_cache(2560)
def _load(path: Path) -> Art:
    arrays = recall(path)
    spans, solids, greys = (Polylines(arrays[name], arrays[f"{name}_counts"]) for name in ("spans", "solids", "greys"))
    return Art(spans, arrays["twin_gap"], solids, greys, *arrays["sizes"].tolist())
