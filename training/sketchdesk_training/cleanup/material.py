"""Turns an artist's folders into sources of training pages. Every slow result is cached in the run's folder."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Ink, scaling, transformed
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.cache import Arrays, cached, recall
from sketchdesk_training.cleanup.pages import StoredPages
from sketchdesk_training.cleanup.real_pages import matched_by_name, paired_pages, rough_pages
from sketchdesk_training.folders import Files, usable_files
from sketchdesk_training.loop.events import Watcher
from sketchdesk_training.loop.job import Job
from sketchdesk_training.loop.workers import ahead
from sketchdesk_training.synthesis.library import Library, generate, vectorise
from sketchdesk_training.synthesis.real_paper import bare_patches

FEWEST_MOTIFS, MOST_MOTIFS = 72, 4000  # generated drawings keep a model general when its folder is small
MANY, MOTIFS_FOR_EACH = 500, 4  # so large a folder is for a long run, which would learn fewer motifs by heart
MOST_PAPERS = 200  # roughs; more would add memory, and no new kinds of paper
HELD_OUT_EVERY = 8
FEW = 100  # files; starting other processes takes longer than reading these

Key = TypeVar("Key")


@dataclass(frozen=True)
class Folders:
    inks: Files
    roughs: Files
    papers: Files

    @staticmethod
    def read(lines: Sequence[Path], roughs: Sequence[Path], papers: Sequence[Path], watcher: Watcher) -> "Folders":
        if not lines and not roughs:
            raise SketchDeskError("training needs a folder of clean drawings, one of roughs, or both")

        def files(folders: Sequence[Path]) -> Files:
            return {path: name for folder in folders for path, name in usable_files(folder, watcher).items()}

        return Folders(files(lines), files(roughs), files(papers))


@dataclass(frozen=True)
class Material:
    library: Library
    description: str
    roughs: Files  # those that could be read
    papers: list[Array]
    pairs: StoredPages | None
    held_out_pairs: StoredPages | None


def gather(folders: Folders, job: Job) -> Material:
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
    # However few the artist's drawings are, they make half of the pages.
    own = list(art.values()) * max(round(count / len(art)), 1)
    description = (
        f"{len(art)} {'clean drawings' if inks else 'roughs inked by the model ink'} and {count} generated ones"
    )

    sampled = dict(list(roughs.items())[:: len(roughs) // MOST_PAPERS + 1]) | folders.papers
    tasks = {path: partial(cached, cache, f"bare-{name}", partial(_patches, path)) for path, name in sampled.items()}
    found = _made("Finding bare paper", tasks, job)
    papers = [patch for file in found.values() for _, patch in sorted(recall(file).items())]
    roughs = {path: name for path, name in roughs.items() if path in found or path not in sampled}
    description += f", on {len(papers)} patches of real paper" if papers else ""

    tasks = {
        path: partial(cached, cache, f"paired-{roughs[path]}-{inks[ink]}", partial(paired_pages, path, ink))
        for path, ink in (matched_by_name(roughs, {path: inks[path] for path in art}) if inks else {}).items()
    }
    pairs = list(_made("Matching pairs", tasks, job).values())
    description += f"; {len(pairs)} real pairs" if pairs else ""
    held_out = pairs[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    del pairs[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    stored = (StoredPages(files) if files else None for files in (pairs, held_out))
    return Material(Library([*own, *generated.values()]), description, roughs, papers, *stored)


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


def _made(stage: str, tasks: Mapping[Key, Callable[[], Path]], job: Job) -> dict[Key, Path]:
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
