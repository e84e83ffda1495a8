"""Named recipes for a cleaning model. Nothing here needs torch, so that a list of them is quick to show."""

from dataclasses import dataclass, field
from typing import Any

from sketchdesk_training.loop.job import Budget

ADAM_BETAS = (0.5, 0.9)
PUBLISHED_RATE = 1e-4


@dataclass(frozen=True)
class Crops:
    side: int
    on_cpu: int  # in each batch
    on_gpu: int


@dataclass(frozen=True)
class Texture:
    """MUNIT, and the pages that it converts."""

    width: int = 16
    layers: int = 2
    scales: int = 2  # this and the next size the critics
    depth: int = 3
    learning_rate: float = 5e-4
    crops: Crops = Crops(64, 4, 32)
    budget_share: float = 0.5
    pages_per_drawing: int = 2
    page_share: float = 0.35  # of the simplifier's pages


@dataclass(frozen=True)
class Adversary:
    """SPADE's critic."""

    width: int
    depth: int
    weight: float  # of its verdict and feature matching, against the loss on the planes themselves


@dataclass(frozen=True)
class Preset:
    budget: Budget
    network: dict[str, Any] = field(default_factory=lambda: {"name": "line-net", "channels": [24, 40, 64, 96]})
    starts_from: str = ""  # a model to use in place of `network`
    pace: float | None = 0.6  # scales Muon's learning rates; None for Adam as published
    crops: Crops = Crops(112, 8, 32)
    texture: Texture | None = None
    adversary: Adversary | None = None
    as_published: bool = False  # roughen only as the paper does


COMPACT_SPADE = {"name": "spade", "channels": [16, 32, 48, 64], "hidden": 16, "shrink": 2, "layers": 1, "tile": 96}
FULL_SPADE = {"name": "spade", "channels": [64, 128, 256, 512, 1024, 1024], "hidden": 128, "shrink": 1, "layers": 3}
PUBLISHED_CROPS = Crops(256, 1, 16)  # sixteen would need more memory than most machines have

PRESETS = {
    "quick": Preset(Budget(minutes=10), starts_from="ink", pace=0.08),
    "full": Preset(Budget(minutes=135)),
    "munit": Preset(Budget(minutes=135), texture=Texture()),
    "spade": Preset(Budget(minutes=135), COMPACT_SPADE, adversary=Adversary(8, 3, 0.01)),
    "paper-rules": Preset(Budget(minutes=135), as_published=True),
    "paper-munit": Preset(Budget(minutes=135), texture=Texture(page_share=1), as_published=True),
    "paper": Preset(
        Budget(steps=500_000),  # 250,000 for each of the two networks
        FULL_SPADE | {"tile": 192},
        pace=None,
        crops=PUBLISHED_CROPS,
        texture=Texture(64, 4, 3, 4, PUBLISHED_RATE, PUBLISHED_CROPS, pages_per_drawing=40, page_share=1),
        adversary=Adversary(64, 4, 0.1),
        as_published=True,
    ),
}
