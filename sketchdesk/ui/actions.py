"""The one table from which menus, toolbars and shortcuts are made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from sketchdesk.ui import clipboard, editing
from sketchdesk.ui.canvas.canvas import degrees
from sketchdesk.ui.theme import THEMES
from sketchdesk_resources import SAMPLE_PAGE

if TYPE_CHECKING:
    from sketchdesk.ui.window import Window

Question = Callable[["Window"], object]


def always(window: "Window") -> bool:
    return True


def has_page(window: "Window") -> bool:
    return window.desk.has_page


def has_selection(window: "Window") -> bool:
    return bool(window.desk.selection.marks)


@dataclass(frozen=True)
class Action:
    name: str
    text: str
    run: Question
    keys: str = ""  # alternatives are parted by "; "
    icon: str = ""
    tip: str = ""
    enabled: Question = has_page
    checked: Question | None = None
    bar: str = ""  # "top" or "tools"


def tool(
    name: str, text: str, keys: str, icon: str, tip: str, enabled: Question = has_page, bar: str = "tools"
) -> Action:
    return Action(name, text, lambda w: w.use_tool(name), keys, icon, tip, enabled, lambda w: w.tool_name == name, bar)


def theme(name: str) -> Action:
    return Action(
        f"theme_{name}",
        THEMES[name],
        lambda w: w.set_theme(name),
        enabled=always,
        checked=lambda w: w.desk.settings.theme == name,
    )


# None is a separator, and a string is a submenu that the window fills. The menu "" is not shown.
# fmt: off
MENUS: dict[str, list[Action | str | None]] = {
    "&File": [
        Action("new", "&New Page…", lambda w: w.files.new(), "Ctrl+N", "file-plus-outline", enabled=always, bar="top"),
        Action("open", "&Open…", lambda w: w.files.choose_and_open(), "Ctrl+O", "folder-open-outline",
               "Open a scan, a photo or a drawing", always, bar="top"),
        "Open &Recent",
        Action("sample", "Open the Sa&mple", lambda w: w.files.open(SAMPLE_PAGE, remember=False), enabled=always),
        Action("import", "&Import as a Layer…", lambda w: w.files.choose_and_import(), "Ctrl+I", "image-plus"),
        None,
        Action("save", "&Save", lambda w: w.files.save(), "Ctrl+S", "content-save-outline",
               "Save the drawing with all its layers", bar="top"),
        Action("save_as", "Save &As…", lambda w: w.files.save_as(), "Ctrl+Shift+S"),
        Action("export", "&Export…", lambda w: w.files.export(), "Ctrl+E", "export-variant",
               "Export the line art as PNG, SVG, PDF and more", bar="top"),
        None,
        Action("models", "Mo&dels…", lambda w: w.models.offer(), enabled=always),
        None,
        Action("quit", "&Quit", lambda w: w.close(), "Ctrl+Q", enabled=always),
    ],
    "&Edit": [
        Action("undo", "&Undo", lambda w: w.desk.undo(), "Ctrl+Z", "undo", "", lambda w: w.desk.history.undo_label,
               bar="top"),
        Action("redo", "&Redo", lambda w: w.desk.redo(), "Ctrl+Shift+Z; Ctrl+Y", "redo", "",
               lambda w: w.desk.history.redo_label, bar="top"),
        None,
        Action("cut", "Cu&t", lambda w: clipboard.cut(w.desk, w.files), "Ctrl+X",
               "content-cut", enabled=has_selection),
        Action("copy", "&Copy", lambda w: clipboard.copy(w.desk, w.files), "Ctrl+C", "content-copy",
               "Copy the selection, or all the line art"),
        Action("paste", "&Paste", lambda w: w.take(QGuiApplication.clipboard().mimeData()), "Ctrl+V", "content-paste",
               enabled=always),
        Action("delete", "&Delete", lambda w: editing.delete(w.desk), "Del; Backspace", "delete-outline",
               enabled=has_selection),
        None,
        Action("select_all", "Select &All", lambda w: editing.select_all(w.desk), "Ctrl+A"),
        Action("escape", "D&eselect or Cancel", lambda w: w.escape(), "Esc; Ctrl+Shift+A", enabled=always),
        None,
        Action("thicker", "T&hicker", lambda w: editing.thicken(w.desk, 1.25), "Ctrl+]", "plus-thick",
               "Make the selected lines thicker", has_selection),
        Action("thinner", "Thi&nner", lambda w: editing.thicken(w.desk, 0.8), "Ctrl+[", "minus",
               "Make the selected lines thinner", has_selection),
        Action("join", "&Join", lambda w: editing.join(w.desk), "Ctrl+J", "vector-link",
               "Join two selected lines, or close one", lambda w: editing.can_join(w.desk)),
        Action("recolour", "Rec&olour", lambda w: editing.recolour(w.desk), "", "palette-outline",
               "Give the selected lines the pen's colour", has_selection),
    ],
    "&Tools": [
        tool("pen", "&Pen", "B; P", "draw", "Draw"),
        tool("eraser", "&Eraser", "E", "eraser", "Erase. The back of a stylus does this in any tool"),
        tool("rectangle", "&Select", "S", "select-drag", "Select with a rectangle, to move, scale, rotate or clean"),
        tool("lasso", "&Lasso", "L", "lasso", "Select with a loop, to move, scale, rotate or clean"),
        tool("reshape", "&Reshape", "A", "vector-curve", "Bend a line by pulling on it"),
        tool("hand", "&Hand", "H", "hand-back-right-outline", "Move the view"),
        None,
        Action("larger", "Lar&ger", lambda w: w.resize_tool(4), "]"),
        Action("smaller", "S&maller", lambda w: w.resize_tool(-4), "["),
    ],
    "&Clean": [
        Action("clean", "&Clean", lambda w: w.cleaner.clean(), "Ctrl+Return", "auto-fix",
               "Turn the active scan or pen layer into ink"),
        Action("compare", "C&ompare", lambda w: w.canvas.wipe.toggle(), "C", "compare",
               "Wipe between before and after", checked=lambda w: w.canvas.wipe.is_on),
        None,
        tool("keep", "&Keep", "K", "plus-circle-outline", "Brush along a missing line to bring it back"),
        tool("remove", "&Remove", "R", "minus-circle-outline", "Brush along a line to drop it"),
        tool("connect", "Co&nnect", "J", "transit-connection-horizontal", "Brush across a gap to join the lines"),
        Action("clear_corrections", "C&lear Corrections", lambda w: w.cleaner.clear_corrections(),
               enabled=lambda w: (ink := w.cleaner.ink_layer) and ink.cleaning and ink.cleaning.corrections),
        None,
        tool("corners", "&Straighten the Photo", "", "perspective-less", "Find the page in a photo, and crop to it",
             lambda w: any(layer.picture for layer in w.desk.document.layers)),
        Action("batch", "Clean &Many Pages…", lambda w: w.batch.offer(), "Ctrl+B", "folder-multiple-image",
               enabled=always),
    ],
    "&Layer": [
        Action("new_layer", "&New Layer", lambda w: editing.add_layer(w.desk), "Ctrl+Shift+N", "plus"),
        Action("rename_layer", "&Rename Layer", lambda w: w.layers.rename(), "F2", enabled=lambda w: w.desk.layer),
        Action("raise_layer", "Move Layer &Up", lambda w: editing.move_layer(w.desk, 1), "Ctrl+PgUp", "arrow-up",
               enabled=lambda w: editing.can_move_layer(w.desk, 1)),
        Action("lower_layer", "Move Layer &Down", lambda w: editing.move_layer(w.desk, -1), "Ctrl+PgDown",
               "arrow-down", enabled=lambda w: editing.can_move_layer(w.desk, -1)),
        Action("delete_layer", "D&elete Layer", lambda w: editing.delete_layer(w.desk), "", "delete-outline",
               enabled=lambda w: w.desk.layer),
    ],
    "&View": [
        Action("zoom_in", "Zoom &In", lambda w: w.canvas.turn(2**0.5), "Ctrl++; Ctrl+=; +; =", "magnify-plus-outline"),
        Action("zoom_out", "Zoom &Out", lambda w: w.canvas.turn(2**-0.5), "Ctrl+-; -", "magnify-minus-outline"),
        Action("fit", "&Fit the Page", lambda w: w.canvas.fit(), "Ctrl+0", "fit-to-screen-outline", bar="top"),
        Action("actual_size", "&Actual Pixels",
               lambda w: w.canvas.turn(1 / w.canvas.view.zoom / w.canvas.devicePixelRatioF()), "Ctrl+1"),
        None,
        Action("rotate_left", "Rotate &Left", lambda w: w.canvas.turn(degrees(-15)), "4", "rotate-left"),
        Action("upright", "&Upright", lambda w: w.canvas.turn(w.canvas.view.zoom / w.canvas.view.turn), "5"),
        Action("rotate_right", "Rotate &Right", lambda w: w.canvas.turn(degrees(15)), "6", "rotate-right"),
        Action("mirror", "&Mirror", lambda w: w.canvas.set_view(w.canvas.view.flipped(w.canvas.middle)), "M",
               "flip-horizontal", "Mirror the view", checked=lambda w: w.canvas.view.mirrored, bar="top"),
        None,
        *map(theme, THEMES),
        None,
        "&Panels",
    ],
    "&Help": [Action("about", "&About SketchDesk", lambda w: w.about(), enabled=always)],
    "": [
        Action("blank", "Draw on a Blank Page", lambda w: w.start_blank_page(), enabled=always),
        Action("apply_corners", "Straighten", lambda w: w.straighten(), "Return",
               enabled=lambda w: w.tool_name == "corners"),
    ],
}
# fmt: on
ACTIONS = {entry.name: entry for entries in MENUS.values() for entry in entries if isinstance(entry, Action)}
