"""Finds which ink belongs to which rough, by their names."""

import re
from collections.abc import Iterable
from pathlib import Path

INK_WORDS = "inks?|inked|inking|line[ _-]?art|lines?|clean(?:ed)?|final"
ROUGH_WORDS = "roughs?|sketch(?:es)?|pencils?|draft|scan"


def _role(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{words})(?![a-z])")


INK, ROLE = _role(INK_WORDS), _role(f"{INK_WORDS}|{ROUGH_WORDS}")


def _page(path: Path) -> str:
    """01.jpg, 01_ink.png and "rough 1.tif" are all of one page."""
    parts = re.findall(r"\d+|[^\W\d_]+", ROLE.sub(" ", path.stem.casefold()))
    return " ".join(part.lstrip("0") or part for part in parts)


def matched_by_name(roughs: Iterable[Path], inks: Iterable[Path]) -> dict[Path, Path]:
    """Each rough's ink. Of several, it is the one with its very name, or in a folder of the same name, or none."""
    by_page: dict[str, list[Path]] = {}
    for ink in inks:
        by_page.setdefault(_page(ink), []).append(ink)
    pairs = {}
    for rough in roughs:
        found = [ink for ink in by_page.get(_page(rough), []) if ink != rough]
        found = [ink for ink in found if ink.stem.casefold() == rough.stem.casefold()] or found
        found = found if len(found) == 1 else [ink for ink in found if ink.parent.name == rough.parent.name]
        if len(found) == 1:
            pairs[rough] = found[0]
    return pairs


def mixed_pairs(files: Iterable[Path]) -> dict[Path, Path]:
    """The pairs in a folder that holds both kinds, where the name of each ink says what it is."""
    is_ink = {path: bool(INK.search(path.stem.casefold())) for path in files}
    return matched_by_name([path for path in is_ink if not is_ink[path]], [path for path in is_ink if is_ink[path]])
