"""What a simplifier is asked to lower."""

import torch
from torch import Tensor
from torch.nn import functional

from sketchdesk.models.planes import Plane
from sketchdesk_training.patch_critic import PatchCritic

# For each plane, the weight of its cross-entropy and of its Dice loss.
WEIGHTS = {
    Plane.INK: (4, 1),
    Plane.LINE: (4, 1),
    Plane.SOLID: (3, 0.5),
    Plane.HATCHING: (1, 0.1),
    Plane.RULING: (1, 0.1),
}
SOLID_EMPHASIS = 2  # a pupil has few pixels, and is the first thing that people miss
MATCHING_WEIGHT = 10  # of the critic's features, against its verdict


def dice(found: Tensor, wanted: Tensor) -> Tensor:
    """For each plane of a batch, 1 where the two are the same."""
    shared, total = ((found * wanted).sum((0, 2, 3)), (found.square() + wanted.square()).sum((0, 2, 3)))
    return (2 * shared + 30) / (total + 30)


def plane_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    """Cross-entropy keeps doubt honest, and Dice keeps thin things from drowning in paper."""
    emphasis = 1 + SOLID_EMPHASIS * wanted[:, Plane.SOLID, None]
    entropy = functional.binary_cross_entropy_with_logits(logits, wanted, emphasis, reduction="none").mean((0, 2, 3))
    terms = torch.stack([entropy, 1 - dice(logits.sigmoid(), wanted)], 1)
    return (terms * torch.tensor([*WEIGHTS.values()]).to(terms.device, non_blocking=True)).sum()


def unsteadiness(logits: Tensor, other: Tensor) -> Tensor:
    """How far the ink, lines and solids of two scans differ, as a share of all that they hold."""
    found, wanted = (each[:, : Plane.HATCHING].sigmoid() for each in (logits, other))
    return (found - wanted).square().sum() / (wanted.square().sum() + 30)


def hinge_loss(critic: PatchCritic, real: Tensor, fake: Tensor) -> Tensor:
    verdicts = [both.chunk(2) for both in critic(torch.cat([real, fake]))[0]]
    return torch.stack([(1 - true).relu().mean() + (1 + false).relu().mean() for true, false in verdicts]).mean()


def fooling_loss(critic: PatchCritic, real: Tensor, fake: Tensor) -> Tensor:
    """The critic's verdict, and how far its features of the result lie from those of the target."""
    with torch.no_grad():
        _, wanted = critic(real)
    verdicts, found = critic(fake)
    matching = torch.stack([functional.l1_loss(*both).float() for both in zip(found, wanted, strict=True)]).sum()
    return (MATCHING_WEIGHT * matching - torch.stack([verdict.mean() for verdict in verdicts]).sum()) / len(verdicts)
