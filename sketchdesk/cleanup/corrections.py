"""The correction brushes. Each changes finished ink near its own path, so it holds whatever the sliders say."""

from dataclasses import replace

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sketchdesk.cleanup.inking import ink_planes
from sketchdesk.cleanup.options import CleanOptions, stored_options
from sketchdesk.cleanup.rough import THINNEST, Rough
from sketchdesk.cleanup.tiles import find_lines
from sketchdesk.drawing import cutting, reshaping, shapes
from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.document import Cleaning, Correction
from sketchdesk.drawing.ink import Ink, Mark, Stroke, bounds_of, box_around, move, scaling, transformed
from sketchdesk.drawing.outline import outlines
from sketchdesk.drawing.pen import PenStyle, pen_strokes
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.render import fill
from sketchdesk.errors import CancelToken
from sketchdesk.models.registry import find_model

CONTEXT = 32  # working pixels that the network sees around a Keep stroke
MOST_GAIN = 8  # by which Keep may darken a faint line
ACROSS = 0.64  # sine of the angle from which a line crosses a Remove stroke rather than follows it


def cleaned(rough: Rough, cleaning: Cleaning, cancel: CancelToken) -> Ink:
    """Regions come first, so that a brush stroke holds inside one too."""
    options = stored_options(cleaning.options)
    ink = rough.ink(options, cancel) if cleaning.whole_page else ()
    for correction in sorted(cleaning.corrections, key=lambda correction: correction.kind != "region"):
        cancel.check()
        ink = corrected(ink, correction, rough, options, cancel)
    return ink


def corrected(ink: Ink, correction: Correction, rough: Rough, options: CleanOptions, cancel: CancelToken) -> Ink:
    match correction.kind:
        case "keep":
            return _keep(ink, correction, rough, options, cancel)
        case "remove":
            return _remove(ink, correction)
        case "connect":
            return _connect(ink, correction, rough.line_width(options))
        case "region":
            return _swap(ink, rough.ink(stored_options(correction.options), cancel), shapes.polygon(correction.points))


def _swap(ink: Ink, other: Ink, area: BaseGeometry) -> Ink:
    if area.is_empty:
        return ink
    around = cutting.replaced(
        ink, {index: cutting.outside(ink[index], area, with_width=False) for index in shapes.near(ink, area)}
    )
    return (
        *around,
        *(part for index in sorted(shapes.near(other, area)) for part in cutting.inside(other[index], area)),
    )


def _remove(ink: Ink, correction: Correction) -> Ink:
    """Lines that only cross the brush's path are spared, so that a stray line can be taken from among good ones."""
    path = shapes.path_of(correction.points)
    area, bounds = path.buffer(correction.radius), bounds_of(ink)
    is_dab = path.length < correction.radius
    changes: dict[int, list[Mark]] = {}
    for index in shapes.near(ink, area, 0, bounds):
        mark = ink[index]
        if not isinstance(mark, Stroke):
            changes[index] = (
                []
                if shapes.area_of(mark).difference(area).area < 0.4 * shapes.area_of(mark).area
                else cutting.outside(mark, area)
            )
            continue
        line = cutting.probe(mark)
        doomed = np.asarray(shapely.intersects_xy(area, *line.points[:, :2].T))
        if isinstance(path, shapely.LineString) and not is_dab and not doomed.all():
            doomed &= _follows(line, doomed, path, correction.radius)
        if doomed.any():
            parts = cutting.kept_parts(mark, line, ~doomed)
            changes[index] = [part for part in parts if cutting.probe(part).lengths[0] > correction.radius]  # no stubs
    return cutting.replaced(ink, changes)


def _follows(line: Polylines, under: Array, path: shapely.LineString, radius: float) -> Array:
    """For each point, whether the run under the brush that it belongs to goes the brush's way."""
    along = shapely.line_locate_point(path, shapes.points_of(line.points[under]))
    ahead, behind = (
        shapely.get_coordinates(shapely.line_interpolate_point(path, (along + step).clip(0)))
        for step in (radius, -radius)
    )
    across = np.zeros(len(under))
    across[under] = np.abs(np.sin(np.angle(as_complex(ahead - behind) * line.tangents(4)[under].conj())))
    run = np.cumsum(under != under[line.neighbours(-1)])
    follows: Array = (np.bincount(run, across) / np.bincount(run) < ACROSS)[run]
    return follows


def _keep(ink: Ink, correction: Correction, rough: Rough, options: CleanOptions, cancel: CancelToken) -> Ink:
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


def _connect(ink: Ink, correction: Correction, width: float) -> Ink:
    """Joins the loose ends nearest the path's own into one stroke, or else draws a line between what is there."""
    start, end = correction.points[0], correction.points[-1]
    reach = correction.radius + 2 * width
    touched = shapes.near(ink, shapely.MultiPoint([start, end]), reach)
    ends = [
        (index, stroke)
        for index in touched
        if isinstance(mark := ink[index], Stroke)
        for stroke in (mark, reshaping.reversed_stroke(mark))
    ]

    def away(stroke: Stroke, point: Array) -> float:
        return float(np.hypot(*(stroke.controls[-1, :2] - point)))

    # The hand often starts on the line, short of its end, so an end counts anywhere near the path.
    path = shapes.path_of(correction.points)
    ends = [(index, stroke) for index, stroke in ends if path.distance(shapely.Point(stroke.controls[-1, :2])) <= reach]
    pairs = [(away(a[1], start) + away(b[1], end), a, b) for a in ends for b in ends if a is not b]
    if pairs:
        _, (first, leaving), (second, arriving) = min(pairs, key=lambda pair: pair[0])
        bridge = reshaping.bridged(leaving, None if first == second else reshaping.reversed_stroke(arriving))
        return cutting.replaced(ink, {second: [], first: [bridge]})
    if not path.length:
        return ink
    points = correction.points.astype(float)
    for tip, share in ((0, np.linspace(1, 0, len(points))), (-1, np.linspace(0, 1, len(points)))):
        if found := shapes.near(ink, shapely.Point(points[tip]), reach):
            loose = [stroke.controls[-1, :2] for _, stroke in ends if away(stroke, points[tip]) <= 2 * reach]
            on_ink = shapely.shortest_line(shapes.shapes_of([ink[found[0]]])[0], shapely.Point(points[tip])).coords[0]
            points = points + share[:, None] * ((loose[0] if loose else np.array(on_ink)) - points[tip])
    return (*ink, *pen_strokes(Polylines.of([points]), PenStyle(width, smoothing=0.7, taper=0), 2 / width))
