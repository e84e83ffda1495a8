"""Runs translations for the window. A result is a preview until it is applied."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Ink, Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.playback import Playback
from sketchdesk.errors import CancelToken
from sketchdesk.translation.redrawing import redrawn
from sketchdesk.translation.words import DEFAULT_MODEL
from sketchdesk.ui.cleaning import Cleaner
from sketchdesk.ui.desk import Desk

if TYPE_CHECKING:
    from sketchdesk.translation.translator import Translation, Translator


@dataclass(frozen=True)
class Preview:
    layer_id: str
    marks: Ink  # what was translated
    variations: "list[Translation]"
    playbacks: list[Playback]


class Translating(QObject):
    shown = Signal(float)  # a new preview, and the time to play it from
    guessed = Signal(list)

    def __init__(self, desk: Desk, cleaner: Cleaner) -> None:
        super().__init__(desk)
        self.lane = desk.lane()
        self.model, self.word, self.freedom, self.seed = DEFAULT_MODEL, "", 0.5, 0
        self.is_live = self.is_watching = False
        self.preview: Preview | None = None
        self.chosen = 0
        self._desk, self._cleaner = desk, cleaner
        self._seen: Ink = ()
        desk.opened.connect(self._forget)
        desk.changed.connect(self._drawing_changed)

    def watch(self, is_watching: bool) -> None:
        """Guesses and live results are made only while the panel can be seen."""
        self.is_watching, self._seen = is_watching, ()
        self._drawing_changed()

    def translate(self, steady: bool = False) -> None:
        """With no strokes yet, this gets the word ready, so that the first stroke is answered at once."""
        (layer, marks), model, word, freedom, seed = self._source(), self.model, self.word, self.freedom, self.seed
        before = self.preview if steady and self.preview and layer and self.preview.layer_id == layer.id else None
        earlier = before.variations[self.chosen] if before else None
        self._seen = marks

        def work(cancel: CancelToken) -> tuple[list[str], Preview | None]:
            translator, source = _translator(model), centre_lines(_strokes(marks), 0.2)
            if word:
                translator.proposer.prepare(word, seed)
            cancel.check()
            if not (word and layer and len(source)):
                return translator.guess(source), None
            variations = translator.translate(source, word, freedom, seed, earlier)
            return translator.guess(source), Preview(
                layer.id, marks, variations, [Playback(source, each.lines) for each in variations]
            )

        def show(outcome: tuple[list[str], Preview | None]) -> None:
            guesses, self.preview = outcome
            self.chosen = 0
            is_next_stroke = before and self.preview and marks[:-1] == before.marks
            self.guessed.emit(guesses)
            self.shown.emit(float(self.preview.playbacks[0].stops[-2]) if self.preview and is_next_stroke else 0)

        self.lane.cancel()
        self.lane.submit(work, show, "" if steady else "Translating")

    def choose(self, index: int) -> None:
        self.chosen = index
        self.shown.emit(0)

    def shuffle(self) -> None:
        self.seed += 1
        self.translate()

    def apply(self) -> None:
        """The result gets a layer of its own. What it was made from is hidden, not lost."""
        if not (preview := self.preview):
            return
        chosen, pen, size = preview.variations[self.chosen], self._desk.pen, preview.playbacks[self.chosen].size

        def place(ink: Ink) -> None:
            document, used = self._desk.document, set(preview.marks)
            if source := document.find(preview.layer_id):
                rest = tuple(mark for mark in source.marks if mark not in used)
                if rest:
                    aside = Layer(document.unused_name(f"Before {chosen.word}"), preview.marks, visible=False)
                    document = document.with_layer(source.edited(rest)).with_layer(aside, source.id)
                else:
                    document = document.with_layer(replace(source, visible=False))
            layer = Layer(document.unused_name(chosen.word[:1].upper() + chosen.word[1:]), ink)
            self._seen = ink
            self._desk.edit(document.with_layer(layer), "Apply Translation", activate=layer.id)
            self._forget()

        self.lane.submit(
            lambda _: redrawn(_strokes(preview.marks), chosen.kept, chosen.added, pen, size), place, "Applying"
        )

    def _source(self) -> tuple[Layer | None, Ink]:
        """The selection, the active layer, or the ink that was traced from an active scan."""
        layer = self._desk.layer
        layer = self._cleaner.ink_layer if layer and layer.picture else layer
        return layer, self._desk.selection.marks or (layer.marks if layer else ())

    def _drawing_changed(self) -> None:
        marks = self._source()[1]
        if not self.is_watching or marks is self._seen:
            return
        if self.is_live and self.word:
            self.translate(steady=True)
            return
        self._seen = marks
        self._forget()
        model = self.model

        def guess(_: CancelToken) -> list[str]:
            return _translator(model).guess(centre_lines(_strokes(marks), 0.2))

        self.lane.submit(guess, self.guessed.emit)

    def _forget(self) -> None:
        self.lane.cancel()
        self.preview = None
        self.shown.emit(0)


def _translator(model: str) -> "Translator":
    from sketchdesk.models.device import share_processor
    from sketchdesk.translation.translator import load_translator

    share_processor(lambda usual: usual // 2)  # torch's threads wait on each other when the canvas takes a core
    return load_translator(model)


def _strokes(marks: Ink) -> list[Stroke]:
    return [mark for mark in marks if isinstance(mark, Stroke)]
