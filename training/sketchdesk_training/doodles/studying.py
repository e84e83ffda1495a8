"""Fine-tunes a copy of a generator on the clearest drawings of one word.

A generator that is small enough for a CPU has little room for each of hundreds of words. Only its drawings are kept,
so each word can have the whole network in turn.
"""

from copy import deepcopy
from functools import partial

import torch
from torch import Tensor

from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.errors import CancelToken
from sketchdesk.models.doodler import Doodler
from sketchdesk_training import stacks
from sketchdesk_training.doodles.drawing import DISTORTION, nll, quality
from sketchdesk_training.loop.descent import Descent, muon_and_adam

# With fewer drawings, more steps or a faster pace, it begins to draw them by heart.
CLEAREST, STEPS, PACE = 40, 64, 0.7
BATCH, WARM_UP = 16, 3


def studied(generator: Doodler, word: int, people: Tensor, rng: torch.Generator, cancel: CancelToken) -> Doodler:
    network = deepcopy(generator)
    network.picker.requires_grad_(False)
    clearest = people[quality(network.picker, people, word, people).argsort(descending=True, stable=True)[:CLEAREST]]
    optimisers = muon_and_adam(network, PACE)
    rates = [(group, group["lr"]) for optimiser in optimisers.values() for group in optimiser.param_groups]
    descent = Descent(network, optimisers, longest_gradient=1, is_shared=False)
    for step in range(STEPS):
        cancel.check()
        for group, rate in rates:
            group["lr"] = rate * min((step + 1) / WARM_UP, 1, 2 * (1 - step / STEPS))
        stack = clearest[stacks.any_of(len(clearest), BATCH, rng)]
        stack = stack[:, : int((stack[..., 2] != Pen.ENDED).sum(1).max()) + 1]
        stack = stacks.with_points(stack, stacks.distorted(stack[..., :2], DISTORTION, rng))
        total, count = nll(network, stack, torch.full((BATCH,), word, device=stack.device))
        descent.optimise(partial(torch.div, total, count))
    return network
