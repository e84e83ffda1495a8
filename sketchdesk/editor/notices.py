"""What the artist must be told. A notice lasts until it is answered, or its cause has gone."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field

from sketchdesk.editor.events import Event


@dataclass(frozen=True, eq=False)
class Notice:
    text: str
    holds: Callable[[], object]  # whether its cause is still there; asked after every change
    choices: Mapping[str, Callable[[], object]] = field(default_factory=dict)  # by the text of their buttons


class Notices:
    """There is one for each topic at most. The newest is shown, and the others wait under it."""

    def __init__(self) -> None:
        self.changed = Event[[]]()
        self._by_topic: dict[Hashable, Notice] = {}

    @property
    def current(self) -> Notice | None:
        return next(reversed(self._by_topic.values()), None)

    def show(self, topic: Hashable, notice: Notice) -> None:
        self._by_topic.pop(topic, None)
        self._by_topic[topic] = notice
        self.changed.emit()

    def withdraw(self, topic: Hashable) -> None:
        if self._by_topic.pop(topic, None):
            self.changed.emit()

    def answer(self, choice: str | None = None) -> None:
        """Takes the current notice away, and acts on `choice`."""
        if notice := self.current:
            self.withdraw(next(reversed(self._by_topic)))
            if choice:
                notice.choices[choice]()

    def prune(self) -> None:
        for topic in [topic for topic, notice in self._by_topic.items() if not notice.holds()]:
            self.withdraw(topic)
