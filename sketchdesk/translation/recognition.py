"""Asks a recogniser what drawings are."""

from collections.abc import Sequence

import numpy as np
import torch

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.translation.normal import picture


@torch.inference_mode()
def recognise(recogniser: Recogniser, drawings: Sequence[Polylines]) -> Array:
    """(drawings, words) of log-probability."""
    pictures = torch.from_numpy(np.stack([picture(lines, recogniser.side) for lines in drawings]))
    logits = torch.cat([recogniser(part.to(recogniser.head.weight.device)) for part in pictures.split(128)])
    return logits.log_softmax(1).cpu().numpy()
