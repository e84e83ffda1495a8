"""Turns a folder of clean drawings into art to roughen. Tracing is slow, so a run keeps what it has traced."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import safetensors.numpy

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.clean_art import trace_clean_art
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.synthesis.art import Art, art_of
from sketchdesk_training.synthesis.lettering import draw_lettering
from sketchdesk_training.synthesis.motifs import draw_motif


def vectorise(path: Path, cache: Path) -> Art:
    def trace() -> Art | None:
        grey = read_scan(path).grey()
        paper, ink = np.percentile(grey, 90), grey.min()
        return art_of(trace_clean_art((np.float32(paper) - grey) / np.float32(max(paper - ink, 64))))

    try:
        key = hashlib.sha256(path.read_bytes()).hexdigest()[:24]
    except OSError as error:
        raise SketchDeskError(f"{path}: cannot be read: {error.strerror}") from error
    if art := _cached(cache / f"{key}.safetensors", trace):
        return art
    raise SketchDeskError(f"{path}: has no lines")


def generate(index: int, cache: Path) -> Art:
    rng = np.random.default_rng(index)
    art = _cached(
        cache / f"generated-{index}.safetensors",
        lambda: art_of(draw_lettering(rng) if index % 13 == 12 else draw_motif(index, rng)),
    )
    assert art is not None
    return art


def _cached(path: Path, make: Callable[[], Art | None]) -> Art | None:
    if not path.exists():
        art = make()
        if art is None:
            return None
        arrays = {"twin_gap": art.twin_gap, "sizes": np.array([art.spacing, art.extent])}
        for name, lines in (("spans", art.spans), ("solids", art.solids)):
            arrays |= {name: np.ascontiguousarray(lines.points), f"{name}_counts": lines.counts}
        with atomic_write(path) as stream:
            stream.write(safetensors.numpy.save(arrays))
    stored = safetensors.numpy.load(path.read_bytes())
    spans, solids = (Polylines(stored[name], stored[f"{name}_counts"]) for name in ("spans", "solids"))
    return Art(spans, stored["twin_gap"], solids, *stored["sizes"].tolist())


