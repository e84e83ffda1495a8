"""The File menu, the clipboard's commands, dropped files, autosave and the start page."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu

from sketchdesk.formats.export import ExportOptions
from sketchdesk.ui.features.files.clipboard import Clipboard, can_take
from sketchdesk.ui.features.files.new_page import ask_page, usual_page
from sketchdesk.ui.features.files.welcome import Welcome
from sketchdesk.ui.widgets.dialogs import READABLE, accepted, form_dialog
from sketchdesk.ui.widgets.export_fields import ExportFields
from sketchdesk.ui.workbench import Action, Workbench, always
from sketchdesk_resources import SAMPLE_PAGE

AUTOSAVE_DELAY = 3000  # milliseconds from the first unsaved change, and between tries


class Files(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.window)
        self._bench, self._session = bench, bench.session
        self._opening, self._saving, self._recovery = bench.editor.opening, bench.editor.saving, bench.editor.recovery
        self.clipboard = Clipboard(bench)
        self._last_export = "png", ExportOptions()
        self.recent, self.recoverable = QMenu("Open &Recent", bench.window), QMenu("Reco&ver", bench.window)
        self._add_actions()
        bench.start_page = self.welcome = Welcome(bench.actions)

        session, timer = self._session, QTimer(self, singleShot=True, interval=AUTOSAVE_DELAY)
        # Not under the pen, from which it would take the processor.
        timer.timeout.connect(lambda: session.when(lambda: not session.is_dragging, self._recovery.autosave))
        self._recovery.due.connect(lambda: timer.isActive() or timer.start())
        self.recent.aboutToShow.connect(self._list_recent)
        self.recoverable.aboutToShow.connect(self._list_recoverable)
        bench.started.connect(self._opening.offer_recovery)
        bench.window.setAcceptDrops(True)
        bench.window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not can_take(event.mimeData()):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the sender delete the file
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self.clipboard.take(event.mimeData())
        return True

    def _add_actions(self) -> None:
        bench, opening, saving, clipboard = self._bench, self._opening, self._saving, self.clipboard
        # fmt: off
        bench.add_section(
            "File",
            Action("new", "&New Page…", self._new, "Ctrl+N", "file-plus-outline", enabled=always, bar="top"),
            Action("open", "&Open…", self._open, "Ctrl+O", "folder-open-outline", "Open a scan, a photo or a drawing",
                   always, bar="top"),
            Action("open_chapter", "Open a &Folder of Pages…", self._open_chapter, "Ctrl+Shift+O",
                   "book-open-page-variant-outline", "Open a chapter, or a run of frames", always),
            self.recent,
            self.recoverable,
            Action("sample", "Open the Sa&mple", partial(opening.open, SAMPLE_PAGE, remember=False), enabled=always),
            Action("import", "&Import as a Layer…", self._import, "Ctrl+I", "image-plus"),
        )
        bench.add_section(
            "File",
            Action("save", "&Save", saving.save, "Ctrl+S", "content-save-outline",
                   "Save the drawing with all its layers", bar="top"),
            Action("save_as", "Save &As…", saving.save_as, "Ctrl+Shift+S"),
            Action("export", "&Export…", self._export, "Ctrl+E", "export-variant",
                   "Export the line art as PNG, SVG, PDF and more", bar="top"),
        )
        bench.add_section(
            "Edit",
            Action("cut", "Cu&t", clipboard.cut, "Ctrl+X", "content-cut",
                   enabled=lambda: self._session.selection.marks),
            Action("copy", "&Copy", clipboard.copy, "Ctrl+C", "content-copy",
                   "Copy the selection, or all the line art"),
            Action("paste", "&Paste", lambda: clipboard.take(QGuiApplication.clipboard().mimeData()), "Ctrl+V",
                   "content-paste", enabled=always),
        )
        # fmt: on
        bench.add_section(
            "", Action("blank", "Draw on a Blank Page", lambda: opening.new(usual_page()), enabled=always)
        )

    def _new(self) -> None:
        if page := ask_page(self._bench.window):
            self._opening.new(page)

    def _open(self) -> None:
        if path := self._choose("Open"):
            self._opening.open(path)

    def _open_chapter(self) -> None:
        start = str(self._session.settings.folder)
        if folder := QFileDialog.getExistingDirectory(self._bench.window, "Open a Folder of Pages", start):
            self._opening.open(Path(folder))

    def _import(self) -> None:
        if path := self._choose("Import as a Layer"):
            self._opening.import_file(path)

    def _export(self) -> None:
        dialog, form = form_dialog(self._bench.window, "Export")
        fields = ExportFields(form, self._session.document)
        fields.start_from(*self._last_export)
        if accepted(dialog, form, "Export…"):
            self._last_export = fields.chosen()
            self._saving.export(*self._last_export)

    def _choose(self, title: str) -> Path | None:
        chosen = QFileDialog.getOpenFileName(self._bench.window, title, str(self._session.settings.folder), READABLE)[0]
        return Path(chosen) if chosen else None

    def _list_recent(self) -> None:
        self.recent.clear()
        for name in self._session.settings.recent:
            self.recent.addAction(name.replace("&", "&&"), partial(self._opening.open, Path(name)))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)

    def _list_recoverable(self) -> None:
        self.recoverable.clear()
        for orphan in self._recovery.orphans():
            text = orphan.name.replace("&", "&&") + (" (older than its saved file)" if orphan.is_outdated else "")
            self.recoverable.addAction(text, partial(self._opening.recover, orphan))
        if self.recoverable.isEmpty():
            self.recoverable.addAction("No work was left unsaved").setEnabled(False)
