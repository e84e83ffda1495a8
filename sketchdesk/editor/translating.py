"""Runs translations. A result is a preview until it is applied."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sketchdesk.drawing.document import Document, Layer, new_id
from sketchdesk.drawing.hand_edits import with_changes
from sketchdesk.drawing.ink import Ink, Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.pen import PenStyle
from sketchdesk.drawing.playback import Playback
from sketchdesk.editor.cleaning import Cleaning
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import CancelPolicy
from sketchdesk.editor.session import Session
from sketchdesk.editor.slow_edits import Edit, SlowEdit
from sketchdesk.errors import CancelToken
from sketchdesk.translation.redrawing import redrawn
from sketchdesk.translation.words import DEFAULT_MODEL

if TYPE_CHECKING:
    from sketchdesk.translation.translator import Translation, Translator


@dataclass(frozen=True)
class Preview:
    layer_id: str
    marks: Ink  # what was translated
    variations: "list[Translation]"
    playbacks: list[Playback]
    made_by: "tuple[Translator, int]"  # and its seed. Another of either has other shapes, and cannot carry on from this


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
        ink = redrawn(
            _strokes(preview.marks), chosen.kept, chosen.added, self.pen, preview.playbacks[self.variation].size
        )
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
        self.guessed = Event[[list[str]]]()
        self.queue = session.job_queue(CancelPolicy.BUTTON_OR_ESCAPE)
        self.model, self.word, self.freedom, self.seed = DEFAULT_MODEL, "", 0.5, 0
        self.is_live, self.is_watching = True, False
        self.preview: Preview | None = None
        self.chosen = 0
        self._session, self._cleaning = session, cleaning
        self._seen: Ink = ()
        self._applying: str | None = None  # the id of the layer that a result is about to become
        session.opened.connect(self._forget)
        session.changed.connect(self._drawing_changed)

    def watch(self, is_watching: bool) -> None:
        """Guesses and live results are made only while the panel can be seen."""
        self.is_watching, self._seen = is_watching, ()
        self._drawing_changed()

    def translate(self, steady: bool = False) -> None:
        """With no strokes yet, this gets the word ready, so that the first stroke is answered at once."""
        (layer, marks), model, word, freedom, seed = self._source(), self.model, self.word, self.freedom, self.seed
        before = self.preview if steady and self.preview and layer and self.preview.layer_id == layer.id else None
        chosen, self._seen = self.chosen, marks

        def work(cancel: CancelToken) -> tuple[list[str], Preview | None]:
            translator, source = _translator(model), centre_lines(_strokes(marks), 0.2)
            if word:
                translator.proposer.prepare(word, seed)
            cancel.check()
            if not (word and layer and len(source)):
                return translator.guess(source), None
            earlier = before.variations[chosen] if before and before.made_by == (translator, seed) else None
            variations = translator.translate(source, word, freedom, seed, earlier)
            playbacks = [Playback(source, each.lines) for each in variations]
            return translator.guess(source), Preview(layer.id, marks, variations, playbacks, (translator, seed))

        def show(outcome: tuple[list[str], Preview | None]) -> None:
            guesses, self.preview = outcome
            self.chosen = 0
            is_next_stroke = before and self.preview and marks[:-1] == before.marks
            self.guessed.emit(guesses)
            self.shown.emit(float(self.preview.playbacks[0].stops[-2]) if self.preview and is_next_stroke else 0)

        self.queue.cancel()
        self.queue.submit(work, show, "" if steady else "Translating")

    def choose(self, index: int) -> None:
        self.chosen = index
        self.shown.emit(0)

    def shuffle(self) -> None:
        self.seed += 1
        self.translate()

    def apply(self) -> None:
        session = self._session
        if self.preview and not any(isinstance(each.edit, ApplyTranslation) for each in session.pending):
            self._applying = new_id()
            session.submit(
                ApplyTranslation(
                    label="Apply Translation",
                    activates=self._applying,
                    preview=self.preview,
                    variation=self.chosen,
                    pen=session.settings.pen,
                ),
                self._forget,
            )

    def _source(self) -> tuple[Layer | None, Ink]:
        """The selection, the active layer, or the ink that was traced from an active scan."""
        layer = self._session.layer
        layer = self._cleaning.ink_layer if layer and layer.kind == "picture" else layer
        return layer, self._session.selection.marks or (layer.marks if layer else ())

    def _drawing_changed(self) -> None:
        layer, marks = self._source()
        if layer and layer.id == self._applying:  # a result is not translated again
            self._applying, self._seen = None, marks
        if not self.is_watching or marks is self._seen:
            return
        if self.is_live and self.word:
            self.translate(steady=True)
            return
        self._seen = marks
        self._forget()
        model = self.model
        self.queue.submit(lambda _: _translator(model).guess(centre_lines(_strokes(marks), 0.2)), self.guessed.emit)

    def _forget(self) -> None:
        self.queue.cancel()
        self.preview = None
        self.shown.emit(0)


def _translator(model: str) -> "Translator":
    from sketchdesk.models.device import share_processor
    from sketchdesk.translation.translator import load_translator

    share_processor(lambda usual: usual // 2)  # torch's threads wait on each other when the canvas takes a core
    return load_translator(model)


def _strokes(marks: Ink) -> list[Stroke]:
    return [mark for mark in marks if isinstance(mark, Stroke)]
