"""Cleaning and the correction brushes, as slow edits."""

from dataclasses import asdict, dataclass, replace
from json import dumps
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PIL import Image

from sketchdesk.cleanup.findings import Findings
from sketchdesk.cleanup.ink_layers import options_of, restyled, underdrawing_for, with_ink
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.document import CleaningRecord, Correction, Document, Layer, Picture
from sketchdesk.drawing.ink import Mark, Stroke
from sketchdesk.drawing.merging import combined
from sketchdesk.editor.slow_edits import Edit, SlowEdit
from sketchdesk.errors import CancelToken
from sketchdesk.formats.pixels import plain_pixels

if TYPE_CHECKING:
    from sketchdesk.cleanup.passes.pen_rough import PenRough
    from sketchdesk.cleanup.rough import Rough


class RoughCache:
    """Keeps the last rough, which remembers its slow steps. Only the thread that prepares edits may use it."""

    def __init__(self) -> None:
        self._last: tuple[object, Rough | PenRough] | None = None
        self._findings = WeakKeyDictionary[Picture, Findings]()

    def findings_in(self, scan: Picture | None) -> Findings:
        """As of its last cleaning. Any thread may ask."""
        return self._findings.get(scan, Findings()) if scan else Findings()

    def note_findings(self, rough: Layer, options: CleanOptions, cancel: CancelToken) -> None:
        from sketchdesk.cleanup.rough import Rough

        if rough.picture and self._last and isinstance(self._last[1], Rough):
            self._findings[rough.picture] = self._last[1].findings(options, cancel)

    def rough_of(self, layer: Layer, device: str) -> Rough | PenRough:
        from sketchdesk.cleanup.passes.pen_rough import PenRough
        from sketchdesk.cleanup.rough import Rough

        key = layer.picture or layer.marks
        if not self._last or self._last[0] != key:
            self._last = None  # two large pages may not fit in memory
            if picture := layer.picture:
                has_alpha = picture.pixels.shape[2:] == (4,)
                pixels = plain_pixels(Image.fromarray(picture.pixels)) if has_alpha else picture.pixels
                self._last = key, Rough(pixels, picture.origin)
            else:
                self._last = key, PenRough(layer.marks)
        if isinstance(self._last[1], Rough):
            self._last[1].device = device
        return self._last[1]


@dataclass(frozen=True, eq=False, kw_only=True)
class InkEdit(SlowEdit):
    """An edit that makes an ink layer from its rough."""

    ink_id: str
    roughs: RoughCache
    device: str

    activity = "Cleaning"

    def planned(self, cleaning: CleaningRecord | None) -> CleaningRecord | None:
        """The layer's options and corrections once this is done, which the panel shows meanwhile."""
        return cleaning

    def obstacle(self, document: Document) -> str:
        ink = document.find(self.ink_id)
        return "" if ink and ink.cleaning else f"{self.label} was not done, since its ink layer has gone."

    def inputs(self, document: Document) -> object:
        ink = document.find(self.ink_id)
        return [_content(layer) for layer in (_rough_of(ink, document), ink, document.underdrawing_of(self.ink_id))]

    def _cleaned(self, document: Document, ink: Layer, rough: Layer, cancel: CancelToken) -> tuple[Layer, Layer]:
        """The ink and its underdrawing."""
        from sketchdesk.cleanup.corrections import cleaned_layer

        source, under = self.roughs.rough_of(rough, self.device), document.underdrawing_of(ink.id)
        ink, under = (cleaned_layer(each, source, cancel) for each in (ink, underdrawing_for(ink, under)))
        for layer in (ink, under):
            _ = layer.bounds  # measured here, or the editor's thread would have to
        assert ink.cleaning
        self.roughs.note_findings(rough, options_of(ink.cleaning.options), cancel)
        return ink, under


@dataclass(frozen=True, eq=False, kw_only=True)
class FirstClean(InkEdit):
    """Makes a new ink layer. Of pen layers, `only` some marks may be cleaned: they move to a rough of their own.

    Several whole layers are copied into one rough, and are then hidden.
    """

    rough_id: str
    other_ids: frozenset[str] = frozenset()
    options: CleanOptions
    area: Array | None = None
    only: frozenset[Mark] | None = None

    def planned(self, cleaning: CleaningRecord | None) -> CleaningRecord:
        return _with_options(
            CleaningRecord(self.rough_id, asdict(self.options), whole_page=False), self.options, self.area
        )

    def obstacle(self, document: Document) -> str:
        is_there = document.find(self.rough_id) and any(each.picture or each.marks for each in self._chosen(document))
        return "" if is_there else "Nothing was cleaned: the rough has gone."

    def inputs(self, document: Document) -> object:
        return [(each.picture, each.marks) for each in self._chosen(document)]

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        chosen, is_whole_layer = self._chosen(document), self.only is None and not self.other_ids
        rough = chosen[0] if is_whole_layer else combined(chosen)
        ink = Layer("Ink", kind="ink", cleaning=replace(self.planned(None), source=rough.id), id=self.ink_id)
        ink, under = self._cleaned(document, ink, rough, cancel)

        def apply(now: Document) -> Document:
            if not is_whole_layer:
                for layer in self._layers(now):
                    now = now.with_layer(self._left_of(layer))
                now = now.with_layer(replace(rough, name=now.unused_name(rough.name)), self.rough_id)
            return with_ink(now, _filled(now, ink), _filled(now, under))

        return apply

    def _layers(self, document: Document) -> list[Layer]:
        return [layer for layer in document.layers if layer.id == self.rough_id or layer.id in self.other_ids]

    def _chosen(self, document: Document) -> list[Layer]:
        if (only := self.only) is None:
            return self._layers(document)
        return [
            replace(each, marks=tuple(mark for mark in each.marks if mark in only)) for each in self._layers(document)
        ]

    def _left_of(self, layer: Layer) -> Layer:
        if self.only is None:
            return replace(layer, visible=False)
        return replace(layer, marks=tuple(mark for mark in layer.marks if mark not in self.only))


@dataclass(frozen=True, eq=False, kw_only=True)
class CleanAgain(InkEdit):
    """Finds the cleaner's marks afresh, with new options for the page or for an area, or with none."""

    options: CleanOptions | None = None
    area: Array | None = None
    new_strokes: frozenset[Mark] = frozenset()  # drawn on the ink of a pen rough, and now to be cleaned too
    clears_corrections: bool = False
    spreads: bool = True  # otherwise ink that is only in some areas stays in them

    def planned(self, cleaning: CleaningRecord | None) -> CleaningRecord | None:
        if cleaning and self.clears_corrections:
            erasures = tuple(each for each in cleaning.corrections if each.kind == "erase")
            cleaning = replace(cleaning, corrections=erasures, whole_page=True)
        if not cleaning or not self.options:
            return cleaning
        if self.spreads or cleaning.whole_page or self.area is not None:
            return _with_options(cleaning, self.options, self.area)
        options = asdict(self.options)
        # Compared as they are stored, since a tuple is read back as a list.
        changed = {name: new for name, new in options.items() if dumps(new) != dumps(cleaning.options.get(name, new))}
        corrections = tuple(
            replace(each, options={**each.options, **changed}) if each.kind == "region" else each
            for each in cleaning.corrections
        )
        return replace(cleaning, options=options, corrections=corrections)

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        ink = document.find(self.ink_id)
        cleaning = self.planned(ink.cleaning) if ink else None
        assert ink and cleaning
        if not (rough := document.find(cleaning.source)):
            scaled = restyled(ink, cleaning, found_too=True)
            return lambda now: now.with_layer(_filled(now, scaled))
        ink = restyled(ink, cleaning)
        if rough.kind == "pen":
            ink, rough = self._with_new_strokes(ink, rough, cancel)
        ink, under = self._cleaned(document, ink, rough, cancel)
        return lambda now: with_ink(now.with_layer(_filled(now, rough)), _filled(now, ink), _filled(now, under))

    def _with_new_strokes(self, ink: Layer, rough: Layer, cancel: CancelToken) -> tuple[Layer, Layer]:
        """New strokes join the rough, but for repairs, which would merge there with the very passes that were erased.

        Those are cleaned by themselves, with nothing dropped, and stay the artist's.
        """
        from sketchdesk.cleanup.corrections import repairs_among
        from sketchdesk.cleanup.passes.pen_rough import PenRough

        assert ink.cleaning
        taken = frozenset(mark for mark in self.new_strokes & ink.cleaning.drawn if isinstance(mark, Stroke))
        if not taken or not self.options:
            return ink, rough
        new = tuple(mark for mark in ink.marks if mark in taken)
        repairs = repairs_among(new, ink)
        mended = PenRough(repairs).ink(replace(self.options, specks=0, hatching=True, underdrawing="keep"), cancel)
        cleaning = replace(ink.cleaning, drawn=ink.cleaning.drawn - taken, adjusted=ink.cleaning.adjusted.union(mended))
        return (
            replace(ink, marks=(*(mark for mark in ink.marks if mark not in taken), *mended), cleaning=cleaning),
            replace(rough, marks=(*rough.marks, *(mark for mark in new if mark not in repairs))),
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Brush(InkEdit):
    """One stroke of Keep, Remove or Connect."""

    correction: Correction

    def planned(self, cleaning: CleaningRecord | None) -> CleaningRecord | None:
        return cleaning and replace(cleaning, corrections=(*cleaning.corrections, self.correction))

    def obstacle(self, document: Document) -> str:
        has_both = _rough_of(document.find(self.ink_id), document)
        return "" if has_both else f"{self.label} was not done, since its ink layer or its rough has gone."

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        from sketchdesk.cleanup.corrections import brushed_layer

        ink = document.find(self.ink_id)
        rough = _rough_of(ink, document)
        assert ink and rough
        brushed = brushed_layer(ink, self.correction, self.roughs.rough_of(rough, self.device), cancel)
        return lambda now: now.with_layer(_filled(now, brushed))


def _with_options(cleaning: CleaningRecord, options: CleanOptions, area: Array | None) -> CleaningRecord:
    if area is None:
        return replace(cleaning, options=asdict(options), whole_page=True)
    others = (each for each in cleaning.corrections if each.points is not area)
    return replace(cleaning, corrections=(*others, Correction("region", area, options=asdict(options))))


def _rough_of(ink: Layer | None, document: Document) -> Layer | None:
    return document.find(ink.cleaning.source) if ink and ink.cleaning else None


def _content(layer: Layer | None) -> object:
    return layer and layer.contents


def _filled(document: Document, layer: Layer) -> Layer:
    """The layer's contents, under the name and the look that the artist has given it meanwhile."""
    if present := document.find(layer.id):
        return replace(present, marks=layer.marks, cleaning=layer.cleaning)
    return replace(layer, name=document.unused_name(layer.name))
