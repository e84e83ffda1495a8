"""Redraws a drawing as another word: propose, splice in the artist's lines, and pick."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import read_card
from sketchdesk.models.cycle_gan import CycleSketchGan
from sketchdesk.models.doodler import Doodler
from sketchdesk.models.layers import fold_batch_norm
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.registry import find_model
from sketchdesk.models.weights import load_network
from sketchdesk.translation.fitting import Fit
from sketchdesk.translation.normal import NEAR, Frame, simplified
from sketchdesk.translation.proposers import STEADINESS, DoodleProposer, GanProposer, Proposer
from sketchdesk.translation.recognition import recognise
from sketchdesk.translation.splicing import dense, splice
from sketchdesk.translation.words import DEFAULT_MODEL, VARIATIONS, find_word

DOT_SIZE = 100  # of the drawing that a single dot becomes, in its own units
MOST_STROKES = 300  # longest ones that a drawing is judged by, which bounds the time that a full page takes
ADDED_TOLERANCE = 0.0015  # of the drawing's size, by which added lines are simplified: under a pixel on a screen

# Merit is the share of the artist's line that is kept. These values are heuristic, as those of `fitting` are.
# At a freedom of 0, 0.5 and 1, in NEARs: how far the artist's line may lie from a generated one, and still replace it.
SPLICE_REACHES = 1.9, 1.25, 0.6
TRIED_WHOLE, WHOLE_REACH = 5, 0.25  # one proposal in this many is also spliced with this share of the reach
SEAM = 0.012  # merit lost for each place where one of the artist's lines is cut
# Merit for a unit of the recogniser's log-probability, at a freedom of 0.5, and the factor on that at either end.
CLARITY, CLARITY_RANGE = 0.2, 5


@dataclass(frozen=True)
class Translation:
    word: str
    kept: Array  # (runs, 3), as `Polylines.cut` takes them: the parts of the source that stay
    added: Polylines
    lines: Polylines  # both, in the source's coordinates
    fit: Fit | None = None  # for keeping the next translation steady


class Translator:
    def __init__(self, proposer: Proposer, picker: Recogniser | None) -> None:
        self.proposer, self._picker = proposer, picker

    def guess(self, source: Polylines) -> list[str]:
        """The three likeliest words."""
        if not self._picker or not source.lengths.sum():
            return []
        return [self._picker.words[index] for index in np.argsort(-recognise(self._picker, [source])[0])[:3]]

    def translate(
        self, source: Polylines, word: str, freedom: float = 0.5, seed: int = 0, earlier: Translation | None = None
    ) -> list[Translation]:
        """Variations, best first. `earlier` is the result for the drawing a stroke ago, with the same seed."""
        word = find_word(word, self.proposer.words)
        source = Polylines(source.points[:, :2].astype(float), source.counts)
        if not len(source):
            return [Translation(word, np.zeros((0, 3)), source, source)]
        frame = Frame.around(source)
        if not np.ptp(source.points, axis=0).any():
            frame = replace(frame, size=DOT_SIZE)
        main = np.flatnonzero(np.argsort(np.argsort(-source.lengths, kind="stable")) < MOST_STROKES)
        inner = frame.enter(source.select(np.isin(np.arange(len(source)), main)))
        outline = (
            inner if inner.lengths.sum() else Polylines.of([np.array([[-0.5, -0.5], [0.5, 0.5]])])
        )  # dots give only a place
        before = earlier.fit if earlier and earlier.word == word else None
        fits = self.proposer.propose(
            outline, word, freedom, seed, before and replace(before, lines=frame.enter(before.lines))
        )
        if not fits:
            raise SketchDeskError(f"the model drew nothing for {word}; it may need more training")

        points, reach = dense(inner), NEAR * float(np.interp(freedom, [0, 0.5, 1], SPLICE_REACHES))
        results = [splice(points, fit.lines, reach) for fit in fits]
        # The artist's lines can spoil every proposal, as a square's sides do a circle, so a few are also tried whole.
        best = fits[: len(fits) // TRIED_WHOLE]
        results += [splice(points, fit.lines, WHOLE_REACH * reach) for fit in best]
        fits += best
        merit = np.array(
            [
                result.share_kept + STEADINESS * (before is not None and fit.index == before.index)
                for fit, result in zip(fits, results, strict=True)
            ]
        )
        merit -= SEAM * np.array([np.count_nonzero(result.kept[:, 1:] % 1) for result in results])
        if self._picker and word in self._picker.words:
            clarity = recognise(self._picker, [result.whole for result in results])[:, self._picker.words.index(word)]
            merit += CLARITY * CLARITY_RANGE ** (2 * freedom - 1) * clarity

        translations = []
        for place in np.argsort(-merit, kind="stable")[:VARIATIONS]:
            kept, added = results[place].kept.copy(), frame.leave(simplified(results[place].added, ADDED_TOLERANCE))
            kept[:, 0] = main[kept[:, 0].astype(np.intp)]
            lines = Polylines.of([*source.cut(kept).split(), *added.split()])
            translations.append(
                Translation(word, kept, added, lines, replace(fits[place], lines=frame.leave(fits[place].lines)))
            )
        return translations


def load_translator(model: str | Path = DEFAULT_MODEL, single_pass: bool = False) -> Translator:
    """These networks are so small that a GPU would only add delay, so they run on the CPU."""
    path = find_model(model, "translate")
    return _load(path, path.stat().st_mtime_ns, single_pass)


@lru_cache(8)
def _load(path: Path, modified: int, single_pass: bool) -> Translator:
    if read_card(path).architecture.get("name") == "doodler":
        doodler = load_network(path, Doodler)
        fold_batch_norm(doodler.picker)
        doodler.picker.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        return Translator(DoodleProposer(doodler), doodler.picker)
    gan = load_network(path, CycleSketchGan)
    if single_pass:
        return Translator(GanProposer(gan, 1), None)
    return Translator(GanProposer(gan), load_translator()._picker)
