"""A seeded state machine: random edits, jobs, undos, saves and recoveries, checked against its own record of the work.

SKETCHDESK_ACTIONS sets the length of a run, and SKETCHDESK_SEED its first seed.
"""

import random
import zipfile
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import shapely
from PIL import Image

from headless import Headless
from helpers import pencil_page, plain
from random_colouring import COLOUR_WEIGHTS, COLOURINGS, PAGE_EDITS, Colours
from random_repairs import REPAIR_WEIGHTS, Repairs
from sketchdesk.drawing import compose, shapes
from sketchdesk.drawing.document import Document
from sketchdesk.drawing.ink import Stroke, scaling
from sketchdesk.drawing.reshaping import bent
from sketchdesk.editor import layers, marks
from sketchdesk.formats.openraster import read_document
from sketchdesk.formats.raster import flattened

SIZE = 160, 120
SCAN = [
    [(15, 25), (145, 30)],
    [(15, 60), (70, 60)],
    [(90, 60), (145, 60)],
    [(80, 10), (75, 110)],
    [(20, 95), (140, 85)],
]
BRUSHES = "Keep", "Remove", "Connect"
BY_JOBS = "Clean", "Line Width", "Clear Corrections", "Straighten", "Apply Translation", "Import", *BRUSHES
OPTIONS = {
    "simplify": (0.2, 0.5),
    "line_width": (None, 2.0, 5.0),
    "weight": ("natural", "uniform"),
    "gaps": (0.0, 0.3, 1.0),
    "underdrawing": ("keep", "layer"),
}
WEIGHTS = {
    "draw": 14, "erase": 7, "select": 5, "change_selection": 7, "reshape": 3, "change_layers": 6, "escape": 3,
    "clean": 7, "slide": 7, "brush": 6, "clear_corrections": 1, "straighten": 0.7, "translate": 1.5, "import_scan": 0.5,
    "undo": 6, "redo": 3, "undo_all": 1, "let_a_job_run": 45, "save": 2, "export": 1.5, "reopen": 0.8, "autosave": 2,
    "die_and_recover": 0.8,
}  # fmt: skip


def path_key(mark):
    """Stays the same when a mark is saved and read, or given another width."""
    return (mark.controls if isinstance(mark, Stroke) else mark.rings[0])[:, :2].astype(float).tobytes()


def keys_of(document):
    return {(layer.id, path_key(mark)): mark for layer in document.layers for mark in layer.marks}


@dataclass(frozen=True)
class Work:
    """What the artist has done, up to one state of the document. It is kept apart from the product's own record."""

    own: frozenset = frozenset()  # keys of the marks that came from their hand
    erased: tuple = ()  # a layer's id, and an area of it


class RandomArtist(Repairs, Colours):
    weights = WEIGHTS | REPAIR_WEIGHTS | COLOUR_WEIGHTS

    def __init__(self, seed, folder):
        self.random, self.folder, self.counts = random.Random(seed), folder, Counter()
        self.scan, self.file = folder / "scan.png", folder / "work.ora"
        Image.fromarray(pencil_page(SCAN, SIZE, 180)).save(self.scan)
        self.work = {}  # for each state that the document has been in
        self.marked = set()  # the ids of layers that are drafts, or not, by the artist's choice
        self.erasing = self.discarded = None
        self.start()
        if seed % 2:
            self.editor.opening.open(self.scan)
        else:
            self.editor.opening.new(Document(SIZE))
        while not self.session.has_page:
            self.let_a_job_run()

    def start(self):
        self.driver = Headless()
        self.driver.ask = self.ask
        self.watch(self.driver.editor)

    def watch(self, editor):
        self.editor, self.session = editor, editor.session
        self.last = self.last_saved = self.session.document
        self.session.closing.connect(self.check_closing)
        self.history = self.session.history
        self.session.changed.connect(self.check_change)
        for queue in self.session.queues:
            queue.failed.connect(self.check_failure)

    def run(self, actions):
        for name in self.random.choices(list(self.weights), list(self.weights.values()), k=actions):
            getattr(self, name)()
        self.undo_all()
        assert self.scan.exists() and Image.open(self.scan).mode == "L"
        return self.counts

    # The checks

    def check_failure(self, label, cause):
        assert cause.startswith(("Nothing was exported", "The layers were not merged", "The page has changed")), cause

    def check_closing(self):
        session = self.session
        if session.has_page and (session.is_modified or session.document is not self.last_saved):
            assert session.document is self.discarded, "work was dropped unasked"

    def note_opening(self):
        self.history = self.session.history
        self.first = self.last = self.last_saved = document = self.session.document
        ids, whole = [layer.id for layer in document.layers], plain(document)
        known = (
            each for each in reversed(self.work) if [layer.id for layer in each.layers] == ids and plain(each) == whole
        )
        self.work[document] = self.work[earlier] if (earlier := next(known, None)) else Work()
        assert earlier or not keys_of(document), "what was opened is no state that the drawing was ever in"

    def check_change(self):
        if self.session.history is not self.history:
            self.note_opening()
        session, before, after = self.session, self.last, self.session.document
        if session.saved and session.saved is not self.last_saved:
            self.last_saved = session.saved
            self.counts["saves"] += 1
        self.last = after
        assert set(session.selection.marks) <= {mark for layer in session.layers for mark in layer.marks}
        if not session.has_page or after in self.work:
            return
        label = session.history.undo_label
        self.counts[label] += 1
        checks = {
            **dict.fromkeys(BY_JOBS, self.after_job),
            **dict.fromkeys(COLOURINGS, self.after_colouring),
            **dict.fromkeys((*PAGE_EDITS, "Move Whole"), self.after_moving),
            **dict.fromkeys(("Merge Layers", "Duplicate Layer"), self.after_regrouping),
        }
        self.work[after] = checks.get(label, self.after_hand)(label, before, after)
        if label not in (*PAGE_EDITS, "Straighten"):
            for layer in before.layers:
                assert not layer.locked or after.find(layer.id).contents == layer.contents, "a locked layer changed"
        if label.startswith("Mark as"):
            self.marked |= {a.id for a, b in self.pairs(before, after) if a.draft != b.draft}
        for layer in after.layers:
            is_rough = bool(layer.picture or after.inks_of(layer.id))
            assert layer.draft == is_rough or (layer.id in self.marked and not layer.picture), "only roughs are drafts"

    def after_colouring(self, label, before, after):
        lines = [[layer for layer in each.layers if layer.kind != "colour"] for each in (before, after)]
        assert lines[0] == lines[1], "colouring changed the lines"
        return replace(self.work[before], own=self.work[before].own & keys_of(after).keys())

    def after_moving(self, label, before, after):
        """Marks keep their order, but for those that a resize trims to the page."""
        own, moved = self.work[before].own, set()
        assert [layer.id for layer in before.layers] == [layer.id for layer in after.layers]
        for a, b in self.pairs(before, after):
            if label == "Resize Page" and (a.bounds != a.bounds.clip(0, before.size * 2)).any():
                continue
            pairs = zip(a.marks, b.marks, strict=True)
            moved |= {(b.id, path_key(new)) for old, new in pairs if (a.id, path_key(old)) in own}
        return Work(frozenset(moved))

    def after_regrouping(self, label, before, after):
        work, old, new = self.work[before], keys_of(before), keys_of(after)
        assert {path for _, path in old} == {path for _, path in new}, "a mark was lost or changed"
        if label == "Duplicate Layer":
            self.marked |= {layer.id for layer in after.layers if not before.find(layer.id)}
            return work
        self.marked |= {b.id for a, b in self.pairs(before, after) if before.inks_of(a.id) != after.inks_of(a.id)}
        return replace(work, own=(work.own & new.keys()) | (new.keys() - old.keys()))

    def after_hand(self, label, before, after):
        work, old, new = self.work[before], keys_of(before), keys_of(after)
        added = new.keys() - old.keys()
        if label == "Draw":
            ((layer_id, _),) = added
            assert after.finished().find(layer_id) or layer_id in self.marked
        erased = (*work.erased, self.erasing) if label == "Erase" and self.erasing else work.erased
        return Work((work.own & new.keys()) | added, erased)

    def after_job(self, label, before, after):
        work, old, new = self.work[before], keys_of(before), keys_of(after)
        if before.size != after.size or any(a.picture is not b.picture for a, b in self.pairs(before, after)):
            assert label == "Straighten"
            moved = {
                (a.id, path_key(mark)): (b.id, path_key(other))
                for a, b in self.pairs(before, after)
                for mark, other in zip(a.marks, b.marks, strict=True)
            }
            return Work(frozenset(moved[key] for key in work.own))
        own, erased = set(), () if label in ("Keep", "Connect") else work.erased
        for key in work.own:
            own |= self.whereabouts(key, label, before, after, old, new)
        for layer_id, area in erased:
            if (layer := after.find(layer_id)) and layer.cleaning:
                found = [mark for mark in layer.marks if (layer_id, path_key(mark)) not in own]
                assert not shapely.intersects(shapes.shapes_of(found), area).any(), "erased ink came back"
        return Work(frozenset(own), erased)

    def whereabouts(self, key, label, before, after, old, new):
        """Where a job may have left a mark of the artist's."""
        layer, mark = after.find(key[0]), old[key]
        rough = after.find(layer.cleaning.source) if layer.cleaning else None
        moved = {other for other in new.keys() - old.keys() if other[1] == key[1] and not after.find(other[0]).cleaning}
        if label == "Clean" and rough and (rough.id, key[1]) in moved:
            return {(rough.id, key[1])}
        if key in new:
            is_copied = label == "Clean" and moved  # into one rough with other layers, which are then hidden
            assert layer.visible == before.find(key[0]).visible or label == "Apply Translation" or is_copied
            return {key}
        if label in ("Clean", "Apply Translation") and moved:
            return moved
        # All that is left is a repair to the ink of a pen rough, which Clean merges with the passes drawn over it.
        assert label == "Clean" and rough and not rough.picture and mark.samples is not None, "a stroke was lost"
        merged = {other: each for other, each in new.items() if other[0] == layer.id and other not in old}
        merged = {other for other, each in merged.items() if each in layer.cleaning.adjusted}
        ink = shapely.GeometryCollection(list(shapes.shapes_of(layer.marks)))
        assert np.median(shapely.distance(shapes.points_of(mark.samples), ink)) < 3 * mark.controls[:, 2].max()
        self.counts["repairs"] += 1
        return merged

    def pairs(self, before, after):
        return [(layer, other) for layer in before.layers if (other := after.find(layer.id))]

    def undo_all(self):
        self.settle()
        assert not self.session.pending
        session, end, steps = self.session, self.session.document, 0
        while session.undo_label:
            session.undo()
            steps += 1
        assert session.document is self.first
        for _ in range(steps):
            session.redo()
        assert session.document is end

    def export(self):
        (path := self.folder / "out.png").unlink(missing_ok=True)
        self.settle(files_only=True)
        self.do_export(path)
        self.settle()
        document = self.session.document
        art = [each for each in document.layers if each.visible and not each.draft]
        assert path.exists() == any(layer.marks for layer in art)
        if path.exists():
            assert np.array_equal(Image.open(path), compose.on_white(art, scaling(1, 1), document.size))
            self.counts["exports"] += 1

    def save(self):
        self.do_save()
        if self.random.random() < 0.5:
            self.settle()
            if not self.session.is_modified and self.editor.saving.path:
                assert plain(read_document(self.file).document) == plain(self.session.document)
                with zipfile.ZipFile(self.file) as archive:  # what other editors show, put together from old bands
                    merged = np.asarray(Image.open(archive.open("mergedimage.png")), int)
                assert np.abs(merged - flattened(self.session.document)).max() <= 1

    def die_and_recover(self):
        if is_settled := self.random.random() < 0.5:
            self.settle()
            self.autosave()
            self.settle()
        lost, was_modified = self.session.document, self.session.is_modified
        self.driver.kill()
        self.start()
        self.editor.opening.offer_recovery()
        if self.session.notices.current:
            self.session.notices.answer("Recover")
            self.counts["recoveries"] += 1
        else:
            self.editor.opening.open(self.file if self.file.exists() else self.scan)
        while not self.session.has_page:
            self.let_a_job_run()
        assert not (is_settled and was_modified) or plain(self.session.document) == plain(lost)

    # The actions

    def ask(self, question, answers):
        answer = self.random.choice([None, *answers] if "Save the changes" in question else ["Replace"])
        self.discarded = self.session.document if answer == "Discard" else None
        self.driver.target = self.file
        return answer

    def let_a_job_run(self):
        """Any queue's next job, or the oldest result that is on its way."""
        if queues := [each for each in (*self.driver.executors, self.driver.results) if each]:
            self.random.choice(queues).popleft()()

    def settle(self, files_only=False):
        busy = (self.editor.opening.queue, self.editor.saving.queue) if files_only else self.session.queues
        while any(queue.is_busy for queue in busy) or (files_only and self.session._waiting):
            self.let_a_job_run()

    def place(self):
        """Often on a line, so that edits meet."""
        layer = self.session.layer
        if layer and layer.marks and self.random.random() < 0.7:
            mark = self.random.choice(layer.marks)
            points = mark.controls[::3, :2] if isinstance(mark, Stroke) else mark.rings[0]
            return points[self.random.randrange(len(points))] + [self.random.uniform(-2, 2) for _ in "xy"]
        return np.array([self.random.uniform(5, side - 5) for side in self.session.document.size])

    def path(self):
        return [self.place(), self.place()]

    def drag(self, edit):
        """Jobs go on while the pen is down."""
        self.session.set_dragging(True)
        for _ in range(self.random.randrange(3)):
            self.let_a_job_run()
        edit()
        self.session.set_dragging(False)

    def draw(self):
        self.drag(lambda: self.driver.draw(*self.path()))

    def erase(self):
        mode, start = self.random.choice(["part", "part", "whole", "crossing"]), self.place()
        path = [start, start + [self.random.uniform(-15, 15) for _ in "xy"]]

        def erase():
            layer = self.session.layer
            is_kept = mode == "part" and layer and layer.cleaning
            self.erasing = (layer.id, shapely.LineString(path).buffer(4.5)) if is_kept else None
            self.driver.erase(*path, radius=6, mode=mode)

        self.drag(erase)

    def select(self):
        if self.session.layer:
            corners = np.sort(self.path(), axis=0) + np.array([[-15], [15]])
            self.driver.select(*corners.ravel())

    def change_selection(self):
        session = self.session
        if session.selection.marks:
            shift = self.random.uniform(-9, 9), self.random.uniform(-9, 9)
            changes = [
                lambda: marks.transform(session, scaling(1, 1, shift), "Move"),
                lambda: marks.delete(session),
                lambda: marks.can_join(session) and marks.join(session),
            ]
            self.random.choice(changes)()

    def reshape(self):
        layer = self.session.stroke_layer
        if layer and (lines := [mark for mark in layer.marks if isinstance(mark, Stroke)]):
            line = self.random.choice(lines)
            held = complex(*line.controls[0, :2])
            self.drag(lambda: marks.change(self.session, {line: [bent(line, held, held + 8j, 30)]}, "Reshape"))

    def change_layers(self):
        session, layer = self.session, self.session.layer
        if not layer:
            layers.add(session)
            return
        step = self.random.choice([-1, 1])
        changes = [
            *[lambda: session.activate(self.random.choice(session.document.layers).id)] * 3,
            lambda: layers.add(session),
            lambda: layers.delete(session),
            lambda: layers.can_move(session, step) and layers.move(session, step),
            lambda: layers.set_visible(session, layer, not layer.visible),
            lambda: layers.set_opacity(session, layer, self.random.choice([0.5, 1])),
        ]
        self.random.choice(changes)()

    def escape(self):
        self.session.escape()

    def clean(self):
        self.editor.cleaning.clean()

    def slide(self):
        cleaning, name = self.editor.cleaning, self.random.choice(list(OPTIONS))
        cleaning.set_options(replace(cleaning.options, **{name: self.random.choice(OPTIONS[name])}), name)

    def brush(self):
        self.driver.brush(self.random.choice(BRUSHES).lower(), *self.path(), radius=5)

    def clear_corrections(self):
        if self.editor.cleaning.has_corrections:
            self.editor.cleaning.clear_corrections()

    def straighten(self):
        if any(layer.picture for layer in self.session.document.layers):
            inset = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * 0.96 + self.random.uniform(0, 0.04)
            self.editor.straightening.straighten(inset * self.session.document.size)

    def translate(self):
        translating = self.editor.translating
        translating.word = "mug"
        translating.apply() if translating.preview else translating.translate()

    def import_scan(self):
        self.editor.opening.import_file(self.scan)

    def undo(self):
        self.session.undo()

    def redo(self):
        self.session.redo()

    def do_save(self):
        self.driver.target = self.file
        self.editor.saving.save()

    def do_export(self, path):
        self.driver.export(path)

    def reopen(self):
        self.editor.opening.open(self.file if self.file.exists() else self.scan)

    def autosave(self):
        self.editor.recovery.autosave()
