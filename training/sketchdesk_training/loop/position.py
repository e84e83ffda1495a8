"""A run's place in its budget. Nothing here needs torch."""

from dataclasses import dataclass, field


@dataclass
class Position:
    """How far a run has come, and where it ends."""

    last_step: int | None = None
    last_second: float | None = None
    step: int = 0
    seconds: float = 0
    rollbacks: int = 0
    best: dict[str, float] = field(default_factory=dict)  # the scores of the best weights so far
    start: dict[str, float] = field(default_factory=dict)  # those of the model that it began with

    @property
    def done(self) -> float:
        by_steps = self.step / self.last_step if self.last_step else 0
        return min(max(by_steps, self.seconds / self.last_second if self.last_second else 0), 1)
