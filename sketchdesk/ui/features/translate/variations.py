"""The row of variations, and the large view that has room for them."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from sketchdesk.editor.translating import Translating
from sketchdesk.translation.words import VARIATIONS
from sketchdesk.ui.features.translate.painting import thumbnail
from sketchdesk.ui.features.translate.player import Player
from sketchdesk.ui.widgets.controls import button, row, small_button

LARGE = 150  # pixels, of a variation in the large view


class Variations(QWidget):
    def __init__(self, translating: Translating, side: int) -> None:
        super().__init__()
        self._translating, self._side = translating, side
        self.buttons = [small_button("Use this variation", checkable=True) for _ in range(VARIATIONS)]
        layout = QHBoxLayout(self)
        layout.setSpacing(0)
        layout.setContentsMargins(0, 0, 0, 0)
        for index, each in enumerate(self.buttons):
            each.setAutoExclusive(True)
            each.setIconSize(QSize(side, side))
            each.setFixedSize(side + 6, side + 6)
            each.clicked.connect(lambda _, index=index: translating.choose(index))
            layout.addWidget(each)
        translating.shown.connect(lambda _: self._show())
        translating.applied.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        translating = self._translating
        variations = translating.preview.variations if translating.preview and self.isVisible() else []
        for index, each in enumerate(self.buttons):
            shown = variations[index] if index < len(variations) else None
            each.setEnabled(shown is not None and not translating.is_applied)
            each.setIcon(thumbnail(shown.source.cut(shown.kept), self._side, shown.added) if shown else QIcon())
        self.buttons[translating.chosen].setChecked(True)


class LargeView(QDialog):
    """It stays open while the artist draws."""

    def __init__(self, parent: QWidget, translating: Translating) -> None:
        super().__init__(parent)
        self.setWindowTitle("Translation")
        self.player, self.variations = Player(translating), Variations(translating, LARGE)
        self.more, self.apply = button("More", translating.shuffle), button("Apply", translating.apply, primary=True)
        layout = QVBoxLayout(self)
        layout.addWidget(self.player, 1)
        layout.addWidget(row(self.variations, None, self.more, self.apply))
        self.resize(QSize(940, 680).boundedTo(self.screen().availableSize() * 0.9))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.player.play.click()
