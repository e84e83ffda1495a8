"""The words that a model can draw. Nothing here needs torch."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import read_card
from sketchdesk.models.registry import find_model, models_for
from sketchdesk.translation import taught
from sketchdesk.translation.taught import plain
from sketchdesk.translation.topics import SYNONYMS, TOPICS

VARIATIONS = 4
DEFAULT_MODEL = "doodles"
TAUGHT, OTHERS = "Taught", "Other models"  # topics, beside those of `TOPICS`


@dataclass(frozen=True)
class Entry:
    word: str
    model: str = DEFAULT_MODEL
    topic: str = field(default="", compare=False)

    @property
    def label(self) -> str:
        return self.word if self.model == DEFAULT_MODEL else f"{self.word} ({self.model})"

    def matches(self, text: str) -> bool:
        """Whether `text` is part of its label, or the start of another name for it."""
        key = plain(text)
        return key in plain(self.label) or any(plain(name).startswith(key) for name in SYNONYMS.get(self.word, ()))


def words_of(model: str | Path) -> list[str]:
    path = find_model(model, "translate")
    words = read_card(path).architecture.get("words")
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise SketchDeskError(f"{path}: its card lists no words")
    return list(dict.fromkeys([*words, *taught.lessons()])) if model == DEFAULT_MODEL else words


def vocabulary() -> list[Entry]:
    """The words of all installed models that can be read: the default model's first, and each model's in order."""
    topics = {word: topic for topic, words in TOPICS.items() for word in words} | dict.fromkeys(
        taught.lessons(), TAUGHT
    )
    entries = []
    for model in sorted(models_for("translate"), key=lambda name: name != DEFAULT_MODEL):
        with suppress(SketchDeskError):
            for word in sorted(words_of(model), key=str.casefold):
                entries.append(Entry(word, model, topics.get(word, OTHERS) if model == DEFAULT_MODEL else OTHERS))
    return entries


def find_entry(wanted: str, entries: Sequence[Entry]) -> Entry:
    """By its label, or else the first that draws the word."""
    if labelled := [entry for entry in entries if plain(entry.label) == plain(wanted)]:
        return labelled[0]
    word = find_word(wanted, list(dict.fromkeys(entry.word for entry in entries)))
    return next(entry for entry in entries if entry.word == word)


def find_word(wanted: str, words: Sequence[str]) -> str:
    """Case, spaces and hyphens do not matter, and a common synonym or a plural will do."""
    if wanted in words:
        return wanted
    known, key = {plain(word): word for word in words}, plain(wanted)
    others = {plain(name): word for word in words for name in SYNONYMS.get(word, ())}
    if found := known.get(key) or others.get(key) or known.get(key.removesuffix("s")):
        return found
    near = dict.fromkeys(
        [*get_close_matches(key, known, 4, 0.6), *(other for other in known if len(key) > 2 and key in other)]
    )
    offered = words if len(words) <= 4 else [known[other] for other in list(near)[:5]]
    hint = f"try {', '.join(offered)}" if offered else "`sketchdesk models --words` lists those that it knows"
    raise SketchDeskError(f"the model cannot draw {wanted!r}; {hint}")
