"""The Translate panel."""

from functools import partial

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QHideEvent, QIcon, QPainter, QPixmap, QShowEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QMenu, QPushButton, QVBoxLayout, QWidget

from sketchdesk.drawing.playback import Playback
from sketchdesk.editor.editor import Editor
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.animation import write_animation
from sketchdesk.models.registry import current_name, models_for
from sketchdesk.translation.words import VARIATIONS, find_word, words_of
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.features.translate.player import Player, Tracing, frame_within
from sketchdesk.ui.widgets.controls import Choice, Slider, button, note, row, small_button, tick_box
from sketchdesk.ui.widgets.images import qt_transform
from sketchdesk.ui.widgets.theme import ACCENT

THUMBNAIL = 44


class TranslatePanel(QWidget):
    def __init__(self, editor: Editor, canvas: Canvas) -> None:
        super().__init__()
        self._translating = translating = editor.translating
        self._session, self._saving, self._canvas = editor.session, editor.saving, canvas
        self._words: list[str] = []
        self.word = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=20)
        search, completer = self.word.lineEdit(), self.word.completer()
        assert search and completer
        search.setPlaceholderText("Redraw it as…")
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        self.live = tick_box("Live", "Translate after each stroke", translating.is_live)
        self.guess, self.player, self.model = note(wrap=False), Player(), Choice({})
        self.model.setToolTip("The model")
        self.freedom = Slider("From keeping as much of your drawing as it can, to drawing the word its own way")
        self.freedom.value = translating.freedom
        self.variations = [small_button("Another variation", checkable=True) for _ in range(VARIATIONS)]
        self.more = small_button("Make other variations", "More")
        self.translate = button("Translate", self._word_chosen)
        self.apply = button("Apply", translating.apply, primary=True)
        self.apply.setToolTip("Put the result on a layer of its own")
        self.export = QPushButton("Export")
        exports = QMenu(self)
        for suffix, name in (("gif", "GIF"), ("svg", "Animated SVG")):
            exports.addAction(f"{name}…", partial(self._export, suffix, name))
        self.export.setMenu(exports)

        layout = QVBoxLayout(self)
        layout.setSpacing(5)
        target = row(self.word, self.live)
        target.layout().setStretch(0, 1)  # type: ignore[union-attr]
        for widget in (target, self.guess, self.player, row(*self.variations, self.more)):
            layout.addWidget(widget, widget is self.player)
        layout.addWidget(row(note("Faithful", False), self.freedom.bar, note("Free", False), self.model))
        layout.addWidget(row(self.translate, self.export, self.apply))

        self.word.activated.connect(self._word_chosen)
        search.returnPressed.connect(self._word_chosen)
        self.model.currentIndexChanged.connect(self._model_chosen)
        self.live.toggled.connect(self._set_live)
        self.freedom.moved.connect(self._set_freedom)
        self.more.clicked.connect(lambda: translating.shuffle())
        for index, variation in enumerate(self.variations):
            variation.setAutoExclusive(True)
            variation.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
            variation.clicked.connect(lambda _, index=index: translating.choose(index))
        translating.shown.connect(self._show)
        translating.guessed.connect(
            lambda words: self.guess.setText(f"Looks like: {', '.join(words)}" if words else "")
        )
        self.player.moved.connect(self._repaint_overlay)
        canvas.overlays.append(self._paint_overlay)
        self._overlaid = QRectF()
        self._show(0)

    def list_models(self) -> None:
        names = models_for("translate")
        if names != [self.model.itemData(index) for index in range(self.model.count())]:  # a word may be half typed
            self.model.offer({name: name for name in names})
            self.model.value = current_name(self._translating.model)
            self._list_words()

    def showEvent(self, event: QShowEvent) -> None:
        self.list_models()
        self._translating.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._translating.watch(False)
        self._canvas.update()

    def _list_words(self) -> None:
        translating = self._translating
        translating.model = self.model.value
        try:
            self._words = sorted(words_of(translating.model), key=str.casefold)
        except SketchDeskError as error:
            self._words = []
            self._session.warn(str(error))
        if translating.word not in self._words:
            translating.word = self._words[-1] if len(self._words) == 2 else ""
        with QSignalBlocker(self.word):
            self.word.clear()
            self.word.addItems(self._words)
            self.word.setCurrentIndex(self.word.findText(translating.word))

    def _model_chosen(self) -> None:
        self._list_words()
        self._translating.translate()

    def _word_chosen(self) -> None:
        if not self.word.currentText().strip():
            self.word.setFocus()
            self.word.showPopup()
            return
        try:
            self._translating.word = find_word(self.word.currentText(), self._words)
        except SketchDeskError as error:
            self._session.warn(
                str(error).capitalize().replace("`sketchdesk models --words` lists", "the list shows"), "word"
            )
            return
        self._session.notices.withdraw("word")
        self.word.setCurrentText(self._translating.word)
        self._canvas.setFocus()
        self._translating.translate()

    def _set_live(self, is_live: bool) -> None:
        self._translating.is_live = is_live
        if is_live:
            self._translating.translate()

    def _set_freedom(self, freedom: float) -> None:
        self._translating.freedom = freedom
        self._translating.translate()

    def _show(self, start: float) -> None:
        preview, chosen = self._translating.preview, self._translating.chosen
        playbacks = preview.playbacks if preview else []
        self.player.show_playback(playbacks[chosen] if playbacks else None, start)
        for index, variation in enumerate(self.variations):
            variation.setEnabled(index < len(playbacks))
            variation.setIcon(self._thumbnail(playbacks[index]) if index < len(playbacks) else QIcon())
        self.variations[chosen].setChecked(True)
        for control in (self.more, self.apply, self.export):
            control.setEnabled(preview is not None)

    def _thumbnail(self, playback: Playback) -> QIcon:
        pixmap = QPixmap(2 * THUMBNAIL, 2 * THUMBNAIL)
        pixmap.fill(Qt.GlobalColor.white)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            frame_within(painter, playback, QRectF(pixmap.rect()))
            Tracing(playback.result).paint(painter, 1, QColor("black"), 2)
        return QIcon(pixmap)

    def _repaint_overlay(self) -> None:
        left, top, right, bottom = self.player.playback.box if self.player.playback else (0, 0, 0, 0)
        before, self._overlaid = self._overlaid, QRectF(left, top, right - left, bottom - top)
        self._canvas.update(
            qt_transform(self._canvas.view.matrix)
            .mapRect(before | self._overlaid)
            .adjusted(-4, -4, 4, 4)
            .toAlignedRect()
        )

    def _paint_overlay(self, painter: QPainter) -> None:
        if self.isVisible() and self.player.tracings:
            colour = QColor(ACCENT)
            colour.setAlpha(130)
            self.player.tracings[1].paint(painter, self.player.now, colour, 4)

    def _export(self, suffix: str, name: str) -> None:
        if playback := self.player.playback:
            speed = float(self.player.speed.value)
            self._saving.export_with(
                "Export the Playback", suffix, name, lambda path, _: write_animation(path, playback, speed)
            )
