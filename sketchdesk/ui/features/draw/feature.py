"""Adds the pen and its figures, the eraser, and the tools that repair lines."""

from sketchdesk.drawing import figures
from sketchdesk.drawing.repair import brushes
from sketchdesk.ui.canvas.tool import Tool
from sketchdesk.ui.features.draw.eraser import Eraser
from sketchdesk.ui.features.draw.figure import FigureTool
from sketchdesk.ui.features.draw.options import EraserOptions, PenOptions, RepairOptions
from sketchdesk.ui.features.draw.pen import Pen
from sketchdesk.ui.features.draw.points import Points
from sketchdesk.ui.features.draw.redraw import Redraw
from sketchdesk.ui.features.draw.repair_brush import RepairBrush
from sketchdesk.ui.features.draw.reshape import Reshape
from sketchdesk.ui.workbench import ToolEntry, Workbench

REPAIRS = {  # text, key, icon and tip
    "redraw": ("Re&draw", "D", "gesture", "Draw along part of a line to replace it"),
    "smooth": ("Sm&ooth", "W", "wave", "Brush the wobble out of lines"),
    "thicken": ("&Thicken", "T", "arrow-expand-vertical", "Brush to thicken lines. Shift thins"),
    "thin": ("Th&in", "Shift+T", "arrow-collapse-vertical", "Brush to thin lines. Shift thickens"),
    "reshape": ("&Reshape", "A", "gesture-swipe", "Pull on a line to bend it. Zoom in to move less of it"),
    "points": ("Co&ntrol Points", "N", "vector-curve", "Click a line to drag or add points. Ctrl+click removes one"),
}


class Draw:
    def __init__(self, bench: Workbench) -> None:
        self._bench, settings = bench, bench.session.settings
        self.pen_options, self.eraser_options = PenOptions(bench.session), EraserOptions(settings)
        self.repair_options = RepairOptions(settings)
        self._add_pens()
        self._add_repairs()
        bench.editor.models_changed.connect(self.pen_options.nibs.list_hands)
        bench.session.changed.connect(lambda: self.pen_options.sliders["Size"].show_in(*bench.session.width_unit))

    def _add_pens(self) -> None:
        bench, canvas = self._bench, self._bench.canvas
        pen, box, ellipse = (
            ToolEntry(tool, self.pen_options.widget, self.pen_options.sliders["Size"])
            for tool in (Pen(canvas), FigureTool(canvas, figures.rectangle), FigureTool(canvas, figures.ellipse))
        )
        eraser = ToolEntry(Eraser(canvas), self.eraser_options.widget, self.eraser_options.size)
        canvas.standby.append(eraser.tool)
        # fmt: off
        bench.add_section(
            "Tools",
            bench.add_tool("pen", "&Pen", "B; P", "draw", "Draw. Shift makes a straight line", pen),
            bench.add_tool("eraser", "&Eraser", "E", "eraser", "Erase. The back of a stylus does this in any tool",
                           eraser),
            bench.add_tool("box", "Re&ctangle", "U", "rectangle-outline",
                           "Draw a rectangle or a panel border. Shift makes a square", box),
            bench.add_tool("ellipse", "Ellipse", "O", "ellipse-outline", "Draw an ellipse. Shift makes a circle",
                           ellipse),
        )
        # fmt: on

    def _add_repairs(self) -> None:
        bench, canvas, options = self._bench, self._bench.canvas, self.repair_options
        smooth, thicken, thin = ("Smooth", brushes.smooth), ("Thicken", brushes.thicken), ("Thin", brushes.thin)
        tools: dict[str, Tool] = {
            "redraw": Redraw(canvas),
            "smooth": RepairBrush(canvas, smooth, smooth),
            "thicken": RepairBrush(canvas, thicken, thin),
            "thin": RepairBrush(canvas, thin, thicken),
            "reshape": Reshape(canvas),
            "points": Points(canvas),
        }
        entries = {
            name: ToolEntry(tool, options.widget, options.size if isinstance(tool, RepairBrush) else None)
            for name, tool in tools.items()
        }
        bench.add_section("Tools", *(bench.add_tool(name, *REPAIRS[name], entry) for name, entry in entries.items()))
        bench.tool_chosen.connect(
            lambda name: (
                options.show(bench.entries[name].tip, entries[name].size is not None) if name in tools else None
            )
        )
