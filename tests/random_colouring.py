"""The state machine's colouring, and its edits to the page and to whole layers."""

import numpy as np

from sketchdesk.drawing.colouring.layers import line_layers
from sketchdesk.drawing.ink import scaling
from sketchdesk.editor import layers, page, palette
from sketchdesk.editor.colouring import LASSO_FILLS

COLOUR_WEIGHTS = {
    "bucket": 4, "lasso_fill": 2, "flats": 1, "fill_rest": 1.5, "close_gaps": 1.5, "change_colour": 2.5,
    "change_page": 2.5, "change_whole_layers": 5, "merge": 3,
}  # fmt: skip
COLOURINGS = "Fill", "Flats", "Fill the Rest", "Replace Colour", "Change Swatch"
PAGE_EDITS = "Rotate Page", "Flip Page", "Crop", "Resize Page"
LAYER_EDITS = "Merge Layers", "Duplicate Layer", "Lock Layer", "Mark as Draft", "Move Whole"
COLOURS = "#d9433b", "#2f4f9e", "#ffffff"


class Colours:
    @property
    def colouring(self):
        self.editor.colouring.choose(self.random.choice(COLOURS))
        return self.editor.colouring

    def loop(self):
        return self.place() + self.random.uniform(8, 60) * np.array([(-1, -1), (1, -1), (1, 1), (-1, 0.5)])

    def bucket(self):
        colouring, path = self.colouring, np.array(self.path()[: self.random.choice([1, 2])])
        colouring.fill(path, start=colouring.start_at(complex(*path[0])))

    def lasso_fill(self):
        self.drag(lambda: self.colouring.fill_lasso(self.loop(), self.random.choice(list(LASSO_FILLS))))

    def flats(self):
        self.colouring.make_flats()

    def fill_rest(self):
        self.flats()
        self.bucket()
        self.colouring.fill_rest()

    def close_gaps(self):
        self.colouring.close_gaps()

    def change_colour(self):
        if self.random.random() < 0.5:
            self.colouring.replace_colour(complex(*self.place()))
        elif swatches := self.session.document.palette:
            palette.change(self.session, self.random.choice(swatches), self.random.choice(COLOURS))

    def change_page(self):
        session, size = self.session, self.session.document.size
        changes = [
            lambda: page.rotate(session, self.random.choice([90, 180, -4])),
            lambda: page.flip(session, self.random.random() < 0.5),
            lambda: page.crop(session, np.add((0, 0, *size), [self.random.randint(-8, 8) for _ in range(4)])),
            lambda: page.resize(session, (150, 130), 300, self.random.random() < 0.5),
        ]
        self.random.choice(changes)()

    def merge(self):
        """Mostly two layers that can be merged."""
        session, lines = self.session, line_layers(self.session.document)
        if len(lines) > 1 and self.random.random() < 0.8:
            first, second = self.random.sample(lines, 2)
            session.activate(first.id, [second.id])
        if len(layers.layers_to_merge(session)) > 1:
            layers.merge(session)

    def change_whole_layers(self):
        session = self.session
        if not session.layer:
            return
        ids = [layer.id for layer in session.document.layers]
        changes = [
            lambda: len(ids) < 8 and layers.duplicate(session),
            lambda: layers.set_locked(session, not session.layer.locked and self.random.random() < 0.6),
            lambda: layers.set_draft(session, not session.layer.draft),
            lambda: session.activate(self.random.choice(ids), [self.random.choice(ids)]),
            lambda: page.move_layers(session, frozenset([session.layer.id]), scaling(1, 1, (3, -2)), "Move Whole"),
        ]
        self.random.choice(changes)()


class ColoursAtTheWindow(Colours):
    def bucket(self):
        self.editor.colouring.choose(self.random.choice(COLOURS))
        self.use("bucket", self.path())

    def lasso_fill(self):
        self.session.settings.lasso_fill = self.random.choice(list(LASSO_FILLS))
        self.use("lasso_fill", self.loop())

    def flats(self):
        self.trigger("flats")

    def close_gaps(self):
        self.use("gaps", [self.place()])
