"""Adds the Clean menu, its tools and its panel."""

from functools import cached_property

from PySide6.QtCore import QTimer

from sketchdesk.ui.features.clean.batch import BatchDialog
from sketchdesk.ui.features.clean.brush import Brush, BrushKind
from sketchdesk.ui.features.clean.corners import Corners
from sketchdesk.ui.features.clean.left_out import LeftOut
from sketchdesk.ui.features.clean.panel import CleanPanel
from sketchdesk.ui.features.clean.wipe import Wipe
from sketchdesk.ui.widgets.controls import Slider, bound_to, button, hint, labelled, row
from sketchdesk.ui.workbench import Action, ToolEntry, Workbench, always

WARM_UP_DELAY = 150  # milliseconds, in which the window paints itself before torch starts to load
BRUSHES: dict[BrushKind, tuple[str, str, str, str]] = {  # text, key, icon and tip
    "keep": ("&Keep", "K", "plus-circle-outline", "Brush along a missing line to bring it back"),
    "remove": ("&Remove", "R", "minus-circle-outline", "Brush along a line to drop it"),
    "connect": ("Co&nnect", "J", "transit-connection-horizontal", "Brush across a gap to join the lines"),
}


class Clean:
    def __init__(self, bench: Workbench) -> None:
        self._bench, cleaning = bench, bench.editor.cleaning
        self.wipe = wipe = Wipe(bench.canvas)
        self.corners = Corners(bench.canvas, bench.editor.straightening, lambda: bench.use_tool("hand"))
        # fmt: off
        bench.add_section(
            "Clean",
            Action("clean", "&Clean", cleaning.clean, "Ctrl+Return", "auto-fix",
                   "Turn the active scan or pen layer into ink"),
            Action("compare", "C&ompare", wipe.toggle, "C", "compare", "Wipe between before and after",
                   checked=lambda: wipe.is_on),
        )
        bench.add_section(
            "Clean",
            *self._brushes(),
            Action("clear_corrections", "C&lear Corrections", cleaning.clear_corrections,
                   enabled=lambda: cleaning.has_corrections),
        )
        bench.add_section(
            "Clean",
            self._straighten(),
            Action("batch", "Clean &Many Pages…", lambda: self.batch.offer(), "Ctrl+B", "folder-multiple-image",
                   enabled=always),
        )
        # fmt: on
        self.left_out = LeftOut(bench.editor, bench.canvas)
        bench.tabs["Clean"] = self.panel = CleanPanel(bench.session, cleaning, bench.actions, self.left_out)
        bench.editor.extras.straightening_asked.connect(lambda: bench.use_tool("corners"))
        bench.editor.models_changed.connect(self.panel.list_models)
        bench.started.connect(lambda: QTimer.singleShot(WARM_UP_DELAY, bench.window, lambda: cleaning.warm_up()))

    @cached_property
    def batch(self) -> BatchDialog:
        return BatchDialog(self._bench.session, self._bench.editor.cleaning, self._bench.window)

    def _brushes(self) -> list[Action]:
        bench, tip = self._bench, hint("")
        size = bound_to(bench.session.settings, "brush_size", Slider("Size on the screen ( [ and ] )", 4, 120))
        options = row(*labelled({"Size": size}), tip, None)
        bench.tool_chosen.connect(lambda name: tip.setText(bench.entries[name].tip if name in BRUSHES else ""))
        return [
            bench.add_tool(
                kind, *words, ToolEntry(Brush(bench.canvas, kind, bench.editor.cleaning.correct), options, size)
            )
            for kind, words in BRUSHES.items()
        ]

    def _straighten(self) -> Action:
        bench, session = self._bench, self._bench.session
        apply = Action("apply_corners", "Straighten", self.corners.apply, enabled=lambda: session.tool == "corners")
        bench.add_section("", apply)
        bench.tool_chosen.connect(lambda name: self.corners.find_page() if name == "corners" else None)
        straighten = button("Straighten", bench.actions["apply_corners"].trigger, primary=True)
        return bench.add_tool(
            "corners",
            "&Straighten the Photo",
            "",
            "perspective-less",
            "Find the page in a photo, and crop to it",
            ToolEntry(self.corners, row(straighten, hint("Drag the corners onto those of the page."), None)),
            lambda: any(layer.picture for layer in session.document.layers),
        )
