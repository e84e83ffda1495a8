"""The main window, which puts the parts together."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QFrame,
    QMainWindow,
    QMessageBox,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from sketchdesk.drawing.document import Layer
from sketchdesk.ui import clipboard
from sketchdesk.ui.actions import ACTIONS
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.cleaning import Cleaner
from sketchdesk.ui.desk import Desk, Selection
from sketchdesk.ui.dialogs.batch import BatchDialog
from sketchdesk.ui.dialogs.models import ModelManager
from sketchdesk.ui.dialogs.new_page import usual_page
from sketchdesk.ui.files import Files
from sketchdesk.ui.menus import Menus
from sketchdesk.ui.panels.banner import Banner
from sketchdesk.ui.panels.clean import CleanPanel
from sketchdesk.ui.panels.layers import LayersPanel
from sketchdesk.ui.panels.status import Status
from sketchdesk.ui.panels.tool_options import ToolOptions
from sketchdesk.ui.panels.train import TrainPanel
from sketchdesk.ui.panels.translate import TranslatePanel
from sketchdesk.ui.panels.welcome import Welcome
from sketchdesk.ui.recovery import Recovery
from sketchdesk.ui.straightening import Straightener
from sketchdesk.ui.theme import STYLE, apply_theme
from sketchdesk.ui.tools.base import Tool
from sketchdesk.ui.tools.brush import Brush
from sketchdesk.ui.tools.pen import Pen
from sketchdesk.ui.tools.reshape import Reshape
from sketchdesk.ui.tools.select import Select
from sketchdesk.ui.training import Training
from sketchdesk.ui.translating import Translating

PANEL_WIDTH = 320


class Window(QMainWindow):
    # The action table reaches these.
    desk: Desk
    files: Files
    cleaner: Cleaner
    canvas: Canvas
    straightener: Straightener
    layers: LayersPanel
    tool_name: str

    def __init__(self) -> None:
        super().__init__()
        self.desk = desk = Desk(self)
        apply_theme(desk.settings.theme)
        self.setStyleSheet(STYLE)
        self.files, self.cleaner, self.recovery = Files(desk, self), Cleaner(desk), Recovery(desk)
        self.canvas = canvas = Canvas(desk)
        self.straightener = Straightener(canvas, self.cleaner)
        self._tools: dict[str, Tool] = {
            "pen": Pen(canvas),
            "eraser": canvas.eraser,
            "rectangle": Select(canvas, is_lasso=False),
            "lasso": Select(canvas, is_lasso=True),
            "reshape": Reshape(canvas),
            "hand": canvas.hand,
            "keep": Brush(canvas, "keep", self.cleaner.correct),
            "remove": Brush(canvas, "remove", self.cleaner.correct),
            "connect": Brush(canvas, "connect", self.cleaner.correct),
            "corners": self.straightener.tool,
        }
        self.tool_name = "pen"
        self._may_close = False

        self.menus = Menus(self)
        actions = self.menus.actions
        self.banner, self.welcome, self.tool_options = Banner(), Welcome(actions), ToolOptions(desk, actions)
        self.clean_panel, self.layers = CleanPanel(desk, self.cleaner, actions), LayersPanel(desk, actions)
        self.translating = Translating(desk, self.cleaner)
        self.translate_panel = TranslatePanel(self.translating, canvas, self.files)
        self.training = Training(desk)
        self.train_panel = TrainPanel(desk, self.training, actions["models"])
        self.status = Status(canvas, self.files.writing)
        self._lay_out()

        desk.changed.connect(self._refresh)
        desk.opened.connect(lambda: self.use_tool("pen"))
        desk.opened.connect(self.banner.hide)
        desk.warned.connect(self.banner.tell)
        self.files.scan_arrived.connect(self._clean_new_scan)
        self.cleaner.devices_found.connect(self.status.list_devices)
        self.training.improved.connect(self._list_models)
        self.menus.submenus["Open &Recent"].aboutToShow.connect(self._list_recent)
        self.setAcceptDrops(True)
        self.menus.paint_icons()
        self.use_tool("pen")
        self._refresh()

    @cached_property
    def batch(self) -> BatchDialog:
        return BatchDialog(self.desk, self.cleaner, self)

    @cached_property
    def models(self) -> ModelManager:
        manager = ModelManager(self.desk, self.training, self)
        manager.changed.connect(self._list_models)
        return manager

    def greet(self, file: Path | None) -> None:
        """What happens once the window is on the screen."""
        QTimer.singleShot(150, self, self.cleaner.warm_up)
        if file:
            self.files.open(file)
        self.training.find_earlier_run()
        if self.training.plan and not self.training.plan.is_finished:
            self.desk.said.emit(f"“{self.training.plan.name}” is not fully trained. The Train panel can resume it.")
        self._offer_recovery()
        self.desk.opened.connect(self._offer_recovery, Qt.ConnectionType.SingleShotConnection)

    def use_tool(self, name: str) -> None:
        self.tool_name = name
        self.canvas.use(self._tools[name])
        self.tool_options.show_tool(name, ACTIONS[name].tip)
        if name == "corners":
            self.straightener.find_page()
        if not isinstance(self._tools[name], Select) and name != "hand":
            self.desk.select(Selection())
        self.menus.refresh()

    def resize_tool(self, steps: int) -> None:
        self.tool_options.resize_tool(steps)
        self.canvas.setCursor(self.canvas.tool.cursor())

    def straighten(self) -> None:
        self.straightener.apply()
        self.use_tool("hand")

    def escape(self) -> None:
        self.canvas.abandon_drag()
        if self.tool_name == "corners":
            self.use_tool("hand")
        if not self.status.cancel_work():
            self.banner.hide()
            self.desk.select(Selection())

    def set_theme(self, name: str) -> None:
        self.desk.settings.theme = name
        apply_theme(name)
        self.setStyleSheet(STYLE)  # its colours are looked up only when it is set
        self.menus.paint_icons()
        self.layers.refresh(force=True)
        self.translate_panel.player.paint_icons()

    def start_blank_page(self) -> None:
        self.files.when_safe(lambda: self.desk.open(replace(usual_page(), layers=(Layer("Pen"),)), "Untitled"))

    def take(self, data: QMimeData | None) -> None:
        """Something pasted or dropped."""
        paths = clipboard.local_files(data) if data else []
        if len(paths) > 1 or any(path.is_dir() for path in paths):
            self.batch.offer(paths)
        else:
            clipboard.take(data, self.desk, self.files)

    def about(self) -> None:
        text = "Crisp, editable line art from rough sketches.\nFile > Models shows each model's credits."
        QMessageBox.about(self, "About SketchDesk", f"SketchDesk {version('sketchdesk')}\n\n{text}")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if clipboard.can_take(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the sender delete the file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragEnterEvent(event)  # type: ignore[arg-type]
        self.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.files.writing.is_busy:
            self.desk.said.emit("Closing once the file is written.")
            QTimer.singleShot(100, self, self.close)
            event.ignore()
            return
        if self.desk.is_modified and not self._may_close:
            event.ignore()
            self.files.when_safe(self._close_for_good)
            return
        settings = self.desk.settings
        settings.geometry, settings.layout = (
            bytes(state.data()).hex() for state in (self.saveGeometry(), self.saveState())
        )
        settings.save()
        self.recovery.close()
        for lane in self.desk.lanes:
            lane.cancel()
        for lane in self.desk.lanes:
            lane.shut_down()
        self.training.release()
        event.accept()

    def _close_for_good(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _lay_out(self) -> None:
        self._middle = QStackedWidget()
        self._middle.addWidget(self.welcome)
        self._middle.addWidget(self.canvas)
        centre = QWidget()
        centre.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.banner)
        column.addWidget(self._middle, 1)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.menus.bars["top"].addWidget(self.tool_options)

        self.tabs = QTabWidget(documentMode=True)
        panels = {"Clean": self.clean_panel, "Translate": self.translate_panel, "Train": self.train_panel}
        for title, panel in panels.items():
            scroller = QScrollArea(widgetResizable=True)
            scroller.setFrameShape(QFrame.Shape.NoFrame)
            scroller.setWidget(panel)
            self.tabs.addTab(scroller, title)
        self.tabs.setMinimumWidth(PANEL_WIDTH)
        docks = [self._dock("Studio", self.tabs), self._dock("Layers", self.layers)]
        self.resize(1280, 700)
        self.menus.submenus["&Panels"].addActions([dock.toggleViewAction() for dock in docks])
        self.menus.submenus["&Panels"].addActions([bar.toggleViewAction() for bar in self.menus.bars.values()])
        if self.desk.settings.layout:
            self.restoreGeometry(QByteArray.fromHex(self.desk.settings.geometry.encode()))
            self.restoreState(QByteArray.fromHex(self.desk.settings.layout.encode()))
        else:  # docks can be sized only once they are shown
            for sizes, way in (([450, 160], Qt.Orientation.Vertical), ([PANEL_WIDTH] * 2, Qt.Orientation.Horizontal)):
                QTimer.singleShot(0, self, partial(self.resizeDocks, docks, sizes, way))

    def _dock(self, title: str, widget: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(widget)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        return dock

    def _refresh(self) -> None:
        desk = self.desk
        self.setWindowTitle(
            f"{desk.name.replace('[*]', '[*][*]')}[*] - SketchDesk" if desk.has_page else "SketchDesk[*]"
        )
        self.setWindowModified(desk.is_modified)
        self._middle.setCurrentWidget(self.canvas if desk.has_page else self.welcome)
        self.tool_options.setEnabled(desk.has_page)
        self.translate_panel.setEnabled(desk.has_page)
        if desk.selection.marks and self.tool_name not in ("rectangle", "lasso", "hand"):
            self.use_tool("rectangle")  # after a paste, or Select All
        self.menus.refresh()

    def _clean_new_scan(self) -> None:
        self.desk.select(Selection())
        self.cleaner.clean()

    def _list_models(self) -> None:
        self.clean_panel.list_models()
        self.translate_panel.list_models()

    def _list_recent(self) -> None:
        menu = self.menus.submenus["Open &Recent"]
        menu.clear()
        for name in self.desk.settings.recent:
            menu.addAction(name.replace("&", "&&"), partial(self.files.open, Path(name)))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _discard(self, orphan: Path) -> None:
        self.recovery.discard(orphan)
        self._offer_recovery()

    def _offer_recovery(self) -> None:
        for orphan, name in list(self.recovery.orphans().items())[:1]:
            choices: dict[str, Callable[[], object]] = {
                "Recover": partial(self.files.when_safe, partial(self.recovery.restore, orphan)),
                "Discard": partial(self._discard, orphan),
                "Later": self.banner.hide,
            }
            self.banner.tell(f"SketchDesk closed before “{name}” was saved. Your work on it was kept.", choices)
