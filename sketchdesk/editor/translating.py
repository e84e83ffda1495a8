"""Runs translations. A result is a preview until it is applied."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from sketchdesk.drawing.document import Document, Layer, new_id
from sketchdesk.drawing.hand_edits import with_changes
from sketchdesk.drawing.ink import Ink, Mark, Stroke, bounds_of
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.pen import PenStyle
from sketchdesk.drawing.playback import Playback
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.editor.cleaning import Cleaning
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import CancelPolicy
from sketchdesk.editor.session import Selection, Session
from sketchdesk.editor.slow_edits import Edit, SlowEdit
from sketchdesk.errors import CancelToken
from sketchdesk.translation.objects import current_object
from sketchdesk.translation.redrawing import redrawn
from sketchdesk.translation.words import DEFAULT_MODEL, Entry

if TYPE_CHECKING:
    from sketchdesk.translation.translator import Translation, Translator

GUESSES = 12


@dataclass(frozen=True)
class Preview:
    layer_id: str
    marks: tuple[Stroke, ...]  # what was translated
    pins: list[int]  # those of them that had to stay
    variations: list[Translation]
    playbacks: list[Playback]
    made_by: object  # a result by another model, or with another seed, cannot carry on from this


@dataclass(frozen=True)
class _Applied:
    """What the panel showed when a result became a layer, for Undo to bring back."""

    preview: Preview
    chosen: int
    entry: Entry
    selection: Selection


@dataclass(frozen=True, eq=False, kw_only=True)
class ApplyTranslation(SlowEdit):
    """The result gets a layer of its own. What it was made from is hidden, not lost."""

    preview: Preview
    variation: int
    pen: PenStyle

    activity = "Applying"

    def inputs(self, document: Document) -> object:
        return None

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        preview, chosen = self.preview, self.preview.variations[self.variation]
        ink = redrawn(preview.marks, chosen.kept, chosen.added, self.pen, preview.playbacks[self.variation].size)
        translated = set(preview.marks)

        def apply(now: Document) -> Document:
            source = now.find(preview.layer_id)
            used = tuple(mark for mark in source.marks if mark in translated) if source else ()
            if source and len(used) == len(source.marks):
                now = now.with_layer(replace(source, visible=False))
            elif source and used:
                aside = Layer(now.unused_name(f"Before {chosen.word}"), used, visible=False)
                now = now.with_layer(with_changes(source, dict.fromkeys(used, ()))).with_layer(aside, source.id)
            name = now.unused_name(chosen.word[:1].upper() + chosen.word[1:])
            return now.with_layer(Layer(name, ink, id=self.activates or new_id()))

        return apply


class Translating:
    def __init__(self, session: Session, cleaning: Cleaning) -> None:
        self.shown = Event[[float]]()  # a new preview, and the time to play it from
        self.guessed = Event[[list[str]]]()  # likeliest first
        self.applied = Event[[]]()
        self.queue = session.job_queue(CancelPolicy.BUTTON_OR_ESCAPE)
        self.pictures_queue = session.job_queue()
        self.model, self.word, self.freedom, self.seed = DEFAULT_MODEL, "", 0.5, 0
        self.is_live, self.is_watching, self.keeps_all = True, False, False
        self.pinned: set[Mark] = set()
        self.preview: Preview | None = None
        self.chosen = 0
        self._session, self._cleaning = session, cleaning
        self._seen: tuple[Ink, Ink] | None = None  # the layer's marks and the selected ones, when last looked at
        self._applied: dict[str, _Applied] = {}  # by the id of the layer that each became
        self._present: set[str] = set()  # those of them that are in the document
        self._results: set[Mark] = set()  # the marks that they came with
        session.opened.connect(self._opened)
        session.changed.connect(self._drawing_changed)

    @property
    def entry(self) -> Entry:
        return Entry(self.word, self.model)

    @property
    def is_applied(self) -> bool:
        """Whether the preview is of a result that is on the page."""
        return any(self._applied[layer_id].preview is self.preview for layer_id in self._present)

    def watch(self, is_watching: bool) -> None:
        """Guesses and live results are made only while the panel can be seen."""
        self.is_watching = is_watching
        self._drawing_changed()

    def choose_word(self, entry: Entry) -> None:
        """The result for another word goes at once, so that it is never seen under this one."""
        if (entry.word, entry.model) != (self.word, self.model):
            self.word, self.model = entry.word, entry.model
            self._show(None)
        self.translate()

    def translate(self, steady: bool = False) -> None:
        """With no strokes yet, this gets the word ready, so that the first stroke is answered at once."""
        self._run(self.word, steady)

    def choose(self, index: int) -> None:
        self._show(self.preview, index)

    def shuffle(self) -> None:
        self.seed += 1
        self.translate()

    def toggle_pin(self, stroke: int) -> None:
        """By its place in the preview's source."""
        if self.preview and not self.is_applied:
            self.pinned ^= {self.preview.marks[stroke]}
            self.translate(steady=True)

    def strokes_in_hand(self) -> Polylines:
        """What would be translated now."""
        return centre_lines(self._source()(), 0.2)

    def find_pictures(self, entries: Sequence[Entry], found: Callable[[list[Polylines]], object]) -> None:
        """A drawing of each word. Any earlier search is given up."""
        device = self._session.settings.device

        def work(cancel: CancelToken) -> list[Polylines]:
            libraries = {model: _translator(model, device).library for model in {entry.model for entry in entries}}
            pictures = []
            for entry in entries:
                cancel.check()
                pictures.append(libraries[entry.model].example(entry.word))
            return pictures

        self.pictures_queue.cancel()
        self.pictures_queue.submit(work, found)

    def apply(self) -> None:
        session, preview, layer_id = self._session, self.preview, new_id()
        if (
            preview
            and not self.is_applied
            and not any(isinstance(each.edit, ApplyTranslation) for each in session.pending)
        ):
            self._applied[layer_id] = _Applied(preview, self.chosen, self.entry, session.selection)
            pen = session.settings.pen
            session.submit(
                ApplyTranslation(
                    label="Apply Translation", activates=layer_id, preview=preview, variation=self.chosen, pen=pen
                )
            )

    def _run(self, word: str, steady: bool) -> None:
        """Guesses what the drawing is, and translates it if there is a word."""
        session, layer, source = self._session, self._layer(), self._source()
        model, device, freedom, seed = self.model, session.settings.device, self.freedom, self.seed
        before, chosen = self.preview if steady and not self.is_applied else None, self.chosen
        keeps_all, pinned, page = self.keeps_all, set(self.pinned), (0, 0, *session.document.size)
        self._seen = self._marks()

        def work(cancel: CancelToken) -> tuple[list[str], Preview | None]:
            translator, marks = _translator(model, device), source()
            lines, made_by = centre_lines(marks, 0.2), (translator.library, seed)
            if word:
                translator.library.proposer(translator.library.find(word))
            cancel.check()
            if not (word and layer and marks):
                return translator.guess(lines, GUESSES), None
            carries_on = before and before.made_by == made_by and not set(marks).isdisjoint(before.marks)
            earlier = before.variations[chosen] if before and carries_on else None
            pins = [index for index, mark in enumerate(marks) if keeps_all or mark in pinned]
            variations = translator.translate(lines, word, freedom, seed, earlier, pins, page)
            played = earlier.lines if before and earlier and marks[:-1] == before.marks else None
            playbacks = [Playback(each.source, each.added, each.kept, played) for each in variations]
            playbacks[0].step(0, 1)  # works out its tracks, off the editor's thread
            return [*variations[0].guesses[:GUESSES]], Preview(layer.id, marks, pins, variations, playbacks, made_by)

        def show(outcome: tuple[list[str], Preview | None]) -> None:
            guesses, preview = outcome
            self.guessed.emit(guesses)
            if preview and before and preview.marks == before.marks and preview.pins == before.pins:
                return  # a stroke elsewhere, which is no reason to change anything
            if preview or not self.is_applied:
                self._show(preview, start=preview.playbacks[0].news if preview else 0)
            if preview and preview.variations[0].is_reduced:
                session.status_message.emit("The drawing has so much detail that only its main shapes were followed.")

        self.queue.cancel()
        self.queue.submit(work, show, "Translating" if word and not steady else "")

    def _show(self, preview: Preview | None, chosen: int = 0, start: float = 0) -> None:
        self.preview, self.chosen = preview, chosen
        self.shown.emit(start)

    def _layer(self) -> Layer | None:
        """The active layer, or the ink that was traced from an active scan."""
        layer = self._session.layer
        return self._cleaning.ink_layer if layer and layer.kind == "picture" else layer

    def _marks(self) -> tuple[Ink, Ink]:
        return layer.marks if (layer := self._layer()) else (), self._session.selection.marks

    def _source(self) -> Callable[[], tuple[Stroke, ...]]:
        """Gives, on any thread, the selection, or a scan's ink, or the thing that is being drawn."""
        (marks, selected), layer, results = self._marks(), self._layer(), frozenset(self._results)

        def strokes() -> tuple[Stroke, ...]:
            found = [
                mark for mark in selected or marks if isinstance(mark, Stroke) and (selected or mark not in results)
            ]
            if selected or not found or (layer and layer.kind == "ink"):
                return tuple(found)
            return tuple(found[index] for index in np.flatnonzero(current_object(bounds_of(tuple(found)))))

        return strokes

    def _drawing_changed(self) -> None:
        if self._follow_applied() or not self.is_watching:
            return
        if self._seen and all(now is then for now, then in zip(self._marks(), self._seen, strict=True)):
            return
        if not (self.is_live and self.word) and not self.is_applied:
            self._show(None)
        self._run(self.word if self.is_live else "", steady=True)

    def _follow_applied(self) -> bool:
        """Whether a result has just reached the page, or been taken back. Either way, its preview is shown."""
        session, before = self._session, self._present
        self._present = {layer.id for layer in session.document.layers if layer.id in self._applied}
        for layer in session.document.layers:
            if layer.id in self._present - before:
                self._results.update(layer.marks)
                self._bring_back(self._applied[layer.id])
                self.applied.emit()
                return True
        for applied in (self._applied[layer_id] for layer_id in before - self._present):
            source = session.document.find(applied.preview.layer_id)
            if source and source.visible and set(applied.preview.marks).issubset(source.marks):
                is_watching, self.is_watching = self.is_watching, False  # so that no new translation starts
                session.activate(source.id)
                session.select(applied.selection)
                self.is_watching = is_watching
                self._bring_back(applied)
                return True
        return False

    def _bring_back(self, applied: _Applied) -> None:
        self.queue.cancel()
        self._seen = self._marks()
        if self.preview is not applied.preview or self.chosen != applied.chosen or not self.is_applied:
            self.word, self.model = applied.entry.word, applied.entry.model
            self._show(applied.preview, applied.chosen)

    def _opened(self) -> None:
        self.queue.cancel()
        self._applied, self._present, self._results, self.pinned, self._seen = {}, set(), set(), set(), None
        self._show(None)


def _translator(model: str, device: str) -> Translator:
    from sketchdesk.models.device import share_processor
    from sketchdesk.translation.translator import load_translator

    share_processor(lambda usual: usual // 2)  # torch's threads wait on each other when the canvas takes a core
    return load_translator(model, device)
