"""Networks to and from model files."""

from pathlib import Path

import safetensors.torch
import torch
from torch import nn

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk.models.line_net import LineNet


def save_model(path: Path, network: nn.Module, card: ModelCard) -> None:
    weights = {name: tensor.detach().cpu().contiguous() for name, tensor in network.state_dict().items()}
    with atomic_write(path) as stream:
        stream.write(safetensors.torch.save(weights, card.metadata()))


def load_line_net(path: Path) -> LineNet:
    card = read_card(path)
    if card.task != "cleanup" or card.architecture.get("name") != "line-net":
        raise SketchDeskError(f"{path}: is not a model for cleaning")
    try:
        with torch.device("meta"):  # sizes come from the file, so nothing is allocated until its tensors match them
            network = LineNet(tuple(card.architecture["channels"]))
        weights = safetensors.torch.load(path.read_bytes())
        network.load_state_dict(weights, assign=True)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise SketchDeskError(f"{path}: its weights do not match its card") from error
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise SketchDeskError(f"{path}: its weights are damaged")
    return network.float().eval()
