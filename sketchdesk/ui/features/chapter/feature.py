"""Adds the commands for a chapter, and its strip of pages."""

from functools import partial

from sketchdesk.ui.features.chapter.export import ExportAll
from sketchdesk.ui.features.chapter.neighbours import Neighbours
from sketchdesk.ui.features.chapter.onion_skin import OnionSkin
from sketchdesk.ui.features.chapter.strip import Strip
from sketchdesk.ui.workbench import Action, Workbench


class Chapter:
    def __init__(self, bench: Workbench) -> None:
        chapter, settings = bench.editor.chapter, bench.session.settings
        self.neighbours, self.onion_skin = Neighbours(bench.canvas, chapter), OnionSkin(bench.canvas, chapter)
        self.export = ExportAll(bench)

        def can_step(pages: int) -> bool:
            return 0 <= chapter.wanted + pages < len(chapter.pages)

        # fmt: off
        bench.add_section(
            "File",
            Action("export_all", "Export A&ll Pages…", self.export.ask, "Ctrl+Shift+E", "book-arrow-right-outline",
                   "Export all the pages, as numbered files or one PDF",
                   lambda: chapter.pages and not bench.editor.chapter_export.queue.is_busy),
        )
        bench.add_section(
            "Page",
            Action("previous_page", "&Previous Page", partial(chapter.step, -1), "PgUp; ,", "chevron-up",
                   enabled=partial(can_step, -1)),
            Action("next_page", "&Next Page", partial(chapter.step, 1), "PgDown; .", "chevron-down",
                   enabled=partial(can_step, 1)),
            Action("onion_skin", "&Onion Skin", self.onion_skin.toggle, "Shift+O", "layers-triple-outline",
                   "Onion skin: the page before in red, and the page after in green", lambda: chapter.pages,
                   checked=lambda: settings.onion_skin),
            Action("apply_to_all", "&Apply Settings to All Pages", chapter.apply_to_all, "", "format-paint",
                   "Give every page this one's Clean settings and line width. Their corrections stay",
                   lambda: chapter.pages and bench.editor.cleaning.record),
        )
        # fmt: on
        bench.beside_canvas.append(strip := Strip(bench))
        self.strip = strip
        chapter.changed.connect(bench.refresh_actions)
        bench.editor.chapter_export.queue.busy_changed.connect(bench.refresh_actions)
