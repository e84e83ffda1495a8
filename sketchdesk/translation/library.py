"""A translation model, loaded: the words that it draws, a proposer for each, and the picker that judges results."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import torch

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.models.catalogue import load_model
from sketchdesk.models.cycle_gan import CycleSketchGan
from sketchdesk.models.device import choose_device, placed
from sketchdesk.models.doodler import Doodler
from sketchdesk.models.layers import fold_batch_norm
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.registry import find_model
from sketchdesk.models.shape_gan import ShapeGan
from sketchdesk.models.sketchbook import Sketchbook
from sketchdesk.translation import taught
from sketchdesk.translation.proposers import PageProposer, PaperGanProposer, Proposer, ShapeGanProposer, drawn_page
from sketchdesk.translation.topics import LETTERED
from sketchdesk.translation.words import DEFAULT_MODEL, find_word

Network = Sketchbook | Doodler | ShapeGan | CycleSketchGan
EXAMPLE_TRIES = 4  # drawings that a generator makes for a word's picture


class Library:
    def __init__(self, network: Network, picker: Recogniser, lessons: dict[str, taught.Lesson]) -> None:
        self.network, self.picker, self._lessons = network, picker, lessons
        self.words = list(dict.fromkeys([*network.words, *lessons]))
        self.proposer = lru_cache(16)(self._proposer)

    def find(self, word: str) -> str:
        return find_word(word, self.words)

    def is_known(self, word: str) -> bool:
        """Whether the picker can judge it. It has no say in a word that the artist taught."""
        return word in self.picker.words and word not in self._lessons

    def example(self, word: str) -> Polylines:
        if word in self._lessons:
            return self._lessons[word].drawings[0]
        if isinstance(self.network, Sketchbook):
            return self.network.page(word, 1)[0][0]
        if isinstance(self.network, Doodler):
            return drawn_page(self.network, word, EXAMPLE_TRIES)[0][0]
        return self._gan(self.network, word).example()

    def single_pass(self, source: Polylines, word: str) -> Polylines:
        """What a GAN's generator makes of a normalised drawing, with no picking, tidying or splicing."""
        if not isinstance(self.network, ShapeGan | CycleSketchGan):
            raise SketchDeskError("only a Cycle Sketch GAN has a single pass")
        (lines,) = self._gan(self.network, word).passes(source).values()
        return lines

    def _proposer(self, word: str) -> Proposer:
        if lesson := self._lessons.get(word):
            return PageProposer((lesson.drawings, np.zeros(len(lesson.drawings))), mirrors=False)
        if isinstance(self.network, ShapeGan | CycleSketchGan):
            return self._gan(self.network, word)
        page = self.network.page(word) if isinstance(self.network, Sketchbook) else drawn_page(self.network, word)
        return PageProposer(page, mirrors=word not in LETTERED)

    @staticmethod
    def _gan(network: ShapeGan | CycleSketchGan, word: str) -> ShapeGanProposer | PaperGanProposer:
        return ShapeGanProposer(network, word) if isinstance(network, ShapeGan) else PaperGanProposer(network, word)


def load_library(model: str | Path = DEFAULT_MODEL, device: str = "auto") -> Library:
    """The same object for as long as the model's file, and the words taught to it, stay the same."""
    path = find_model(model, "translate")
    lessons = taught.stamp() if model == DEFAULT_MODEL else None
    return _library(path, path.stat().st_mtime_ns, choose_device(device), lessons)


@lru_cache(8)
def _library(path: Path, modified: int, device: torch.device, lessons: object) -> Library:
    network = _network(path, modified, device)
    has_picker = isinstance(network, Sketchbook | Doodler)
    picker = network.picker if has_picker else load_library(device=str(device)).picker
    assert isinstance(picker, Recogniser)
    return Library(network, picker, taught.lessons() if lessons else {})


@lru_cache(8)
def _network(path: Path, modified: int, device: torch.device) -> Network:
    network = load_model(path)
    assert isinstance(network, Network)
    if isinstance(network, Sketchbook | Doodler):
        fold_batch_norm(network.picker)
        placed(network.picker, device)
    if not isinstance(network, Sketchbook):
        return network.to(device)
    if not network.is_whole():
        raise SketchDeskError(f"{path}: its drawings are damaged")
    return network
