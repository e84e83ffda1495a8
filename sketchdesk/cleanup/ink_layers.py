"""Ink layers in a document: how they are linked to their roughs, and how Line width restyles them. Needs no torch."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import shapely

from sketchdesk.cleanup.options import WIDEST_LINE, CleanOptions, stored_options
from sketchdesk.drawing import shapes
from sketchdesk.drawing.document import FADED, CleaningRecord, Document, Layer
from sketchdesk.drawing.ink import Mark
from sketchdesk.drawing.reshaping import THINNEST, thickened

USUAL_WIDTH = 3.0  # pixels, until the cleaner has measured some lines


def options_of(stored: Mapping[str, Any]) -> CleanOptions:
    """A document's options. Scaling the page may have taken their width out of range."""
    if isinstance(width := stored.get("line_width"), float):
        stored = {**stored, "line_width": min(max(width, THINNEST), WIDEST_LINE)}
    return stored_options(stored)


def automatic_width(layer: Layer) -> float:
    return (layer.cleaning and layer.cleaning.automatic_width) or USUAL_WIDTH


def underdrawing_for(ink: Layer, existing: Layer | None = None) -> Layer:
    """The layer for the coloured pencil under `ink`, with the options of `ink`, and not yet cleaned with them."""
    assert ink.cleaning
    if existing and existing.cleaning:
        return restyled(existing, replace(existing.cleaning, options=ink.cleaning.options))
    cleaning = CleaningRecord(ink.cleaning.source, ink.cleaning.options)
    return Layer("Underdrawing", kind="ink", cleaning=cleaning, underdrawing_of=ink.id)


def with_ink(document: Document, ink: Layer, underdrawing: Layer | None = None) -> Document:
    """Puts cleaned layers above their rough and any colour on it. The rough becomes a faded draft when first inked."""
    assert ink.cleaning
    rough, before = document.find(ink.cleaning.source), document.find(ink.id)
    has_spread = before and before.cleaning and ink.cleaning.whole_page and not before.cleaning.whole_page
    if rough and (not before or (has_spread and not rough.draft)):
        opacity = FADED if rough.opacity == 1 and (ink.marks or not rough.picture) else rough.opacity
        document = document.with_layer(replace(rough, draft=True, opacity=opacity))
    above = ink.cleaning.source
    for lower, upper in pairwise(document.layers):
        above = upper.id if lower.id == above and upper.kind == "colour" else above
    document = document.with_layer(ink, above)
    if not underdrawing:
        return document
    if underdrawing.marks or (underdrawing.cleaning and underdrawing.cleaning.corrections):
        return document.with_layer(underdrawing, above)
    return document.without(underdrawing.id)


def restyled(layer: Layer, cleaning: CleaningRecord, found_too: bool = False) -> Layer:
    """The layer with a new `cleaning`. Its adjusted lines keep their paths, and follow a change of line width.

    `found_too` is for ink that cannot be cleaned again, whose other lines must be scaled in the same way.
    """
    assert layer.cleaning
    automatic = automatic_width(layer)
    before, after = _widths(layer.cleaning, automatic), _widths(cleaning, automatic)
    chosen = (mark for mark in layer.marks if mark in cleaning.adjusted or (found_too and mark not in cleaning.drawn))
    new = {mark: thickened(mark, factor) for mark in chosen if (factor := after(mark) / before(mark)) != 1}
    adjusted = frozenset(new.get(mark, mark) for mark in cleaning.adjusted)
    return replace(
        layer,
        marks=tuple(new.get(mark, mark) for mark in layer.marks),
        cleaning=replace(cleaning, adjusted=adjusted),
    )


def _widths(cleaning: CleaningRecord, automatic: float) -> Callable[[Mark], float]:
    """The line width that holds at the middle of a mark."""
    regions = [(shapes.polygon(each.points), each.options) for each in cleaning.corrections if each.kind == "region"]

    def width(mark: Mark) -> float:
        left, top, right, bottom = mark.bounds
        x, y = (left + right) / 2, (top + bottom) / 2
        options = next((own for area, own in reversed(regions) if shapely.contains_xy(area, x, y)), cleaning.options)
        return float(options.get("line_width") or automatic)

    return width
