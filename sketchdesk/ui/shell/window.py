"""The main window, which lays out what the features have put on the workbench."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QFrame,
    QMainWindow,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QStyle,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from sketchdesk.editor.editor import Editor
from sketchdesk.editor.jobs import Threading
from sketchdesk.ui.shell import commands, menus
from sketchdesk.ui.shell.banner import Banner
from sketchdesk.ui.shell.bridge import DialogPrompts, Mailbox
from sketchdesk.ui.shell.status import Status
from sketchdesk.ui.widgets import dialogs
from sketchdesk.ui.widgets.controls import leave_keys_to_canvas, row
from sketchdesk.ui.widgets.theme import STYLE, apply_theme
from sketchdesk.ui.workbench import Feature, Workbench

PANEL_WIDTH, WIDEST_PANEL = 320, 480


class Window(QMainWindow):
    def __init__(self, features: Sequence[Feature]) -> None:
        super().__init__()
        self.editor = Editor(Threading(Mailbox(self).post), DialogPrompts(self))
        self.session = session = self.editor.session
        apply_theme(session.settings.theme)
        self.setStyleSheet(STYLE)
        self.bench = bench = Workbench(self, self.editor)
        self.canvas = bench.canvas
        self._may_close = False

        panels = QMenu("&Panels", self)
        commands.add_first(bench)
        self.features = [feature(bench) for feature in features]
        commands.add_last(bench, self.set_theme, panels)
        bench.bind_keys()
        self.banner, self.status = Banner(session), Status(self.editor, self.canvas)
        self.tool_options, self.tabs = QStackedWidget(), QTabWidget(documentMode=True)
        self._middle = QStackedWidget()
        self._lay_out(panels)

        session.changed.connect(self._refresh)
        session.opened.connect(self._start_drawing)
        menus.paint_icons(bench)
        self.banner.refresh()
        self._start_drawing()

    def greet(self, *files: Path | None) -> None:
        """What happens once the window is on the screen."""
        self.open_files([file for file in files if file])
        self.bench.started.emit()

    def open_files(self, paths: list[Path]) -> None:
        if len(paths) > 1:
            self.editor.chapter.open(paths)
        elif paths:
            self.editor.opening.open(paths[0])

    def set_theme(self, name: str) -> None:
        self.session.settings.theme = name
        apply_theme(name)
        self.setStyleSheet(STYLE)  # its colours are looked up only when it is set
        menus.paint_icons(self.bench)
        self.bench.theme_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the focused control has no use for, such as Space on a slider, are the canvas's."""
        self.canvas.keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self.canvas.keyReleaseEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and not self._may_stop_export():
            event.ignore()
            return
        if not self._may_close and not self.editor.saving.is_safe:
            event.ignore()
            self.editor.saving.when_safe(self._close_for_good)
            return
        settings = self.session.settings
        settings.geometry, settings.layout = (
            bytes(state.data()).hex() for state in (self.saveGeometry(), self.saveState())
        )
        self.editor.close()
        self.bench.closed.emit()
        event.accept()

    def _may_stop_export(self) -> bool:
        is_exporting = self.editor.chapter_export.queue.label
        return not is_exporting or bool(dialogs.ask(self, "The pages are still being exported.", ("Stop and Quit",)))

    def _close_for_good(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _lay_out(self, panels: QMenu) -> None:
        bench, settings = self.bench, self.session.settings
        self._middle.addWidget(bench.start_page or QWidget())
        self._middle.addWidget(self.canvas)
        centre = QWidget()
        centre.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.banner)
        column.addWidget(row(*bench.beside_canvas, self._middle), 1)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)

        menus.build_menus(bench)
        bars = menus.build_bars(bench)
        for options in dict.fromkeys(entry.options for entry in bench.tools.values()):
            self.tool_options.addWidget(options)
        bars["top"].addWidget(self.tool_options)

        for title, panel in bench.tabs.items():
            scroller = QScrollArea(widgetResizable=True)
            scroller.setFrameShape(QFrame.Shape.NoFrame)
            scroller.setWidget(panel)
            self.tabs.addTab(scroller, title)
        scroll_bar = self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent)
        width = max(PANEL_WIDTH, *(panel.minimumSizeHint().width() + scroll_bar for panel in bench.tabs.values()))
        self.tabs.setMinimumWidth(min(width, WIDEST_PANEL))
        docks = [self._dock(title, widget) for title, widget in {"Studio": self.tabs, **bench.docks}.items()]
        panels.addActions(
            [each.toggleViewAction() for each in docks] + [bar.toggleViewAction() for bar in bars.values()]
        )
        for holder in (*docks, *bars.values(), *bench.beside_canvas, self.status):
            leave_keys_to_canvas(holder)

        self.resize(1280, 700)
        if settings.layout:
            self.restoreGeometry(QByteArray.fromHex(settings.geometry.encode()))
            restore = partial(self.restoreState, QByteArray.fromHex(settings.layout.encode()))
            restore()
            QTimer.singleShot(0, self, restore)  # showing the window shares its width out afresh
        else:  # docks can be sized only once they are shown
            heights, widths = [450] + [160] * len(bench.docks), [PANEL_WIDTH] * len(docks)
            for sizes, way in ((heights, Qt.Orientation.Vertical), (widths, Qt.Orientation.Horizontal)):
                QTimer.singleShot(0, self, partial(self.resizeDocks, docks, sizes, way))

    def _dock(self, title: str, widget: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(widget)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        return dock

    def _start_drawing(self) -> None:
        self.bench.use_tool(self.session.tool if self.editor.chapter.is_turning else next(iter(self.bench.tools)))
        self.canvas.setFocus()

    def _refresh(self) -> None:
        session = self.session
        self.setWindowTitle(
            f"{session.name.replace('[*]', '[*][*]')}[*] - SketchDesk" if session.has_page else "SketchDesk[*]"
        )
        self.setWindowModified(session.is_modified)
        self._middle.setCurrentIndex(session.has_page)
        self._middle.setMinimumWidth(self.canvas.minimumWidth() * session.has_page)  # not the start page's, once hidden
        self.tool_options.setEnabled(session.has_page)
        if entry := self.bench.tools.get(session.tool):
            self.tool_options.setCurrentWidget(entry.options)
        self.bench.refresh_actions()
