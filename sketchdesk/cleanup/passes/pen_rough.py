"""A rough of pen strokes that is being cleaned. It remembers its clusters, so that trying other options is quick."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.passes import ends, inking
from sketchdesk.cleanup.passes.bundle import Bundle, lines_of
from sketchdesk.cleanup.passes.clustering import clustered
from sketchdesk.cleanup.passes.fairing import faired
from sketchdesk.cleanup.passes.hatching import find_hatching
from sketchdesk.cleanup.passes.splitting import split_into_passes, whole_strokes
from sketchdesk.cleanup.passes.strays import find_specks, find_underdrawing, is_hook
from sketchdesk.drawing.edges import usual_width
from sketchdesk.drawing.ink import Ink, Stroke
from sketchdesk.errors import CancelToken

STAGE = 0.5  # of the limit on a merge's cost. Each stage goes on from the last, so the surest merges come first
HATCHING_GOES = 0.65  # from this `simplify`. Every stroke of a pen was meant, so the default drops none
RETRACED = 0.8  # share of its length under which a stroke that merged only with itself was overdrawn
REMEMBERED = 6  # clusterings between stages, and finished results


@dataclass(frozen=True)
class Line:
    stroke: Stroke
    sources: frozenset[int]  # indices into `PenRough.strokes`


@dataclass(frozen=True)
class _Passes:
    wholes: list[Bundle]  # one for each stroke
    contours: list[Bundle]
    hatching: list[Bundle]


class PenRough:
    def __init__(self, marks: Ink) -> None:
        """`marks` are in the order of drawing. Filled shapes among them are left as they are."""
        self.strokes = tuple(mark for mark in marks if isinstance(mark, Stroke))
        self._solids = tuple(mark for mark in marks if not isinstance(mark, Stroke))
        self._firmness = [inking.firmness(stroke) for stroke in self.strokes]
        self._usual = float(np.median([usual_width(stroke) for stroke in self.strokes] or [3]))
        self._passes: _Passes | None = None
        self._clusters: dict[float, list[Bundle]] = {}
        self._lines: dict[CleanOptions, list[Line]] = {}

    def line_width(self, options: CleanOptions) -> float:
        """Of a usual line, in page pixels. It is for the panel to show: each line's own passes decide its width."""
        return options.line_width or max(self._usual, 0.1)

    def ink(self, options: CleanOptions, cancel: CancelToken, underdrawing: bool = False) -> Ink:
        """The line art, or with `underdrawing` that of the coloured strokes under it."""
        ink: Ink = (*self._solids, *(line.stroke for line in self.lines(options, cancel)))
        if options.underdrawing == "keep" and not underdrawing:
            return ink
        return tuple(mark for mark, under in zip(ink, find_underdrawing(ink), strict=True) if under == underdrawing)

    def as_drawn(self, index: int, options: CleanOptions) -> Stroke:
        return inking.weighted(self.strokes[index], self._firmness[index], options)

    def lines(self, options: CleanOptions, cancel: CancelToken) -> list[Line]:
        """In the order in which they were finished."""
        if options not in self._lines:
            self._lines[options] = self._inked(options, cancel) if self.strokes else []
            if len(self._lines) > REMEMBERED:
                del self._lines[next(iter(self._lines))]
        return self._lines[options]

    def _inked(self, options: CleanOptions, cancel: CancelToken) -> list[Line]:
        passes = self._split(cancel)
        limit = float(np.interp(options.simplify, [0, 0.2, 0.5, 1], [0, 0.6, 1, 2]))
        keeps_hatching = options.hatching or options.simplify < HATCHING_GOES
        tidy, pieces, hatching = _sorted_out(passes, self._clustered(limit, cancel))
        bundles = [each for each in pieces if not (options.specks and is_hook(each, passes.wholes))] + tidy
        bundles = [each for each, goes in zip(bundles, find_specks(bundles, options.specks), strict=True) if not goes]
        cancel.check()
        bundles = ends.continued(bundles, options.gaps)
        bundles = faired([each for each in bundles if each.passes > 1]) + [each for each in bundles if each.passes == 1]
        cancel.check()
        bundles = ends.trimmed(bundles, options.specks)
        cancel.check()
        settled = ends.connected(bundles, options.gaps)
        settled += [(bundle, np.zeros(2, bool)) for bundle in hatching if keeps_hatching]
        cancel.check()

        lines = [
            Line(self.as_drawn(each.time, options), each.strokes)
            for each, _ in settled
            if each is passes.wholes[each.time]
        ]
        changed = [(each, loose) for each, loose in settled if each is not passes.wholes[each.time]]
        bundles = [each for each, _ in changed]
        for bundle, stroke in zip(
            bundles, inking.fitted(bundles, np.array([loose for _, loose in changed]), options), strict=True
        ):
            firmness = sum(self._firmness[index] for index in sorted(bundle.strokes)) / len(bundle.strokes)
            lines.append(Line(inking.weighted(stroke, firmness, options), bundle.strokes))
        return sorted(lines, key=lambda line: max(line.sources))

    def _split(self, cancel: CancelToken) -> _Passes:
        if self._passes is None:
            wholes = whole_strokes(self.strokes, cancel)
            passes = split_into_passes(wholes, lines_of(wholes), cancel)
            labelled = list(zip(passes, find_hatching(passes), strict=True))
            self._passes = _Passes(wholes, *([each for each, label in labelled if label == kind] for kind in (0, 1)))
        return self._passes

    def _clustered(self, limit: float, cancel: CancelToken) -> list[Bundle]:
        if limit <= 0:
            return self._split(cancel).contours
        if limit not in self._clusters:
            before = self._clustered(STAGE * (np.ceil(limit / STAGE) - 1), cancel)
            self._clusters[limit] = clustered(before, limit, cancel)
            for stale in [key for key in self._clusters if key % STAGE][:-REMEMBERED]:
                del self._clusters[stale]
        return self._clusters[limit]


def _sorted_out(passes: _Passes, clusters: list[Bundle]) -> tuple[list[Bundle], list[Bundle], list[Bundle]]:
    """The strokes that nothing was drawn over, whole again; what is left of the others; and the hatching."""
    overdrawn, kept_length = set[int](), defaultdict[int, float](float)
    for bundle in clusters:
        if len(bundle.strokes) > 1 or bundle.is_ring:
            overdrawn |= bundle.strokes
        kept_length[bundle.time] += bundle.length
    hatched = {bundle.time for bundle in passes.hatching}
    for bundle in clusters:
        # A stroke that only touches itself, as handwriting does, loses little length by merging.
        if bundle.passes > 1 and kept_length[bundle.time] < RETRACED * passes.wholes[bundle.time].length:
            overdrawn.add(bundle.time)
    tidy = [whole for whole in passes.wholes if whole.time not in overdrawn and whole.time not in hatched]
    hatching = [passes.wholes[index] for index in sorted(hatched - overdrawn)]
    hatching += [bundle for bundle in passes.hatching if bundle.time in overdrawn]
    return tidy, [bundle for bundle in clusters if bundle.time in overdrawn], hatching
