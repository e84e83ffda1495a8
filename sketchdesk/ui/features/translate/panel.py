"""The Translate panel."""

from functools import cached_property, partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QVBoxLayout, QWidget

from sketchdesk.editor.editor import Editor
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.animation import SIDE, write_animation
from sketchdesk.models.registry import current_name
from sketchdesk.translation.words import Entry, find_entry, vocabulary
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.features.translate.player import Player
from sketchdesk.ui.features.translate.teaching import TeachDialog
from sketchdesk.ui.features.translate.variations import LargeView, Variations
from sketchdesk.ui.features.translate.word_list import WordBox, WordPictures
from sketchdesk.ui.widgets import dialogs
from sketchdesk.ui.widgets.controls import Choice, Slider, button, note, row, small_button, tick_box
from sketchdesk.ui.widgets.images import qt_transform
from sketchdesk.ui.widgets.theme import icon

THUMBNAIL = 66  # pixels: four fill the panel's width
SUGGESTIONS = 3
FORMATS = {"gif": "GIF", "svg": "Animated SVG"}
SMALLEST_EXPORT, LARGEST_EXPORT = 64, 1440


class TranslatePanel(QWidget):
    def __init__(self, editor: Editor, canvas: Canvas) -> None:
        super().__init__()
        self._translating = translating = editor.translating
        self._editor, self._session, self._canvas = editor, editor.session, canvas
        self._suggested: list[Entry] = []
        self._exported = "gif", SIDE, True
        self.word, self.player, self.variations = WordBox(), Player(translating), Variations(translating, THUMBNAIL)
        self.browse, self.teach = small_button("Choose from pictures"), small_button("Teach a word")
        self.enlarge = small_button("Large view")
        self.guess = note(wrap=False)
        self.suggestions = [small_button("Redraw it as this") for _ in range(SUGGESTIONS)]
        self.live = tick_box("Live", "Translate after each stroke", translating.is_live)
        self.keep_all = tick_box("Keep all my strokes", "Only add to the drawing")
        self.freedom = Slider("From keeping as much of your drawing as it can, to drawing the word its own way")
        self.freedom.value = translating.freedom
        self.more = small_button("Make other variations", "More")
        self.translate = button("Translate", lambda: self._word_entered(self.word.text()))
        self.export, self.apply = button("Export…", self._export), button("Apply", translating.apply, primary=True)
        self.apply.setToolTip("Put the result on a layer of its own")

        layout = QVBoxLayout(self)
        layout.setSpacing(3)
        layout.setContentsMargins(6, 6, 6, 6)
        guesses = row(self.guess, *self.suggestions, None)
        guesses.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed
        )  # long words must not widen the panel
        guesses.setFixedHeight(self.more.sizeHint().height())
        for widget in (
            row(self.word, self.browse, self.teach, self.enlarge),
            guesses,
            self.player,
            self.variations,
            row(note("Faithful", False), self.freedom.bar, note("Free", False), self.more),
            row(self.keep_all, None, self.live),
            row(self.translate, self.export, self.apply),
        ):
            layout.addWidget(widget, widget is self.player)

        self.word.entered.connect(self._word_entered)
        self.browse.clicked.connect(self._browse)
        self.teach.clicked.connect(lambda: self.teaching.begin())
        self.enlarge.clicked.connect(self._enlarge)
        for index, suggestion in enumerate(self.suggestions):
            suggestion.clicked.connect(lambda _, index=index: self._choose(self._suggested[index + 1]))
        self.live.toggled.connect(partial(self._set, "is_live"))
        self.keep_all.toggled.connect(partial(self._set, "keeps_all"))
        self.freedom.moved.connect(partial(self._set, "freedom"))
        self.more.clicked.connect(lambda: translating.shuffle())
        translating.shown.connect(lambda _: self._refresh())
        translating.applied.connect(self._refresh)
        translating.guessed.connect(self._suggest)
        self.player.moved.connect(self._repaint_overlay)
        canvas.overlays.append(self._paint_overlay)
        self._overlaid = QRectF()
        self._suggest([])
        self._refresh()
        self.paint_icons()

    @cached_property
    def pictures(self) -> WordPictures:
        dialog = WordPictures(self, self._translating)
        dialog.chosen.connect(self._choose)
        dialog.teaching_wanted.connect(self.teach.click)
        return dialog

    @cached_property
    def teaching(self) -> TeachDialog:
        dialog = TeachDialog(self, self._editor)
        dialog.changed.connect(self._taught)
        return dialog

    @cached_property
    def large_view(self) -> LargeView:
        return LargeView(self, self._translating)

    def paint_icons(self) -> None:
        for control, name in (
            (self.browse, "view-grid-outline"),
            (self.teach, "school-outline"),
            (self.enlarge, "arrow-expand"),
        ):
            control.setIcon(icon(name))
        for player in self.findChildren(Player):
            player.paint_icons()

    def list_words(self) -> None:
        """A word whose model was renamed stays chosen, and one that no model draws any more does not."""
        self.word.entries, translating = vocabulary(), self._translating
        entry = Entry(translating.word, current_name(translating.model))
        if translating.word and entry not in self.word.entries:
            translating.choose_word(Entry(""))
        elif entry != translating.entry:
            translating.choose_word(entry)

    def showEvent(self, event: QShowEvent) -> None:
        self.list_words()
        self._translating.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._translating.watch(False)
        self._canvas.update()

    def _browse(self) -> None:
        self.list_words()
        self.pictures.offer(self.word.entries, self._suggested)

    def _enlarge(self) -> None:
        self.large_view.show()
        self.large_view.raise_()

    def _taught(self, word: str) -> None:
        self.list_words()
        self._choose(Entry(word) if word else self._translating.entry)

    def _word_entered(self, text: str) -> None:
        if not text.strip():
            self.word.show_word(self._translating.entry, even_while_typing=True)
            self._browse()
            return
        self.list_words()
        try:
            self._choose(find_entry(text, self.word.entries))
        except SketchDeskError as error:
            self.word.show_word(self._translating.entry, even_while_typing=True)
            advice = str(error).replace("`sketchdesk models --words` lists", "the pictures show")
            self._session.warn(f"{advice[0].upper()}{advice[1:]}, or teach it the word.", "word")

    def _choose(self, entry: Entry) -> None:
        self._session.notices.withdraw("word")
        self.word.show_word(entry, even_while_typing=True)
        self._canvas.setFocus()
        self._translating.choose_word(entry)

    def _set(self, name: str, value: object) -> None:
        setattr(self._translating, name, value)
        if name != "is_live" or value:
            self._translating.translate()

    def _suggest(self, words: list[str]) -> None:
        self._suggested = [entry for word in words if (entry := Entry(word)) in self.word.entries]
        self.guess.setText(f"{words[0][0].upper()}{words[0][1:]}? Try" if words else "")
        others = self._suggested[1:]
        for index, suggestion in enumerate(self.suggestions):
            text = "".join(entry.word for entry in self._suggested[: index + 2])
            has_room = self.fontMetrics().horizontalAdvance(text) + 22 * index + 70 < self.width()
            suggestion.setVisible(index < len(others) and has_room)
            suggestion.setText(others[index].word if index < len(others) else "")

    def _refresh(self) -> None:
        translating = self._translating
        self.word.show_word(translating.entry)
        self.export.setEnabled(translating.preview is not None)
        for control in (self.more, self.apply):
            control.setEnabled(translating.preview is not None and not translating.is_applied)
        self._repaint_overlay()

    def _repaint_overlay(self) -> None:
        left, top, right, bottom = self.player.playback.box if self.player.playback else (0, 0, 0, 0)
        before, self._overlaid = self._overlaid, QRectF(left, top, right - left, bottom - top)
        on_screen = qt_transform(self._canvas.view.matrix).mapRect(before | self._overlaid)
        self._canvas.update(on_screen.adjusted(-4, -4, 4, 4).toAlignedRect())

    def _paint_overlay(self, painter: QPainter) -> None:
        if self.isVisible() and self.player.tracing and not self._translating.is_applied:
            painter.setOpacity(0.55)
            self.player.tracing.paint(painter, self.player.now, 3, only_new=True)

    def _export(self) -> None:
        if not (playback := self.player.playback):
            return
        dialog, form = dialogs.form_dialog(self, "Export the Playback")
        kind, size = (
            Choice(FORMATS),
            QSpinBox(minimum=SMALLEST_EXPORT, maximum=LARGEST_EXPORT, singleStep=60, suffix=" px"),
        )
        source = tick_box("With my drawing", "Without it, the result is drawn on a blank page", self._exported[2])
        kind.value = self._exported[0]
        size.setValue(self._exported[1])
        form.addRow("Format", kind)
        form.addRow("Height", size)
        form.addRow(source)
        if dialogs.accepted(dialog, form, "Export…"):
            self._exported = suffix, side, with_source = kind.value, size.value(), source.isChecked()
            write = partial(
                write_animation,
                playback=playback,
                speed=float(self.player.speed.value),
                side=side,
                with_source=with_source,
            )
            self._editor.saving.export_with("Export the Playback", suffix, FORMATS[suffix], lambda path, _: write(path))
