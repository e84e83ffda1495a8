"""Builds Qt's actions, menus and toolbars from the action table, and keeps them up to date."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar

from sketchdesk.ui.actions import ACTIONS, MENUS, Action
from sketchdesk.ui.theme import icon

if TYPE_CHECKING:
    from sketchdesk.ui.window import Window


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.actions = {name: self._make(entry) for name, entry in ACTIONS.items()}
        self.submenus: dict[str, QMenu] = {}
        self.bars = {
            "top": self._bar("Main Bar", Qt.ToolBarArea.TopToolBarArea),
            "tools": self._bar("Tools", Qt.ToolBarArea.LeftToolBarArea),
        }
        window.addActions(list(self.actions.values()))
        for title, entries in MENUS.items():
            menu = window.menuBar().addMenu(title) if title else QMenu(window)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, str):
                    self.submenus[entry] = menu.addMenu(entry)
                else:
                    menu.addAction(self.actions[entry.name])
            for name, bar in self.bars.items():
                if own := [
                    self.actions[entry.name] for entry in entries if isinstance(entry, Action) and entry.bar == name
                ]:
                    bar.addActions(own)
                    bar.addSeparator()

    def refresh(self) -> None:
        window = self._window
        for name, entry in ACTIONS.items():
            self.actions[name].setEnabled(bool(entry.enabled(window)))
            if entry.checked:
                self.actions[name].setChecked(bool(entry.checked(window)))
        for name, label in (("undo", window.desk.history.undo_label), ("redo", window.desk.history.redo_label)):
            self.actions[name].setText(f"{ACTIONS[name].text} {label or ''}".strip())

    def paint_icons(self) -> None:
        for name, entry in ACTIONS.items():
            if entry.icon:
                self.actions[name].setIcon(icon(entry.icon))

    def _make(self, entry: Action) -> QAction:
        action = QAction(entry.text, self._window, checkable=entry.checked is not None)
        action.setShortcuts(QKeySequence.listFromString(entry.keys) if entry.keys else [])
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((entry.tip or action.iconText().removesuffix("…")) + (f" ({keys})" if keys else ""))
        action.triggered.connect(lambda: self._run(entry))
        return action

    def _run(self, entry: Action) -> None:
        entry.run(self._window)
        self.refresh()

    def _bar(self, title: str, area: Qt.ToolBarArea) -> QToolBar:
        bar = QToolBar(title, movable=False, iconSize=QSize(22, 22))
        bar.setObjectName(title)
        self._window.addToolBar(area, bar)
        return bar
