"""Loss curves. pyqtgraph is slow to load, so this module is imported only once there is something to plot."""

import pyqtgraph
from PySide6.QtWidgets import QVBoxLayout, QWidget

from sketchdesk.ui.widgets.theme import ACCENT
from sketchdesk_training.guided.history import Curves

COLOURS = {"Training": "#8a8e97", "Held out": ACCENT}
AXES = "#8a8e97"  # readable in both themes


class LossPlot(QWidget):
    def __init__(self) -> None:
        super().__init__(toolTip="The error at each step. Lower is better")
        self.setFixedHeight(150)
        plot = pyqtgraph.PlotWidget(background=None, enableMenu=False)
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.addLegend(offset=(-2, 1), labelTextColor=AXES, colCount=2)
        for side, title in (("left", "Error"), ("bottom", "Step")):
            plot.getAxis(side).enableAutoSIPrefix(False)
            plot.getAxis(side).setLabel(title)
            plot.getAxis(side).setPen(AXES)
            plot.getAxis(side).setTextPen(AXES)
        self.lines = {
            label: plot.plot(name=label, pen=pyqtgraph.mkPen(colour, width=2), antialias=True)
            for label, colour in COLOURS.items()
        }
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(plot)

    def show_curves(self, curves: Curves) -> None:
        for label, line in self.lines.items():
            steps = sorted(losses := curves.get(label, {}))
            line.setData(steps, [losses[step] for step in steps])
