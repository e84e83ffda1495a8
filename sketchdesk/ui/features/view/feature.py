"""Adds the hand, and the View menu's commands."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from sketchdesk.ui.canvas.canvas import degrees
from sketchdesk.ui.canvas.wheel import SCROLLING
from sketchdesk.ui.features.view.hand import Hand
from sketchdesk.ui.widgets.controls import hint
from sketchdesk.ui.workbench import Action, ToolEntry, Workbench

HINT = "Drag to pan, and Shift+drag to rotate. Space or the middle button does this in any tool."


class View:
    def __init__(self, bench: Workbench) -> None:
        canvas, by = bench.canvas, bench.canvas.scale_rotate
        hand = ToolEntry(Hand(canvas), hint(HINT), keeps_selection=True)
        canvas.standby.append(hand.tool)
        bench.add_section(
            "Tools", bench.add_tool("hand", "&Hand", "H", "hand-back-right-outline", "Move the view", hand)
        )
        # fmt: off
        bench.add_section(
            "View",
            Action("zoom_in", "Zoom &In", partial(by, 2**0.5), "Ctrl++; Ctrl+=; +; =", "magnify-plus-outline"),
            Action("zoom_out", "Zoom &Out", partial(by, 2**-0.5), "Ctrl+-; -", "magnify-minus-outline"),
            Action("fit", "&Fit the Page", canvas.fit, "Ctrl+0", "fit-to-screen-outline", bar="top"),
            Action("actual_size", "&Actual Pixels", lambda: by(1 / canvas.view.zoom / canvas.devicePixelRatioF()),
                   "Ctrl+1"),
        )
        bench.add_section(
            "View",
            Action("rotate_left", "Rotate &Left", partial(by, degrees(-15)), "4", "rotate-left"),
            Action("upright", "&Upright", lambda: by(canvas.view.zoom / canvas.view.scale_rotation), "5"),
            Action("rotate_right", "Rotate &Right", partial(by, degrees(15)), "6", "rotate-right"),
            Action("mirror", "&Mirror", lambda: canvas.set_view(canvas.view.flipped(canvas.middle)), "M",
                   "flip-horizontal", "Mirror the view", checked=lambda: canvas.view.mirrored, bar="top"),
        )
        # fmt: on
        self.scrolling, settings = QMenu("S&crolling", bench.window), bench.session.settings
        group = QActionGroup(self.scrolling)
        for name, text in SCROLLING.items():
            choice = self.scrolling.addAction(text, partial(setattr, settings, "scrolling", name))
            choice.setCheckable(True)
            choice.setChecked(name == settings.scrolling)
            group.addAction(choice)
        bench.add_section("View", self.scrolling)
