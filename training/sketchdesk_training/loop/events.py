"""What a run tells whoever is watching it. Nothing here needs torch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from sketchdesk.errors import CancelToken

Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    stage: str
    done: float  # 0 to 1, within the stage
    step: int = 0
    metrics: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, but that does not stop the run."""

    message: str


Event = Progress | Notice


@dataclass(frozen=True)
class Watcher:
    report: Callable[[Event], None] = lambda event: None
    cancel: CancelToken = field(default_factory=CancelToken)

    def each(self, stage: str, items: Sequence[Item]) -> Iterator[Item]:
        """Yield the items, with progress after each and a chance to cancel before it."""
        for index, item in enumerate(items, 1):
            self.cancel.check()
            yield item
            self.report(Progress(stage, index / len(items)))
