"""From what a pen reports to a stroke."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.hand import Hand, nib_weight
from sketchdesk.drawing.ink import BLACK, Sample, Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import from_stroke5, to_stroke5
from sketchdesk.drawing.tracing.tracer import fit_strokes

LIGHTEST = 0.15  # share of the pen's size at no pressure
FLATTEST = 0.98  # of a nib, whose thinnest line is then a tenth of its widest
FINEST, WIDEST = 0.5, 200  # page pixels
HANDS_TAPER = 0.7  # the pen's taper that takes as much ink off a line's ends as a hand's fullest does
MOST_STEPS = 20_000  # along one stroke; a longer one is followed more coarsely


@dataclass(frozen=True)
class PenStyle:
    size: float = 4  # page pixels, at full pressure
    colour: str = BLACK
    smoothing: float = 0.3  # 0 to 1
    taper: float = 0.3  # 0 to 1
    firmness: float = 0.5  # the pressure curve: 0 reaches full size with a light touch, and 1 needs a heavy one
    nib: float = 0  # this and the next are as in `Hand`
    nib_angle: float = 40

    def width(self, pressure: Array) -> Array:
        widths: Array = self.size * (LIGHTEST + (1 - LIGHTEST) * pressure.clip(0, 1) ** 9 ** (self.firmness - 0.5))
        return widths

    def nib_weight(self, directions: Array) -> Array:
        return nib_weight(directions, min(self.nib, FLATTEST), self.nib_angle)

    def shaping(self, line: Polylines) -> Array:
        """What the nib and the taper make of the width, at each of one line's evenly spaced points."""
        if not self.nib:
            return self.tapering(line.arc)
        # Over half the pen's size, or each tremor of the hand would be a notch in the line's edge.
        reach = max(round(self.size / 2 / max(line.arc[1], 1e-6)), 2)
        weights: Array = line.mean_near(self.nib_weight(line.tangents(reach)), reach) * self.tapering(line.arc)
        return weights

    def tapering(self, arc: Array) -> Array:
        """The share of its width that a line keeps at each distance along it. The last is its length."""
        length = arc[-1]
        if not (reach := min(self.taper * 16 * self.size, length / 3)):
            return np.ones(len(arc))
        tip = np.interp(length, [self.size, 4 * self.size], [1, 0.25])
        shares: Array = 1 - (1 - tip) * (1 - np.minimum(np.minimum(arc, length - arc) / reach, 1)) ** 2
        return shares


def in_hand(pen: PenStyle, hand: Hand, page: tuple[int, int]) -> PenStyle:
    """The pen that inks a page of this size as `hand` does."""
    size, nib = min(max(hand.width * min(page), FINEST), WIDEST), min(hand.nib, FLATTEST)
    return replace(pen, size=size, taper=HANDS_TAPER * hand.taper, nib=nib, nib_angle=hand.nib_angle % 180)


def pen_stroke(samples: Array, pen: PenStyle, zoom: float = 1) -> Stroke:
    """A hand shakes by the same amount on the screen at any `zoom`, so smoothing is done in screen pixels."""
    raw = Polylines.of([np.column_stack([samples[:, :2], pen.width(samples[:, Sample.PRESSURE])])])
    length, widest = float(raw.lengths[0]), raw.points[:, 2].max()
    if length * zoom < 2:
        dot = np.linspace(raw.points[0, :2], raw.points[-1, :2], 4)
        return Stroke(np.column_stack([dot, np.full(4, max(widest, 0.6 * pen.size))]), pen.colour, samples)
    step = max((1 + 2 * pen.smoothing) / zoom, length / MOST_STEPS)
    line = raw.resampled(min(step, length / 4))
    widths = line.blur(line.points[:, 2], 2) * pen.shaping(line)
    (stroke,) = fit_strokes(Polylines(line.points[:, :2] / step, line.counts), widths / step, 7 * pen.smoothing)
    return Stroke(stroke.controls * step, pen.colour, samples)


def pen_strokes(lines: Polylines, pen: PenStyle, zoom: float = 1, pressure: float = 1) -> list[Stroke]:
    """Lines that no pen drew, as if this one had."""
    rests = (np.tile([pressure, 0, 0, 0], (len(points), 1)) for points in lines.split())
    drawn = (np.column_stack([points[:, :2], rest]) for points, rest in zip(lines.split(), rests, strict=True))
    return [replace(pen_stroke(samples, pen, zoom), samples=None) for samples in drawn]


def laid_along(samples: Array, path: Array) -> Array:
    """The pen's record, as if the hand had followed the points of `path`."""
    old, new = Polylines.of([samples]), Polylines.of([path])
    rest = old.at(np.zeros(len(path), int), new.arc * old.lengths[0] / max(new.lengths[0], 1e-9))
    return np.column_stack([path[:, :2], rest[:, 2:]])


def strokes_to_stroke5(strokes: Sequence[Stroke]) -> Array:
    """The pen's own samples where a stroke has them."""
    paths = [centre_lines([stroke]).points if stroke.samples is None else stroke.samples for stroke in strokes]
    return to_stroke5(Polylines.of([path[:, :2] for path in paths]))


def strokes_from_stroke5(moves: Array, pen: PenStyle) -> list[Stroke]:
    paths = from_stroke5(moves).split()
    return [pen_stroke(np.column_stack([path, np.ones(len(path)), np.zeros((len(path), 3))]), pen) for path in paths]
