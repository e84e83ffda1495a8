"""Starts the compact generators off, from the two subjects' own drawings and nothing else.

The prototypes begin as typical drawings of the target, picked so that every source has one that suits it.
"""

import torch
from torch import Tensor
from torch.nn import functional

from sketchdesk.models.layers import uniform
from sketchdesk.models.paths import spread
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.shape_gan import PROBES, ShapeGenerator, misses
from sketchdesk_training import stacks

MOST_COMPARED = 400  # drawings of each subject, when prototypes are picked
TYPICAL = 0.5  # the share of a subject's drawings that are held up as examples of it
FEWEST_TYPICAL = 40
FIRM = 6  # a pen's logit that training will not overturn


def typical(stack: Tensor, picker: Recogniser) -> Tensor:
    """The tidier drawings that the picker names as it names most of them. It need not know the subject."""
    scores = stacks.log_probabilities(picker, stack)
    usual = functional.normalize(scores.exp().mean(0) ** 2, 1, 0)
    order = (1.5 * scores @ usual - stacks.untidiness(stack, stack)).argsort(descending=True, stable=True)
    return stack[order[: max(round(TYPICAL * len(stack)), FEWEST_TYPICAL)]]


@torch.no_grad()
def start_from(generator: ShapeGenerator, examples: Tensor, sources: Tensor) -> None:
    examples = examples[:MOST_COMPARED]
    flipped = stacks.mirrored(examples[..., :2], torch.ones_like(examples[:, 0, 0], dtype=torch.bool))
    points, down = stacks.paths(torch.cat([examples, stacks.with_points(examples, flipped)]))
    probes = spread(*stacks.paths(sources[:MOST_COMPARED]), PROBES)
    miss = torch.cat([misses(part, points, down) for part in probes.split(16)])
    # The less typical must fit better to be picked, and so must a mirror image.
    place = torch.arange(len(points), device=points.device)
    miss += 0.06 * (place % len(examples)) / len(examples) + 0.02 * (place >= len(examples))
    least, chosen = torch.ones_like(miss[:, :1]), []
    for _ in generator.prototypes:
        chosen.append(int(torch.minimum(miss, least).mean(0).argmin()))
        least = torch.minimum(least, miss[:, chosen[-1:]])
    generator.head.weight.zero_()
    generator.prototypes.copy_(points[chosen])
    generator.pens.copy_(FIRM * (2 * down[chosen] - 1))


@torch.no_grad()
def start_from_nothing(generator: ShapeGenerator, rng: torch.Generator) -> None:
    """Random walks."""
    walks = (uniform(generator.prototypes.shape, rng) - 0.5).cumsum(1)
    generator.prototypes.copy_(stacks.distorted(walks, 0, rng))
    generator.pens.copy_(uniform(generator.pens.shape, rng) - 0.15)
    generator.pens[:, 0] = -FIRM
