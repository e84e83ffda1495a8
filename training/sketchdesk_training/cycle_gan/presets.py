"""Named recipes for a Cycle Sketch GAN. Nothing here needs torch."""

from dataclasses import dataclass, replace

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
    # The rest is for the compact generators, and the paper's are used where there are no prototypes.
    prototypes: int = 0
    warm_start: bool = False  # whether the prototypes begin as drawings of the target, or as random walks
    keeping_weight: float = 0.5  # more follows the source more closely, and looks less like the target
    bending_weight: float = 0.6  # more keeps lines smooth and small parts in shape
    critic_weights: tuple[float, float] = (0.01, 0.06)  # of the one that reads strokes, and the one that sees pictures


COMPACT = Preset(Budget(steps=2000), 32, 2, (16, 24, 32), 8, None, 1e-3, 1, 0.2, prototypes=48, warm_start=True)
PRESETS = {
    "compact": COMPACT,
    "cold": replace(COMPACT, warm_start=False),
    "paper": Preset(Budget(steps=30_000), 256, 12, (128, 256, 512), 128, points=50),
}
# For resuming runs of version 1, which all trained the paper's generators.
PRESETS_1 = PRESETS | {
    "compact": Preset(Budget(minutes=10), 64, 3, (32, 64, 96), 32, learning_rate=2e-5, cycle_weight=0.02),
    "cold": Preset(Budget(minutes=10), 64, 3, (32, 64, 96), 32, learning_rate=5e-4),
}
