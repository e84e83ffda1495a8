"""Named recipes for a cleaning model. Nothing here needs torch, so that a list of them is quick to show."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    minutes: float
    starts_from: str | None  # a model's name, or None for random weights
    pace: float  # scales the learning rates
    channels: tuple[int, ...] = (24, 40, 64, 96)
    cpu_batch: int = 8
    gpu_batch: int = 32
    as_published: bool = False  # roughen only as the paper does


PRESETS = {
    "quick": Preset(minutes=10, starts_from="ink", pace=0.08),
    "full": Preset(minutes=135, starts_from=None, pace=0.6),
    "paper-roughs": Preset(minutes=135, starts_from=None, pace=0.6, as_published=True),
}
