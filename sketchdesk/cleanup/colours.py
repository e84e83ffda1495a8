"""The colours of a page's pens and pencils, and of its colouring in. Lengths are in working pixels."""

from dataclasses import replace

import cv2
import numpy as np

from sketchdesk.cleanup.page.paper import OPPONENTS
from sketchdesk.cleanup.planes import ramp
from sketchdesk.drawing import cutting
from sketchdesk.drawing.arrays import Array, as_complex, sample
from sketchdesk.drawing.ink import BLACK, Ink, Mark, Solid
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.models.planes import Channel

GREY = 0.11  # the chroma, for each unit of darkness, below which a mark is black; a blue ballpoint has about 0.2
HUES, APART = 36, 4  # bins around the colour circle, and the fewest between two pens
LEAST_SHARE = 0.01  # of the lines, for a pen to count
SHORTEST = 14  # a shorter stretch of another colour is a line that crosses
UNLIKE = 0.07, 0.14  # the range over which a chroma comes to differ from that of the lines
DEPTH = 0.88  # how much of its complement a pen's ink absorbs


def coloured(ink: Ink, channels: Array) -> Ink:
    """Marks of nearly one hue get exactly one colour, and a stroke is cut where one pen takes over from another."""
    if not ink:
        return ink
    # JPEG blurs colour more than brightness, so both are compared after a blur of our own.
    dark, *opponents = (cv2.GaussianBlur(each, (0, 0), 2) for each in cv2.split(channels)[: Channel.BLACK])
    probes = [
        cutting.probe(mark, 1) if not isinstance(mark, Solid) else outlines([mark], 0.3)[0].resampled(1) for mark in ink
    ]
    paths = Polylines.of([probe.points[:, :2] for probe in probes])
    weight, *parts = (paths.mean_near(sample(each, paths.positions), 4) for each in (dark, *opponents))
    chroma = as_complex(np.column_stack(parts)) / weight.clip(0.03)
    pens = np.append(0, _pens(chroma))
    # What is darker or paler than its pen keeps its hue, so a coloured mark goes by hue alone.
    nearest = np.abs(np.angle(chroma[:, None] * pens[1:].conj())).argmin(1) + 1 if len(pens) > 1 else 0
    choices = np.where(np.abs(chroma) > np.maximum(GREY, 0.35 * np.abs(pens[nearest])), nearest, 0)
    colours = [BLACK, *map(_colour, pens[1:])]
    return tuple(
        part
        for mark, probe, choice in zip(ink, probes, Polylines(choices, paths.counts).split(), strict=True)
        for part in _parts(mark, probe, choice, colours)
    )


def coloured_in(channels: Array, ridges: Array) -> Array | float:
    """From 0 to 1, where the page has another colour than its lines have. Such a patch is no black, however dark."""
    dark, *opponents = (cv2.blur(each, (5, 5)) for each in cv2.split(channels)[: Channel.BLACK])
    if not opponents[0].any() or not (is_line := ridges > 0.4).any():
        return 0.0
    chroma = [each / dark.clip(0.15) for each in opponents]
    # Lines take on the colour that they enclose, so a page with any grey ones is taken to be outlined in grey.
    own = [float(np.clip(0, *np.percentile(each[is_line], [15, 85]))) for each in chroma]
    return ramp(cv2.magnitude(chroma[0] - own[0], chroma[1] - own[1]), *UNLIKE)


def _pens(chroma: Array) -> Array:
    """The chroma of each, from the peaks among the hues."""
    vivid = chroma[np.abs(chroma) > GREY]
    bins = (np.angle(vivid) / (2 * np.pi) * HUES).round().astype(int) % HUES
    pens, counts = [], np.bincount(bins, minlength=HUES)
    while (near := counts + np.roll(counts, 1) + np.roll(counts, -1)).max() > max(LEAST_SHARE * len(chroma), SHORTEST):
        distance = np.abs((np.arange(HUES) - near.argmax() + HUES // 2) % HUES - HUES // 2)
        own = vivid[distance[bins] < 2]
        pens.append(complex(np.median(own.real), np.median(own.imag)))
        counts[distance <= APART] = 0
    return np.array(pens, complex)


def _colour(chroma: complex) -> str:
    absorbed = np.linalg.solve(OPPONENTS[: Channel.BLACK], [1, chroma.real, chroma.imag]).clip(0)
    return "#" + bytes(np.rint(255 * (1 - DEPTH * absorbed / absorbed.max())).astype(np.uint8)).hex()


def _parts(mark: Mark, probe: Polylines, choice: Array, colours: list[str]) -> list[Mark]:
    if isinstance(mark, Solid) or len(choice) < 3 * SHORTEST or (choice == choice[0]).all():
        return [replace(mark, colour=colours[np.bincount(choice).argmax()])]
    window = np.ones(2 * SHORTEST + 1)
    choice = np.argmax(
        [np.convolve(np.pad(choice == pen, SHORTEST, "reflect"), window, "valid") for pen in range(len(colours))], 0
    )
    return [
        part
        for pen in np.unique(choice)
        for part in cutting.kept_parts(
            replace(mark, colour=colours[pen]), probe, (choice == pen) | (choice[probe.neighbours(-1)] == pen)
        )
    ]
