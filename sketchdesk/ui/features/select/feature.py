"""Adds the two selecting tools, and the commands that act on a selection."""

from functools import partial

from PySide6.QtCore import Qt

from sketchdesk.editor import marks
from sketchdesk.ui.features.select.tool import SelectTool
from sketchdesk.ui.widgets.controls import action_button, row
from sketchdesk.ui.workbench import Action, ToolEntry, Workbench

THICKER = 1.25


class Select:
    def __init__(self, bench: Workbench) -> None:
        self._bench, session = bench, bench.session

        def has_marks() -> bool:
            return bool(session.selection.marks)

        # fmt: off
        bench.add_section(
            "Edit",
            Action("select_all", "Select &All", partial(marks.select_all, session), "Ctrl+A"),
            Action("transform_layer", "Trans&form Layer", partial(marks.select_layers, session), "Ctrl+T",
                   tip="Move, scale or rotate the chosen layers, pictures too",
                   enabled=lambda: any(layer.picture or layer.marks for layer in session.layers)),
            Action("delete", "&Delete", partial(marks.delete, session), "Del; Backspace", "delete-outline",
                   enabled=has_marks),
        )
        bench.add_section(
            "Edit",
            Action("thicker", "T&hicker", partial(marks.thicken, session, THICKER), "Ctrl+]", "plus-thick",
                   "Make the selected lines thicker", has_marks),
            Action("thinner", "Thi&nner", partial(marks.thicken, session, 1 / THICKER), "Ctrl+[", "minus",
                   "Make the selected lines thinner", has_marks),
            Action("join", "&Join", partial(marks.join, session), "Ctrl+J", "vector-link",
                   "Join two selected lines, or close one", partial(marks.can_join, session)),
            Action("flip", "F&lip", partial(marks.flip, session), "", "flip-horizontal",
                   "Flip the selection from left to right", lambda: session.selection.has_handles),
            Action("recolour", "Rec&olour", partial(marks.recolour, session), "", "palette-outline",
                   "Give selected lines the pen's colour, and fills the bucket's", has_marks),
        )
        # fmt: on
        names, style = (
            ("thicker", "thinner", "join", "flip", "recolour", "delete"),
            Qt.ToolButtonStyle.ToolButtonTextBesideIcon,
        )
        options = row(*(action_button(bench.actions[name], style) for name in names), None)
        box, lasso = (
            ToolEntry(SelectTool(bench.canvas, each), options, keeps_selection=True) for each in (False, True)
        )
        purpose = "to move, scale, rotate or clean"
        bench.add_section(
            "Tools",
            bench.add_tool("rectangle", "&Select", "S", "select-drag", f"Select with a rectangle, {purpose}", box),
            bench.add_tool("lasso", "&Lasso", "L", "lasso", f"Select with a loop, {purpose}", lasso),
        )
        session.changed.connect(self._take_up_selection)

    def _take_up_selection(self) -> None:
        """After a paste, an import, or Select All."""
        session = self._bench.session
        if session.selection.has_handles and not self._bench.tools[session.tool].keeps_selection:
            self._bench.use_tool("rectangle")
