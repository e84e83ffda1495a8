"""The editor with no window. Its jobs run, and their results arrive, only when a test lets them."""

from collections import deque
from dataclasses import replace

import numpy as np

from helpers import stroke
from sketchdesk.drawing import shapes
from sketchdesk.drawing.document import Correction, Document
from sketchdesk.editor import marks
from sketchdesk.editor.editor import Editor
from sketchdesk.editor.jobs import Threading
from sketchdesk.editor.session import Selection
from sketchdesk.formats.export import ExportOptions


class ManualExecutor(deque):
    submit = deque.append
    shutdown = deque.clear


class Headless:
    def __init__(self):
        self.executors, self.results = [], deque()
        self.answers, self.questions = [], []  # with none left, the user cancels
        self.target, self.suggestions, self.messages = None, [], []
        self.editor = Editor(Threading(self.results.append, self._new_executor), self)
        self.session, self.cleaning, self.saving = self.editor.session, self.editor.cleaning, self.editor.saving
        self.session.status_message.connect(self.messages.append)

    def _new_executor(self):
        self.executors.append(ManualExecutor())
        return self.executors[-1]

    def ask(self, question, answers):
        self.questions.append(question)
        answer = self.answers.pop(0) if self.answers else None
        assert answer in (None, *answers)
        return answer

    def choose_target(self, title, suggestion, description):
        self.suggestions.append(suggestion)
        return self.target

    def choose_page(self, count):
        return 1

    def work(self):
        """Runs the jobs that are queued, and holds their results back."""
        for executor in self.executors:
            while executor:
                executor.popleft()()

    def finish(self):
        while self.results or any(self.executors):
            self.work()
            while self.results:
                self.results.popleft()()
        return self

    def kill(self):
        """As the system would: the locks go, and nothing is tidied."""
        for lock in self.editor.recovery._locks.values():
            lock.release()

    @property
    def document(self):
        return self.session.document

    @property
    def marks(self):
        return self.session.layer.marks

    @property
    def names(self):
        return [layer.name for layer in self.document.layers]

    @property
    def warning(self):
        return notice.text if (notice := self.session.notices.current) else ""

    def layer(self, name):
        return self.document.layers[self.names.index(name)]

    def blank(self, size=(400, 400)):
        self.editor.opening.new(Document(size))
        return self

    def open(self, path):
        self.editor.opening.open(path)
        return self.finish()

    def draw(self, *path, size=3):
        marks.draw(self.session, (drawn := stroke(np.linspace(*path, 12) if len(path) == 2 else path, size),))
        return drawn

    def erase(self, *path, radius=10, mode="part", gesture=None):
        marks.erase(self.session, np.array(path, float), radius, mode, gesture)

    def select(self, left, top, right, bottom):
        edge, layer = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float), self.session.layer
        found = shapes.mostly_inside(layer.marks, shapes.polygon(edge), layer.bounds) if layer.visible else []
        self.session.select(Selection(tuple(layer.marks[index] for index in found), edge))

    def brush(self, kind, *path, radius=8):
        self.cleaning.correct(Correction(kind, np.array(path, float), radius))

    def slide(self, gesture=None, **options):
        self.cleaning.set_options(replace(self.cleaning.options, **options), gesture)
        return self

    def save(self, path=None):
        self.target = path
        self.saving.save_as() if path else self.saving.save()
        return self

    def export(self, path, **options):
        self.target = path
        self.saving.export(path.suffix[1:], ExportOptions(**options))
        return self
