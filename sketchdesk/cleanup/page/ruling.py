"""Takes printed rules, squares, dots and margins out of a page's darkness.

Print is the same all along itself, and from one rule to the next, and a drawing is not. So each rule is straightened
into a strip, and the print is the median along that strip. A line that crosses a rule, or runs along it, stays whole.
Lengths are in working pixels.
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sketchdesk.cleanup.page.paper import grey_of
from sketchdesk.cleanup.page.periods import TILE, find_phases, slope_of
from sketchdesk.cleanup.page.scale import resized
from sketchdesk.cleanup.planes import ramp
from sketchdesk.drawing.arrays import Array

PROBE = 520  # pixels on the shorter side
LONGEST = 5  # times that side; a longer strip is no sheet of a pad
BAND = 7  # either side of a rule's middle
BLOCK, BLOCKS = 10, 11  # a strip is averaged in blocks of this length, and the median is over this many
COVERED = 0.5  # the share of the sheet that must be ruled; hatching and brick walls cover less
UNEVEN = 1.12  # how much darker than its neighbours a rule can be
GENEROUS = 1.12  # a little too much is taken, since a trace of a rule would be inked and a dent in a line is not seen
FAINTEST = 0.012  # of black
SPANS = 0.92  # the share of the sheet's height that a margin runs down; a drawn frame stops short
MARGIN_ZONE = 0.3  # of the sheet's width, at either side


def without_ruling(dark: Array, on_sheet: Array | None = None) -> tuple[Array, Array | None]:
    """The darkness, in grey or RGB, and a picture in bytes of the print that was taken out of it, if there was any."""
    grey = grey_of(dark)
    if min(grey.shape) < max(TILE, max(grey.shape) / LONGEST):
        return dark, None
    if not (phases := find_phases(probe := resized(grey, min(PROBE / min(grey.shape), 1)))):
        return dark, None
    inside = np.ones_like(probe) if on_sheet is None else cv2.resize(on_sheet, probe.shape[::-1]).astype(np.float32)
    dots = _dots(grey, phases, inside) if len(phases) == 2 and _are_apart(probe, inside, *phases) else None
    ruled = [(phase, found) for phase in phases if dots is None and (found := _rules(grey, phase, inside)) is not None]
    prints = [found for _, found in ruled] if dots is None else [dots]
    if not prints:
        return dark, None
    dark, picture, level = _lifted(dark, np.maximum.reduce(prints))
    if ruled and (margins := _margins(grey_of(dark), ruled[0][0], inside, level)) is not None:
        dark, more, _ = _lifted(dark, margins)
        picture = cv2.max(picture, more)
    return dark, picture if on_sheet is None else picture * on_sheet


def _lifted(dark: Array, printed: Array) -> tuple[Array, Array, float]:
    """Pencil over print darkens it by a ratio, so print is divided out. Also returns its picture and its darkness."""
    few = np.s_[::3, ::3]
    level = max(float(np.percentile(np.pad(printed[few][printed[few] > FAINTEST], (0, 1)), 80)), FAINTEST)
    picture = cv2.convertScaleAbs(printed, alpha=255 / level)
    if dark.ndim == 3:
        pigment = (dark[few][picture[few] > 150].sum(0) + 1e-3).clip(1e-3)
        printed = cv2.merge([printed * share for share in (pigment / pigment.mean()).tolist()])
    printed = np.minimum(printed, dark, out=printed).clip(0, 0.9, out=printed)
    return cv2.divide(dark - printed, 1 - printed), picture, level


def _rules(grey: Array, phase: Array, inside: Array) -> Array | None:
    slope = slope_of(phase)
    if abs(slope.real) > abs(slope.imag):
        found = _rules(*map(cv2.transpose, (grey, phase, inside)))
        return None if found is None else cv2.transpose(found)
    phase = phase if slope.imag > 0 else -phase
    phase, pitch = phase - np.floor(phase.min()), len(grey) / len(phase) / abs(slope.imag)
    strips, is_seen = _strips(grey, phase, pitch, inside)
    crests = strips.max(1)
    middle = strips[:, strips.shape[1] // 2 - 1 : strips.shape[1] // 2 + 2].max(1)
    if is_seen.sum() < 50:
        return None
    usual = float(np.percentile(middle[is_seen], 80))
    is_rule = is_seen & (middle > np.maximum(0.9 * crests, max(0.5 * usual, FAINTEST)))
    for every in (2, 3):  # the period that was found may be a harmonic
        shares = np.array([is_rule[first::every].sum() / max(is_seen[first::every].sum(), 1) for first in range(every)])
        if shares.max() > max(COVERED, 2.5 * np.sort(shares)[-2]) and len(is_rule) > 6 * every:
            return _rules(grey, (phase - int(shares.argmax())) / every, inside)
    if is_rule.sum() < COVERED * is_seen.sum():
        return None
    # A rule that is darker than the others has a line drawn along it, so the usual rule is taken out in its place.
    around = np.pad(crests, ((2, 2), (0, 0)), "reflect")
    neighbours = np.sort([around[step : step + len(crests)] for step in (0, 1, 3, 4)], 0)[-2]
    typical = np.median(strips.transpose(0, 2, 1)[is_rule], 0)
    is_edge = cv2.erode(is_seen.view(np.uint8), np.ones((5, 1), np.uint8)) == 0  # few of its neighbours are seen
    neighbours = np.where(is_edge, np.maximum(neighbours, typical.max()), neighbours)
    plain = typical[:, None] * (neighbours / typical.max() / GENEROUS)[:, None]
    is_drawn_on = ramp(crests / (neighbours + 1e-6), UNEVEN, UNEVEN + 0.15)[:, None]
    return _unrolled((strips + is_drawn_on * (plain - strips)).astype(np.float32), phase, pitch, grey.shape)


def _strips(grey: Array, phase: Array, pitch: float, inside: Array) -> tuple[Array, Array]:
    """(rules, across, blocks) of print, for a phase that grows downwards from 0; and which blocks are on the sheet."""
    (height, width), band = grey.shape, int(np.clip(0.5 * pitch, 2, BAND))
    count, blocks = int(phase.max()) + 2, -(-width // BLOCK)
    wanted = (np.arange(count)[:, None] + np.arange(-band, band + 1) / pitch).ravel()
    columns = np.maximum.accumulate(cv2.resize(phase, (blocks, len(phase))), 0)
    # The phase is carried on beyond the picture, so that a rule that leaves it stays straight.
    ends = np.array([-1, 1]) * count
    rows = np.concatenate(
        [[-count * pitch], (np.arange(len(phase)) + 0.5) * height / len(phase), [height + count * pitch]]
    )
    y = np.stack([np.interp(wanted, [each[0] + ends[0], *each, each[-1] + ends[1]], rows) for each in columns.T], 1)
    y = cv2.resize(y.astype(np.float32) - 0.5, (4 * blocks, len(wanted)))
    x = np.tile((np.arange(4 * blocks, dtype=np.float32) + 0.5) * width / (4 * blocks) - 0.5, (len(wanted), 1))
    strips = cv2.resize(cv2.remap(grey, x, y, cv2.INTER_CUBIC), (blocks, len(wanted)), interpolation=cv2.INTER_AREA)
    middles = np.s_[band :: 2 * band + 1, 2::4]
    is_seen = (
        cv2.remap(inside, x[middles] * inside.shape[1] / width, y[middles] * len(inside) / height, cv2.INTER_NEAREST)
        > 0.5
    )

    # Blocks that are off the sheet sort last, and are not counted.
    on_sheet = np.where(np.repeat(is_seen, 2 * band + 1, 0), strips, np.float32(9))
    windows, seen = (
        sliding_window_view(np.pad(each, ((0, 0), (BLOCKS // 2,) * 2), "reflect"), BLOCKS, 1)
        for each in (on_sheet, is_seen)
    )
    middle = (seen.sum(2) // 2)[:, None, :, None]
    along = np.take_along_axis(np.sort(windows, 2).reshape(count, -1, blocks, BLOCKS), middle, 3)[..., 0]
    along[along > 1] = 0
    # Tone, and the rules that cross, are as dark beside a rule as on it.
    along = GENEROUS * (along - (along[:, :1] + along[:, -1:]).clip(0) / 2).clip(0)
    along[:, [0, -1]] = 0
    return along, is_seen


def _unrolled(strips: Array, phase: Array, pitch: float, shape: tuple[int, ...]) -> Array:
    (height, width), (_, across, blocks) = shape, strips.shape
    phase = cv2.resize(phase, (width, height))
    rule = np.rint(phase)
    y = ((phase - rule) * np.float32(pitch) + across // 2).clip(0, across - 1) + rule * across
    x = np.tile((np.arange(width, dtype=np.float32) + 0.5) * blocks / width - 0.5, (height, 1))
    return cv2.remap(strips.reshape(-1, blocks), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _are_apart(probe: Array, inside: Array, first: Array, second: Array) -> bool:
    """Whether there are marks where two families cross, and none between."""
    near, far = (np.abs(phase - np.rint(phase)) for phase in (first, second))
    on_row = (near < 0.5 * abs(slope_of(first))) & (inside > 0.5)
    crossing, between = (
        np.pad(probe[on_row & part], (0, 1)) for part in (far < 0.5 * abs(slope_of(second)), far > 0.4)
    )
    return bool(np.median(between) < 0.3 * np.median(crossing))


def _dots(grey: Array, phases: list[Array], inside: Array) -> Array | None:
    """All are alike, so their print is the median at each distance from the nearest."""
    zoom = len(grey) / len(phases[0])
    whole = (cv2.resize(phase, grey.shape[::-1]) for phase in phases)
    pitches = [zoom / abs(slope_of(phase)) for phase in phases]
    distance = cv2.magnitude(*((phase - np.rint(phase)) * pitch for phase, pitch in zip(whole, pitches, strict=True)))
    band = int(min(BAND + 2, min(pitches) / 2))
    is_near = (distance < band) & (cv2.resize(inside, grey.shape[::-1]) > 0.5)
    rings, values = distance[is_near].astype(np.uint8), grey[is_near]
    if band < 3 or np.bincount(rings, minlength=band).min() < 50:
        return None
    profile = np.array([np.percentile(values[rings == ring], 60) for ring in range(band)])
    if np.percentile(values[rings == 0], 100 * (1 - COVERED)) < max(3 * profile[-1], 3 * FAINTEST):
        return None
    dots = np.zeros_like(grey)
    dots[is_near] = np.interp(distance[is_near], np.arange(band) + 1.5, 1.3 * (profile - profile[-1]).clip(0))
    return np.asarray(np.minimum(dots, grey.clip(0)))


def _margins(grey: Array, phase: Array, inside: Array, level: float) -> Array | None:
    """Single lines that run from edge to edge of a ruled sheet, across its rules."""
    slope = slope_of(phase)
    if abs(slope.imag) > abs(slope.real):
        found = _margins(cv2.transpose(grey), cv2.transpose(phase), cv2.transpose(inside), level)
        return None if found is None else cv2.transpose(found)
    height, width = inside.shape
    probe = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    relief = cv2.dilate(probe - cv2.blur(probe, (1, 11)), np.ones((4, 1), np.uint8))
    columns = cv2.merge([(relief > 0.15 * level) * inside, inside])[:, 3::7]
    slants = slope.imag / slope.real + np.linspace(-0.24, 0.24, 97)
    shears = (np.array([[1, 0, 0], [7 * slant, 1, slant * (3 - width / 2)]]) for slant in slants)
    size = columns.shape[1::-1]
    marked, seen = np.array(
        [
            cv2.reduce(cv2.warpAffine(columns, shear, size, flags=cv2.WARP_INVERSE_MAP), 1, cv2.REDUCE_SUM)[:, 0]
            for shear in shears
        ]
    ).T
    spans = marked / np.maximum(seen, 0.75 * seen.max())
    top, bottom = np.flatnonzero(seen[:, len(slants) // 2] > 0.4 * seen.max())[[0, -1]]
    spans[round(top + MARGIN_ZONE * (bottom - top)) : round(bottom - MARGIN_ZONE * (bottom - top))] = 0
    found = None
    while spans.max() > SPANS:
        best = np.argwhere(spans == spans.max())
        row, turn = best[np.abs(best[:, 0] - best[0, 0]) < 4].mean(0)
        spans[max(round(row) - 5, 0) : round(row) + 6] = 0
        y, x = np.mgrid[:height, :width].astype(np.float32)
        across = y - np.float32(row + np.interp(turn, range(len(slants)), slants) * (x - width / 2))
        own, pitch = (across / (4 * height) + 1).astype(np.float32), 4.0 * len(grey)
        strips = _strips(grey, own, pitch, inside)[0]
        printed = _unrolled(np.minimum(strips, 1.2 * np.median(strips[1].max(0))), own, pitch, grey.shape)
        found = printed if found is None else np.maximum(found, printed)
    return found
