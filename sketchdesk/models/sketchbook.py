"""A model that holds the best of what a `Doodler` drew of each word, so that nobody waits for it to draw."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.models.recogniser import Recogniser

LEVELS = 255  # of a coordinate, which is stored in a byte
PARTS = {"cells": torch.uint8, "points": torch.int16, "strokes": torch.int16, "drawings": torch.int16}


class Sketchbook(nn.Module):
    cells: Tensor  # x and y of every point, in turn
    points: Tensor  # how many each stroke has
    strokes: Tensor  # how many each drawing has
    drawings: Tensor  # how many each word has, best first
    quality: Tensor  # of each drawing, at most 0

    def __init__(self, words: Sequence[str], picker: dict[str, object], counts: Sequence[int]) -> None:
        """`counts` are of points, strokes and drawings."""
        super().__init__()
        self.words, self.counts = list(words), list(counts)
        self.picker = Recogniser(words, **picker)  # type: ignore[arg-type]
        points, strokes, drawings = counts
        for (name, kind), size in zip(PARTS.items(), (2 * points, strokes, drawings, len(words)), strict=True):
            self.register_buffer(name, torch.zeros(size, dtype=kind))
        self.register_buffer("quality", torch.zeros(drawings))

    @staticmethod
    def of(pages: dict[str, tuple[list[Polylines], Array]], picker: dict[str, object]) -> Sketchbook:
        """From each word's normalised drawings and their quality. The picker is left untrained."""
        every = [lines for drawings, _ in pages.values() for lines in drawings]
        cells = np.rint((np.concatenate([lines.points for lines in every]) + 0.5) * LEVELS).ravel()
        points = np.concatenate([lines.counts for lines in every])
        book = Sketchbook(list(pages), picker, [len(cells) // 2, len(points), len(every)])
        parts = cells, points, [len(lines) for lines in every], [len(drawings) for drawings, _ in pages.values()]
        for name, values in zip(PARTS, parts, strict=True):
            book.get_buffer(name).copy_(torch.tensor(values))
        book.quality.copy_(torch.tensor(np.concatenate([quality for _, quality in pages.values()])))
        return book

    def is_whole(self) -> bool:
        """Whether its counts add up."""
        parts = self.points, self.strokes, self.drawings
        return [int(part.sum()) for part in parts] == self.counts and all(part.min() > 0 for part in parts)

    def page(self, word: str, most: int | None = None) -> tuple[list[Polylines], Array]:
        """The word's best drawings, and their quality."""
        cells, points, strokes, drawings = (self.get_buffer(name).numpy() for name in PARTS)
        index = self.words.index(word)
        first = int(drawings[:index].sum())
        own = slice(first, first + min(int(drawings[index]), most or self.counts[2]))
        bounds = strokes[:first].sum() + np.append(0, strokes[own].cumsum())
        start, found = int(points[: bounds[0]].sum()), []
        for counts in np.split(points[bounds[0] : bounds[-1]].astype(np.intp), bounds[1:-1] - bounds[0]):
            end = start + int(counts.sum())
            found.append(Polylines(cells[2 * start : 2 * end].reshape(-1, 2) / LEVELS - 0.5, counts))
            start = end
        return found, self.quality[own].numpy()
