"""The actions that belong to the window itself, and to no feature."""

from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version

from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from sketchdesk.ui.shell.manual import Manual
from sketchdesk.ui.shell.shortcuts import ShortcutsDialog
from sketchdesk.ui.widgets.theme import THEMES
from sketchdesk.ui.workbench import Action, Workbench, always

SIZE_STEP = 4  # of a slider's hundred


def add_first(bench: Workbench) -> None:
    """Those that come before the features' in their menus."""
    session = bench.session

    def escape() -> None:
        if not bench.canvas.abandon_drag() and not bench.canvas.tool.escape():
            session.escape()

    def name_steps() -> None:
        for name, label in (("undo", session.undo_label), ("redo", session.redo_label)):
            bench.actions[name].setText(f"{bench.entries[name].text} {label or ''}".strip())

    bench.add_section(
        "Edit",
        Action("undo", "&Undo", session.undo, "Ctrl+Z", "undo", enabled=lambda: session.undo_label, bar="top"),
        Action(
            "redo", "&Redo", session.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo", "", lambda: session.redo_label, bar="top"
        ),
        Action("escape", "D&eselect or Cancel", escape, "Esc; Ctrl+Shift+A", enabled=always),
    )
    session.changed.connect(name_steps)


def add_last(bench: Workbench, set_theme: Callable[[str], object], panels: QMenu) -> None:
    def resize_tool(steps: int) -> None:
        if size := bench.tools[bench.session.tool].size:
            size.bar.setValue(size.bar.value() + steps)
            bench.canvas.setCursor(bench.canvas.tool.cursor())

    def theme(name: str) -> Action:
        def is_chosen() -> bool:
            return bench.session.settings.theme == name

        return Action(f"theme_{name}", THEMES[name], partial(set_theme, name), enabled=always, checked=is_chosen)

    @cache
    def manual() -> Manual:
        return Manual(bench.window)

    def change_shortcuts() -> None:
        (dialog := ShortcutsDialog(bench)).exec()
        dialog.deleteLater()
        bench.session.settings.save()

    def about() -> None:
        text = "Crisp, editable line art from rough sketches.\nFile > Models shows each model's credits."
        QMessageBox.about(bench.window, "About SketchDesk", f"SketchDesk {version('sketchdesk')}\n\n{text}")

    bench.add_section("File", Action("quit", "&Quit", bench.window.close, "Ctrl+Q", enabled=always))
    bench.add_section(
        "Tools",
        Action("larger", "Lar&ger", partial(resize_tool, SIZE_STEP), "]"),
        Action("smaller", "S&maller", partial(resize_tool, -SIZE_STEP), "["),
    )
    bench.add_section("View", *map(theme, THEMES))
    bench.add_section("View", panels)
    bench.add_section(
        "Help",
        Action("manual", "&Manual", lambda: _raise(manual()), "F1", enabled=always),
        Action("shortcuts", "&Keyboard Shortcuts…", change_shortcuts, "Ctrl+/", enabled=always),
    )
    bench.add_section("Help", Action("about", "&About SketchDesk", about, enabled=always))


def _raise(window: QWidget) -> None:
    window.show()
    window.raise_()
    window.activateWindow()
