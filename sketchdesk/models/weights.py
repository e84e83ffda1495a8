"""Networks to and from model files."""

from collections.abc import Callable
from pathlib import Path

import safetensors.torch
import torch
from torch import nn

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write, read_bytes
from sketchdesk.models.card import ModelCard, read_card

MOST_LAYERS = 64  # a card could otherwise ask for a network that takes hours to lay out


def save_model(path: Path, network: nn.Module, card: ModelCard) -> None:
    """Matrices and kernels are stored at half precision, which halves the file."""
    weights = {name: tensor.half() if tensor.ndim > 1 else tensor for name, tensor in network.state_dict().items()}
    with atomic_write(path) as stream:
        stream.write(
            safetensors.torch.save(
                {name: tensor.cpu().contiguous() for name, tensor in weights.items()}, card.metadata()
            )
        )


def rewrite_card(path: Path, card: ModelCard) -> None:
    with atomic_write(path) as stream:
        stream.write(safetensors.torch.save(safetensors.torch.load(read_bytes(path)), card.metadata()))


def load_network[Network: nn.Module](path: Path, kind: Callable[..., Network]) -> Network:
    """The card's architecture holds the arguments of `kind`."""
    sizes = {key: value for key, value in read_card(path).architecture.items() if key != "name"}
    try:
        if sizes.get("layers", 0) > MOST_LAYERS:
            raise ValueError(sizes["layers"])
        with torch.device("meta"):  # sizes come from the file, so nothing is allocated until its tensors match them
            network = kind(**sizes)
        weights = safetensors.torch.load(read_bytes(path))
        network.load_state_dict(weights, assign=True)
    except (KeyError, TypeError, ValueError, RuntimeError, ArithmeticError) as error:
        raise SketchDeskError(f"{path}: its weights do not match its card") from error
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise SketchDeskError(f"{path}: its weights are damaged")
    return network.float().eval()
