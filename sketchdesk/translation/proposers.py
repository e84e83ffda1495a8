"""Where the drawings that a translation picks from come from: one class for each kind of model."""

from typing import Protocol

import numpy as np
import torch

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import Pen, from_states, from_stroke5, to_stroke5
from sketchdesk.models.cycle_gan import CycleSketchGan
from sketchdesk.models.doodler import Doodler
from sketchdesk.models.shape_gan import PROBES, ShapeGan
from sketchdesk.translation.fitting import Fit, Shapes, Target
from sketchdesk.translation.normal import evenly, normalised, within_points
from sketchdesk.translation.recognition import recognise
from sketchdesk.translation.tidying import tidied

DRAWN, CLEAREST = 256, 64  # drawings of a word that a generator makes at use, and those of them that are used
TEMPERATURE = 0.7
PROPOSALS = 5
QUALITY = 0.12  # merit for a unit of a drawing's quality, at a freedom of 0.5
GAN_PROPOSALS = 4

Page = tuple[list[Polylines], Array]  # normalised drawings of a word, best first, and their quality


class Proposer(Protocol):
    def propose(self, source: Polylines, target: Target, freedom: float, seed: int, earlier: Fit | None) -> list[Fit]:
        """Drawings of one word, in the frame of the normalised `source`."""


class PageProposer:
    """Bends drawings that were made ahead of time. A seed other than 0 offers only a third of them."""

    def __init__(self, page: Page, mirrors: bool) -> None:
        self._shapes, self._quality = Shapes(page[0], mirrors), page[1]

    def propose(self, source: Polylines, target: Target, freedom: float, seed: int, earlier: Fit | None) -> list[Fit]:
        bonus = QUALITY * 3 ** (2 * freedom - 1) * self._quality
        return self._shapes.fit(
            target, 2 * 8 ** (2 * freedom - 1), PROPOSALS, bonus - _withheld(len(bonus), seed), earlier
        )


class ShapeGanProposer:
    """The first proposal is the generator's single pass. The others start from the next nearest prototypes."""

    def __init__(self, network: ShapeGan, word: str) -> None:
        self._generator = network.generators[network.words.index(word)]

    @torch.inference_mode()
    def passes(self, source: Polylines, count: int = 1, seed: int = 0, also: int | None = None) -> dict[int, Polylines]:
        generator = self._generator
        probes = torch.tensor(evenly(source, PROBES)[0][None]).float().to(generator.pens.device)
        misses = generator.misses(probes)[0].cpu().numpy()
        choice = np.argsort(misses + _withheld(len(misses), seed), kind="stable")[:count].tolist()
        choice += [] if also is None else [also]
        points, down = generator(probes.expand(len(choice), -1, -1), torch.tensor(choice, device=probes.device))
        return dict(zip(choice, map(_drawn, points, down, strict=True), strict=True))

    def propose(self, source: Polylines, target: Target, freedom: float, seed: int, earlier: Fit | None) -> list[Fit]:
        passes = self.passes(source, GAN_PROPOSALS, seed, earlier.index if earlier else None)
        return [Fit(index, tidied(lines)) for index, lines in passes.items() if len(lines)]

    def example(self) -> Polylines:
        lines = _drawn(self._generator.prototypes[0].detach(), self._generator.pens[0].detach() > 0)
        return tidied(lines) if len(lines) else lines


class PaperGanProposer:
    """The first proposal is the paper's noise-free pass. Others see the source stretched, shifted and reordered."""

    def __init__(self, network: CycleSketchGan, word: str) -> None:
        self._network, self._side = network, network.words.index(word)

    @torch.inference_mode()
    def passes(self, source: Polylines, count: int = 1, seed: int = 0) -> dict[int, Polylines]:
        network, rng, side = self._network, np.random.default_rng(seed), self._side
        simple = within_points(source, network.points)
        stretches, shifts = np.exp(rng.normal(0, 0.11, (count, 2))), rng.normal(0, 0.045, (count, 2))
        stretches[0], shifts[0] = 1, 0
        inputs = np.stack(
            [to_stroke5(_reordered(simple, rng) if index % 2 else simple, network.points) for index in range(count)]
        )
        inputs[..., :2] *= stretches[:, None]
        inputs[:, 0, :2] += shifts
        inputs[..., :2] /= network.scales[1 - side]
        moves = network.into[side](torch.tensor(inputs).float().to(next(network.parameters()).device))
        outputs = moves.sample(None).cpu().double().numpy()
        outputs[..., :2] *= network.scales[side]
        return dict(enumerate(map(from_stroke5, outputs)))

    def propose(self, source: Polylines, target: Target, freedom: float, seed: int, earlier: Fit | None) -> list[Fit]:
        passes = self.passes(source, 2 * GAN_PROPOSALS, seed)
        return [Fit(index, tidied(lines)) for index, lines in passes.items() if lines.lengths.sum()]

    def example(self) -> Polylines:
        square = Polylines.of([np.array([[-1, -1], [-1, 1], [1, 1], [1, -1], [-1, -1]]) / 2])
        return self.passes(square)[0]


def drawn_page(network: Doodler, word: str, count: int = DRAWN) -> Page:
    """From a generator that has no sketchbook: one of version 1, or one that is still in training."""
    index, device = network.words.index(word), network.head.weight.device
    rows = network.sample(
        torch.full((count,), index, device=device), TEMPERATURE, torch.Generator(device).manual_seed(0)
    )
    drawings = [from_states(row[:, :2] / (network.grid - 1), row[:, 2]) for row in rows.cpu().numpy()]
    drawings = [normalised(lines) for lines in drawings if lines.lengths.sum() > 0]
    drawings = drawings or [Polylines.of([np.array([[-0.5, 0], [0.5, 0]])])]
    # Among drawings that are all plain enough, scribbly ones would fit any source best, and look worst.
    ink = np.array([lines.lengths.sum() for lines in drawings])
    quality = 1.5 * recognise(network.picker, drawings)[:, index] - 3 * np.maximum(ink / np.median(ink) - 1.1, 0)
    best = np.argsort(-quality, kind="stable")[: max(count * CLEAREST // DRAWN, 1)]
    return [normalised(tidied(drawings[place])) for place in best], quality[best] - quality.max()


def _withheld(count: int, seed: int) -> Array:
    """A cost that keeps some of `count` drawings out. Seeds 1 to 3 are dealt a third each, and so on."""
    deal, hand = divmod(max(seed - 1, 0), 3)
    return np.asarray(0.5 * (np.random.default_rng(deal).permutation(count) % 3 != hand) * (seed != 0))


def _drawn(points: torch.Tensor, down: torch.Tensor) -> Polylines:
    lines = from_states(points.cpu().double().numpy(), np.where(down.cpu().numpy() > 0.5, Pen.DOWN, Pen.UP))
    return lines.select(lines.counts > 1)


def _reordered(lines: Polylines, rng: np.random.Generator) -> Polylines:
    strokes = lines.split()
    return Polylines.of([strokes[index][:: rng.choice([-1, 1])] for index in rng.permutation(len(strokes))])
