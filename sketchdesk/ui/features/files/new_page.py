"""Asks for the size of a new page."""

from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from sketchdesk.drawing.document import Document
from sketchdesk.ui.widgets.dialogs import accepted, form_dialog

PAGES = {
    "A4 landscape, 150 dpi": (1754, 1240, 150),
    "A4 portrait, 300 dpi": (2480, 3508, 300),
    "US Letter portrait, 300 dpi": (2550, 3300, 300),
    "B5 comic page, 600 dpi": (4299, 6071, 600),
    "B4 manga page, 600 dpi": (6071, 8598, 600),
    "Screen, 1920 by 1080": (1920, 1080, 96),
}


def usual_page() -> Document:
    width, height, dpi = next(iter(PAGES.values()))
    return Document((width, height), (dpi, dpi))


def ask_page(parent: QWidget) -> Document | None:
    dialog, form = form_dialog(parent, "New Page")
    pages = QComboBox()
    pages.addItems(list(PAGES))
    form.addRow("Page", pages)
    boxes = [QSpinBox(minimum=16, maximum=17_000, suffix=unit) for unit in (" px", " px", " dpi")]
    for label, box in zip(("Width", "Height", "Resolution"), boxes, strict=True):
        form.addRow(label, box)

    def fill(name: str) -> None:
        for box, value in zip(boxes, PAGES[name], strict=True):
            box.setValue(value)

    pages.currentTextChanged.connect(fill)
    fill(pages.currentText())
    if not accepted(dialog, form, "Create"):
        return None
    width, height, dpi = (box.value() for box in boxes)
    return Document((width, height), (dpi, dpi))
