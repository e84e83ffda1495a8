"""A first look at the artist's folders, before anything is trained."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from sketchdesk.drawing.hand import Hand
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.formats.scan import read_scan
from sketchdesk.translation.examples import drawings_in, is_drawing
from sketchdesk_training.cleanup.material import Folders, first_ink, measured_hand
from sketchdesk_training.cleanup.pairing import matched_by_name
from sketchdesk_training.corpus import HELD_OUT_EVERY, two_words
from sketchdesk_training.folders import usable_files
from sketchdesk_training.guided import pictures
from sketchdesk_training.guided.plan import Plan
from sketchdesk_training.loop.events import Notice, Watcher
from sketchdesk_training.synthesis.library import Library, vectorise
from sketchdesk_training.synthesis.synthesiser import Synthesiser

THUMBNAILS = 5  # from each folder
MOST_OPENED = 40  # from each folder; the run itself reports on the rest
SAMPLE_PAIRS = 2
MEASURED = 5  # drawings, for a first look at the hand


@dataclass(frozen=True)
class Survey:
    summary: str
    problems: list[str]
    thumbnails: list[Image.Image]
    pairs: list[Image.Image] = field(default_factory=list)  # a synthetic rough and then its target, in turn
    hand: Hand | None = None


def survey(plan: Plan, cancel: CancelToken) -> Survey:
    """Fails if the folders cannot be trained on."""
    problems: list[str] = []
    watcher = Watcher(lambda event: problems.append(event.message) if isinstance(event, Notice) else None, cancel)
    return (_cleanup if plan.task == "cleanup" else _translation)(plan, watcher, problems)


def _cleanup(plan: Plan, watcher: Watcher, problems: list[str]) -> Survey:
    folders, thumbnails, usable = Folders.read(*plan.cleanup_folders, (), watcher), [], []
    for files in (folders.inks, folders.roughs):
        paths, opened = _opened(list(files), watcher, lambda path: [pictures.small(read_scan(path).pixels)])
        usable.append({path: files[path] for path in paths})
        thumbnails += opened[:THUMBNAILS]
    inks, roughs = usable
    counts = {"clean drawing": len(inks), "rough": len(roughs), "pair": len(matched_by_name(roughs, inks))}
    summary = ", ".join(f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)
    if roughs and not inks:
        summary += ". The shipped model will ink them first"

    pairs: list[Image.Image] = []
    with TemporaryDirectory() as cache:
        art: dict[Path, Path] = {}
        for path, name in list((inks or roughs).items())[:MOST_OPENED]:
            watcher.cancel.check()
            try:
                art[path] = (
                    vectorise(path, name, Path(cache)) if inks else vectorise(path, name, Path(cache), first_ink)
                )
            except SketchDeskError as error:
                problems.append(f"Skipped {error}")
            if len(art) == (MEASURED if inks else SAMPLE_PAIRS):
                break
        if not art:
            folder = next(iter(folders.inks or folders.roughs)).parent
            raise SketchDeskError(f"{folder}: none of its images has lines to learn from")
        for seed, file in enumerate(list(art.values())[:SAMPLE_PAIRS]):
            pairs += pictures.sample_pair(Synthesiser(Library([file])), seed)
        hand = measured_hand(art, watcher) if inks else None
    return Survey(f"{summary}.", problems, thumbnails, pairs, hand)


def _translation(plan: Plan, watcher: Watcher, problems: list[str]) -> Survey:
    if not (plan.first and plan.second):
        raise SketchDeskError("Choose a folder for each of the two subjects")
    parts, thumbnails = [], []
    for source, word in zip((plan.first, plan.second), two_words(plan.first, plan.second), strict=True):
        files = list(usable_files(source, watcher, is_drawing)) if source.is_dir() else [source]
        usable, opened = _opened(
            files, watcher, lambda path: [pictures.of_lines(lines) for lines in drawings_in(path, HELD_OUT_EVERY)]
        )
        if len(files) <= MOST_OPENED and len(opened) < HELD_OUT_EVERY:
            raise SketchDeskError(f"{source}: has {len(opened)} drawings, and {HELD_OUT_EVERY} are needed")
        parts.append(f"“{word}”, from {len(usable):,} file{'s' * (len(usable) > 1)}")
        thumbnails += opened[:THUMBNAILS]
    return Survey(f"{parts[0]}, and {parts[1]}.", problems, thumbnails)


def _opened(
    files: list[Path], watcher: Watcher, show: Callable[[Path], list[Image.Image]]
) -> tuple[list[Path], list[Image.Image]]:
    """The files that are not known to be broken, and pictures of the first of them."""
    shown = watcher.usable("Looking", files[:MOST_OPENED], show)
    return [*shown, *files[MOST_OPENED:]], [picture for each in shown.values() for picture in each]
