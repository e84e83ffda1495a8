"""The settings of the pen and the eraser, in the top bar."""

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog

from sketchdesk.editor.marks import ERASER_MODES
from sketchdesk.editor.settings import Settings
from sketchdesk.ui.widgets.controls import Choice, Slider, bound_to, labelled, row, small_button


class PenOptions:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.sliders = {
            "Size": bound_to(settings, "pen_size", Slider("Width at full pressure ( [ and ] )", 0.5, 200)),
            "Smooth": bound_to(
                settings, "pen_smoothing", Slider("Takes the shake out of a stroke when you lift the pen")
            ),
            "Taper": bound_to(settings, "pen_taper", Slider("How far the ends of a stroke narrow")),
            "Firmness": bound_to(
                settings, "pen_firmness", Slider("The pressure curve: higher needs a heavier hand for a full line")
            ),
        }
        self.colour = small_button("Pen colour")
        self.colour.clicked.connect(lambda: self._choose_colour())
        self.widget = row(self.colour, *labelled(self.sliders), None)
        self.set_colour(settings.pen_colour)

    def set_colour(self, name: str) -> None:
        self._settings.pen_colour = QColor(name).name()
        swatch = QPixmap(40, 40)
        swatch.fill(QColor(name))
        self.colour.setIcon(QIcon(swatch))

    def _choose_colour(self) -> None:
        if (colour := QColorDialog.getColor(QColor(self._settings.pen_colour), self.widget, "Pen Colour")).isValid():
            self.set_colour(colour.name())


class EraserOptions:
    def __init__(self, settings: Settings) -> None:
        self.size = bound_to(settings, "eraser_size", Slider("Size on the screen ( [ and ] )", 2, 120))
        self.mode = Choice(ERASER_MODES)
        self.mode.setMinimumContentsLength(20)
        self.mode.value = settings.eraser_mode
        self.mode.currentIndexChanged.connect(lambda: setattr(settings, "eraser_mode", self.mode.value))
        self.widget = row(self.mode, *labelled({"Size": self.size}), None)
