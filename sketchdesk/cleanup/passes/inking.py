"""Turns bundles into strokes of ink, and gives them their weight."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.passes.bundle import WIDTH, Bundle, lines_of
from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.edges import usual_width
from sketchdesk.drawing.ink import Sample, Stroke
from sketchdesk.drawing.polylines import Polylines

TOLERANCE = 0.07  # pen widths between a line and its curves; less follows it better, with more curves to edit
TIP, TAPER = 0.45, 12  # a loose end's share of the width, and the pen widths over which it narrows
CORNER = 0.6  # radians at one point
FIRM = 0.65  # the pressure of a usual line


def fitted(bundles: Sequence[Bundle], loose: Array, options: CleanOptions) -> list[Stroke]:
    """`loose` is (bundles, 2), and says which ends meet nothing."""
    if not bundles:
        return []
    lines = lines_of(bundles)
    pen, passes = np.array([(each.pen, each.passes) for each in bundles]).T
    points = lines.points[:, :3] / pen[lines.owner, None]
    if options.weight == "natural":
        length, tapers = lines.lengths[lines.owner], (loose & (passes > 1)[:, None])[lines.owner]
        to_tip = np.where(tapers, np.column_stack([lines.arc, length - lines.arc]), np.inf)
        nearness = 1 - np.minimum(to_tip / np.minimum(TAPER * pen[lines.owner], length / 3 + 1e-9)[:, None], 1)
        # An end that the pen has tapered already is not tapered twice.
        tip = TIP / points[np.column_stack([lines.first, lines.last]), WIDTH].clip(TIP, 1)
        points[:, WIDTH] *= (1 - (1 - tip[lines.owner]) * nearness**2).min(1)
    turns = lines.turns()
    corners = (turns > CORNER) | (turns > 0.15 + 2 * (turns[lines.neighbours(-1)] + turns[lines.neighbours(1)]))
    chains = curves.fit(Polylines(points, lines.counts), TOLERANCE, corners)
    thinnest = np.minimum.reduceat(points[:, WIDTH], lines.first)
    chains.points[:, WIDTH] = np.maximum(chains.points[:, WIDTH], thinnest[chains.owner])
    return [Stroke(chain * each.pen, each.colour) for chain, each in zip(chains.split(), bundles, strict=True)]


def firmness(stroke: Stroke) -> float:
    """1 for a stroke that was pressed as usual, and less for a light one."""
    return 1 if stroke.samples is None else float(np.clip(stroke.samples[:, Sample.PRESSURE].mean() / FIRM, 0.3, 1))


def weighted(stroke: Stroke, firm: float, options: CleanOptions) -> Stroke:
    """Each line is scaled by its own width, so that no other line has a say in it."""
    if options.weight == "natural" and options.line_width is None:
        return stroke
    controls, usual = stroke.controls.astype(float), max(usual_width(stroke), 1e-6)
    if options.weight == "uniform":
        controls[:, WIDTH] = options.line_width or usual
    elif options.line_width:
        controls[:, WIDTH] *= options.line_width * firm / usual
    return replace(stroke, controls=controls)
