"""Runs cleanings and corrections for the window, and puts their results in the document."""

import gc
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image
from PySide6.QtCore import QObject, Signal

from sketchdesk.cleanup.options import CleanOptions, stored_options
from sketchdesk.drawing.document import FADED, Cleaning, Correction, Document, Layer
from sketchdesk.drawing.ink import Ink
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.formats.pixels import plain_pixels
from sketchdesk.ui.desk import Desk

if TYPE_CHECKING:
    from sketchdesk.cleanup.passes.pen_rough import PenRough
    from sketchdesk.cleanup.rough import Rough

UNDERDRAWING = "-underdrawing"  # added to an ink layer's id, for the layer that goes with it


@dataclass(frozen=True)
class Request:
    target: Layer | None  # as it stood when the request was made; None for a new layer
    cleaning: Cleaning
    label: str
    gesture: object = None
    added: tuple[Correction, ...] = ()  # if these are all that is new, only they need applying


@dataclass(frozen=True)
class Outcome:
    ink: Ink
    underdrawing: Ink | None  # None leaves it as it is
    line_width: float


class Cleaner(QObject):
    devices_found = Signal(dict)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.lane, self._loading = desk.lane(), desk.lane()
        self.usual_width = 3.0  # of the last result's lines
        self._desk = desk
        self._defaults = CleanOptions()
        self._pending: Request | None = None
        self._rough: tuple[object, Rough | PenRough] | None = None  # touched only on the lane's thread
        desk.opened.connect(self.lane.cancel)
        desk.rewound.connect(self.lane.cancel)

    @property
    def ink_layer(self) -> Layer | None:
        """The one that the sliders and brushes act on: the active layer, or the topmost that was cleaned from it."""
        active = self._desk.layer
        if active and active.id.endswith(UNDERDRAWING):
            return self._desk.document.find(active.id.removesuffix(UNDERDRAWING))
        if not active or active.cleaning:
            return active
        layers = reversed(self._desk.document.layers)
        return next(
            (layer for layer in layers if layer.visible and layer.cleaning and layer.cleaning.source == active.id), None
        )

    @property
    def options(self) -> CleanOptions:
        """Those of the selected area if it has its own, and otherwise those of the page."""
        if not (cleaning := self._cleaning):
            return self._defaults
        region = next((each for each in cleaning.corrections if each.points is self._desk.selection.area), None)
        try:
            return stored_options(region.options if region else cleaning.options)
        except SketchDeskError:
            return self._defaults

    @property
    def _cleaning(self) -> Cleaning | None:
        layer = self.ink_layer
        if self._pending and (self._pending.target and self._pending.target.id) == (layer and layer.id):
            return self._pending.cleaning
        return layer.cleaning if layer else None

    def warm_up(self) -> None:
        """Loads torch while the artist is still choosing a file."""

        def load(cancel: CancelToken) -> dict[str, str]:
            from sketchdesk.cleanup.rough import Rough
            from sketchdesk.models.device import available_devices

            Rough(np.full((64, 64), 255, np.uint8), device="cpu").ink(CleanOptions(), CancelToken())
            gc.freeze()  # a collection that walks all of torch's objects would stall the pen
            return available_devices()

        self._loading.submit(load, self.devices_found.emit)

    def clean(self, options: CleanOptions | None = None, gesture: object = None) -> None:
        """The selected area if there is one, and otherwise the page."""
        options, area = options or self.options, self._desk.selection.area
        cleaning = self._cleaning
        if cleaning is None:
            source = self._source()
            self._defaults = options
            if source is None:
                if gesture is None:
                    self._desk.said.emit("There is nothing to clean yet. Open a scan, or draw some strokes.")
                return
            cleaning = Cleaning(source.id, asdict(options), whole_page=False)
        if area is None:
            self._defaults = options
            cleaning = replace(cleaning, options=asdict(options), whole_page=True)
        else:
            others = (each for each in cleaning.corrections if each.points is not area)
            cleaning = replace(cleaning, corrections=(*others, Correction("region", area, options=asdict(options))))
        self._submit(Request(self.ink_layer, replace(cleaning, edited=False), "Clean", gesture))

    def correct(self, correction: Correction) -> None:
        layer, cleaning, pending = self.ink_layer, self._cleaning, self._pending
        if not cleaning or (layer and not layer.visible):
            self._desk.said.emit("The correction brushes work on a visible layer of cleaned ink. Press Clean first.")
            return
        pending = pending if pending and pending.cleaning is cleaning else None
        added = () if pending and not pending.added else (*(pending.added if pending else ()), correction)
        cleaning = replace(cleaning, corrections=(*cleaning.corrections, correction))
        self._submit(Request(layer, cleaning, correction.kind.capitalize(), added=added))

    def clear_corrections(self) -> None:
        if cleaning := self._cleaning:
            self._submit(
                Request(
                    self.ink_layer,
                    replace(cleaning, corrections=(), whole_page=True, edited=False),
                    "Clear Corrections",
                )
            )

    def _source(self) -> Layer | None:
        candidates = [self._desk.layer, *(layer for layer in reversed(self._desk.document.layers) if layer.visible)]
        return next(
            (layer for layer in candidates if layer and not layer.cleaning and (layer.picture or layer.marks)), None
        )

    def _submit(self, request: Request) -> None:
        document, device = self._desk.document, self._desk.settings.device
        source = document.find(request.cleaning.source)
        if source is None:
            self._desk.warned.emit("The rough that this ink came from has been deleted, so it cannot be cleaned again.")
            return
        self.lane.cancel()
        self._pending = request
        self.lane.submit(
            lambda cancel: _run(request, self._rough_of(source, device), cancel),
            lambda outcome: self._finish(request, outcome),
            "Cleaning",
            lambda: self._forget(request),
        )

    def _rough_of(self, source: Layer, device: str) -> "Rough | PenRough":
        from sketchdesk.cleanup.passes.pen_rough import PenRough
        from sketchdesk.cleanup.rough import Rough

        key = source.picture or source.marks
        if not self._rough or self._rough[0] is not key:
            rough: Rough | PenRough
            if source.picture:
                pixels = source.picture.pixels
                rough = Rough(
                    plain_pixels(Image.fromarray(pixels)) if pixels.shape[2:] == (4,) else pixels, source.picture.origin
                )
            else:
                rough = PenRough(source.marks)
            self._rough = key, rough
        if isinstance(self._rough[1], Rough):
            self._rough[1].device = device
        return self._rough[1]

    def _forget(self, request: Request) -> None:
        if self._pending is request:
            self._pending = None
            self._desk.changed.emit()

    def _finish(self, request: Request, outcome: Outcome) -> None:
        self._pending, self.usual_width = None, outcome.line_width
        document = self._desk.document
        source, layer = (
            document.find(request.cleaning.source),
            document.find(request.target.id) if request.target else None,
        )
        if source is None or (request.target and not layer):
            return  # deleted meanwhile
        if request.added and layer and request.target and layer.marks is not request.target.marks:
            self._submit(replace(request, target=layer, cleaning=replace(request.cleaning, edited=True)))
            return
        if not outcome.ink and not request.added:
            self._desk.warned.emit("No lines were found: the page looks blank.")
        if layer and layer.cleaning and layer.cleaning.edited and not request.added:
            self._desk.warned.emit(f"“{layer.name}” was edited by hand, so it is kept, hidden, under the new ink.")
            document, above, layer = document.with_layer(replace(layer, visible=False)), layer.id, None
        else:
            above = source.id
        if layer is None and source.opacity == 1 and outcome.ink:
            document = document.with_layer(replace(source, opacity=FADED))
        is_new = layer is None
        layer = replace(layer or Layer(document.unused_name("Ink")), marks=outcome.ink, cleaning=request.cleaning)
        document = document.with_layer(layer, above)
        if outcome.underdrawing is not None:
            document = _with_underdrawing(document, layer, outcome.underdrawing)
        # The pen stays on a rough that it has been adding to.
        self._desk.edit(document, request.label, request.gesture, layer.id if is_new or source.picture else None)


def _run(request: Request, rough: "Rough | PenRough", cancel: CancelToken) -> Outcome:
    from sketchdesk.cleanup.corrections import cleaned, corrected

    options = stored_options(request.cleaning.options)
    if request.added and request.target:
        ink = request.target.marks
        for correction in request.added:
            ink = corrected(ink, correction, rough, options, cancel)
        return Outcome(ink, None, rough.line_width(options))
    under = rough.ink(options, cancel, underdrawing=True) if options.underdrawing == "layer" else ()
    return Outcome(cleaned(rough, request.cleaning, cancel), under, rough.line_width(options))


def _with_underdrawing(document: Document, ink: Layer, marks: Ink) -> Document:
    """It counts as cleaned ink of its own, so once edited by hand it is left alone."""
    assert ink.cleaning
    existing = document.find(ink.id + UNDERDRAWING)
    if existing and existing.cleaning and existing.cleaning.edited:
        return document
    if not marks:
        return document.without(ink.id + UNDERDRAWING)
    layer = existing or Layer("Underdrawing", cleaning=replace(ink.cleaning, corrections=()), id=ink.id + UNDERDRAWING)
    return document.with_layer(replace(layer, marks=marks), ink.cleaning.source)
