"""Builds the menus and toolbars from the workbench's sections."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QMenu, QToolBar, QWidget

from sketchdesk.ui.widgets.controls import action_button
from sketchdesk.ui.widgets.theme import icon
from sketchdesk.ui.workbench import Action, Workbench

MENUS = ("&File", "&Edit", "&Tools", "&Clean", "C&olour", "&Page", "&Layer", "&View", "&Help")
ICON_SIZE = QSize(22, 22)
BARS = {"top": ("Main Bar", Qt.ToolBarArea.TopToolBarArea), "tools": ("Tools", Qt.ToolBarArea.LeftToolBarArea)}


def build_menus(bench: Workbench) -> None:
    for title in MENUS:
        sections = _sections(bench, title)
        menu = bench.window.menuBar().addMenu(title)
        menu.menuAction().setVisible(bool(sections))
        for entries in sections:
            menu.addSeparator()  # Qt hides one that parts nothing
            for entry in entries:
                menu.addAction(bench.actions[entry.name]) if isinstance(entry, Action) else menu.addMenu(entry)


def build_bars(bench: Workbench) -> dict[str, QToolBar]:
    bars = {}
    for name, (title, area) in BARS.items():
        bars[name] = bar = QToolBar(title, movable=False, iconSize=ICON_SIZE)
        bar.setObjectName(title)
        bench.window.addToolBar(area, bar)
        for menu in MENUS:
            sections = [
                [bench.actions[each.name] for each in section if isinstance(each, Action) and each.bar == name]
                for section in _sections(bench, menu)
            ]
            groups = sections if name == "tools" else [[action for section in sections for action in section]]
            for actions in filter(None, groups):
                bar.addWidget(_in_pairs(actions)) if name == "tools" else bar.addActions(actions)
                bar.addSeparator()
    return bars


def _sections(bench: Workbench, title: str) -> list[tuple[Action | QMenu, ...]]:
    return [entries for menu, entries in bench.sections if menu == title.replace("&", "")]


def _in_pairs(actions: list[QAction]) -> QWidget:
    """In one column, the tools would not all fit on a laptop's screen."""
    holder = QWidget()
    grid = QGridLayout(holder)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(2)
    for index, action in enumerate(actions):
        grid.addWidget(button := action_button(action), *divmod(index, 2))
        button.setIconSize(ICON_SIZE)
    grid.setColumnStretch(2, 1)
    return holder


def paint_icons(bench: Workbench) -> None:
    for name, entry in bench.entries.items():
        if entry.icon:
            bench.actions[name].setIcon(icon(entry.icon))
