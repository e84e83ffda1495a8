"""Cuts training pages out of an artist's own roughs, with targets from the matching inks if there are any."""

from collections.abc import Iterator
from dataclasses import astuple
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.page.working import Working
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing.arrays import Array, sample
from sketchdesk.drawing.ink import Ink, Solid, Stroke, scaling, transformed
from sketchdesk.drawing.outline import centre_lines, outlines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.scan import read_scan
from sketchdesk.models.planes import Channel, Plane
from sketchdesk_training.cache import Arrays
from sketchdesk_training.cleanup.pages import SIDE, compressed, packed
from sketchdesk_training.folders import Files
from sketchdesk_training.synthesis import targets
from sketchdesk_training.synthesis.layout import STEP
from sketchdesk_training.synthesis.library import traced

# A page is seen at the size that the cleaner would choose, and at two smaller ones.
VIEWS = [CleanOptions(simplify) for simplify in (0.5, 0.65, 0.85)]
MOST_PAGES = 12  # from one rough at one size
HAND_ERROR = 1.2  # pixels by which an ink usually misses its rough


def matched_by_name(roughs: Files, inks: Files) -> dict[Path, Path]:
    """Each rough's ink. A name that several inks share matches the one in a folder of the same name, or none."""
    by_stem: dict[str, list[Path]] = {}
    for ink in inks:
        by_stem.setdefault(ink.stem.casefold(), []).append(ink)
    pairs = {}
    for rough in roughs:
        found = by_stem.get(rough.stem.casefold(), [])
        found = found if len(found) == 1 else [ink for ink in found if ink.parent.name == rough.parent.name]
        if len(found) == 1:
            pairs[rough] = found[0]
    return pairs


def rough_pages(path: Path) -> Arrays:
    """With empty targets."""
    rough = Rough(read_scan(path).pixels)
    return compressed(page for view in VIEWS[:2] for page in _pages(rough.seen(view), ()))


def paired_pages(path: Path, ink_path: Path) -> Arrays:
    scan, (ink, size) = read_scan(path), traced(ink_path)
    across, down = np.divide(scan.size, size)
    rough, ink = Rough(scan.pixels), transformed(ink, scaling(across, down))
    if abs(across / down - 1) > 0.02 or not _lies_on(ink, rough.seen(VIEWS[0])):
        raise SketchDeskError(f"{path}: as a pair, since its lines do not lie under those of {ink_path}")
    return compressed(page for view in VIEWS for page in _pages(rough.seen(view), ink))


def _in_working(ink: Ink, working: Working) -> tuple[Polylines, Polylines]:
    """The centre lines, and the edges of the solids."""
    ink = transformed(ink, cv2.invertAffineTransform(working.to_page))
    lines = centre_lines([mark for mark in ink if isinstance(mark, Stroke)], 0.1).resampled(STEP)
    return lines, outlines([mark for mark in ink if isinstance(mark, Solid)], 0.2)[0]


def _lies_on(ink: Ink, working: Working) -> bool:
    """Two unrelated drawings can share a name. The rough must be darker under the ink than beside it."""
    places = _in_working(ink, working)[0].positions
    if not len(places):
        return False
    dark = cv2.GaussianBlur(working.dark, (0, 0), 1.5)
    under, *beside = (float(np.median(sample(dark, places + shift))) for shift in (0, 9 + 7j, -7 + 9j, -9 - 7j, 7 - 9j))
    return under > 1.15 * float(np.mean(beside)) + 0.04


def _pages(working: Working, ink: Ink) -> Iterator[Array]:
    channels = np.pad(working.channels, [*((0, max(SIDE - side, 0)) for side in working.dark.shape), (0, 0)])
    dark, (lines, edges) = channels[..., Channel.DARK], _in_working(ink, working)
    starts = (np.linspace(0, side - SIDE, -(-side // SIDE)).astype(int).tolist() for side in dark.shape)
    marks = {(y, x): float(dark[y : y + SIDE, x : x + SIDE].clip(0.2, 1).mean()) for y, x in product(*starts)}
    fullest = sorted(marks, key=lambda corner: -marks[corner])[:MOST_PAGES]
    for y, x in fullest:
        if not ink and marks[y, x] - 0.2 < 0.15 * (marks[fullest[0]] - 0.2):
            return
        planes = np.zeros((len(Plane), SIDE, SIDE), np.float32)
        moved = Polylines(lines.points - (x, y, 0), lines.counts)
        here = moved.runs(np.abs(moved.points[:, :2] - SIDE / 2).max(1) < SIDE / 2 + 4)
        solid = fill(Polylines(edges.points - (x, y), edges.counts), (SIDE, SIDE)) / np.float32(255)
        planes[: Plane.HATCHING] = astuple(targets.inked(here, here.points[:, 2], solid, HAND_ERROR))
        yield packed(channels[y : y + SIDE, x : x + SIDE], planes)
