"""Has a trained `Doodler` study each word and draw it many times, and shortlists the best drawings."""

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import Pen, from_states
from sketchdesk.models.doodler import Doodler
from sketchdesk.models.paths import distances, framed, spread
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.sketchbook import LEVELS
from sketchdesk.translation.source import Source
from sketchdesk_training import stacks
from sketchdesk_training.cache import Arrays, cached, recall
from sketchdesk_training.doodles.drawing import quality
from sketchdesk_training.doodles.material import Material
from sketchdesk_training.doodles.pairing import paired
from sketchdesk_training.doodles.studying import studied
from sketchdesk_training.loop.descent import mixed_precision
from sketchdesk_training.loop.job import Job

TEMPERATURE = 0.45  # lower is smoother and more typical, and repeats itself and its training drawings more
SHORTLIST = 320  # of each word, and a third of those drawn at most
KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]  # cuDNN's would be compiled anew for each length
PAIRED, FACE = 0.3, 0.5  # quality for matching sides, and for two eyes over a mouth. The picker hardly sees either
ASKED, FACES = 80, 0.1  # a word has a face if one is found in this share of so many drawings
SUSPECTS = 6  # training drawings with the likest pictures, which are then compared line by line


def shortlists(generator: Doodler, material: Material, drawn: int, name: str, job: Job) -> Arrays:
    """For each word: a stack of `rows` in bytes, their `quality`, and their distances to the `likest` training ones.

    `people` is the usual distance of held-out drawings, for comparison. Each word is cached under `name` and its index.
    """
    generator.to(job.processor)
    people = list(zip(material.training.by_word(), material.held_out.by_word(), strict=True))
    found = []
    for word in job.watcher.each("Drawing each word", range(len(people))):
        training, held_out = people[word]
        own = recall(cached(job.cache, f"{name}-{word}", partial(_shortlist, generator, word, training, drawn, job)))
        rows = training.new_tensor(own["rows"])
        own["likest"] = likest(stacks.with_points(rows, rows[..., :2] / LEVELS - 0.5), training).cpu().numpy()
        found.append(own | {"people": likest(held_out, training)[:, 0].quantile(0.5)[None].cpu().numpy()})
    return {key: np.stack([each[key] for each in found]) for key in ("rows", "quality", "likest", "people")}


def _shortlist(generator: Doodler, word: int, training: Tensor, drawn: int, job: Job) -> Arrays:
    device = job.processor
    rng = stacks.step_rng(job.seed, word, device)
    network = studied(generator, word, training, rng, job.watcher.cancel)
    with mixed_precision(device), sdpa_kernel(KERNELS):
        rows = network.sample(torch.full((drawn,), word, device=device), TEMPERATURE, rng)
    has_ended = rows[:, -1, 2] == Pen.ENDED
    rows = stacks.padded(rows, ((rows[..., 2] == Pen.ENDED).cumsum(1) == 0).sum(1))
    rows[:, 0, 2] = Pen.UP
    stack = stacks.with_points(rows, framed(rows[..., :2].float()))
    merit = quality(network.picker, stack, word, training) - 9 * ~has_ended
    best = merit.argsort(descending=True)[: min(SHORTLIST, drawn // 3)]
    stack, merit = mended(stack[best], merit[best], network.picker, word, training)
    cells = stacks.with_points(stack, ((stack[..., :2] + 0.5) * LEVELS).round()).byte()
    return {"rows": cells.cpu().numpy(), "quality": merit.cpu().numpy()}


def mended(stack: Tensor, merit: Tensor, picker: Recogniser, word: int, people: Tensor) -> tuple[Tensor, Tensor]:
    """Where `people` draw the word facing them, each drawing gives way to a `paired` one, if that has more `merit`."""
    if is_facing(people):
        drawings, merit = _drawings(stack), merit + FACE * _have_faces(stack)
        for side in (-1, 1):
            other = torch.from_numpy(stacks.stacked([paired(lines, side) for lines in drawings], stack.shape[1]))
            other = other.to(stack.device)
            its_merit = quality(picker, other, word, people) + FACE * _have_faces(other) + PAIRED
            stack, merit = torch.where((its_merit > merit)[:, None, None], other, stack), merit.maximum(its_merit)
    return stack, merit


def is_facing(people: Tensor) -> bool:
    """Whether these are of something symmetric, with a face. Mirroring would give a palm two trunks."""
    return bool(stacks.symmetry_of(people) > 0 and _have_faces(people[:ASKED]).mean() >= FACES)


def _have_faces(stack: Tensor) -> Tensor:
    return stack.new_tensor([Source.of(lines, np.zeros(len(lines), bool)).has_face for lines in _drawings(stack)])


def _drawings(stack: Tensor) -> list[Polylines]:
    return [from_states(row[:, :2].astype(float), row[:, 2]) for row in stack.cpu().numpy()]


def likest(stack: Tensor, training: Tensor) -> Tensor:
    """(drawings, 2): the mean distance from the lines of each to those of the likest training drawing, and the next.

    Mirror images count too. All are stretched to fill a square, so that a copy cannot hide by its proportions.
    """
    everyone = torch.ones(len(training), dtype=torch.bool, device=training.device)
    training = torch.cat([training, stacks.with_points(training, stacks.mirrored(training[..., :2], everyone))])
    stack, training = (
        stacks.with_points(each, each[..., :2] / (2 * each[..., :2].amax(1, keepdim=True)).clamp(0.3))
        for each in (stack, training)
    )
    ours, theirs = (
        functional.normalize(functional.avg_pool2d(stacks.pictures(each, 32)[:, None], 3, 1, 1).flatten(1))
        for each in (stack, training)
    )
    suspects = (ours @ theirs.T).topk(SUSPECTS).indices
    one, other = stacks.paths(stack.repeat_interleave(SUSPECTS, 0)), stacks.paths(training[suspects.flatten()])
    there, back = distances(spread(*one, 64), *other).mean(1), distances(spread(*other, 64), *one).mean(1)
    apart, whose = torch.maximum(there, back).view(-1, SUSPECTS), suspects % len(everyone)
    nearest, place = apart.min(1, keepdim=True)
    return torch.cat([nearest, apart.masked_fill(whose == whose.gather(1, place), torch.inf).amin(1, True)], 1)
