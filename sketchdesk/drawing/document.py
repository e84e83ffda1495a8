"""A page and its layers. Nothing here ever changes: an edit makes a new document that shares the rest."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Ink, bounds_of

Dpi = tuple[float, float]

MOST_PIXELS = 300_000_000  # A3 at 1200 dpi has 278 million
MOST_MARKS = 500_000
MOST_LAYERS = 500
FADED = 0.25  # the opacity of a rough under its ink


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array  # uint8: (height, width) for grey, or with 3 channels for RGB or 4 for RGBA
    origin: tuple[int, int] = (0, 0)  # of its top left corner, on the page
    multiplies: bool = False  # darkens what lies under it, instead of covering it


@dataclass(frozen=True, eq=False)
class Correction:
    """One stroke of a correction brush, or an area that is cleaned with its own options."""

    kind: Literal["keep", "remove", "connect", "region"]
    points: Array  # (points, 2): the brush's path, or the area's edge
    radius: float = 0
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Cleaning:
    """How an ink layer was made, so that it can be made again with other options."""

    source: str  # a layer's id
    options: Mapping[str, Any]
    corrections: tuple[Correction, ...] = ()
    whole_page: bool = True  # otherwise only its regions have ink
    edited: bool = False  # by hand since, so making it again would lose work


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    marks: Ink = ()
    picture: Picture | None = None
    cleaning: Cleaning | None = None
    visible: bool = True
    opacity: float = 1
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def kind(self) -> Literal["scan", "ink", "pen"]:
        return "scan" if self.picture else "ink" if self.cleaning else "pen"

    @cached_property
    def bounds(self) -> Array:
        return bounds_of(self.marks)

    def edited(self, marks: Ink) -> "Layer":
        return replace(self, marks=marks, cleaning=self.cleaning and replace(self.cleaning, edited=True))


@dataclass(frozen=True, eq=False)
class Document:
    size: tuple[int, int]  # width and height in pixels
    dpi: Dpi | None = None
    layers: tuple[Layer, ...] = ()  # bottom first

    def find(self, layer_id: str | None) -> Layer | None:
        return next((layer for layer in self.layers if layer.id == layer_id), None)

    def with_layer(self, layer: Layer, above: str | None = None) -> "Document":
        """Takes the place of the layer with the same id. A new layer goes above `above`, or on top."""
        ids, layers = [other.id for other in self.layers], list(self.layers)
        if layer.id in ids:
            layers[ids.index(layer.id)] = layer
        else:
            layers.insert(ids.index(above) + 1 if above in ids else len(ids), layer)
        return replace(self, layers=tuple(layers))

    def without(self, layer_id: str) -> "Document":
        return replace(self, layers=tuple(layer for layer in self.layers if layer.id != layer_id))

    def unused_name(self, name: str) -> str:
        taken = {layer.name for layer in self.layers}
        return next(free for free in (name, *(f"{name} {n}" for n in range(2, len(taken) + 2))) if free not in taken)

    def finished(self) -> "Document":
        """The line art alone: visible strokes, without the scans and pen roughs that they were cleaned from."""
        shown = [layer for layer in self.layers if layer.visible and not layer.picture]
        roughs = {layer.cleaning.source for layer in shown if layer.cleaning and layer.cleaning.whole_page}
        return replace(self, layers=tuple(layer for layer in shown if layer.id not in roughs))
