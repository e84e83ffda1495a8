"""The Keep brush on a scan: it finds a missing line again, however faint."""

from dataclasses import replace

import cv2
import numpy as np
import shapely

from sketchdesk.cleanup.inking import fit_marks
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.rough import THINNEST, Rough, hand_of
from sketchdesk.cleanup.tiles import find_ink
from sketchdesk.drawing import cutting, shapes
from sketchdesk.drawing.arrays import Array, sample
from sketchdesk.drawing.document import Correction
from sketchdesk.drawing.ink import Ink, Stroke, box_around, move, scaling, transformed
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill
from sketchdesk.errors import CancelToken
from sketchdesk.models.planes import Channel
from sketchdesk.models.registry import find_model

CONTEXT = 32  # working pixels around a Keep stroke, in which the paper's grain is measured
MOST_GAIN = 30  # by which Keep may darken a faint line
WEIGHT = 0.8  # of a usual line; what had to be asked for was faint
# A line must stand this many deviations above the grain. The best chain of grain itself reaches about 2.
ABOVE_GRAIN, SHORT_MARK = 2.6, 7  # the second is added for a dot, and less for longer marks
LEAST_GRAIN = 0.0012  # of black; flat paper still has the steps of 8 bits and of JPEG


def keep(ink: Ink, correction: Correction, rough: Rough, options: CleanOptions, cancel: CancelToken) -> Ink:
    """Shows the network only what lies under the brush, darkened, and inks what stands out from the paper's grain."""
    page = rough.whole(replace(options, simplify=min(options.simplify, 0.5)))
    to_working, radius = cv2.invertAffineTransform(page.to_page), correction.radius * page.zoom
    box = box_around(move(correction.points, to_working), radius + CONTEXT)
    left, top, right, bottom = np.clip(box, 0, page.dark.shape[::-1] * 2).astype(int).tolist()
    if right - left < 4 or bottom - top < 4:
        return ink
    channels, size = page.channels[top:bottom, left:right], (right - left, bottom - top)
    to_crop = to_working - [[0, 0, left], [0, 0, top]]

    path, width = shapes.path_of(correction.points), rough.line_width(options)
    neighbours = tuple(ink[index] for index in shapes.near(ink, path, correction.radius + 3 * width))
    rings = shapely.get_rings(shapely.orient_polygons(path.buffer(correction.radius)))
    brushed = fill(Polylines.of([move(shapely.get_coordinates(ring), to_crop) for ring in rings]), size) > 127
    inked = fill(outlines(transformed(neighbours, to_crop))[0], size) > 60
    bare = brushed & (cv2.dilate(inked.astype(np.uint8), np.ones((5, 5), np.uint8)) == 0)
    if not bare.any():
        return ink

    planes = find_ink(
        _alone(channels, brushed, bare, radius), find_model(options.model, "cleanup"), rough.device, cancel
    )
    ridge, nothing = (
        np.minimum(planes.line + (planes.hatching + planes.ruling.astype(np.float32)) / 255, 1) * brushed,
        np.zeros_like(planes.ink),
    )
    eager = CleanOptions(simplify=0.42, specks=0.5 if path.length > correction.radius else 0, gaps=0.6)
    fitting = fit_marks(
        replace(planes, ink=np.maximum(planes.ink, ridge), line=ridge, solid=nothing, hatching=0 * planes.hatching),
        ridge,
        eager,
    )
    is_there = _stand_out(fitting.lines, channels[..., Channel.BLACK])
    is_uniform = options.weight == "uniform"
    found = fitting.select(is_there).marks(
        width * page.zoom * (1 if is_uniform else WEIGHT), THINNEST * page.zoom, is_uniform, hand_of(options)
    )
    found = transformed(found, page.to_page @ np.vstack([scaling(1, 1, (left, top)), [0, 0, 1]]))
    return (*ink, *(part for mark in found if isinstance(mark, Stroke) for part in _new_parts(mark, neighbours, width)))


def _alone(channels: Array, brushed: Array, bare: Array, radius: float) -> Array:
    """What is under the brush, as firm grey pencil on an otherwise blank page."""
    dark = cv2.GaussianBlur(cv2.extractChannel(channels, Channel.DARK), (0, 0), 1.2)  # grain is darkened too
    # A line along the brush fills about 2 of its 2 * radius pixels of breadth.
    level = np.percentile(dark[bare], 100 - min(50 / radius, 30))
    lifted = (dark * np.float32(np.clip(1.1 / max(level, 1e-3), 1, MOST_GAIN)) - 0.25).clip(0, 1.2)
    lifted *= cv2.blur(cv2.dilate(brushed.astype(np.float32), np.ones((5, 5), np.uint8)), (5, 5))
    return np.asarray(cv2.merge([lifted, 0 * lifted, 0 * lifted, lifted / 2]))


def _stand_out(lines: Polylines, dark: Array) -> Array:
    relief = cv2.GaussianBlur(dark, (0, 0), 1) - cv2.GaussianBlur(dark, (0, 0), 3)
    grain = max(1.48 * float(np.median(np.abs(relief - np.median(relief)))), LEAST_GRAIN)
    needed = grain * (ABOVE_GRAIN + SHORT_MARK / np.sqrt(lines.lengths + 4))
    return np.asarray(lines.means(sample(relief, lines.positions)) > needed)


def _new_parts(stroke: Stroke, neighbours: Ink, width: float) -> list[Stroke]:
    """Without what retraces existing ink, but still reaching up to it."""
    if not neighbours:
        return [stroke]
    line = cutting.probe(stroke)
    gap = shapely.distance(
        shapes.points_of(line.points), shapely.GeometryCollection(list(shapes.shapes_of(neighbours)))
    )
    is_new: Array = (gap > 1.3 * width).astype(np.uint8)[None]
    reach = np.ones((1, 2 * round(1.6 * width / cutting.STEP) + 1), np.uint8)
    is_new = cv2.morphologyEx(is_new, cv2.MORPH_OPEN, reach[:, ::2]) if gap.min() <= 1.3 * width else is_new
    return cutting.kept_parts(stroke, line, cv2.dilate(is_new, reach)[0] > 0)
