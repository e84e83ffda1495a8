"""Redraws a drawing as another word: propose, splice in the artist's strokes, and pick."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Box
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.translation.fitting import Fit, Target, main_boxes
from sketchdesk.translation.library import Library, load_library
from sketchdesk.translation.normal import FINE, NEAR, evenly, least_gaps, simplified, sizes, together
from sketchdesk.translation.recognition import recognise
from sketchdesk.translation.source import STRAY, Source
from sketchdesk.translation.splicing import Spliced, Splicer
from sketchdesk.translation.words import DEFAULT_MODEL, VARIATIONS

PROBES, EARLIER_PROBES = 64, 24  # points of the source, and of the last result, that proposals are fitted to
ANYWHERE = -1e6, -1e6, 1e6, 1e6  # in sizes of the drawing

# Merit is the share of the artist's line that shows in the result. These values are heuristic, as `fitting`'s are.
# At a freedom of 0, 0.5 and 1, in NEARs: how far the artist's line may lie from a generated one, and still replace it.
SPLICE_REACHES = 1.9, 1.4, 0.7
OWN = 0.12  # further merit where the line is the artist's own stroke
DETAILS, FACE = 0.05, 0.7  # for keeping the details, and for those that make a face
SEAM = 0.012  # lost for each cut
CLUTTER = 1.15  # lost for line that is kept and stands for nothing. Above 1, it is never kept for its own sake
# Merit for a unit of the picker's log-probability, at a freedom of 0.5, and the factor on that at either end.
CLARITY, CLARITY_RANGE = 0.3, 6
MOST_JUDGED = 7  # results that the picker sees, at a millisecond each
PLAUSIBLE = 3.6  # a drawing whose word trails the likeliest by less log-probability may need only additions
UNHARMED = 0.3  # merit for then keeping all of it

# While the artist draws: merit for showing the new strokes, and for the share of the last result that holds still.
FOLLOWING, STEADINESS = 0.7, 0.9


@dataclass(frozen=True)
class Translation:
    word: str
    source: Polylines
    kept: Array  # (runs, 3), as `Polylines.cut` takes them: the parts of the source that stay
    added: Polylines
    fit: Fit | None = None  # for keeping the next translation steady
    is_reduced: bool = False  # whether the source had so much detail that only its main shapes counted
    guesses: Sequence[str] = ()  # at what the source is, likeliest first

    @property
    def lines(self) -> Polylines:
        return together(self.source.cut(self.kept), self.added)


@dataclass(frozen=True)
class _Past:
    """The last result, in the new source's frame."""

    fit: Fit | None
    probes: Array
    is_new: Array  # for each of the source's lines: whether it was drawn since, and is more than a dot
    was_kept: Array  # the same: whether the whole of it was in the result


class Translator:
    def __init__(self, library: Library) -> None:
        self.library, self._picker = library, library.picker

    def guess(self, drawing: Polylines, count: int = 3) -> list[str]:
        """The likeliest words."""
        if not len(drawing):
            return []
        return [*self._guesses(Source.of(drawing, np.zeros(len(drawing), bool)).lines)][:count]

    def translate(
        self,
        drawing: Polylines,
        word: str,
        freedom: float = 0.5,
        seed: int = 0,
        earlier: Translation | None = None,
        pinned: Sequence[int] = (),
        page: Box | None = None,
    ) -> list[Translation]:
        """Variations, best first. `earlier` is the result for the drawing a stroke ago, from the same drawings of
        the word. The `pinned` strokes are kept whole, and nothing is added outside `page`."""
        word = self.library.find(word)
        drawing = Polylines(drawing.points[:, :2].astype(float), drawing.counts)
        if not len(drawing):
            return [Translation(word, drawing, np.zeros((0, 3)), drawing)]
        is_pinned = np.isin(np.arange(len(drawing)), pinned)
        source = Source.of(drawing, is_pinned)
        frame, past = source.frame, _past(source, drawing, earlier) if earlier and earlier.word == word else None
        room = (np.reshape(page, (2, 2)) - frame.centre) / frame.size if page else np.reshape(ANYWHERE, (2, 2))
        # Dots give only a place.
        outline = source.lines if source.lines.lengths.sum() else Polylines.of([np.array([[-0.5, -0.5], [0.5, 0.5]])])
        target = _target(source, outline, room, past)
        fits = self.library.proposer(word).propose(outline, target, freedom, seed, past.fit if past else None)
        if not (fits := fits + ([past.fit] if past and past.fit else [])):
            raise SketchDeskError(f"the model drew nothing for {word}; it may need more training")

        guesses = self._guesses(source.lines)
        doubt = guesses.get(word, np.inf) if self.library.is_known(word) else np.inf
        is_plausible = doubt < PLAUSIBLE and len(self.library.words) > 2  # a model of a pair is given the other one
        reach = NEAR * float(np.interp(freedom, [0, 0.5, 1], SPLICE_REACHES))
        fits = [replace(fit, lines=_within(fit.lines, room, target.boxes[0])) for fit in fits]
        options = [
            (fit, result)
            for place, fit in enumerate(fits)
            for result in _splices(source, fit, reach, past, is_plausible and place < 3)
        ]
        merit = np.array([fit.bonus + _merit(result, past, is_plausible) for fit, result in options])
        best = self._picked(options, merit, word, freedom)

        def finished(fit: Fit, result: Spliced) -> Translation:
            unseen = np.setdiff1d(np.flatnonzero(is_pinned), source.strokes)  # pinned, but no main shape
            kept = np.concatenate([result.runs, _whole(unseen)])
            added = Polylines(result.added.points.clip(*room), result.added.counts)
            fit = replace(fit, lines=frame.leave(fit.lines))
            added = frame.leave(simplified(added, FINE / 2))
            return Translation(word, drawing, kept, added, fit, source.is_reduced, [*guesses])

        variations = [finished(*options[place]) for place in best]
        if doubt == 0:  # it is the word already
            whole = _whole(np.arange(len(drawing)))
            variations.insert(0, Translation(word, drawing, whole, Polylines.of([]), guesses=[*guesses]))
        return variations[:VARIATIONS]

    def _guesses(self, lines: Polylines) -> dict[str, float]:
        """Likeliest first, each with the log-probability by which it trails that one."""
        if not lines.lengths.sum():
            return {}
        doubts = (scores := recognise(self._picker, [lines])[0]).max() - scores
        return {self._picker.words[index]: float(doubts[index]) for index in np.argsort(doubts, kind="stable")}

    def _picked(self, options: list[tuple[Fit, Spliced]], merit: Array, word: str, freedom: float) -> list[int]:
        """The best option for each shape, best first. Enough shapes are judged to give each variation its own."""
        order = np.argsort(-merit, kind="stable")
        leaders = _firsts(order, options)[:VARIATIONS]
        judged = np.array([*leaders, *(place for place in order if place not in leaders)][:MOST_JUDGED])
        merit = merit[judged]
        if self.library.is_known(word):
            scores = recognise(self._picker, [options[place][1].whole for place in judged])
            merit += CLARITY * CLARITY_RANGE ** (2 * freedom - 1) * scores[:, self._picker.words.index(word)]
        return _firsts(judged[np.argsort(-merit, kind="stable")], options)


def load_translator(model: str | Path = DEFAULT_MODEL, device: str = "auto") -> Translator:
    return Translator(load_library(model, device))


def _firsts(order: Array, options: list[tuple[Fit, Spliced]]) -> list[int]:
    firsts: dict[int, int] = {}
    for place in order.tolist():
        firsts.setdefault(options[place][0].index, place)
    return list(firsts.values())


def _whole(strokes: Array) -> Array:
    return np.column_stack([strokes, np.zeros(len(strokes)), np.ones(len(strokes))])


def _past(source: Source, drawing: Polylines, earlier: Translation) -> _Past:
    frame, strokes = source.frame, drawing.split()
    before = {points.tobytes(): index for index, points in enumerate(earlier.source.split())}
    was = np.array([before.get(strokes[index].tobytes(), -1) for index in source.strokes])
    whole = earlier.kept[np.ptp(earlier.kept[:, 1:], axis=1) == 1, 0]
    fit = earlier.fit and replace(earlier.fit, lines=frame.enter(earlier.fit.lines))
    is_new = (was < 0) & ((sizes(source.lines) > STRAY) | source.is_detail)
    return _Past(fit, evenly(frame.enter(earlier.lines), 2 * EARLIER_PROBES)[0], is_new, np.isin(was, whole))


def _target(source: Source, outline: Polylines, room: Array, past: _Past | None) -> Target:
    if outline is source.lines:
        weights, owner = source.weights * (1 + source.is_pinned[outline.owner]), outline.owner
        if past and past.is_new.any():
            weights = weights / weights.sum() + FOLLOWING * past.is_new[owner] / past.is_new[owner].sum()
        probes = outline.points[np.searchsorted(weights.cumsum(), (np.arange(PROBES) + 0.5) / PROBES * weights.sum())]
    else:
        probes = evenly(outline, PROBES)[0]
    weights = np.full(PROBES, 1 / PROBES)
    if past:
        probes = np.concatenate([probes, past.probes[::2]])
        weights = np.append(weights, np.full(EARLIER_PROBES, STEADINESS / (1 + FOLLOWING) / EARLIER_PROBES))
    return Target(probes, weights / weights.sum(), main_boxes(outline), room)


def _within(lines: Polylines, room: Array, box: Array) -> Polylines:
    """What would leave `room` is squeezed towards `box`."""
    points, low, high = lines.points, lines.points.min(0), lines.points.max(0)
    if (low >= room[0]).all() and (high <= room[1]).all():
        return lines
    room = room + np.array([[1], [-1]]) * np.minimum(0.02, np.ptp(room, axis=0) / 4)
    middle = box.mean(0).clip(*room)
    under, over = (
        np.minimum((edge - middle) / np.where(end == middle, np.inf, end - middle), 1)
        for edge, end in zip(room, (low, high), strict=True)
    )
    return Polylines(middle + (points - middle) * np.where(points < middle, under, over), lines.counts)


def _splices(source: Source, fit: Fit, reach: float, past: _Past | None, may_only_add: bool) -> list[Spliced]:
    splicer, pinned = Splicer(source, fit.lines, reach), source.is_pinned
    results = [splicer.splice(pinned)]
    if not pinned.any() and results[0] and results[0].keep.any():
        results.append(splicer.untouched())
    if (source.is_detail & ~pinned).any():
        results.append(splicer.splice(pinned, with_details=True))
    if past and past.fit and fit.index == past.fit.index:
        results.append(splicer.splice(pinned | past.was_kept | past.is_new))
    if may_only_add and not pinned.all():
        results.append(splicer.splice(np.ones_like(pinned), with_details=source.has_face))
    return [result for result in results if result]


def _merit(result: Spliced, past: _Past | None, is_plausible: bool) -> float:
    source, points = result.source, result.points
    shows = result.keep | (least_gaps(source.lines.points, points[::2]) < 1.1 * NEAR)
    merit = source.weights @ (shows + OWN * result.keep) - SEAM * result.seams
    merit -= CLUTTER * result.clutter * (0.3 if is_plausible else 1)
    merit += UNHARMED * (is_plausible and result.keep.all())
    if source.is_detail.any():
        merit += (FACE if source.has_face else DETAILS) * result.keep[source.lines.first[source.is_detail]].all()
    if past:
        merit += STEADINESS * np.mean(least_gaps(past.probes, points) < NEAR)
        merit += FOLLOWING * shows[past.is_new[source.lines.owner]].mean() if past.is_new.any() else 0
    return float(merit)
