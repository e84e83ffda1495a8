"""Turns an artist's folders into sources of training pages. Every slow result is cached in the run's folder."""

from dataclasses import dataclass
from pathlib import Path

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.ink import Ink, scaling, transformed
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.formats.scan import read_scan
from sketchdesk_training.cache import cached, recall
from sketchdesk_training.cleanup.pages import StoredPages
from sketchdesk_training.cleanup.real_pages import matched_by_name, paired_pages, rough_pages
from sketchdesk_training.folders import Files, usable_files
from sketchdesk_training.loop.events import Watcher
from sketchdesk_training.synthesis.library import Library, generate, vectorise
from sketchdesk_training.synthesis.real_paper import bare_patches

FEWEST_MOTIFS, MOST_MOTIFS = 66, 400  # generated drawings keep a model general when its folder is small
MOST_PAPERS = 200  # roughs; more would add memory, and no new kinds of paper
HELD_OUT_EVERY = 8


@dataclass(frozen=True)
class Folders:
    inks: Files
    roughs: Files

    @staticmethod
    def read(lines: Path | None, roughs: Path | None, watcher: Watcher) -> "Folders":
        if not lines and not roughs:
            raise SketchDeskError("training needs a folder of clean drawings, one of roughs, or both")
        return Folders(*(usable_files(folder, watcher) if folder else {} for folder in (lines, roughs)))


@dataclass(frozen=True)
class Material:
    library: Library
    description: str
    roughs: Files  # those that could be read
    papers: list[Array]
    pairs: StoredPages | None
    held_out_pairs: StoredPages | None


def gather(folders: Folders, cache: Path, watcher: Watcher) -> Material:
    inks, roughs = folders.inks, folders.roughs
    if inks:
        art = watcher.usable("Tracing", list(inks), lambda path: vectorise(path, inks[path], cache))
    else:
        art = watcher.usable(
            "Inking the roughs", list(roughs), lambda path: vectorise(path, f"ink-{roughs[path]}", cache, first_ink)
        )
        roughs = {path: roughs[path] for path in art}
    if not art:
        raise SketchDeskError(
            f"{next(iter(inks or folders.roughs)).parent}: none of its images has lines to learn from"
        )
    count = min(max(len(art), FEWEST_MOTIFS), MOST_MOTIFS)
    generated = [generate(index, cache) for index in watcher.each("Drawing practice pages", range(count))]
    # However few the artist's drawings are, they make half of the pages.
    own = list(art.values()) * max(round(count / len(art)), 1)
    description = (
        f"{len(art)} {'clean drawings' if inks else 'roughs inked by the model ink'} and {count} generated ones"
    )

    def patches(path: Path) -> list[Array]:
        file = cached(cache, f"paper-{roughs[path]}", lambda: {str(n): a for n, a in enumerate(bare_patches(path))})
        return [patch for _, patch in sorted(recall(file).items())]

    sampled = list(roughs)[:: len(roughs) // MOST_PAPERS + 1]
    found = watcher.usable("Finding bare paper", sampled, patches)
    papers, broken = [patch for each in found.values() for patch in each], set(sampled) - set(found)
    roughs = {path: name for path, name in roughs.items() if path not in broken}
    description += f", on {len(papers)} patches of real paper" if papers else ""

    ink_of = matched_by_name(roughs, {path: inks[path] for path in art}) if inks else {}

    def pair(path: Path) -> Path:
        return cached(cache, f"pair-{roughs[path]}-{inks[ink_of[path]]}", lambda: paired_pages(path, ink_of[path]))

    pairs = list(watcher.usable("Matching pairs", list(ink_of), pair).values())
    description += f"; {len(pairs)} real pairs" if pairs else ""
    held_out = pairs[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    del pairs[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    stored = (StoredPages(files) if files else None for files in (pairs, held_out))
    return Material(Library(own + generated), description, roughs, papers, *stored)


def real_textures(roughs: Files, cache: Path, watcher: Watcher) -> StoredPages:
    def cut(path: Path) -> Path:
        return cached(cache, f"rough-{roughs[path]}", lambda: rough_pages(path))

    if pages := StoredPages(list(watcher.usable("Cutting up the roughs", list(roughs), cut).values())):
        return pages
    raise SketchDeskError("none of the roughs can be read, and this preset learns their texture")


def first_ink(path: Path) -> Ink:
    """At twice the working size, as art that is traced from clean pictures roughly is."""
    rough, options = Rough(read_scan(path).pixels, device="cpu"), CleanOptions()
    working = rough.seen(options)
    return transformed(rough.ink(options, CancelToken()), scaling(2 * working.zoom, 2 * working.zoom))
