"""Chooses the pen: a round one, a broad nib, or the hand that a cleaning model has learnt."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QFormLayout, QMenu, QSpinBox, QToolButton, QWidget, QWidgetAction

from sketchdesk.drawing.hand import Hand
from sketchdesk.drawing.pen import FLATTEST, PenStyle, in_hand
from sketchdesk.editor.events import Event
from sketchdesk.editor.session import Session
from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import read_card
from sketchdesk.models.registry import current_name, find_model, models_for
from sketchdesk.ui.widgets.controls import Slider

BROAD = 0.9  # its widest line is about four times its thinnest
LONGEST_NAME = 80  # screen pixels, which is what the top bar can spare


class Nibs(QToolButton):
    def __init__(self, session: Session) -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setToolTip("A round pen, a broad nib, or the hand of a model that was trained on your inks")
        self.setStyleSheet("QToolButton { padding-right: 12px } QToolButton::menu-indicator { top: -4px }")
        self.chosen = Event[[]]()
        self._session, self._settings = session, session.settings
        self._hands: dict[str, Hand] = {}
        self._page: tuple[int, int] | None = None
        self._hands_size = self._settings.pen_size
        self.flatness = Slider("How much a line's width depends on its direction", 0, FLATTEST)
        self.angle = QSpinBox(maximum=179, singleStep=5, suffix="°")
        self.angle.setWrapping(True)
        self.angle.setToolTip("Of the nib's edge, anticlockwise from level. Lines that run this way are thinnest")

        self.choices = QMenu(self)
        self._group, self._shape = QActionGroup(self), QWidgetAction(self)
        form = QFormLayout(fields := QWidget())
        form.addRow("Flatness", self.flatness)
        form.addRow("Angle", self.angle)
        self._shape.setDefaultWidget(fields)
        self.setMenu(self.choices)
        self.flatness.moved.connect(lambda: self._shape_nib())
        self.angle.valueChanged.connect(lambda: self._shape_nib())
        session.changed.connect(self._follow_page)
        self.list_hands()

    def list_hands(self) -> None:
        self._hands = {}
        for name in models_for("cleanup"):
            with suppress(SketchDeskError):  # it has just been deleted
                if hand := read_card(find_model(name, "cleanup")).hand:
                    self._hands[name] = hand
        name = current_name(self._settings.pen_hand)
        self._settings.pen_hand = name if name in self._hands else ""

        self.choices.clear()
        self.choices.addAction("Round Pen", partial(self._use_nib, 0))
        self.choices.addAction("Broad Nib", partial(self._use_nib, BROAD))
        for name in self._hands:
            self.choices.addAction(f"The Hand of “{name.replace('&', '&&')}”", partial(self._use_hand, name))
        for action in self.choices.actions():
            action.setCheckable(True)
            self._group.addAction(action)
        self.choices.addSeparator()
        self.choices.addAction(self._shape)
        self._show()

    def _use_nib(self, flatness: float) -> None:
        self._use(replace(self._settings.pen, nib=flatness))

    def _shape_nib(self) -> None:
        self._use(replace(self._settings.pen, nib=self.flatness.value, nib_angle=self.angle.value()))

    def _use_hand(self, name: str) -> None:
        self._use(in_hand(self._settings.pen, self._hands[name], self._session.document.size), name)
        self._hands_size = self._settings.pen_size

    def _use(self, pen: PenStyle, hand: str = "") -> None:
        settings = self._settings
        settings.pen_size, settings.pen_taper, settings.pen_hand = pen.size, pen.taper, hand
        settings.pen_nib, settings.pen_nib_angle = pen.nib, pen.nib_angle
        self._show()
        self.chosen.emit()

    def _follow_page(self) -> None:
        """A hand's width goes with the page's size, unless the artist has set another."""
        settings, size = self._settings, self._session.document.size
        if self._session.has_page and size != self._page:
            self._page = size
            if settings.pen_hand and settings.pen_size == self._hands_size:
                self._hands_size = in_hand(settings.pen, self._hands[settings.pen_hand], size).size
                self._use(replace(settings.pen, size=self._hands_size), settings.pen_hand)

    def _show(self) -> None:
        hand, pen = self._settings.pen_hand, self._settings.pen
        self.choices.actions()[2 + list(self._hands).index(hand) if hand else pen.nib > 0].setChecked(True)
        name = hand or ("Broad nib" if pen.nib else "Round pen")
        self.setText(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, LONGEST_NAME).replace("&", "&&"))
        self.flatness.value = pen.nib
        with QSignalBlocker(self.angle):
            self.angle.setValue(round(pen.nib_angle) % 180)
