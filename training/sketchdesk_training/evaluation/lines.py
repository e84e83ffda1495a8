"""How closely cleaned ink follows an artist's own clean version."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, geometric_mean

import numpy as np
from PIL import Image

from sketchdesk.cleanup.result import CleanPipeline
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.cleanup.pairing import matched_by_name
from sketchdesk_training.evaluation.matching import PageScore, score_page
from sketchdesk_training.folders import usable_files
from sketchdesk_training.loop.events import Watcher

INK = 153  # greys below this


def evaluate_lines(roughs: Path, inks: Path, pipeline: CleanPipeline, watcher: Watcher) -> dict[Path, PageScore]:
    ink_of = matched_by_name(*(usable_files(folder, watcher) for folder in (roughs, inks)))

    def score(rough: Path) -> PageScore:
        theirs = read_scan(ink_of[rough]).grey()
        if not (theirs < INK).any():
            raise SketchDeskError(f"{ink_of[rough]}: is blank")
        ours = pipeline.run(read_scan(rough), watcher.cancel).image().convert("L")
        return score_page(np.asarray(ours.resize(theirs.shape[::-1], Image.Resampling.LANCZOS)) < INK, theirs < INK)

    if scores := watcher.usable("Scoring", list(ink_of), score):
        return scores
    raise SketchDeskError(f"{roughs}: has no rough with a clean version of the same name in {inks}")


def summary(scores: Sequence[PageScore]) -> dict[str, float]:
    figures = {name: fmean(getattr(score, name) for score in scores) for name in ("f", "precision", "recall")}
    figures["ends"] = geometric_mean(score.ends for score in scores)
    for name in ("marks", "solids"):
        found, wanted = np.sum([getattr(score, name) for score in scores], 0).tolist()
        figures[name] = found / wanted if wanted else 1
    figures["worst_f"] = min(score.f for score in scores)
    return {"pages": len(scores)} | {name: round(figure, 3) for name, figure in figures.items()}
