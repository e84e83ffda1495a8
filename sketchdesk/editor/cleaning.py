"""What Clean, its sliders and its brushes act on, and the options that its panel shows."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sketchdesk.cleanup.ink_layers import USUAL_WIDTH, automatic_width, options_of
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.drawing import shapes
from sketchdesk.drawing.document import CleaningRecord, Correction, Layer, new_id
from sketchdesk.drawing.ink import Solid
from sketchdesk.editor.clean_edits import Brush, CleanAgain, FirstClean, InkEdit, RoughCache
from sketchdesk.editor.events import Event
from sketchdesk.editor.session import Selection, Session
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.models.registry import current_name

NO_ROUGH = "The rough that this ink came from has been deleted, so only its line width can be changed."
ALL_EDITED = (
    "This ink was edited in SketchDesk 0.1, so all of it stays as it is. To start afresh, hide it and clean its rough."
)
RESTYLING = "Line Width"


def _is_rough(layer: Layer) -> bool:
    return bool(layer.picture or (layer.kind == "pen" and layer.marks))


class Cleaning:
    def __init__(self, session: Session) -> None:
        self.inked = Event[[Layer]]()  # an ink layer that was made, or made again
        self.devices_found = Event[[dict[str, str]]]()
        self._session, self.roughs = session, RoughCache()
        self._loading = session.job_queue()
        self._has_asked_for_devices = False
        self._chosen: CleanOptions | None = None  # for a layer that has no ink yet
        self._carried = CleanOptions()  # from the document before
        session.closing.connect(self._carry_options_over)

    @property
    def ink_layer(self) -> Layer | None:
        """The layer that the sliders and brushes act on, once it exists."""
        return self._session.document.find(self._ink_id)

    @property
    def record(self) -> CleaningRecord | None:
        """The record of `ink_layer`, as it will be when the edits that are pending are done."""
        ink_id, layer = self._ink_id, self.ink_layer
        record = layer.cleaning if layer else None
        for edit in self._pending():
            record = edit.planned(record) if edit.ink_id == ink_id else record
        return record

    @property
    def options(self) -> CleanOptions:
        """Those of the selected area if it has its own, and otherwise those of the page."""
        return self._options_in(self._session.selection)

    @property
    def automatic_width(self) -> float:
        return automatic_width(layer) if (layer := self.ink_layer) else USUAL_WIDTH

    @property
    def has_corrections(self) -> bool:
        return bool((record := self.record) and any(each.kind != "erase" for each in record.corrections))

    def warm_up(self) -> None:
        """Loads torch while the artist is still choosing a file."""

        def load(cancel: CancelToken) -> None:
            import sketchdesk.cleanup.corrections  # noqa: F401
            from sketchdesk.cleanup.rough import Rough

            Rough(np.full((128, 128), 255, np.uint8), device="cpu").ink(CleanOptions(), CancelToken())
            gc.freeze()  # a collection that walks all of torch's objects would stall the pen

        self._loading.submit(load, lambda _: None)
        self.find_devices()

    def find_devices(self) -> None:
        """Once, and not while the CPU is chosen: trying a GPU wakes it, and takes some of its memory."""
        session = self._session

        def find(cancel: CancelToken) -> tuple[dict[str, str], list[str]]:
            from sketchdesk.models.device import available_devices, device_faults

            return available_devices(), device_faults()

        def show(found: tuple[dict[str, str], list[str]]) -> None:
            devices, faults = found
            self.devices_found.emit(devices)
            if faults:
                text = f"{'; '.join(fault.rstrip('.') for fault in faults)}. SketchDesk carries on without it."
                session.warn(text[0].upper() + text[1:], "devices", lambda: session.settings.device != "cpu")

        if session.settings.device != "cpu" and not self._has_asked_for_devices:
            self._has_asked_for_devices = True
            self._loading.submit(find, show)

    def clean(self) -> None:
        """The selection if there is one, and otherwise the page, with any strokes drawn since it was last cleaned."""
        session, selection, ink = self._session, self._session.selection, self.ink_layer
        if len(session.layers) > 1:
            self._clean_chosen()
        elif not self.record:
            self._clean_rough(self._rough(), selection)
        elif self._has_rough():
            drawn = ink.cleaning.drawn if ink and ink.cleaning else frozenset()
            new = drawn if selection.area is None else drawn.intersection(selection.marks)
            self._again(replace(self._edit("Clean"), options=self.options, area=selection.area, new_strokes=new))
        else:
            session.warn(NO_ROUGH)

    def clean_layer(self, layer_id: str, gesture: object = None, label: str = "Clean") -> None:
        """All of a rough, whatever is active: its ink again if it has some, and otherwise new ink."""
        document = self._session.document
        if inks := document.inks_of(layer_id):
            self._again(self._edit(label, inks[0].id), gesture)
        elif not any(isinstance(edit, FirstClean) and edit.rough_id == layer_id for edit in self._pending()):
            self._clean_rough(document.find(layer_id), Selection(), gesture, label)

    def set_options(self, options: CleanOptions, gesture: object = None) -> None:
        """For the selected area if there is one. They change ink that there is, and never make any."""
        session, area = self._session, self._session.selection.area
        if not self.record:
            self._chosen = options
            session.status_message.emit("Press Clean to ink the active layer with these options.")
            session.changed.emit()
        elif self._has_rough() or replace(options, line_width=None) == replace(self.options, line_width=None):
            label = "Clean" if options.line_width == self.options.line_width else RESTYLING
            edit = replace(self._edit(label), options=options, area=area, spreads=False)
            self._again(edit, gesture and (gesture, edit.ink_id, id(area)))
        else:
            session.warn(NO_ROUGH)
            session.changed.emit()

    def correct(self, correction: Correction) -> None:
        session, ink, ink_id = self._session, self.ink_layer, self._ink_id
        if not ink_id or (ink and not ink.visible):
            session.status_message.emit(
                "The correction brushes work on a visible layer of cleaned ink. Press Clean first."
            )
            return
        if not self._has_rough():
            session.warn(NO_ROUGH)
            return
        if ink and ink.cleaning and correction.kind == "remove":
            under = shapes.near(ink.marks, shapes.path_of(correction.points), correction.radius, ink.bounds)
            if any(ink.cleaning.is_the_artists(ink.marks[index]) for index in under):
                session.status_message.emit("Remove spares the lines that you drew or changed. The eraser takes them.")
        label, device = correction.kind.capitalize(), session.settings.device
        session.submit(Brush(label=label, ink_id=ink_id, roughs=self.roughs, device=device, correction=correction))

    def clear_corrections(self) -> None:
        """Takes back the brushes and the areas' own options. Hand edits stay."""
        if self._has_rough():
            self._again(replace(self._edit("Clear Corrections"), clears_corrections=True))
        else:
            self._session.warn(NO_ROUGH)

    @property
    def _ink_id(self) -> str | None:
        """The active ink, or what is or will be made from the active rough.

        Empty layers and colour defer to the top ink."""
        document, active = self._session.document, self._session.layer
        if not active or active.kind == "ink":
            return (active.underdrawing_of or active.id) if active else None
        is_empty = active.kind == "colour" or not (active.marks or active.picture)
        for edit in reversed(list(self._pending())):
            if isinstance(edit, FirstClean) and (is_empty or (edit.rough_id == active.id and edit.only is None)):
                return edit.ink_id
        inks = (
            [layer for layer in reversed(document.layers) if layer.cleaning]
            if is_empty
            else document.inks_of(active.id)
        )
        return next((ink.underdrawing_of or ink.id for ink in inks if ink.visible), None)

    def _pending(self) -> Iterator[InkEdit]:
        return (each.edit for each in self._session.pending if isinstance(each.edit, InkEdit))

    def _options_in(self, selection: Selection) -> CleanOptions:
        if not (record := self.record):
            return self._for_next()
        return self._read(next((each for each in record.corrections if each.points is selection.area), record))

    def _for_next(self) -> CleanOptions:
        """New ink matches the topmost that there is, unless other options have been chosen for it."""
        top = next((layer.cleaning for layer in reversed(self._session.document.layers) if layer.cleaning), None)
        options = self._chosen or (self._read(top) if top else self._carried)
        return replace(options, model=current_name(options.model))

    def _read(self, record: CleaningRecord | Correction) -> CleanOptions:
        try:
            options = options_of(record.options)
        except SketchDeskError:  # a damaged document
            options = CleanOptions()
        return replace(options, model=current_name(options.model))

    def _has_rough(self) -> bool:
        return bool((record := self.record) and self._session.document.find(record.source))

    def _rough(self) -> Layer | None:
        session = self._session
        candidates = [session.layer, *(layer for layer in reversed(session.document.layers) if layer.visible)]
        return next((each for each in candidates if each and _is_rough(each)), None)

    def _clean_chosen(self) -> None:
        """Roughs that have no ink yet are cleaned together, as one drawing. The ink of the others is made again."""
        session, document = self._session, self._session.document
        ids = document.linked_to([layer.id for layer in session.layers])
        inks = [layer for layer in document.layers if layer.id in ids and layer.cleaning and not layer.underdrawing_of]
        inked = {layer.cleaning.source for layer in inks if layer.cleaning}
        for ink in inks:
            self._again(self._edit("Clean", ink.id))
        roughs = [layer for layer in session.layers if _is_rough(layer) and layer.id not in inked]
        if roughs or not inks:
            self._clean_rough(roughs[-1] if roughs else None, session.selection, others=roughs[:-1])

    def _clean_rough(
        self,
        rough: Layer | None,
        selection: Selection,
        gesture: object = None,
        label: str = "Clean",
        others: Sequence[Layer] = (),
    ) -> None:
        session = self._session
        is_pen = not any(layer and layer.picture for layer in (rough, *others))
        if not rough or (is_pen and selection.area is not None and not selection.marks):
            where = "in the selection." if rough else "yet. Open a scan, or draw some strokes."
            session.status_message.emit(f"There is nothing to clean {where}")
            return
        is_part = is_pen and 0 < len(selection.marks) < sum(len(layer.marks) for layer in (rough, *others))
        edit = FirstClean(
            label=label,
            gesture=gesture,
            activates=(ink_id := new_id()),
            ink_id=ink_id,
            roughs=self.roughs,
            device=session.settings.device,
            rough_id=rough.id,
            other_ids=frozenset(layer.id for layer in others),
            options=self._for_next(),
            area=None if is_pen else selection.area,
            only=frozenset(selection.marks) if is_part else None,
        )
        if is_pen:
            session.select(Selection())
        session.submit(edit, partial(self._report, ink_id))

    def _edit(self, label: str, ink_id: str | None = None) -> CleanAgain:
        ink_id = ink_id or self._ink_id
        assert ink_id
        return CleanAgain(label=label, ink_id=ink_id, roughs=self.roughs, device=self._session.settings.device)

    def _again(self, edit: CleanAgain, gesture: object = None) -> None:
        self._session.submit(
            replace(edit, gesture=gesture), partial(self._report, edit.ink_id, edit.label == RESTYLING)
        )

    def _report(self, ink_id: str, is_restyling: bool = False) -> None:
        session = self._session

        def is_blank() -> bool:
            ink = session.document.find(ink_id)
            return bool(ink and not ink.marks and ink.cleaning and not ink.cleaning.corrections)

        def is_all_the_artists() -> bool:
            """As a version 1 layer that was edited is: its whole page counts as erased."""
            ink, (width, height) = session.document.find(ink_id), session.document.size
            erasures = ink.cleaning.corrections if ink and ink.cleaning and ink.visible else ()
            boxes = (mark.bounds for each in erasures for mark in each.marks if isinstance(mark, Solid))
            return any(right - left >= width and bottom - top >= height for left, top, right, bottom in boxes)

        self._chosen = None
        if is_all_the_artists() and not is_restyling:
            session.warn(ALL_EDITED, "all edited", is_all_the_artists)
        elif is_blank():
            session.warn("No lines were found: the page looks blank.", "blank", is_blank)
        if ink := session.document.find(ink_id):
            self.inked.emit(ink)

    def _carry_options_over(self) -> None:
        """The next document starts with the options that this one ended with, but for those that are a page's own."""
        self._carried, self._chosen = replace(self._options_in(Selection()), line_width=None, keep=()), None
