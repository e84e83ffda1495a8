"""Asks how all of a chapter's pages are to be exported."""

from dataclasses import replace
from pathlib import Path

from sketchdesk.editor.chapter.exporting import Destination
from sketchdesk.formats.export import ExportOptions
from sketchdesk.ui.widgets.controls import FolderField, note, tick_box
from sketchdesk.ui.widgets.dialogs import accepted, form_dialog
from sketchdesk.ui.widgets.export_fields import ExportFields
from sketchdesk.ui.workbench import Workbench


class ExportAll:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._chapter = bench, bench.editor.chapter
        self._last = Destination(Path(), "png", ExportOptions(), as_one=True)
        self._last_source: Path | None = None  # a folder is offered again only for the same chapter

    def ask(self) -> None:
        chapter, last = self._chapter, self._last
        source, name, count = chapter.pages[0].source, chapter.name, len(chapter.pages)
        dialog, form = form_dialog(self._bench.window, f"Export All {count} Pages")
        fields = ExportFields(form, self._bench.session.document)
        as_one = tick_box("All pages in one file", "Otherwise each page is a PDF of its own", last.as_one)
        folder, names = FolderField("Where the pages go"), note()
        folder.path = usual = last.folder if source == self._last_source else source.parent / "ink"
        for label, field in (("", as_one), ("Folder", folder), ("", names)):
            form.addRow(label, field)

        def chosen() -> Destination:
            kind, options = fields.chosen()
            return Destination(
                source.parent / (folder.path or usual), kind, options, kind == "pdf" and as_one.isChecked()
            )

        def update() -> None:
            paths = chosen().paths(name, count)
            form.setRowVisible(as_one, fields.kind.value == "pdf")
            names.setText(" to ".join(dict.fromkeys((paths[0].name, paths[-1].name))))

        fields.start_from(last.kind, last.options)
        fields.kind.currentIndexChanged.connect(update)
        as_one.toggled.connect(update)
        update()
        if accepted(dialog, form, "Export"):
            self._last, self._last_source = replace(chosen(), as_one=as_one.isChecked()), source
            self._bench.editor.chapter_export.start(chosen())
