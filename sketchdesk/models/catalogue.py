"""Which network each architecture's name stands for."""

from collections.abc import Callable
from pathlib import Path

from torch import nn

from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import read_card
from sketchdesk.models.cycle_gan import CycleSketchGan
from sketchdesk.models.doodler import Doodler
from sketchdesk.models.ink_net import InkNet
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.shape_gan import ShapeGan
from sketchdesk.models.sheet_net import SheetNet
from sketchdesk.models.sketchbook import Sketchbook
from sketchdesk.models.spade import SpadeNet
from sketchdesk.models.version_1 import LineNet, LineSpadeNet
from sketchdesk.models.weights import load_network

Simplifier = InkNet | SpadeNet | LineNet

SIMPLIFIERS: dict[str, Callable[..., Simplifier]] = {
    "ink-net": InkNet,
    "ink-spade": SpadeNet,
    "line-net": LineNet,
    "spade": LineSpadeNet,
}
NETWORKS: dict[str, dict[str, Callable[..., nn.Module]]] = {
    "cleanup": {**SIMPLIFIERS},
    "translate": {
        "sketchbook": Sketchbook,
        "doodler": Doodler,
        "cycle-sketch-gan": CycleSketchGan,
        "shape-gan": ShapeGan,
    },
    "recognise": {"recogniser": Recogniser},
    "sheet": {"sheet-net": SheetNet},
}


def load_model(path: Path) -> nn.Module:
    card = read_card(path)
    if kind := NETWORKS.get(card.task, {}).get(str(card.architecture.get("name"))):
        return load_network(path, kind)
    raise SketchDeskError(f"{path}: holds a kind of network that this SketchDesk cannot use")


def load_simplifier(path: Path) -> Simplifier:
    if isinstance(network := load_model(path), Simplifier):
        return network
    raise SketchDeskError(f"{path}: is not a cleanup model")
