"""The art to roughen: a folder of clean drawings, traced once and kept in the run's folder, and generated motifs."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.clean_art import trace_clean_art
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, read_bytes
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.synthesis.art import Art, art_of
from sketchdesk_training.synthesis.lettering import draw_lettering
from sketchdesk_training.synthesis.motifs import draw_motif

LETTERING_EVERY = 17


class Library:
    """Art stays on disk until a page needs it, so a large folder takes no more memory than a small one."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files
        self._load = lru_cache(1024)(_load)

    def __len__(self) -> int:
        return len(self._files)

    def __getitem__(self, index: int) -> Art:
        return self._load(self._files[index])


def vectorise(drawing: Path, cache: Path) -> Path:
    """The file that holds the drawing's art. Identical drawings share one."""
    stored = cache / f"{hashlib.sha256(read_bytes(drawing)).hexdigest()[:24]}.safetensors"
    if not stored.exists():
        grey = read_scan(drawing).grey()
        paper, ink = np.percentile(grey, 90), grey.min()
        art = art_of(trace_clean_art((np.float32(paper) - grey) / np.float32(max(paper - ink, 64))))
        if art is None:
            raise SketchDeskError(f"{drawing}: has no lines")
        _store(art, stored)
    return stored


def generate(index: int, cache: Path) -> Path:
    stored = cache / f"generated-{index}.safetensors"
    if not stored.exists():
        rng = np.random.default_rng(index)
        art = art_of(draw_motif(index, rng) if (index + 1) % LETTERING_EVERY else draw_lettering(rng))
        assert art is not None
        _store(art, stored)
    return stored


def _store(art: Art, path: Path) -> None:
    arrays = {"twin_gap": art.twin_gap, "sizes": np.array([art.spacing, art.extent])}
    for name, lines in (("spans", art.spans), ("solids", art.solids)):
        arrays |= {name: np.ascontiguousarray(lines.points), f"{name}_counts": lines.counts}
    with atomic_write(path) as stream:
        stream.write(safetensors.numpy.save(arrays))


def _load(path: Path) -> Art:
    arrays = safetensors.numpy.load(read_bytes(path))
    spans, solids = (Polylines(arrays[name], arrays[f"{name}_counts"]) for name in ("spans", "solids"))
    return Art(spans, arrays["twin_gap"], solids, *arrays["sizes"].tolist())
