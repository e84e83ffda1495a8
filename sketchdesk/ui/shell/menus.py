"""Builds the menus and toolbars from the workbench's sections."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolBar

from sketchdesk.ui.widgets.theme import icon
from sketchdesk.ui.workbench import Action, Workbench

MENUS = ("File", "Edit", "Tools", "Clean", "Layer", "View", "Help")
BARS = {"top": ("Main Bar", Qt.ToolBarArea.TopToolBarArea), "tools": ("Tools", Qt.ToolBarArea.LeftToolBarArea)}


def build_menus(bench: Workbench) -> None:
    for title in MENUS:
        menu = bench.window.menuBar().addMenu(f"&{title}")
        for entries in (entries for name, entries in bench.sections if name == title):
            menu.addSeparator()  # Qt hides one that parts nothing
            for entry in entries:
                menu.addAction(bench.actions[entry.name]) if isinstance(entry, Action) else menu.addMenu(entry)


def build_bars(bench: Workbench) -> dict[str, QToolBar]:
    bars = {}
    for name, (title, area) in BARS.items():
        bars[name] = bar = QToolBar(title, movable=False, iconSize=QSize(22, 22))
        bar.setObjectName(title)
        bench.window.addToolBar(area, bar)
        for menu in MENUS:
            entries = (entry for own, section in bench.sections if own == menu for entry in section)
            if actions := [
                bench.actions[each.name] for each in entries if isinstance(each, Action) and each.bar == name
            ]:
                bar.addActions(actions)
                bar.addSeparator()
    return bars


def paint_icons(bench: Workbench) -> None:
    for name, entry in bench.entries.items():
        if entry.icon:
            bench.actions[name].setIcon(icon(entry.icon))
