"""Cleans many pages. Reading, cleaning and writing overlap, and one bad file does not stop the rest."""

import os
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sketchdesk.cleanup.findings import listed
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.formats.export import ExportOptions, export
from sketchdesk.formats.names import PICTURE_SUFFIXES, named_format, natural_order
from sketchdesk.formats.scan import Scan, count_pages, images_in, read_scan

if TYPE_CHECKING:
    from sketchdesk.cleanup.result import CleanPipeline, LineArt

# Pages are cleaned side by side, since much of the work on one is for a single core. Each lane holds a page's memory.
CORES_PER_LANE, MOST_LANES = 2, 6
LARGE_PAGE = 40_000_000  # bytes of pixels; with pages over this, only one is held at a time


@dataclass(frozen=True)
class Task:
    source: Path
    page: int
    target: Path
    error: str = ""  # a line that names the file and the cause
    remarks: tuple[str, ...] = ()  # on a page that was written


def plan(
    inputs: Sequence[Path], output: Path, kind: str | None, overwrite: bool, into_folder: bool = False
) -> list[Task]:
    """One task for each page, with a name of its own. Those that cannot be done carry their error already."""
    sources = sorted({path.resolve(): path for given in inputs for path in _files(given)}.values(), key=natural_order)
    named = None if into_folder or output.is_dir() else named_format(output)
    if named and kind not in (None, named):
        raise SketchDeskError(f"{output}: its ending does not match the format {kind}")
    if named and (len(sources) > 1 or inputs[0].is_dir()):
        raise SketchDeskError(f"{output}: is one file; for several inputs give a folder, and choose with --format")
    is_one_file = len(inputs) == 1 and not inputs[0].is_dir() and not into_folder and not output.is_dir()
    if not named and (
        output.is_file() or (is_one_file and output.suffix.lower() in (*PICTURE_SUFFIXES, ".eps", ".txt"))
    ):
        raise SketchDeskError(f"{output}: is neither a folder nor a name in a format that SketchDesk writes")

    # Names are compared without case, since many disks do so.
    stems, taken, tasks = Counter(source.stem.casefold() for source in sources), set[str](), []
    originals = {_identity(source) for source in sources if source.exists()}
    for source in sources:
        stem = source.stem if stems[source.stem.casefold()] == 1 else source.name
        first = output if named else output / f"{stem}.{kind or 'png'}"
        try:
            pages = count_pages(source)
        except SketchDeskError as error:
            tasks.append(Task(source, 1, first, str(error)))
            continue
        for page in range(1, pages + 1):
            wanted = target = first if pages == 1 else first.with_stem(f"{first.stem}-{page:0{len(str(pages))}}")
            for number in range(2, len(taken) + 3):
                if target.name.casefold() not in taken:
                    break
                target = wanted.with_stem(f"{wanted.stem} ({number})")
            taken.add(target.name.casefold())
            tasks.append(Task(source, page, target, _obstacle(target, originals, overwrite)))
    return tasks


def run(tasks: Sequence[Task], pipeline: CleanPipeline, options: ExportOptions, cancel: CancelToken) -> Iterator[Task]:
    """Yields each task, in order, once it has been written or has failed."""
    lanes = min(max((os.cpu_count() or 1) // CORES_PER_LANE, 1), MOST_LANES, len(tasks) or 1)
    with (
        ThreadPoolExecutor(1) as reader,
        ThreadPoolExecutor(lanes) as writer,
        ThreadPoolExecutor(lanes, initializer=_share_cores, initargs=(lanes,)) as cleaner,
    ):

        def clean(task: Task, scan: Scan) -> Future[Task]:
            try:
                return writer.submit(_write, task, pipeline.run(scan, CancelToken()), options, pipeline.straighten)
            except SketchDeskError as error:
                return writer.submit(replace, task, error=str(error))

        reading: Future[Scan] | None = None
        under_way: deque[Future[Future[Task]]] = deque()

        def finished(leaving: int) -> Iterator[Task]:
            while len(under_way) > leaving:
                yield under_way.popleft().result().result()

        for task, following in zip(tasks, [*tasks[1:], None], strict=False):
            if cancel.is_set():
                break
            arriving, reading = reading, None
            try:
                scan = arriving.result() if arriving else _read(task)
            except SketchDeskError as error:
                under_way.append(cleaner.submit(writer.submit, replace, task, error=str(error)))
                continue
            if is_large := scan.pixels.nbytes > LARGE_PAGE:
                yield from finished(0)
            reading = reader.submit(_read, following) if following and not is_large else None
            under_way.append(cleaner.submit(clean, task, scan))
            del scan, arriving
            yield from finished(0 if is_large else lanes)
        yield from finished(0)


def _share_cores(lanes: int) -> None:
    if lanes > 1:
        from sketchdesk.models.device import share_processor

        share_processor(lambda usual: usual // lanes)


def _files(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    if images := images_in(given):
        return images
    raise SketchDeskError(f"{given}: holds no images")


def _identity(path: Path) -> tuple[int, int]:
    status = path.resolve().stat()  # as it will be written: `absent/../a.png` is `a.png`
    return status.st_dev, status.st_ino


def _obstacle(target: Path, originals: set[tuple[int, int]], overwrite: bool) -> str:
    try:
        identity = _identity(target)
    except OSError:
        return ""  # writing will say what is wrong, if anything is
    if identity in originals:
        return f"{target}: is one of the sources, which are never replaced"
    return "" if overwrite else f"{target}: already exists, and replacing was not asked for (--overwrite)"


def _read(task: Task) -> Scan:
    if task.error:
        raise SketchDeskError(task.error)
    return read_scan(task.source, task.page)


def _write(task: Task, result: LineArt, options: ExportOptions, was_to_straighten: bool) -> Task:
    try:
        export(result.document, task.target, options, [task.source])
    except SketchDeskError as error:
        return replace(task, error=str(error))
    remarks = ["no lines were found, so the page is blank"] * result.is_blank
    remarks += ["no sheet was found to straighten"] * (was_to_straighten and not result.is_straightened)
    remarks += [f"left out {listed(result.left_out)}"] if result.left_out else []
    return replace(task, remarks=tuple(remarks))
