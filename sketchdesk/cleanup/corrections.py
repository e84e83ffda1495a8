"""Makes an ink layer's marks: what the cleaner finds, after the corrections, and then the artist's own.

Each correction changes finished ink near its own path, so it holds whatever the sliders say.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import shapely
from shapely.geometry.base import BaseGeometry

from sketchdesk.cleanup.connecting import connect
from sketchdesk.cleanup.ink_layers import automatic_width, options_of
from sketchdesk.cleanup.leaving_out import outside, without_doubles
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.passes.pen_rough import PenRough
from sketchdesk.cleanup.passes.restoring import restore
from sketchdesk.cleanup.removing import remove
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing import cutting, shapes
from sketchdesk.drawing.document import Correction, Layer
from sketchdesk.drawing.ink import Ink
from sketchdesk.errors import CancelToken

# In automatic line widths.
DOUBLING = 1  # a line this near to one of the artist's touches it, and reads as the same line
DRIFT = 3  # how far other options may move a line that was erased. More would keep new lines out of its place
FINEST = 2  # pixels that the width counts as at least, since tracing is no more exact than that


def cleaned_layer(layer: Layer, rough: Rough | PenRough, cancel: CancelToken) -> Layer:
    """The layer with the cleaner's marks found afresh. Regions come first, so that a brush holds inside one too."""
    assert layer.cleaning
    options = options_of(layer.cleaning.options)
    if layer.underdrawing_of:
        found = rough.ink(options, cancel, underdrawing=True) if options.underdrawing == "layer" else ()
    else:
        found = rough.ink(options, cancel) if layer.cleaning.whole_page else ()
    cleaning = replace(layer.cleaning, automatic_width=rough.line_width(replace(options, line_width=None)))
    corrections = sorted(cleaning.corrections, key=lambda correction: correction.kind != "region")
    layer, own = replace(layer, cleaning=cleaning), _by_author(layer)[1]
    found = _after(corrections, found, layer, rough, cancel)
    return replace(layer, marks=without_doubles(found, own, DOUBLING * _unit(layer)) + own)


def brushed_layer(layer: Layer, correction: Correction, rough: Rough | PenRough, cancel: CancelToken) -> Layer:
    """The layer with one more stroke of a brush, which is applied to the marks that it has."""
    assert layer.cleaning
    cleaning = replace(layer.cleaning, corrections=(*layer.cleaning.corrections, correction))
    shown, own = _by_author(layer)
    found, before = _after([correction], shown, layer, rough, cancel), set(shown)
    new = without_doubles(tuple(mark for mark in found if mark not in before), own, DOUBLING * _unit(layer))
    return replace(layer, marks=(*(mark for mark in found if mark in before), *new, *own), cleaning=cleaning)


def repairs_among(marks: Ink, layer: Layer) -> Ink:
    """Those of `marks` that, if the cleaner found them, would be cut by what the artist has erased or removed."""
    assert layer.cleaning
    taken = [each for each in layer.cleaning.corrections if each.kind in ("erase", "remove")]
    places = (*layer.cleaning.adjusted, *(mark for each in taken for mark in each.marks))
    untouched = set(without_doubles(outside(marks, _swept(taken)), places, DRIFT * _unit(layer)))
    return tuple(mark for mark in marks if mark not in untouched)


def corrected(
    ink: Ink, correction: Correction, rough: Rough | PenRough, options: CleanOptions, cancel: CancelToken
) -> Ink:
    """For a brush or a region."""
    match correction.kind:
        case "keep":
            if isinstance(rough, PenRough):
                return restore(ink, correction, rough, options, cancel)
            from sketchdesk.cleanup.keeping import keep  # it loads torch, which a refusal should not wait for

            return keep(ink, correction, rough, options, cancel)
        case "remove":
            return remove(ink, correction)
        case "connect":
            return connect(ink, correction, rough.line_width(options))
        case _:
            return _swap(ink, rough.ink(options_of(correction.options), cancel), shapes.polygon(correction.points))


def _after(
    corrections: Sequence[Correction], found: Ink, layer: Layer, rough: Rough | PenRough, cancel: CancelToken
) -> Ink:
    """The cleaner's marks, once they are corrected."""
    assert layer.cleaning
    options, (shown, own), unit = options_of(layer.cleaning.options), _by_author(layer), _unit(layer)
    for is_erasure, run in groupby(corrections, lambda correction: correction.kind == "erase"):
        if is_erasure:
            erasures = list(run)
            taken = tuple(mark for each in erasures for mark in each.marks)
            found = outside(without_doubles(found, taken, DRIFT * unit, spared=shown), _swept(erasures))
            continue
        for correction in run:
            cancel.check()
            # Connect may start from the artist's line. Of the joined line, all but the bridge is then a double.
            ink = corrected(found + own if correction.kind == "connect" else found, correction, rough, options, cancel)
            found = tuple(mark for mark in ink if not layer.cleaning.is_the_artists(mark))
    return found


def _by_author(layer: Layer) -> tuple[Ink, Ink]:
    """The cleaner's marks, and the artist's."""
    assert layer.cleaning
    is_own = layer.cleaning.is_the_artists
    return tuple(mark for mark in layer.marks if not is_own(mark)), tuple(filter(is_own, layer.marks))


def _unit(layer: Layer) -> float:
    return max(automatic_width(layer), FINEST)


def _swept(corrections: Sequence[Correction]) -> BaseGeometry:
    paths = (shapes.path_of(each.points).buffer(each.radius) for each in corrections if len(each.points))
    return shapely.union_all([shapely.Polygon(), *paths])


def _swap(ink: Ink, other: Ink, area: BaseGeometry) -> Ink:
    if area.is_empty:
        return ink
    inside = (part for index in sorted(shapes.near(other, area)) for part in cutting.inside(other[index], area))
    return *outside(ink, area), *inside
