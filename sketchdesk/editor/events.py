"""Signals without Qt."""

from collections.abc import Callable


class Event[**Arguments]:
    """Calls its listeners in the order in which they connected, on the thread that emits."""

    def __init__(self) -> None:
        self._listeners: list[Callable[Arguments, object]] = []

    def connect(self, listener: Callable[Arguments, object]) -> None:
        self._listeners.append(listener)

    def emit(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        for listener in self._listeners:
            listener(*arguments, **keywords)
