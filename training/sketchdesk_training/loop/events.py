"""What a run tells whoever is watching it. Nothing here needs torch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sketchdesk.errors import CancelToken, SketchDeskError, WriteError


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


@dataclass(frozen=True)
class Validated:
    """The stage's model file holds its best weights so far."""

    model: Path


@dataclass(frozen=True)
class HeldOut:
    """One of the artist's pages that the run does not learn from."""

    rough: Path | None
    ink: Path | None


Event = Progress | Notice | Validated | HeldOut


@dataclass(frozen=True)
class Watcher:
    report: Callable[[Event], None] = lambda event: None
    cancel: CancelToken = field(default_factory=CancelToken)

    def each[Item](self, stage: str, items: Sequence[Item]) -> Iterator[Item]:
        """Yield the items, with progress after each and a chance to cancel before it."""
        for index, item in enumerate(items, 1):
            self.cancel.check()
            yield item
            self.report(Progress(stage, index / len(items)))

    def usable[Item, Result](
        self, stage: str, items: Sequence[Item], read: Callable[[Item], Result]
    ) -> dict[Item, Result]:
        """What `read` makes of each item. Those that it refuses are reported and skipped."""
        results = {}
        for item in self.each(stage, items):
            try:
                results[item] = read(item)
            except SketchDeskError as error:
                if isinstance(error, WriteError):
                    raise  # the run's own folder is at fault, and not this item
                self.report(Notice(f"Skipped {error}"))
        return results
