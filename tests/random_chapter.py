"""A seeded state machine for a chapter: turns, edits, settings, saves and exports, with jobs finishing in any order."""

import random
from collections import Counter

import numpy as np
from PIL import Image

from headless import Headless
from helpers import is_inked, pencil_page
from random_artist import keys_of
from sketchdesk.editor.chapter.exporting import Destination
from sketchdesk.formats.export import ExportOptions

SIZE, COUNT = (160, 120), 5
WEIGHTS = {
    "draw": 8, "undo": 3, "redo": 1, "step": 9, "jump": 3, "set_width": 2, "apply_to_all": 1.5, "save": 1.5,
    "escape": 1, "let_a_job_run": 60, "autosave": 1, "export": 0.3, "reopen": 0.5, "quit_and_return": 0.4,
}  # fmt: skip


def rule_at(index):
    """Each page has one level line, at a height of its own."""
    return 20 + 20 * index


def write_chapter(folder, count=COUNT, size=SIZE):
    folder.mkdir(parents=True)
    for index in range(count):
        lines = [[(15, rule_at(index)), (145, rule_at(index))], [(30, 10), (35, 110)]]
        Image.fromarray(pencil_page(lines, size, 180, index)).save(folder / f"p{index + 8}.png")
    return folder


def own_marks(document):
    drawn = {mark for layer in document.layers if layer.kind == "pen" for mark in layer.marks}
    drawn |= {mark for layer in document.layers if layer.cleaning for mark in layer.cleaning.drawn}
    return {key for key, mark in keys_of(document).items() if mark in drawn}


class RandomReader:
    """Whatever the artist drew on a page when they last saw it is there when they see it next, and nothing else."""

    def __init__(self, seed, folder):
        self.random, self.folder, self.counts = random.Random(seed), write_chapter(folder / "scans"), Counter()
        self.work = {}
        self.start()

    def start(self):
        self.driver, self.history = Headless(), None
        self.driver.ask = lambda question, answers: answers[0]  # Save, or Replace
        self.session, self.chapter = self.driver.session, self.driver.editor.chapter
        self.session.changed.connect(self.check)
        self.session.notices.changed.connect(self.check_notice)
        self.driver.editor.opening.open(self.folder)
        while not self.chapter.pages:
            self.let_a_job_run()

    def run(self, actions):
        for name in self.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=actions):
            getattr(self, name)()
        self.quit_and_return()
        for index in range(COUNT):
            self.chapter.turn_to(index)
            self.driver.finish()
            assert self.chapter.index == index and len(self.chapter.nearby.held) <= 4
        self.driver.editor.close()
        return self.counts

    def check(self):
        session, name = self.session, self.session.name
        if self.chapter.is_turning or not self.chapter.pages:
            return
        if session.history is not self.history:
            assert own_marks(session.document) == self.work.get(name, set()), "a page came back changed"
            assert name == self.chapter.pages[self.chapter.index].name
            rule = session.document.layers[0].picture.pixels[rule_at(self.chapter.index), 60:120]
            assert rule.mean() < 200, "it is another page's rough"
            self.counts["returns"] += bool(self.work.get(name))
        self.history, self.work[name] = session.history, own_marks(session.document)

    def check_notice(self):
        assert not self.driver.warning

    def let_a_job_run(self):
        if queues := [each for each in (*self.driver.executors, self.driver.results) if each]:
            self.random.choice(queues).popleft()()

    def draw(self):
        self.session.set_dragging(True)
        index = self.chapter.index
        for _ in range(self.random.randrange(4)):
            self.let_a_job_run()
        assert self.chapter.index == index, "the page turned under the pen"
        self.driver.draw(*((self.random.uniform(50, 150), self.random.uniform(5, 115)) for _ in "ab"))
        self.session.set_dragging(False)

    def undo(self):
        self.session.undo()

    def redo(self):
        self.session.redo()

    def escape(self):
        self.session.escape()

    def step(self):
        self.chapter.step(self.random.choice([-1, 1]))

    def jump(self):
        self.chapter.turn_to(self.random.randrange(COUNT))

    def set_width(self):
        self.driver.slide(line_width=self.random.choice([2.0, 4.0]))

    def save(self):
        self.driver.saving.save()

    def autosave(self):
        self.driver.editor.recovery.autosave()

    def reopen(self):
        self.driver.editor.opening.open(self.folder)

    def apply_to_all(self):
        is_checked = self.random.random() < 0.4
        if is_checked:
            self.driver.finish()
        record = self.driver.cleaning.record
        self.chapter.apply_to_all()
        if is_checked and record:
            width = record.options["line_width"] or record.automatic_width
            self.jump()
            inks = [layer for layer in self.driver.finish().document.layers if layer.cleaning]
            assert all(np.isclose(ink.cleaning.options["line_width"], width) for ink in inks)
            self.counts["applied"] += bool(inks)

    def export(self):
        self.driver.finish()
        shown, index = self.session.document.finished(), self.chapter.index
        self.driver.editor.chapter_export.start(Destination(self.folder / "ink", "png", ExportOptions()))
        self.driver.finish()
        picture = np.asarray(Image.open(self.folder / f"ink/scans-00{index + 1}.png").convert("L"))
        marks = [mark for layer in shown.layers for mark in layer.marks]
        held, y = self.chapter.nearby.held[self.chapter.pages[index]], rule_at(index)
        was_cancelled = held.is_scan and held.needs_inking  # such a page is inked on the way, as an unopened one is
        assert (picture[y - 3 : y + 4, 40].min() < 128) == (is_inked(marks, 40, y) or was_cancelled)
        self.counts["exports"] += 1

    def quit_and_return(self):
        closed = []
        self.driver.saving.when_safe(lambda: closed.append(self.driver.editor.close()))
        while not closed:
            self.let_a_job_run()
        self.start()
