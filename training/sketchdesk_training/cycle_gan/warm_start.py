"""Starts the compact generators off, from the two subjects' own drawings and nothing else.

Each prototype begins as the average of a few alike drawings of the target. The groups are picked so that every source
has one that suits it.
"""

import torch
from torch import Tensor
from torch.nn import functional

from sketchdesk.models.layers import uniform
from sketchdesk.models.paths import framed, spread
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.shape_gan import PROBES, ShapeGenerator, anchored, bent, misses, pull, stretched
from sketchdesk_training import stacks

MOST_COMPARED = 400  # drawings of each subject, when prototypes are picked
TYPICAL = 0.4  # the share of a subject's drawings that are held up as examples of it
FEWEST_TYPICAL = 40
ALIKE = 5  # drawings that are averaged. More gives plainer prototypes, and more like each other
AVERAGING_REACHES = 0.1, 0.1, 0.07, 0.07, 0.05, 0.05  # one for each round, closing in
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
    _keep_still(generator)
    generator.prototypes.copy_(_averaged(points, down, chosen))
    generator.pens.copy_(FIRM * (2 * down[chosen] - 1))


@torch.no_grad()
def start_from_nothing(generator: ShapeGenerator, rng: torch.Generator) -> None:
    """Random walks."""
    _keep_still(generator)
    walks = (uniform(generator.prototypes.shape, rng) - 0.5).cumsum(1)
    generator.prototypes.copy_(stacks.distorted(walks, 0, rng))
    generator.pens.copy_(uniform(generator.pens.shape, rng) - 0.15)
    generator.pens[:, 0] = -FIRM


def _averaged(points: Tensor, down: Tensor, chosen: list[int]) -> Tensor:
    """The `chosen` drawings lend their strokes, which are bent to run between those of the others most like them."""
    probes, own, own_down = spread(points, down, PROBES), points[chosen], down[chosen]
    alike = misses(probes, own, own_down).argsort(dim=0, stable=True)[1 : 1 + ALIKE]
    others = [stretched(probes[each], own) for each in alike]
    for reach in AVERAGING_REACHES:
        anchors, directions = anchored(own, own_down)
        pulls = torch.stack([pull(anchors, directions, each, reach)[0] for each in others])
        own = bent(own, own_down, anchors, pulls.mean(0))
    return framed(own)


def _keep_still(generator: ShapeGenerator) -> None:
    for name, weight in generator.named_parameters():
        if name.endswith("head.weight"):
            weight.zero_()
