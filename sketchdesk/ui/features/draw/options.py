"""The settings of the drawing and repair tools, in the top bar."""

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog

from sketchdesk.drawing.pen import FINEST, WIDEST
from sketchdesk.editor.marks import ERASER_MODES
from sketchdesk.editor.session import Session
from sketchdesk.editor.settings import Settings
from sketchdesk.ui.features.draw.nibs import Nibs
from sketchdesk.ui.widgets.controls import Choice, Slider, bound_box, bound_to, hint, labelled, row, small_button


class PenOptions:
    def __init__(self, session: Session) -> None:
        self._settings = settings = session.settings
        self.sliders = {
            "Size": bound_to(settings, "pen_size", Slider("Width at full pressure ( [ and ] )", FINEST, WIDEST)),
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
        self.snaps = bound_box(
            settings, "pen_snaps", "Snap", "Hold the pen still at the end of a stroke for a line, an arc or an ellipse"
        )
        self.nibs = Nibs(session)
        self.nibs.chosen.connect(self._show_pen)
        self.widget = row(self.colour, self.nibs, *labelled(self.sliders), self.snaps, None)
        self.set_colour(settings.pen_colour)

    def set_colour(self, name: str) -> None:
        self._settings.pen_colour = QColor(name).name()
        swatch = QPixmap(40, 40)
        swatch.fill(QColor(name))
        self.colour.setIcon(QIcon(swatch))

    def _show_pen(self) -> None:
        self.sliders["Size"].value, self.sliders["Taper"].value = self._settings.pen_size, self._settings.pen_taper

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


class RepairOptions:
    """One bar for all the repair tools, which shows what applies to the one in use."""

    def __init__(self, settings: Settings) -> None:
        self.size = bound_to(settings, "repair_size", Slider("Size on the screen ( [ and ] )", 8, 120))
        self.strength = bound_to(settings, "repair_strength", Slider("How much one pass does. Pressure counts too"))
        self.keeps_joints = bound_box(
            settings, "keeps_joints", "Keep joints", "Lines that end on each other stay joined when one is changed"
        )
        self._brush, self._hint = row(*labelled({"Size": self.size, "Strength": self.strength})), hint("")
        self.widget = row(self._brush, self.keeps_joints, self._hint, None)

    def show(self, advice: str, is_brush: bool) -> None:
        self._hint.setText(advice)
        self._brush.setVisible(is_brush)
