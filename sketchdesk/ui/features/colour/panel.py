"""The Colour panel."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QColor, QShowEvent
from PySide6.QtWidgets import QColorDialog, QLabel, QLineEdit, QMenu, QSizePolicy, QVBoxLayout, QWidget

from sketchdesk.editor import palette
from sketchdesk.editor.colouring import Colouring
from sketchdesk.editor.session import Session
from sketchdesk.ui.features.colour.mixer import Mixer
from sketchdesk.ui.features.colour.swatches import Swatches
from sketchdesk.ui.widgets.controls import Slider, action_button, button, note, row, small_button

# Skin and hair, strong colours, and pale ones.
STARTERS = (
    "#ffffff", "#fde8d7", "#f6d3b3", "#e2ac80", "#b97a50", "#7d4e32",
    "#f3dc94", "#c9662f", "#4a3630", "#b9bdc6", "#666b78", "#000000",
    "#d9433b", "#ee8434", "#f5c53d", "#9cc247", "#3f9b5a", "#2a9d9a",
    "#3d8fd6", "#2f4f9e", "#7a55b8", "#d45a9c", "#8c2f45", "#26304d",
    "#f7b9b0", "#fad0a5", "#fcefb4", "#dcebb0", "#b7e0c0", "#b2e3df",
    "#bfe0f7", "#b9c4ee", "#d6c4ee", "#f7c8df", "#e9dfcc", "#e4e7ec",
)  # fmt: skip


class ColourPanel(QWidget):
    chosen = Signal(str)  # by a click on a swatch

    def __init__(self, session: Session, colouring: Colouring, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._colouring = session, colouring
        flats = button("Make Flats", actions["flats"].trigger, primary=True)
        flats.setToolTip(actions["flats"].toolTip())
        flats.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.rest = button("Fill the Rest", actions["fill_rest"].trigger)
        self.rest.setToolTip(actions["fill_rest"].toolTip())
        self.gaps = Slider("How wide a gap the bucket and flats take to be closed. At 0, none is")
        self.mixer, self.starters, self.own = Mixer(), Swatches("Colours"), Swatches("This drawing's palette")
        self.sample, self.name = QLabel(), QLineEdit()
        self.name.setToolTip("The colour, such as #f6d3b3 or teal")
        self.sample.setFixedWidth(56)
        self.add = small_button("Add this colour to the drawing's palette", "Add to Palette")
        self._caption = note()

        layout = QVBoxLayout(self)
        layout.addWidget(row(flats, self.rest))
        layout.addWidget(row(QLabel("Ignore gaps"), self.gaps, action_button(actions["gaps"])))
        for widget in (self.mixer, row(self.sample, self.name, self.add), self.starters, self._caption, self.own):
            layout.addWidget(widget)
        layout.addStretch()

        self.gaps.moved.connect(colouring.set_gaps)
        self.mixer.mixed.connect(colouring.choose)
        self.name.editingFinished.connect(self._take_name)
        self.add.clicked.connect(lambda: palette.add(session, colouring.colour))
        self.starters.chosen.connect(self.chosen)
        self.own.chosen.connect(self.chosen)
        self.own.menu_asked.connect(lambda colour, place: self.menu_for(colour).popup(place))
        self._shown = ""
        session.changed.connect(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._session.has_page:
            self._colouring.look_ahead()

    def menu_for(self, colour: str) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("&Change It Everywhere…", partial(self._change, colour))
        menu.addAction("&Remove from the Palette", partial(palette.remove, self._session, colour))
        return menu

    def _change(self, old: str) -> None:
        if (new := QColorDialog.getColor(QColor(old), self, "Change Colour")).isValid() and new.name() != old:
            palette.change(self._session, old, new.name())
            self._colouring.choose(new.name())

    def _take_name(self) -> None:
        text, self._shown = self.name.text().strip(), ""
        named = next(filter(QColor.isValid, map(QColor, (text, f"#{text}"))), QColor(self._colouring.colour))
        self._colouring.choose(named.name())
        self.name.clearFocus()

    def _refresh(self) -> None:
        colour, own = self._colouring.colour, self._session.document.palette
        if colour != self._shown:
            self._shown = colour
            self.mixer.show_colour(colour)
            self.name.setText(colour)
            self.sample.setStyleSheet(f"background: {colour}; border: 1px solid palette(mid)")
        self.gaps.value = self._colouring.gap_setting
        self.starters.show_colours(STARTERS, colour)
        self.own.show_colours(own, colour)
        self._caption.setText("This drawing's palette:" if own else "Colours that you use are kept here.")
        self.add.setEnabled(colour not in own)
        self.setEnabled(self._session.has_page)
