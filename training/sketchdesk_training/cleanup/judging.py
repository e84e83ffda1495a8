"""Scores a network's answers as the finished lines that they become, which its loss follows only loosely."""

from statistics import fmean

import numpy as np
from torch import Tensor

from sketchdesk.cleanup.inking import fit_marks
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.planes import Planes
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.render import fill
from sketchdesk.models.planes import Channel, Plane
from sketchdesk_training.evaluation.matching import score_page


def line_f(channels: Tensor, logits: Tensor, wanted: Tensor) -> float:
    """The mean F-score of centre lines, over the pages that have any."""
    scores = []
    for page, answer, target in zip(
        *(each.cpu().numpy() for each in (channels, logits.sigmoid(), wanted)), strict=True
    ):
        if (theirs := np.maximum(target[Plane.INK], target[Plane.LINE]) > 0.5).any():
            left_out = (255 * answer[Plane.HATCHING :]).astype(np.uint8)
            planes = Planes(*np.ascontiguousarray(answer[: Plane.HATCHING]), *left_out)
            marks = fit_marks(planes, np.ascontiguousarray(page[Channel.DARK]), CleanOptions()).marks(2.5, 2, True)
            scores.append(score_page(fill(outlines(marks)[0], theirs.shape) > 127, theirs).f)
    return fmean(scores or [0])
