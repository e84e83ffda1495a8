"""Adds the pen, the eraser and reshaping."""

from sketchdesk.ui.features.draw.eraser import Eraser
from sketchdesk.ui.features.draw.options import EraserOptions, PenOptions
from sketchdesk.ui.features.draw.pen import Pen
from sketchdesk.ui.features.draw.reshape import Reshape
from sketchdesk.ui.widgets.controls import hint
from sketchdesk.ui.workbench import ToolEntry, Workbench


class Draw:
    def __init__(self, bench: Workbench) -> None:
        canvas, settings = bench.canvas, bench.session.settings
        self.pen_options, self.eraser_options = PenOptions(settings), EraserOptions(settings)
        pen = ToolEntry(Pen(canvas), self.pen_options.widget, self.pen_options.sliders["Size"])
        eraser = ToolEntry(Eraser(canvas), self.eraser_options.widget, self.eraser_options.size)
        reshape = ToolEntry(Reshape(canvas), hint("Pull on a line to bend it. Zoom in to move less of it."))
        canvas.standby.append(eraser.tool)
        bench.add_section(
            "Tools",
            bench.add_tool("pen", "&Pen", "B; P", "draw", "Draw", pen),
            bench.add_tool(
                "eraser", "&Eraser", "E", "eraser", "Erase. The back of a stylus does this in any tool", eraser
            ),
            bench.add_tool("reshape", "&Reshape", "A", "vector-curve", "Bend a line by pulling on it", reshape),
        )
