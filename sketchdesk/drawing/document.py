"""A page and its layers. Nothing here ever changes: an edit makes a new document that shares the rest."""

import uuid
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Box, Ink, Mark, bounds_of, box_around
from sketchdesk.files import Fingerprint

Dpi = tuple[float, float]
LayerKind = Literal["picture", "pen", "ink", "colour"]
CorrectionKind = Literal["keep", "remove", "connect", "region", "erase"]

MOST_PIXELS = 300_000_000  # A3 at 1200 dpi has 278 million
MOST_MARKS = 500_000
MOST_LAYERS = 500
MOST_SWATCHES = 256
FADED = 0.25  # the opacity of a rough under its ink


def new_id() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array  # uint8: (height, width) for grey, or with 3 channels for RGB or 4 for RGBA
    origin: tuple[int, int] = (0, 0)  # of its top left corner, on the page
    multiplies: bool = False  # darkens what lies under it, instead of covering it

    @property
    def box(self) -> Box:
        (left, top), (height, width) = self.origin, self.pixels.shape[:2]
        return left, top, left + width, top + height


@dataclass(frozen=True, eq=False)
class Correction:
    """One stroke of a correction brush, an area that is cleaned with its own options, or an erasure."""

    kind: CorrectionKind
    points: Array  # (points, 2): the path of the brush or the eraser, or the area's edge. An erasure may have none
    radius: float = 0
    options: Mapping[str, Any] = field(default_factory=dict)
    marks: Ink = ()  # of an erasure: the cleaner's marks that the artist took away, where they lay


@dataclass(frozen=True, eq=False)
class CleaningRecord:
    """How an ink layer was made and what the artist did to it, so that it can be made again with other options."""

    source: str  # the id of the rough's layer
    options: Mapping[str, Any]
    corrections: tuple[Correction, ...] = ()  # oldest first
    whole_page: bool = True  # otherwise only its regions have ink
    automatic_width: float | None = None  # of a usual line where the options give none, as last measured
    drawn: frozenset[Mark] = frozenset()  # added by the artist. Cleaning again leaves them as they are
    adjusted: frozenset[Mark] = frozenset()  # the cleaner's, changed by the artist. Only Line width restyles them

    def is_the_artists(self, mark: Mark) -> bool:
        return mark in self.drawn or mark in self.adjusted


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    marks: Ink = ()
    kind: LayerKind = "pen"
    picture: Picture | None = None  # of a picture layer
    cleaning: CleaningRecord | None = None  # of an ink layer
    underdrawing_of: str | None = None  # the id of the ink layer whose rough's coloured pencil this holds
    draft: bool = False  # shown, but no part of the finished art
    visible: bool = True
    opacity: float = 1
    id: str = field(default_factory=new_id)
    locked: bool = False  # its contents cannot be changed, though its name, look and place in the stack can

    @staticmethod
    def of_picture(name: str, picture: Picture, visible: bool = True, opacity: float = 1) -> Layer:
        """Pictures are drafts, since the finished art is made of marks."""
        return Layer(name, kind="picture", picture=picture, draft=True, visible=visible, opacity=opacity)

    @property
    def contents(self) -> tuple[Picture | None, Ink, CleaningRecord | None]:
        return self.picture, self.marks, self.cleaning

    @property
    def holds_lines(self) -> bool:
        return self.kind in ("pen", "ink")

    @cached_property
    def bounds(self) -> Array:
        return bounds_of(self.marks)


def box_of_layers(layers: Iterable[Layer]) -> Box:
    """At least one must hold something."""
    boxes = np.vstack([layer.picture.box if layer.picture else layer.bounds for layer in layers])
    return box_around(boxes.reshape(-1, 2))


@dataclass(frozen=True, eq=False)
class Document:
    size: tuple[int, int]  # width and height in pixels
    dpi: Dpi | None = None
    layers: tuple[Layer, ...] = ()  # bottom first
    sources: tuple[Fingerprint, ...] = ()  # of the files that it was made from, which no result may replace
    palette: tuple[str, ...] = ()  # "#rrggbb"

    @property
    def is_coloured(self) -> bool:
        return any(layer.kind == "colour" and layer.marks for layer in self.finished().layers)

    def find(self, layer_id: str | None) -> Layer | None:
        return next((layer for layer in self.layers if layer.id == layer_id), None)

    def inks_of(self, rough_id: str) -> list[Layer]:
        """The ink layers that were cleaned from a rough, topmost first, without their underdrawings."""
        inks = (layer for layer in reversed(self.layers) if not layer.underdrawing_of)
        return [layer for layer in inks if layer.cleaning and layer.cleaning.source == rough_id]

    def underdrawing_of(self, ink_id: str) -> Layer | None:
        return next((layer for layer in self.layers if layer.underdrawing_of == ink_id), None)

    def linked_to(self, ids: Collection[str]) -> set[str]:
        """These layers, their roughs and all the ink of those, which must stay in register to be cleaned again."""
        rough_of = {layer.id: layer.cleaning.source if layer.cleaning else layer.id for layer in self.layers}
        roughs = {rough_of.get(each) for each in ids}
        return {each for each, rough in rough_of.items() if rough in roughs}

    def with_layer(self, layer: Layer, above: str | None = None) -> Document:
        """Takes the place of the layer with the same id. A new layer goes above `above`, or on top."""
        ids, layers = [other.id for other in self.layers], list(self.layers)
        if layer.id in ids:
            layers[ids.index(layer.id)] = layer
        else:
            layers.insert(ids.index(above) + 1 if above in ids else len(ids), layer)
        return replace(self, layers=tuple(layers))

    def without(self, layer_id: str) -> Document:
        return replace(self, layers=tuple(layer for layer in self.layers if layer.id != layer_id))

    def with_sources(self, *sources: Fingerprint) -> Document:
        return replace(self, sources=tuple(dict.fromkeys((*self.sources, *sources))))

    def unused_name(self, name: str) -> str:
        taken = {layer.name for layer in self.layers}
        return next(free for free in (name, *(f"{name} {n}" for n in range(2, len(taken) + 2))) if free not in taken)

    def finished(self) -> Document:
        """The finished art: what is on the screen, less the drafts."""
        return replace(self, layers=tuple(layer for layer in self.layers if layer.visible and not layer.draft))
