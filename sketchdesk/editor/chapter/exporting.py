"""Exports all of a chapter's pages, as numbered files or as one PDF. One page is worked on at a time."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sketchdesk.drawing.document import Document
from sketchdesk.editor.chapter.chapter import Chapter
from sketchdesk.editor.chapter.pages import Page, read_page
from sketchdesk.editor.chapter.style import Style, inked, inking
from sketchdesk.editor.events import Event
from sketchdesk.editor.jobs import CancelPolicy
from sketchdesk.editor.prompts import Prompts
from sketchdesk.editor.saving import stamp_of
from sketchdesk.editor.session import Session
from sketchdesk.errors import CancelToken, SketchDeskError
from sketchdesk.files import atomic_write, check_target
from sketchdesk.formats.export import ExportOptions, export
from sketchdesk.formats.pdf import join_pages

Finisher = Callable[[Page, CancelToken], Document]


@dataclass(frozen=True)
class Destination:
    folder: Path
    kind: str
    options: ExportOptions
    as_one: bool = False  # only a PDF can be

    def paths(self, name: str, count: int) -> list[Path]:
        """The numbers have one length, so that any program sorts them."""
        stems = [name] if self.as_one else [f"{name}-{n:0{max(len(str(count)), 3)}}" for n in range(1, count + 1)]
        return [self.folder / f"{stem}.{self.kind}" for stem in stems]


class ChapterExport:
    def __init__(self, session: Session, prompts: Prompts, chapter: Chapter) -> None:
        self.queue = session.job_queue(CancelPolicy.BUTTON)
        self.progressed = Event[[int, int]]()  # pages done, and in all
        self._session, self._prompts, self._chapter = session, prompts, chapter

    def start(self, to: Destination) -> None:
        """The open page is taken as it is once its pending edits are made."""
        session, chapter = self._session, self._chapter
        pages, paths = chapter.pages, to.paths(chapter.name, len(chapter.pages))
        existing = [path for path in paths if path.exists()]
        others = f" and {len(existing) - 1} more" * (len(existing) > 1)
        if existing and not self._prompts.ask(f"Replace {existing[0].name}{others}?", ("Replace",)):
            return

        def submit() -> None:
            if chapter.pages is not pages:
                session.status_message.emit("The pages were not exported, since their chapter was closed.")
                return
            work = partial(self._write, list(pages), self._finisher(), to, paths)
            self.queue.submit(work, done, "Exporting pages")

        def done(problems: list[str]) -> None:
            if problems:
                count = f"{len(problems)} of {len(pages)} pages could not be exported."
                session.warn(f"{count} {problems[0]}", "pages exported", lambda: True)
            else:
                session.notices.withdraw("pages exported")
                session.status_message.emit(f"Exported {len(pages)} pages to {paths[0] if to.as_one else to.folder}")

        session.when(lambda: not session.pending, submit)

    def _finisher(self) -> Finisher:
        """Gives any page as it would be shown now. It holds no state of the editor's, so a job may call it."""
        nearby, device = self._chapter.nearby, self._session.settings.device
        held = {page: (each.document, each.is_scan, each.needs_inking) for page, each in nearby.held.items()}
        styles, roughs = dict(nearby.styles), nearby.spare_roughs()

        def finished(page: Page, cancel: CancelToken) -> Document:
            if page in held:
                document, is_scan, needs_inking = held.pop(page)
            else:
                read = read_page(page)
                document, is_scan, needs_inking = read.document, read.is_scan, read.is_scan or page in styles
            edits = inking(document, is_scan, styles.get(page, Style()), roughs, device) if needs_inking else ()
            return inked(document, edits, cancel)

        return finished

    def _write(
        self, pages: list[Page], finished: Finisher, to: Destination, paths: list[Path], cancel: CancelToken
    ) -> list[str]:
        """Returns what went wrong with single pages. One PDF is written whole, or not at all."""
        own = {stamp_of(file) for page in pages for file in (page.source, page.drawing)} - {None}
        if taken := next((path for path in paths if stamp_of(path) in own), None):
            raise SketchDeskError(
                f"{taken}: is one of the chapter's pages, and is never replaced; choose another folder"
            )
        check_target(paths[0])
        problems: list[str] = []

        def written(targets: list[Path]) -> Iterator[Path]:
            for done, (page, target) in enumerate(zip(pages, targets, strict=True)):
                cancel.check()
                self.queue.post(partial(self.progressed.emit, done, len(pages)))
                try:
                    export(finished(page, cancel), target, to.options, kind=to.kind)
                    yield target
                except SketchDeskError as error:
                    if to.as_one:
                        raise SketchDeskError(f"{paths[0].name} was not written. {error}") from error
                    problems.append(str(error))

        if to.as_one:
            with tempfile.TemporaryDirectory() as folder, atomic_write(paths[0]) as stream:
                join_pages(written([Path(folder, "page.pdf")] * len(pages)), stream)
        else:
            list(written(paths))
        return problems
