"""Turns an artist's folders into sources of training pages. Every slow result is cached in the run's folder."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.hand import Hand
from sketchdesk.drawing.ink import Ink, scaling, transformed
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.cache import Arrays, cached, recall
from sketchdesk_training.cleanup.hands import combined, hand_of
from sketchdesk_training.cleanup.pages import StoredPages
from sketchdesk_training.cleanup.pairing import matched_by_name, mixed_pairs
from sketchdesk_training.cleanup.real_pages import paired_pages, rough_pages
from sketchdesk_training.folders import Files, usable_files
from sketchdesk_training.loop.events import HeldOut, Watcher
from sketchdesk_training.loop.job import Job
from sketchdesk_training.loop.workers import ahead
from sketchdesk_training.synthesis.library import Library, generate, vectorise
from sketchdesk_training.synthesis.real_paper import bare_patches

FEWEST_MOTIFS, MOST_MOTIFS = 72, 4000  # generated drawings keep a model general when its folder is small
MANY, MOTIFS_FOR_EACH = 500, 4  # so large a folder is for a long run, which would learn fewer motifs by heart
MOST_PAPERS = 200  # roughs; more would add memory, and no new kinds of paper
HELD_OUT_EVERY, MOST_HELD_OUT = 5, 12  # of the drawings; one is held out of as few as three
MOST_MEASURED = 24  # drawings, for the hand
FEW = 100  # files; starting other processes takes longer than reading these


@dataclass(frozen=True)
class Folders:
    inks: Files
    roughs: Files
    papers: Files

    @staticmethod
    def read(lines: Sequence[Path], roughs: Sequence[Path], papers: Sequence[Path], watcher: Watcher) -> Folders:
        if not lines and not roughs:
            raise SketchDeskError("training needs a folder of clean drawings, one of roughs, or both")

        def files(folders: Sequence[Path]) -> Files:
            return {path: name for folder in folders for path, name in usable_files(folder, watcher).items()}

        inks, sketches = files(lines), files(roughs)
        # One folder may hold both kinds, and be given as either or as both.
        for given in (dict(inks), dict(sketches)):
            for rough, ink in mixed_pairs(given).items():
                inks.pop(rough, None)
                sketches.pop(ink, None)
                inks[ink], sketches[rough] = given[ink], given[rough]
        return Folders(inks, sketches, files(papers))


@dataclass(frozen=True)
class Material:
    library: Library
    held_out: Library  # to validate on; `library` itself if the drawings are too few to spare any, or too many to learn
    hand: Hand | None
    description: str
    roughs: Files  # those that could be read
    papers: list[Array]
    pairs: StoredPages | None
    held_out_pairs: StoredPages | None


def gather(folders: Folders, job: Job, with_hand: bool = False) -> Material:
    inks, roughs, cache = folders.inks, folders.roughs, job.cache
    if inks:
        art = _made("Tracing", {path: partial(vectorise, path, name, cache) for path, name in inks.items()}, job)
    else:
        tasks = {path: partial(vectorise, path, f"ink-{name}", cache, first_ink) for path, name in roughs.items()}
        art = _made("Inking the roughs", tasks, job)
        roughs = {path: roughs[path] for path in art}
    if not art:
        raise SketchDeskError(
            f"{next(iter(inks or folders.roughs)).parent}: none of its images has lines to learn from"
        )
    count = min(max(len(art) * (1 if len(art) < MANY else MOTIFS_FOR_EACH), FEWEST_MOTIFS), MOST_MOTIFS)
    generated = _made("Drawing practice pages", {index: partial(generate, index, cache) for index in range(count)}, job)
    description = (
        f"{len(art)} {'clean drawings' if inks else 'roughs inked by the model ink'} and {count} generated ones"
    )

    sampled = dict(list(roughs.items())[:: len(roughs) // MOST_PAPERS + 1]) | folders.papers
    tasks = {path: partial(cached, cache, f"bare-{name}", partial(_patches, path)) for path, name in sampled.items()}
    found = _made("Finding bare paper", tasks, job)
    papers = [patch for file in found.values() for _, patch in sorted(recall(file).items())]
    roughs = {path: name for path, name in roughs.items() if path in found or path not in sampled}
    description += f", on {len(papers)} patches of real paper" if papers else ""

    ink_of = matched_by_name(roughs, art) if inks else {}
    tasks = {
        path: partial(cached, cache, f"registered-{roughs[path]}-{inks[ink]}", partial(paired_pages, path, ink))
        for path, ink in ink_of.items()
    }
    pairs = _made("Matching pairs", tasks, job)
    description += f"; {len(pairs)} real pairs" if pairs else ""

    spared_pairs = _held_out(list(pairs))
    spared = [ink_of[rough] for rough in spared_pairs] or _held_out(list(art) if len(art) < MANY else [])
    if pairs:
        shown = (spared_pairs or list(pairs))[-1]
        job.watcher.report(HeldOut(shown, ink_of[shown]))
    else:
        shown = (spared or list(art))[-1]
        job.watcher.report(HeldOut(None, shown) if inks else HeldOut(shown, None))
    # However few the artist's drawings are, they make half of the pages.
    own = [file for path, file in art.items() if path not in spared] * max(round(count / len(art)), 1)
    library = Library([*own, *generated.values()])
    parts = (
        [file for path, file in pairs.items() if (path in spared_pairs) == is_spared] for is_spared in (False, True)
    )
    return Material(
        library,
        Library([art[path] for path in spared]) if spared else library,
        measured_hand(art, job.watcher) if inks and with_hand else None,
        description,
        roughs,
        papers,
        *(StoredPages(files) if files else None for files in parts),
    )


def _held_out(paths: list[Path]) -> list[Path]:
    count = min(max(len(paths) // HELD_OUT_EVERY, len(paths) >= 3), MOST_HELD_OUT)
    return paths[:: -(len(paths) // count)][:count][::-1] if count else []


def measured_hand(art: Mapping[Path, Path], watcher: Watcher) -> Hand | None:
    """`art` has the file of each drawing's traced lines."""
    hands = []
    for path in watcher.each("Measuring your hand", list(art)[:: len(art) // MOST_MEASURED + 1]):
        with suppress(SketchDeskError):  # a page of dots says nothing of a hand
            hands.append(hand_of(path, Library([art[path]])[0]))
    return combined(hands) if hands else None


def real_pages(roughs: Files, job: Job) -> StoredPages:
    tasks = {
        path: partial(cached, job.cache, f"real-{name}", partial(rough_pages, path)) for path, name in roughs.items()
    }
    if pages := StoredPages(list(_made("Cutting up the roughs", tasks, job).values())):
        return pages
    raise SketchDeskError("none of the roughs can be read, and this preset learns from them")


def first_ink(path: Path) -> Ink:
    """At one and a half times the working size, as art that is traced from clean pictures roughly is."""
    rough, options = Rough(read_scan(path).pixels, device="cpu"), CleanOptions()
    zoom = 1.5 * rough.seen(options).zoom
    return transformed(rough.ink(options, CancelToken()), scaling(zoom, zoom))


def _patches(path: Path) -> Arrays:
    return {str(index): patch for index, patch in enumerate(bare_patches(path))}


def _made[Key](stage: str, tasks: Mapping[Key, Callable[[], Path]], job: Job) -> dict[Key, Path]:
    """The file that each task makes. Those that fail are reported and skipped."""
    outcomes = ahead(_outcome, list(tasks.values()), job.workers if len(tasks) > FEW else 0)

    def collect(_: Key) -> Path:
        if isinstance(outcome := next(outcomes), SketchDeskError):
            raise outcome
        return outcome

    return job.watcher.usable(stage, list(tasks), collect)


def _outcome(task: Callable[[], Path]) -> Path | SketchDeskError:
    try:
        return task()
    except SketchDeskError as error:
        return error
