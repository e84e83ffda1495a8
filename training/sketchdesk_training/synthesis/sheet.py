"""A sheet for generated art, and the curves that it is drawn with. Points are complex numbers."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sketchdesk.drawing import curves
from sketchdesk.drawing.arrays import Array, as_columns
from sketchdesk.drawing.ink import BLACK, Ink, Solid
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.tracer import fit_strokes
from sketchdesk_training.synthesis.art import GREY

SIZE = 700
T = np.linspace(0, 1, 32)  # along a `bow`


@dataclass(frozen=True)
class Frame:
    """Where a feature lies on the sheet. A mirrored one has a negative `across`."""

    origin: complex
    across: complex
    down: complex

    def __call__(self, points: Array) -> Array:
        return np.asarray(self.origin + points.real * self.across + points.imag * self.down)

    def within(self, origin: complex, across: float, down: float) -> Frame:
        return Frame(complex(self(np.array(origin))), self.across * across, self.down * down)

    def placed(self, region: BaseGeometry) -> BaseGeometry:
        return shapely.transform(region, lambda points: as_columns(self(points[:, 0] + 1j * points[:, 1]))).buffer(0)


class Sheet:
    """Drawn front to back: what is drawn later is hidden by the shapes already there."""

    def __init__(self) -> None:
        self._lines: list[tuple[Array, float]] = []
        self._blacks: list[BaseGeometry] = []
        self._greys: list[BaseGeometry] = []
        self._front: BaseGeometry = shapely.Polygon()

    def line(self, points: Array, weight: float = 1, within: BaseGeometry | None = None) -> None:
        line: BaseGeometry = shapely.LineString(as_columns(points))
        if within is not None:
            line = shapely.MultiLineString([part for part in shapely.get_parts(line & within) if part.length > 0])
        visible = line if line.is_empty else line - self._front
        pieces = [part for part in shapely.get_parts(visible) if part.length > 0]
        for part in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(pieces))):
            if part.length > 6 or len(pieces) == 1:
                self._lines.append((shapely.get_coordinates(part), weight))

    def shape(self, points: Array, closed: bool = True) -> None:
        self.line(np.append(points, points[0]) if closed else points)
        self.hide(area(points))

    def hide(self, region: BaseGeometry) -> None:
        self._front |= region.buffer(0)

    def black(self, region: BaseGeometry) -> None:
        region = region.buffer(0)
        for part in shapely.get_parts(region - self._front):
            if isinstance(part, shapely.Polygon) and part.area > 12:
                self._blacks.append(shapely.orient_polygons(part))
                self._lines += [(shapely.get_coordinates(ring), 1) for ring in shapely.get_rings(part)]
        self.hide(region.buffer(0.5))

    def grey(self, region: BaseGeometry) -> None:
        """Shaded in a sketch, and left white in its ink."""
        parts = shapely.get_parts(region - self._front)
        self._greys += [shapely.orient_polygons(part) for part in parts if part.area > 12]

    def ink(self) -> Ink:
        lines = Polylines.of([points for points, _ in self._lines]).resampled(1)
        strokes = fit_strokes(lines, 3.0 * np.array([weight for _, weight in self._lines])[lines.owner], 1)
        blacks, greys = (_solid(black, BLACK) for black in self._blacks), (_solid(grey, GREY) for grey in self._greys)
        return (*greys, *blacks, *strokes)


def _solid(region: BaseGeometry, colour: str) -> Solid:
    rings = Polylines.of([shapely.get_coordinates(ring) for ring in shapely.get_rings(region)])
    return Solid(tuple(curves.fit(rings.resampled(1), 0.3).split()), colour)


def area(points: Array) -> BaseGeometry:
    return shapely.Polygon(as_columns(points)).buffer(0)


def ellipse(centre: complex, across: float, down: float, turn: complex = 1) -> Array:
    angle = np.linspace(0, 2 * np.pi, 48)
    return np.asarray(centre + turn * (across * np.cos(angle) + 1j * down * np.sin(angle)))


def bow(start: complex, end: complex, bend: float, swing: float = 0) -> Array:
    """A C curve from `start` to `end`, which `swing` makes into an S."""
    return np.asarray(start + (end - start) * (T + 4j * T * (1 - T) * (bend + swing * (1 - 2 * T))))


def swell(spine: Array, thickness: Array) -> BaseGeometry:
    """A brush stroke that lies to the left of its spine."""
    sideways = -1j * np.gradient(spine) / np.abs(np.gradient(spine))
    return area(np.concatenate([spine, (spine + sideways * thickness)[::-1]]))
