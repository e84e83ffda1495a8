"""The settings of the current tool, in the top bar."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QLabel, QStackedWidget, QWidget

from sketchdesk.ui.desk import Desk
from sketchdesk.ui.tools.eraser import MODES
from sketchdesk.ui.widgets import Choice, Slider, action_button, button, note, row, small_button

SIZES = {
    "pen": "pen_size",
    "eraser": "eraser_size",
    "keep": "brush_size",
    "remove": "brush_size",
    "connect": "brush_size",
}


class ToolOptions(QStackedWidget):
    def __init__(self, desk: Desk, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._settings, self._tool = desk.settings, "pen"
        self.sliders = {
            "pen_size": Slider("Width at full pressure ( [ and ] )", 0.5, 200),
            "pen_smoothing": Slider("Takes the shake out of a stroke when you lift the pen"),
            "pen_taper": Slider("How far the ends of a stroke narrow"),
            "pen_firmness": Slider("The pressure curve: higher needs a heavier hand for a full line"),
            "eraser_size": Slider("Size on the screen ( [ and ] )", 2, 120),
            "brush_size": Slider("Size on the screen ( [ and ] )", 4, 120),
        }
        for name, slider in self.sliders.items():
            slider.value = getattr(desk.settings, name)
            slider.setMaximumWidth(150)
            slider.moved.connect(partial(setattr, desk.settings, name))
        self.colour = small_button("Pen colour")
        self.colour.clicked.connect(self._choose_colour)
        self.mode = Choice(MODES)
        self.mode.setMinimumContentsLength(20)
        self.mode.value = desk.settings.eraser_mode
        self.mode.currentIndexChanged.connect(lambda: setattr(desk.settings, "eraser_mode", self.mode.value))
        self._hint = note(wrap=False)

        def labelled(*pairs: tuple[str, str]) -> list[QWidget]:
            return [widget for text, name in pairs for widget in (QLabel(f"  {text}"), self.sliders[name])]

        pen = labelled(
            ("Size", "pen_size"), ("Smooth", "pen_smoothing"), ("Taper", "pen_taper"), ("Firmness", "pen_firmness")
        )
        commands = [
            action_button(actions[name], Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            for name in ("thicker", "thinner", "join", "recolour", "delete")
        ]
        corners = (
            button("Straighten", actions["apply_corners"].trigger, primary=True),
            note("Drag the corners onto those of the page.", False),
        )
        self._pages = {
            ("pen",): row(self.colour, *pen, None),
            ("eraser",): row(self.mode, *labelled(("Size", "eraser_size")), None),
            ("rectangle", "lasso"): row(*commands, None),
            ("keep", "remove", "connect"): row(*labelled(("Size", "brush_size")), self._hint, None),
            ("reshape",): note("  Pull on a line to bend it. Zoom in to move less of it.", False),
            ("hand",): note(
                "  Drag to pan, and Shift+drag to rotate. Space or the middle button does this in any tool.", False
            ),
            ("corners",): row(*corners, None),
        }
        for page in self._pages.values():
            self.addWidget(page)
        self.set_colour(desk.settings.pen_colour)

    def show_tool(self, name: str, hint: str) -> None:
        self._tool = name
        self._hint.setText(f"  {hint}")
        self.setCurrentWidget(next(page for names, page in self._pages.items() if name in names))

    def resize_tool(self, steps: int) -> None:
        if self._tool in SIZES:
            bar = self.sliders[SIZES[self._tool]].bar
            bar.setValue(bar.value() + steps)

    def set_colour(self, name: str) -> None:
        self._settings.pen_colour = QColor(name).name()
        swatch = QPixmap(40, 40)
        swatch.fill(QColor(name))
        self.colour.setIcon(QIcon(swatch))

    def _choose_colour(self) -> None:
        if (colour := QColorDialog.getColor(QColor(self._settings.pen_colour), self, "Pen Colour")).isValid():
            self.set_colour(colour.name())
