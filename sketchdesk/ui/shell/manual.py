"""Shows the manual, which is the Markdown in docs/, with no network or browser."""

import re
from importlib.metadata import files
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QTextCursor, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QListWidget, QTextBrowser, QWidget

import sketchdesk

FIRST = ("drawing", "cleaning", "colour", "pages", "chapters", "translating", "training")  # how their names begin


def manual_pages() -> list[Path]:
    """A checkout and the frozen build have docs/ beside the package. A wheel installs its pages as data."""
    folder = Path(sketchdesk.__file__).parents[1] / "docs"
    if not (folder / "drawing.md").exists():
        folder = next(Path(file.locate()).parent for file in files("sketchdesk") or () if file.name == "drawing.md")
    return sorted(folder.glob("*.md"), key=lambda page: ([not page.stem.startswith(name) for name in FIRST], page))


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("SketchDesk Manual")
        self.resize(940, 640)
        self._pages = {page.name: page.read_text("utf-8") for page in manual_pages()}
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.contents, self.text = QListWidget(), QTextBrowser(openLinks=False)
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in self._pages.values()])
        self.text.document().setDocumentMargin(18)
        layout = QGridLayout(self)
        layout.addWidget(self.search, 0, 0)
        layout.addWidget(self.contents, 1, 0)
        layout.addWidget(self.text, 0, 1, 2, 1)
        layout.setColumnStretch(1, 1)
        for side in (self.search, self.contents):
            side.setFixedWidth(28 * self.fontMetrics().averageCharWidth())

        self.contents.currentRowChanged.connect(self._show_page)
        self.text.anchorClicked.connect(self.follow)
        self.search.returnPressed.connect(self.find_next)
        self.contents.setCurrentRow(0)

    def follow(self, link: QUrl) -> None:
        """A link to a web page goes to the browser."""
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        if link.path() in self._pages:
            self.contents.setCurrentRow(list(self._pages).index(link.path()))
        block = self.text.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel() and _anchor(block.text()) == link.fragment():
                self.text.setTextCursor(QTextCursor(block))
                top = self.text.document().documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(round(top))
            block = block.next()

    def find_next(self) -> None:
        """On through the pages, and round to this one again."""
        words, here = self.search.text().strip(), self.contents.currentRow()
        for step in range(1, len(self._pages) + 2):
            if not words or self.text.find(words):
                return
            self.contents.setCurrentRow((here + step) % len(self._pages))
        self.contents.setCurrentRow(here)

    def _show_page(self, row: int) -> None:
        self.text.setMarkdown(list(self._pages.values())[row])
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        for table in self.text.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setCellPadding(5)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(self.palette().mid())
                table.setFormat(look)


def _anchor(heading: str) -> str:
    """As GitHub spells it, since the same pages are read there."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
