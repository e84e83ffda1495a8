"""The strip's list of pages. A thumbnail is made only once it is in view."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QImage

from sketchdesk.editor.chapter.chapter import Chapter
from sketchdesk.editor.chapter.pages import Page, thumbnail
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.widgets.images import qt_image

SIDE = 104  # of the square that a thumbnail fits, in screen pixels
MOST_WAITING = 16  # more than fit on a screen; those asked for earlier have been scrolled past
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class Thumbnails(QAbstractListModel):
    def __init__(self, parent: QObject, canvas: Canvas, chapter: Chapter) -> None:
        super().__init__(parent)
        self._canvas, self._chapter, self._queue = canvas, chapter, canvas.session.job_queue()
        self._pages = chapter.pages
        self._images: dict[Page, QImage] = {}  # null for a page that cannot be read
        self._outdated: set[Page] = set()
        self._waiting: list[int] = []
        chapter.changed.connect(self._list_pages)
        chapter.written.connect(self._outdate)
        canvas.backdrop.arrived.connect(self._copy_backdrop)
        self._queue.busy_changed.connect(self._make_next)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._pages)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        page = self._pages[row := index.row()]
        if role == Role.DecorationRole:
            if self._is_wanting(page) and row not in self._waiting:
                self._waiting = [*self._waiting[1 - MOST_WAITING :], row]
                self._make_next()
            return self._images.get(page)
        return {Role.DisplayRole: page.name, Role.AccessibleTextRole: f"Page {row + 1}, {page.name}"}.get(Role(role))

    def _is_wanting(self, page: Page) -> bool:
        return page not in self._images or page in self._outdated

    def _list_pages(self) -> None:
        if self._pages is not self._chapter.pages:
            self.beginResetModel()
            self._pages, self._images, self._outdated, self._waiting = self._chapter.pages, {}, set(), []
            self.endResetModel()

    def _outdate(self, page: Page) -> None:
        self._outdated.add(page)
        self._announce(self._pages.index(page))

    def _make_next(self) -> None:
        self._waiting = [row for row in self._waiting if self._is_wanting(self._pages[row])]
        if self._queue.is_busy or not self._waiting:
            return
        pages, row, side = self._pages, self._waiting.pop(0), self._side
        document = self._chapter.document_at(row)
        self._images.setdefault(pages[row], QImage())
        self._outdated.discard(pages[row])

        def work(_: object) -> QImage:
            return qt_image(image) if (image := thumbnail(pages[row], document, side)) else QImage()

        self._queue.submit(work, lambda image: self._take(row, image) if self._pages is pages else None)

    def _copy_backdrop(self) -> None:
        """The canvas draws the whole of the open page after each change."""
        if self._pages and (frame := self._canvas.backdrop.frame):
            way = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            self._take(self._chapter.index, frame.image.scaled(self._side, self._side, *way))

    def _take(self, row: int, image: QImage) -> None:
        self._images[self._pages[row]] = image
        self._announce(row)

    def _announce(self, row: int) -> None:
        self.dataChanged.emit(self.index(row), self.index(row))

    @property
    def _side(self) -> int:
        return round(SIDE * self._canvas.devicePixelRatioF())
