"""Moves a layer of marks across the page, together with its corrections and the record of the artist's edits."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Mark, Solid, Stroke

Warp = Callable[[Array], Array]  # from (points, 2) to (points, 2)


def warped(layer: Layer, warp: Warp, scale: float = 1) -> Layer:
    """Widths, and the radii of brushes, are multiplied by `scale`."""

    def moved(points: Array, factor: float = 1) -> Array:
        return np.column_stack([warp(points[:, :2]), points[:, 2:] * factor]) if len(points) else points

    origin, *axes = warp(np.array([[0.0, 0], [1, 0], [0, 1]]))
    way = -1 if np.linalg.det(axes - origin) < 0 else 1  # rings must still run clockwise in a mirror

    def moved_mark(mark: Mark) -> Mark:
        if isinstance(mark, Solid):
            return replace(mark, rings=tuple(moved(ring[::way]) for ring in mark.rings))
        return Stroke(moved(mark.controls, scale), mark.colour, None if mark.samples is None else moved(mark.samples))

    def scaled(options: Mapping[str, Any]) -> Mapping[str, Any]:
        return {**options, "line_width": options["line_width"] * scale} if options.get("line_width") else options

    marks = {mark: moved_mark(mark) for mark in layer.marks}
    if cleaning := layer.cleaning:
        corrections = tuple(
            replace(
                each,
                points=moved(each.points),
                radius=each.radius * scale,
                options=scaled(each.options),
                marks=tuple(map(moved_mark, each.marks)),
            )
            for each in cleaning.corrections
        )
        cleaning = replace(
            cleaning,
            options=scaled(cleaning.options),
            corrections=corrections,
            automatic_width=cleaning.automatic_width and cleaning.automatic_width * scale,
            drawn=frozenset(marks[mark] for mark in cleaning.drawn),
            adjusted=frozenset(marks[mark] for mark in cleaning.adjusted),
        )
    return replace(layer, marks=tuple(marks[mark] for mark in layer.marks), cleaning=cleaning)
