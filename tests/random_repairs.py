"""The state machine's line repairs, for the editor alone and for the window."""

import numpy as np

from helpers import stroke
from sketchdesk.drawing import figures
from sketchdesk.drawing.ink import Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.repair import brushes, control_points
from sketchdesk.drawing.repair.joints import followers
from sketchdesk.editor import marks, repairing

REPAIR_WEIGHTS = {"draw_figure": 2, "redraw": 3, "repair_brush": 4, "move_point": 2, "pull": 2}
REPAIRS = "Redraw", "Smooth", "Thicken", "Thin", "Add Point"


class Repairs:
    def line(self):
        layer = self.session.stroke_layer
        lines = [mark for mark in layer.marks if isinstance(mark, Stroke)] if layer else []
        return self.random.choice(lines) if lines else None

    def along(self, line):
        points = centre_lines([line]).resampled(2).points[:, :2]
        points = points[self.random.randrange(len(points) // 2) :][: self.random.randrange(8, 30)]
        return points + np.sin(np.linspace(0, np.pi, len(points)))[:, None] * self.random.uniform(-6, 6)

    def draw_figure(self):
        corner, opposite = np.array(self.path()) @ [1, 1j]
        figure = self.random.choice([figures.line, figures.rectangle, figures.ellipse])(corner, opposite)
        new = figures.inked(figure, self.session.settings.pen, stroke([(0, 0), (9, 9)]).samples)
        self.drag(lambda: marks.draw(self.session, (new,)))

    def redraw(self):
        if line := self.line():
            self.drag(lambda: repairing.redraw(self.session, stroke(self.along(line)), 6))

    def repair_brush(self):
        label = self.random.choice(["Smooth", "Thicken", "Thin"])

        def brush():
            if layer := self.session.stroke_layer:
                brushing = brushes.Brushing(layer, 10, getattr(brushes, label.lower()))
                for place in self.path():
                    brushing.move_to(complex(*place), 0.6)
                repairing.swap(self.session, brushing.finished(True), label)

        self.drag(brush)

    def move_point(self):
        if line := self.line():
            more, index = control_points.with_knot(line, complex(*self.place()))
            new, move = control_points.with_point_moved(more, index, complex(*more.controls[index, :2]) + 5j)
            move = type(move)(line, move.before, move.after)
            repairing.swap(self.session, {line: new} | followers(self.session.layer, [move]), "Add Point")

    def pull(self):
        if line := self.line():
            held = complex(*self.along(line)[0])
            repairing.swap(
                self.session, repairing.bending(self.session.layer, line, held, held + 6, 25, True), "Reshape"
            )


class RepairsAtTheWindow(Repairs):
    def draw_figure(self):
        self.use(self.random.choice(["box", "ellipse"]), self.path())

    def redraw(self):
        if line := self.line():
            self.use("redraw", self.along(line))

    def repair_brush(self):
        self.use(self.random.choice(["smooth", "thicken", "thin"]), self.path())

    def move_point(self):
        self.use("points", [place := self.place()])
        self.use("points", [place, place + 5])

    def pull(self):
        self.use("reshape", self.path())
