"""The Keep brush on a scan: it finds a missing line again, however faint."""

from dataclasses import replace

import cv2
import numpy as np
import shapely

from sketchdesk.cleanup.inking import ink_planes
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.rough import THINNEST, Rough
from sketchdesk.cleanup.tiles import find_lines
from sketchdesk.drawing import cutting, shapes
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Correction
from sketchdesk.drawing.ink import Ink, Stroke, box_around, move, scaling, transformed
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill
from sketchdesk.errors import CancelToken
from sketchdesk.models.registry import find_model

CONTEXT = 32  # working pixels that the network sees around a Keep stroke
MOST_GAIN = 8  # by which Keep may darken a faint line


def keep(ink: Ink, correction: Correction, rough: Rough, options: CleanOptions, cancel: CancelToken) -> Ink:
    """Darkens what lies under the brush and has no ink yet, and asks the network again about just that."""
    page = rough.seen(replace(options, simplify=min(options.simplify, 0.5)))
    to_working, radius = cv2.invertAffineTransform(page.to_page), correction.radius * page.zoom
    box = np.clip(
        box_around(move(correction.points, to_working), radius + CONTEXT), 0, page.dark.shape[::-1] * 2
    ).astype(int)
    left, top, right, bottom = box.tolist()
    if right - left < 4 or bottom - top < 4:
        return ink
    dark, size = page.dark[top:bottom, left:right], (right - left, bottom - top)
    to_crop = to_working - [[0, 0, left], [0, 0, top]]

    path, width = shapes.path_of(correction.points), rough.line_width(options)
    neighbours = tuple(ink[index] for index in shapes.near(ink, path, correction.radius + 3 * width))
    edge = np.vstack(
        [
            shapely.get_coordinates(ring)
            for ring in shapely.get_rings(shapely.orient_polygons(path.buffer(correction.radius)))
        ]
    )
    brushed = fill(Polylines.of([move(edge, to_crop)]), size) > 127
    inked = fill(outlines(transformed(neighbours, to_crop))[0], size) > 60
    bare = brushed & (cv2.dilate(inked.astype(np.uint8), np.ones((5, 5), np.uint8)) == 0)
    if not bare.any():
        return ink
    # A line along the brush fills about 1.5 of its 2 * radius pixels of breadth.
    level = np.percentile(cv2.GaussianBlur(dark, (0, 0), 0.6)[bare], 100 - min(40 / radius, 30))
    lifted = dark * np.float32(np.clip(0.9 / max(level, 1e-3), 1, MOST_GAIN))
    blend = cv2.GaussianBlur(cv2.dilate(bare.astype(np.float32), np.ones((3, 3), np.uint8)), (0, 0), 1)
    dark = dark + blend * (np.minimum(lifted, np.maximum(dark, 1.2)) - dark)

    planes = find_lines(dark, find_model(options.model, "cleanup"), rough.device, cancel)
    planes = replace(planes, line=np.minimum(planes.line + planes.extra, 1) * brushed, solid=planes.solid * 0)
    eager = replace(
        options, simplify=0.45, hatching=False, specks=0.5 if path.length > correction.radius else 0, gaps=0.8
    )
    found = ink_planes(planes, dark, eager, width * page.zoom, THINNEST * page.zoom)
    found = transformed(found, page.to_page @ np.vstack([scaling(1, 1, (left, top)), [0, 0, 1]]))
    return (*ink, *(part for mark in found if isinstance(mark, Stroke) for part in _new_parts(mark, neighbours, width)))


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
