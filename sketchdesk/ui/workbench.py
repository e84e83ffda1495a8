"""What a feature is given, and where it puts its actions, tools and panels for the shell to lay out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from sketchdesk.editor.editor import Editor
from sketchdesk.editor.events import Event
from sketchdesk.editor.session import Selection
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.canvas.tool import Tool
from sketchdesk.ui.widgets.controls import Slider

Test = Callable[[], object]
# The last is not shown.
MenuName = Literal["File", "Edit", "Tools", "Clean", "Colour", "Page", "Layer", "View", "Help", ""]


def always() -> bool:
    return True


@dataclass(frozen=True)
class Action:
    """Menus, toolbars, buttons and shortcuts are all made from this."""

    name: str
    text: str
    run: Callable[[], object]
    keys: str = ""  # alternatives are parted by "; "
    icon: str = ""
    tip: str = ""
    enabled: Test | None = None  # by default, whenever there is a page
    checked: Test | None = None
    bar: Literal["", "top", "tools"] = ""

    @property
    def plain_text(self) -> str:
        return self.text.replace("&", "").removesuffix("…")


@dataclass(frozen=True)
class ToolEntry:
    tool: Tool
    options: QWidget  # shown in the top bar while the tool is in use
    size: Slider | None = None  # what [ and ] move
    keeps_selection: bool = False


class Workbench:
    def __init__(self, window: QMainWindow, editor: Editor) -> None:
        self.window, self.editor, self.session = window, editor, editor.session
        self.canvas = Canvas(editor.session)
        self.entries: dict[str, Action] = {}
        self.actions: dict[str, QAction] = {}
        self.sections: list[tuple[MenuName, tuple[Action | QMenu, ...]]] = []
        self.tools: dict[str, ToolEntry] = {}
        self.tabs: dict[str, QWidget] = {}
        self.docks: dict[str, QWidget] = {}
        self.beside_canvas: list[QWidget] = []
        self.start_page: QWidget | None = None  # in the canvas's place, until there is a page

        self.started = Event[[]]()  # the window is on the screen
        self.closed = Event[[]]()  # and every job has stopped
        self.theme_changed = Event[[]]()
        self.tool_chosen = Event[[str]]()

    def add_section(self, menu: MenuName, *entries: Action | QMenu) -> None:
        """Entries that stand together in a menu, between separators."""
        self.sections.append((menu, entries))
        for entry in entries:
            if isinstance(entry, Action):
                self.entries[entry.name], self.actions[entry.name] = entry, self._qt_action(entry)

    def add_tool(
        self, name: str, text: str, keys: str, icon: str, tip: str, entry: ToolEntry, enabled: Test | None = None
    ) -> Action:
        """Returns the action that chooses the tool, for `add_section`."""
        self.tools[name] = entry
        action = Action(name, text, lambda: self.use_tool(name), keys, icon, tip, enabled, bar="tools")
        return replace(action, checked=lambda: self.session.tool == name)

    def use_tool(self, name: str) -> None:
        entry = self.tools[name]
        self.canvas.use(entry.tool)
        if not entry.keeps_selection:
            self.session.select(Selection())
        self.session.use_tool(name)
        self.tool_chosen.emit(name)

    def refresh_actions(self) -> None:
        for name, entry in self.entries.items():
            self.actions[name].setEnabled(bool(entry.enabled()) if entry.enabled else self.session.has_page)
            if entry.checked:
                self.actions[name].setChecked(bool(entry.checked()))

    def set_keys(self, name: str, keys: list[QKeySequence]) -> None:
        settings = self.session.settings
        others = (each for each in settings.shortcuts if each.partition("=")[0] != name)
        settings.shortcuts = [*others, f"{name}={QKeySequence.listToString(keys)}"]
        self.bind_keys()

    def bind_keys(self) -> None:
        """The user's choices come before the defaults, and later ones before earlier. No key has two commands."""
        chosen = dict(each.partition("=")[::2] for each in self.session.settings.shortcuts)
        taken: list[QKeySequence] = []
        for name in dict.fromkeys([*reversed(chosen), *self.entries]):
            if entry := self.entries.get(name):
                keys = [each for each in _sequences(chosen.get(name, entry.keys)) if each not in taken]
                _bind(self.actions[name], entry, keys)
                taken += keys

    def _qt_action(self, entry: Action) -> QAction:
        def run() -> None:
            entry.run()
            self.refresh_actions()

        action = QAction(entry.text, self.window, checkable=entry.checked is not None)
        _bind(action, entry, _sequences(entry.keys))
        action.triggered.connect(run)
        self.window.addAction(action)
        return action


def _sequences(keys: str) -> list[QKeySequence]:
    return [each for each in QKeySequence.listFromString(keys) if each.toString()]


def _bind(action: QAction, entry: Action, keys: list[QKeySequence]) -> None:
    action.setShortcuts(keys)
    shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip((entry.tip or entry.plain_text) + (f" ({shown})" if shown else ""))


Feature = Callable[[Workbench], object]  # a class, which adds its parts to the workbench as it is made
