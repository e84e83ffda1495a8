"""The questions that the editor cannot answer itself."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol


class Prompts(Protocol):
    """Each waits for the user, and gives None if they cancel. Jobs may finish meanwhile."""

    def ask(self, question: str, answers: Sequence[str]) -> str | None: ...

    def choose_target(self, title: str, suggestion: Path, description: str) -> Path | None:
        """A name to write to, which the user has agreed to replace if it exists."""

    def choose_page(self, count: int) -> int | None: ...
