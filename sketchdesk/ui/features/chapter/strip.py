"""The strip of thumbnails beside the canvas, with the chapter's commands."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListView,
    QProgressBar,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from sketchdesk.ui.features.chapter.thumbnails import SIDE, Index, Role, Thumbnails
from sketchdesk.ui.widgets.controls import action_button, note, row
from sketchdesk.ui.workbench import Workbench

MARGIN = 5
CENTRE = Qt.AlignmentFlag.AlignCenter


class _Cell(QStyledItemDelegate):
    """A thumbnail over its name."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(SIDE + 2 * MARGIN, SIDE + 2 * MARGIN + option.fontMetrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette, inside = option.palette, option.rect.adjusted(MARGIN, MARGIN, -MARGIN, -2)
        is_open = option.state & QStyle.StateFlag.State_Selected
        image: QImage | None = index.data(Role.DecorationRole)
        painter.save()
        if is_open:
            painter.fillRect(option.rect, palette.highlight())
        size = image.size() if image else QSize(3, 4)
        sheet = QRect(inside.topLeft(), size.scaled(SIDE, SIDE, Qt.AspectRatioMode.KeepAspectRatio))
        sheet.moveCenter(QRect(inside.left(), inside.top(), inside.width(), SIDE).center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(sheet, image) if image else painter.fillRect(sheet, palette.base())
        painter.setPen(palette.mid().color())
        painter.drawRect(sheet.adjusted(0, 0, -1, -1))
        painter.setPen((palette.highlightedText() if is_open else palette.text()).color())
        # The end of a name holds its number.
        name = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideLeft, inside.width())
        painter.drawText(inside, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, name)
        painter.restore()


class Strip(QWidget):
    """It stands upright, since a screen has room to spare beside a page, and none under it."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._chapter = chapter = bench.editor.chapter
        self.list, self.place, self.progress = QListView(uniformItemSizes=True), note(wrap=False), QProgressBar()
        self.list.setModel(Thumbnails(self, bench.canvas, chapter))
        self.list.setItemDelegate(_Cell(self))
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.viewport().setAutoFillBackground(False)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSizeAdjustPolicy(QListView.SizeAdjustPolicy.AdjustIgnored)
        self.place.setAlignment(CENTRE)
        self.progress.setFormat("%v of %m")
        self.setFixedWidth(SIDE + 4 * MARGIN + self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent))

        previous, following, *commands = (
            action_button(bench.actions[name])
            for name in ("previous_page", "next_page", "onion_skin", "apply_to_all", "export_all")
        )
        turning, commanding = row(previous, self.place, following), row(*commands)
        turning.setStyleSheet("QToolButton { padding: 1px }")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(2, 2, 2, 2)
        layout.setSpacing(2)
        for widget in (turning, self.list, self.progress, commanding):
            layout.addWidget(widget)

        exporting = bench.editor.chapter_export
        exporting.progressed.connect(self._show_progress)
        exporting.queue.busy_changed.connect(self.progress.hide)
        self.list.selectionModel().currentRowChanged.connect(self._chosen)
        chapter.changed.connect(self._follow)
        self.progress.hide()
        self.hide()

    def _chosen(self, index: Index) -> None:
        if index.row() != self._chapter.wanted:
            self._chapter.turn_to(index.row())

    def _follow(self) -> None:
        chapter = self._chapter
        self.setVisible(bool(chapter.pages))
        self.place.setText(f"{chapter.wanted + 1}/{len(chapter.pages)}")
        if chapter.pages and self.list.currentIndex().row() != chapter.wanted:
            self.list.setCurrentIndex(index := self.list.model().index(chapter.wanted, 0))
            self.list.scrollTo(index, QListView.ScrollHint.PositionAtCenter)

    def _show_progress(self, done: int, count: int) -> None:
        self.progress.setRange(0, count)
        self.progress.setValue(done)
        self.progress.show()
