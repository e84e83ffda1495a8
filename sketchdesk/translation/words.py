"""The words that a model can draw. Nothing here needs torch."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import read_card
from sketchdesk.models.registry import find_model

VARIATIONS = 4
DEFAULT_MODEL = "doodles"


def words_of(model: str | Path) -> list[str]:
    path = find_model(model, "translate")
    words = read_card(path).architecture.get("words")
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise SketchDeskError(f"{path}: its card lists no words")
    return words


def find_word(wanted: str, words: Sequence[str]) -> str:
    """Case, spaces and hyphens do not matter."""
    if wanted in words:
        return wanted
    known, key = {_plain(word): word for word in words}, _plain(wanted)
    if key in known:
        return known[key]
    near = dict.fromkeys(
        [*get_close_matches(key, known, 4, 0.6), *(other for other in known if len(key) > 2 and key in other)]
    )
    offered = words if len(words) <= 4 else [known[other] for other in list(near)[:5]]
    hint = f"try {', '.join(offered)}" if offered else "`sketchdesk models --words` lists those that it knows"
    raise SketchDeskError(f"the model cannot draw {wanted!r}; {hint}")


def _plain(word: str) -> str:
    return "".join(filter(str.isalnum, word.casefold()))
