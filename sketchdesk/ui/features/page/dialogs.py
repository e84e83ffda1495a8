"""Asks how large the page is to be, and how far to rotate it."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QInputDialog, QLabel, QSpinBox, QWidget

from sketchdesk.editor import page
from sketchdesk.editor.session import Session
from sketchdesk.formats.limits import LONGEST_SIDE
from sketchdesk.formats.paper import MM_PER_INCH, PRINT_DPI, SCREEN_DPI, in_millimetres, in_pixels
from sketchdesk.ui.widgets.controls import Choice, note, row
from sketchdesk.ui.widgets.dialogs import accepted, form_dialog
from sketchdesk.ui.widgets.paper_fields import PaperFields


def resize(session: Session, parent: QWidget) -> None:
    document, (dialog, form) = session.document, form_dialog(parent, "Resize Page")
    paper = PaperFields(form, "Size", {"pixels": "In pixels"}, document.size)
    paper.dpi.setValue(max(round(max(document.dpi or (0,))), PRINT_DPI))
    sides = [QSpinBox(minimum=1, maximum=LONGEST_SIDE, value=side, suffix=" px") for side in document.size]
    drawing = Choice({"scale": "Scale it to fit", "keep": "Keep its size"})
    form.addRow("Pixels", row(sides[0], QLabel("by"), sides[1], None))
    form.addRow("Drawing", drawing)

    def follow_paper() -> None:
        for box, side in zip(
            sides, in_pixels(paper.paper, paper.dpi.value()) if paper.paper else document.size, strict=True
        ):
            box.setEnabled(not paper.paper)
            with QSignalBlocker(box):
                box.setValue(side)

    def keep_proportions(changed: int) -> None:
        if drawing.value == "scale":
            with QSignalBlocker(other := sides[1 - changed]):
                other.setValue(round(sides[changed].value() * document.size[1 - changed] / document.size[changed]))

    paper.changed.connect(follow_paper)
    for index, box in enumerate(sides):
        box.valueChanged.connect(lambda _, index=index: keep_proportions(index))
    if accepted(dialog, form, "Resize"):
        size = in_pixels(paper.paper, paper.dpi.value()) if paper.paper else (sides[0].value(), sides[1].value())
        page.resize(session, size, paper.dpi.value() if paper.paper else None, drawing.value == "scale")


def set_print_size(session: Session, parent: QWidget) -> None:
    document, (dialog, form) = session.document, form_dialog(parent, "Print Size")
    boxes = [QDoubleSpinBox(minimum=0.1, maximum=99_999, decimals=1, suffix=" mm") for _ in "xy"]
    boxes.append(QDoubleSpinBox(minimum=2, maximum=99_999, decimals=1, suffix=" dpi"))
    for label, box in zip(("Width", "Height", "Resolution"), boxes, strict=True):
        form.addRow(label, box)
    form.addRow(note("The page keeps its {} by {} pixels.".format(*document.size)))
    dpi = 0.0  # kept apart from its box, which would round it, and with it the length that was typed

    def show(value: float, typed: int | None = None) -> None:
        nonlocal dpi
        dpi = min(max(value, boxes[2].minimum()), boxes[2].maximum())
        for index, shown in enumerate((*in_millimetres(document.size, (dpi, dpi)), dpi)):
            if index != typed:
                with QSignalBlocker(boxes[index]):
                    boxes[index].setValue(shown)

    for index, pixels in enumerate(document.size):
        boxes[index].valueChanged.connect(lambda mm, index=index, pixels=pixels: show(pixels * MM_PER_INCH / mm, index))
    boxes[2].valueChanged.connect(lambda value: show(value, 2))
    show(document.dpi[0] if document.dpi else SCREEN_DPI)
    if accepted(dialog, form, "Set"):
        page.set_resolution(session, dpi)


def rotate(session: Session, parent: QWidget) -> None:
    degrees, is_accepted = QInputDialog.getDouble(parent, "Rotate Page", "Degrees clockwise:", 0, -360, 360, 1)
    if is_accepted and degrees % 360:
        page.rotate(session, degrees)
