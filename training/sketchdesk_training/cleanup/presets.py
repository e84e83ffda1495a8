"""Named recipes for a cleaning model. Nothing here needs torch, so that a list of them is quick to show."""

from dataclasses import dataclass, field, replace
from typing import Any

from sketchdesk_training.loop.job import Budget

ADAM_BETAS = (0.5, 0.9)
PUBLISHED_RATE = 1e-4


@dataclass(frozen=True)
class Crops:
    side: int
    count: int  # in each batch
    per_page: int = 10  # more leaves more of the time to the steps, and fewer gives them more variety


GPU_CROPS = Crops(448, 24, 6)  # a crop holds a whole face


@dataclass(frozen=True)
class Batch:
    on_cpu: Crops
    on_gpu: Crops


@dataclass(frozen=True)
class Texture:
    """MUNIT, and the pages that it converts."""

    width: int = 16
    layers: int = 2
    scales: int = 2  # this and the next size the critics
    depth: int = 3
    learning_rate: float = 5e-4
    batch: Batch = Batch(Crops(64, 4), Crops(64, 32, 32))
    budget_share: float = 0.5
    pages_per_drawing: int = 2
    page_share: float = 0.35  # of the simplifier's pages


@dataclass(frozen=True)
class Adversary:
    """A critic of the ink."""

    width: int
    depth: int
    weight: float  # of its verdict and feature matching, against the loss on the planes themselves


@dataclass(frozen=True)
class Preset:
    budget: Budget
    network: dict[str, Any] = field(default_factory=lambda: {"name": "ink-net", "channels": [32, 64, 128, 160]})
    starts_from: str = ""  # a model to use in place of `network`
    pace: float | None = 0.6  # scales Muon's learning rates; None for Adam as published
    batch: Batch = Batch(Crops(128, 6), GPU_CROPS)
    texture: Texture | None = None
    adversary: Adversary | None = None
    settled: bool = False  # keeps batch norm's statistics, which a few unlike crops would only disturb
    adapts: bool = False  # to one artist: it is judged by its finished lines, on their held-out pages
    steadiness: float = 0  # the weight of giving two scans of a real rough the same ink
    pair_share: float = 0.03  # of the pages, if there are real pairs; inkers move lines, so more teaches blur
    as_published: bool = False  # roughen only as the paper does


COMPACT_SPADE = {"name": "ink-spade", "channels": [16, 32, 48, 64], "hidden": 16, "shrink": 2, "layers": 1, "tile": 96}
FULL_SPADE = {"name": "ink-spade", "channels": [64, 128, 256, 512, 1024, 1024], "hidden": 128, "shrink": 1, "layers": 3}
SPADE_BATCH = Batch(Crops(112, 8), Crops(112, 64))  # instance norm needs crops about as large as its tiles
WIDE_BATCH = Batch(Crops(192, 5, 5), GPU_CROPS)  # a crop holds a large eye, or several rules
PUBLISHED_BATCH = Batch(Crops(256, 1), Crops(256, 16, 4))  # sixteen would need more memory than most CPUs have

PRESETS = {
    "quick": Preset(Budget(minutes=10), starts_from="ink", pace=0.04, settled=True, adapts=True, pair_share=0.4),
    "full": Preset(Budget(minutes=135)),
    "steady": Preset(Budget(minutes=60), starts_from="ink", pace=0.1, settled=True, steadiness=1),
    "adversarial": Preset(
        Budget(minutes=60),
        starts_from="ink",
        pace=0.05,
        batch=WIDE_BATCH,
        settled=True,
        adversary=Adversary(32, 3, 0.03),
    ),
    "further": Preset(Budget(minutes=60), starts_from="ink", pace=0.2, batch=WIDE_BATCH, settled=True),
    "munit": Preset(Budget(minutes=135), texture=Texture()),
    "spade": Preset(Budget(minutes=135), COMPACT_SPADE, batch=SPADE_BATCH, adversary=Adversary(8, 3, 0.01)),
    "paper-rules": Preset(Budget(minutes=135), as_published=True),
    "paper-munit": Preset(Budget(minutes=135), texture=Texture(page_share=1), as_published=True),
    "paper": Preset(
        Budget(steps=500_000),  # 250,000 for each of the two networks
        FULL_SPADE | {"tile": 192},
        pace=None,
        batch=PUBLISHED_BATCH,
        texture=Texture(64, 4, 3, 4, PUBLISHED_RATE, PUBLISHED_BATCH, pages_per_drawing=40, page_share=1),
        adversary=Adversary(64, 4, 0.1),
        as_published=True,
    ),
}


def as_in_version_1(preset: Preset) -> Preset:
    """A run that version 1 began has that version's network in its checkpoint, and the optimisers that went with it."""
    is_spade = preset.network["name"] == "ink-spade"
    network = preset.network | {"name": "spade"} if is_spade else {"name": "line-net", "channels": [24, 40, 64, 96]}
    return replace(
        preset,
        network=network,
        settled=False,
        adapts=False,
        steadiness=0,
        adversary=preset.adversary if is_spade else None,
    )
