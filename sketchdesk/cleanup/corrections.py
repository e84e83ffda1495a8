"""The correction brushes. Each changes finished ink near its own path, so it holds whatever the sliders say."""

from shapely.geometry.base import BaseGeometry

from sketchdesk.cleanup.connecting import connect
from sketchdesk.cleanup.keeping import keep
from sketchdesk.cleanup.options import CleanOptions, stored_options
from sketchdesk.cleanup.passes.pen_rough import PenRough
from sketchdesk.cleanup.passes.restoring import restore
from sketchdesk.cleanup.removing import remove
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing import cutting, shapes
from sketchdesk.drawing.document import Cleaning, Correction
from sketchdesk.drawing.ink import Ink
from sketchdesk.errors import CancelToken


def cleaned(rough: Rough | PenRough, cleaning: Cleaning, cancel: CancelToken) -> Ink:
    """Regions come first, so that a brush stroke holds inside one too."""
    options = stored_options(cleaning.options)
    ink = rough.ink(options, cancel) if cleaning.whole_page else ()
    for correction in sorted(cleaning.corrections, key=lambda correction: correction.kind != "region"):
        cancel.check()
        ink = corrected(ink, correction, rough, options, cancel)
    return ink


def corrected(
    ink: Ink, correction: Correction, rough: Rough | PenRough, options: CleanOptions, cancel: CancelToken
) -> Ink:
    match correction.kind:
        case "keep":
            if isinstance(rough, PenRough):
                return restore(ink, correction, rough, options, cancel)
            return keep(ink, correction, rough, options, cancel)
        case "remove":
            return remove(ink, correction)
        case "connect":
            return connect(ink, correction, rough.line_width(options))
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
