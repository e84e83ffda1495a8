"""Named recipes for a Cycle Sketch GAN. Nothing here needs torch."""

from dataclasses import dataclass

from sketchdesk_training.loop.job import Budget


@dataclass(frozen=True)
class Preset:
    budget: Budget
    width: int
    layers: int
    critic_channels: tuple[int, int, int]
    batch: int
    points: int | None = None  # None follows the data
    learning_rate: float = 5e-5
    critic_steps: int = 5
    cycle_weight: float = 1
    warm_start: float = 0  # the share of the budget that goes to imitating fitted drawings first


PRESETS = {
    "compact": Preset(
        Budget(minutes=10), 64, 3, (32, 64, 96), 32, learning_rate=2e-5, cycle_weight=0.02, warm_start=0.85
    ),
    "cold": Preset(Budget(minutes=10), 64, 3, (32, 64, 96), 32, learning_rate=5e-4),
    "paper": Preset(Budget(steps=30_000), 256, 12, (128, 256, 512), 128, points=50),
}
