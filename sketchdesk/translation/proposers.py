"""Where the drawings that a translation picks from come from: one class for each kind of model."""

from dataclasses import replace
from functools import lru_cache
from typing import Protocol

import numpy as np
import torch

from sketchdesk.drawing.arrays import Array, as_complex
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import from_states, from_stroke5, to_stroke5
from sketchdesk.models.cycle_gan import CycleSketchGan
from sketchdesk.models.doodler import GRID, Doodler
from sketchdesk.translation.fitting import Fit, Shapes
from sketchdesk.translation.normal import NEAR, evenly, normalised, rounded, within_points
from sketchdesk.translation.recognition import recognise

DRAWN, CLEAREST = 256, 64  # drawings of a word that are generated, and those of them that are used
TEMPERATURE = 0.7
PROPOSALS = 12
STEADINESS = 0.08  # merit that the last result's shape gets for staying
GAN_SAMPLES, GAN_PROPOSALS = 64, 8


class Proposer(Protocol):
    words: list[str]

    def prepare(self, word: str, seed: int) -> object:
        """Does the slow work that depends on no drawing."""

    def propose(self, source: Polylines, word: str, freedom: float, seed: int, earlier: Fit | None) -> list[Fit]:
        """Drawings of `word`, in the frame of the normalised `source`."""


def clearest_drawings(network: Doodler, word: str, seed: int) -> tuple[list[Polylines], Array]:
    """Freshly generated, with the log-probability that the model's own recogniser gives each."""
    index = network.words.index(word)
    rows = network.sample(torch.full((DRAWN,), index), TEMPERATURE, torch.Generator().manual_seed(seed)).numpy()
    drawings = [from_states(row[:, :2] / (GRID - 1), row[:, 2]) for row in rows]
    drawings = [normalised(lines) for lines in drawings if lines.lengths.sum() > 0] or [
        Polylines.of([np.array([[-0.5, 0], [0.5, 0]])])
    ]
    clarity = recognise(network.picker, drawings)[:, index]
    # Among drawings that are all plain enough, scribbly ones would fit any source best, and look worst.
    ink = np.array([lines.lengths.sum() for lines in drawings])
    clarity -= 2 * np.maximum(ink / np.median(ink) - 1.1, 0)
    best = np.argsort(-clarity, kind="stable")[:CLEAREST]
    return [rounded(drawings[place]) for place in best], clarity[best]


class DoodleProposer:
    """Drawing a word takes too long to do at each lift of the pen, so it is done once, and only the fitting is live."""

    def __init__(self, network: Doodler) -> None:
        self.words, self._network = network.words, network
        self.prepare = lru_cache(8)(self._shapes)

    def propose(self, source: Polylines, word: str, freedom: float, seed: int, earlier: Fit | None) -> list[Fit]:
        shapes, clarity = self.prepare(word, seed)
        bonus = (0.04 + 0.2 * freedom) * clarity
        if earlier:
            bonus[earlier.index] += STEADINESS
        return shapes.fit(source, 2 * 12 ** (2 * freedom - 1), PROPOSALS, bonus, earlier)

    def _shapes(self, word: str, seed: int) -> tuple[Shapes, Array]:
        drawings, clarity = clearest_drawings(self._network, word, seed)
        return Shapes(drawings), clarity


class GanProposer:
    """The first sample is the paper's noise-free pass. Others see it stretched, shifted, mirrored and reordered."""

    def __init__(self, network: CycleSketchGan, samples: int = GAN_SAMPLES) -> None:
        self.words, self._network, self._samples = network.words, network, samples

    def prepare(self, word: str, seed: int) -> None:
        """There is nothing to do."""

    @torch.inference_mode()
    def propose(self, source: Polylines, word: str, freedom: float, seed: int, earlier: Fit | None) -> list[Fit]:
        network, rng, target = self._network, np.random.default_rng(seed), self.words.index(word)
        simple = within_points(source, network.points)
        stretches, shifts = np.exp(rng.normal(0, 0.11, (self._samples, 2))), rng.normal(0, 0.045, (self._samples, 2))
        stretches[0], shifts[0] = 1, 0
        mirrors = np.column_stack([np.where(np.arange(self._samples) % 3 == 2, -1, 1), np.ones(self._samples)])
        inputs = np.stack(
            [
                to_stroke5(reordered(simple, rng) if index % 2 else simple, network.points)
                for index in range(self._samples)
            ]
        )
        inputs[..., :2] *= stretches[:, None]
        inputs[:, 0, :2] += shifts
        inputs[..., :2] *= mirrors[:, None] / network.scales[1 - target]
        outputs = network.into[target](torch.tensor(inputs, dtype=torch.float32)).sample(None).double().numpy()
        outputs[..., :2] *= mirrors[:, None] * network.scales[target]
        drawn = [(index, lines) for index, moves in enumerate(outputs) if len(lines := from_stroke5(moves))]
        probes = as_complex(evenly(source, 48)[0])[:, None]
        fits = [
            Fit(index, lines, float(np.mean(np.abs(probes - lines.resampled(0.025).positions).min(1) < 1.2 * NEAR)))
            for index, lines in drawn
        ]
        best = sorted(
            fits, key=lambda fit: -fit.merit - STEADINESS * (earlier is not None and fit.index == earlier.index)
        )[:GAN_PROPOSALS]
        return [replace(fit, lines=rounded(fit.lines)) for fit in best]


def reordered(lines: Polylines, rng: np.random.Generator) -> Polylines:
    strokes = lines.split()
    return Polylines.of([strokes[index][:: rng.choice([-1, 1])] for index in rng.permutation(len(strokes))])
