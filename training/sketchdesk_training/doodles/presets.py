"""Named recipes for a model that draws any word. Nothing here needs torch."""

from dataclasses import dataclass
from typing import Any

from sketchdesk_training.loop.job import Budget


@dataclass(frozen=True)
class Preset:
    budget: Budget
    generator: dict[str, Any]
    picker: dict[str, Any]
    batch: int
    drawn: int  # drawings of each word that are generated, of which the best are kept


PRESETS = {
    "compact": Preset(
        Budget(minutes=60),
        {"width": 160, "layers": 4, "points": 72},
        {"side": 48, "channels": [24, 48, 96, 160]},
        batch=48,
        drawn=450,
    ),
    "large": Preset(
        Budget(minutes=6),
        {"width": 384, "layers": 6, "points": 96, "grid": 128},
        {"side": 64, "channels": [32, 64, 128, 320]},
        batch=640,
        drawn=2048,
    ),
}
