"""Has a trained `Doodler` draw every word many times, and shortlists the best drawings that are its own."""

from statistics import fmean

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
from sketchdesk_training.cache import Arrays
from sketchdesk_training.doodles.drawing import quality
from sketchdesk_training.doodles.material import Material
from sketchdesk_training.doodles.pairing import paired
from sketchdesk_training.loop.descent import mixed_precision
from sketchdesk_training.loop.job import Job

TEMPERATURE = 0.6  # lower is smoother and more typical, and repeats itself more
SHORTLIST = 320  # of each word, and a third of those drawn at most
WORDS_AT_ONCE = 8  # on a GPU, which takes about 15 GB under the large preset
KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]  # cuDNN's would be compiled anew for each length
MENDING = 0.4  # quality that a mirrored side must gain, since it also doubles what should be single
ASKED, FACES = 80, 0.1  # a word has a face if one is found in this share of so many drawings
SUSPECTS = 4  # training drawings with the likest pictures, which are then compared line by line


def shortlist(network: Doodler, material: Material, drawn: int, job: Job) -> Arrays:
    """For each word: a stack of `rows` in bytes, their `quality`, and their `novelty`.

    `people` is the novelty of held-out drawings, for comparison.
    """
    device, training, held_out = job.processor, material.training.by_word(), material.held_out.by_word()
    network.to(device)
    found: dict[str, list[Tensor]] = {"rows": [], "quality": [], "novelty": [], "people": []}
    groups = torch.arange(len(material.words)).split(1 if device.type == "cpu" else WORDS_AT_ONCE)
    for group in job.watcher.each("Drawing each word", groups):
        rng = stacks.step_rng(job.seed, int(group[0]), device)
        with mixed_precision(device), sdpa_kernel(KERNELS):
            sampled = network.sample(group.to(device).repeat_interleave(drawn), TEMPERATURE, rng)
        for word, rows in zip(group.tolist(), sampled.split(drawn), strict=True):
            has_ended = rows[:, -1, 2] == Pen.ENDED
            rows = stacks.padded(rows, ((rows[..., 2] == Pen.ENDED).cumsum(1) == 0).sum(1))
            rows[:, 0, 2] = Pen.UP
            stack = stacks.with_points(rows, framed(rows[..., :2].float()))
            merit = quality(network.picker, stack, word, training[word]) - 9 * ~has_ended
            best = merit.argsort(descending=True)[: min(SHORTLIST, drawn // 3)]
            stack, merit = mended(stack[best], merit[best], network.picker, word, training[word])
            found["rows"].append(stacks.with_points(stack, ((stack[..., :2] + 0.5) * LEVELS).round()).byte())
            found["quality"].append(merit)
            found["novelty"].append(novelty(stack, training[word]))
            found["people"].append(novelty(held_out[word], training[word]).quantile(0.5))
    return {name: torch.stack(each).cpu().numpy() for name, each in found.items()}


def mended(stack: Tensor, merit: Tensor, picker: Recogniser, word: int, people: Tensor) -> tuple[Tensor, Tensor]:
    """Where `people` draw the word facing them, each drawing gives way to a `paired` one, if that has more `merit`."""
    if is_facing(people):
        drawings = _drawings(stack)
        for side in (-1, 1):
            other = torch.from_numpy(stacks.stacked([paired(lines, side) for lines in drawings], stack.shape[1]))
            other = other.to(stack.device)
            its_merit = quality(picker, other, word, people) - MENDING
            stack, merit = torch.where((its_merit > merit)[:, None, None], other, stack), merit.maximum(its_merit)
    return stack, merit


def is_facing(people: Tensor) -> bool:
    """Whether these are of something symmetric, with a face. Mirroring would give a palm two trunks."""
    faces = (Source.of(lines, np.zeros(len(lines), bool)).has_face for lines in _drawings(people[:ASKED]))
    return bool(stacks.symmetry_of(people) > 0) and fmean(faces) >= FACES


def _drawings(stack: Tensor) -> list[Polylines]:
    return [from_states(row[:, :2].astype(float), row[:, 2]) for row in stack.cpu().numpy()]


def novelty(stack: Tensor, training: Tensor) -> Tensor:
    """The mean distance between each drawing's lines and those of the likest training drawing, or its mirror image.

    Both are stretched to fill a square first, so that a copy cannot hide by its proportions.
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
    return torch.maximum(there, back).view(-1, SUSPECTS).amin(1)
