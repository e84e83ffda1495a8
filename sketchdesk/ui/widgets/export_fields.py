"""The fields that choose an export's format and size."""

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout

from sketchdesk.drawing.document import Document
from sketchdesk.formats.export import LAYERED_FORMATS, VECTOR_FORMATS, ExportOptions
from sketchdesk.formats.limits import check_size
from sketchdesk.formats.names import FORMATS
from sketchdesk.formats.paper import PRINT_DPI, in_millimetres
from sketchdesk.ui.widgets.controls import Choice, note
from sketchdesk.ui.widgets.page_preview import PagePreview
from sketchdesk.ui.widgets.paper_fields import PaperFields


class ExportFields:
    """The rows that the dialogs for one page and for many share. With a `document`, they include a preview."""

    def __init__(self, form: QFormLayout, document: Document | None) -> None:
        self._form, self._document = form, document
        self.preview = document and PagePreview(document)
        if self.preview:
            form.addRow(self.preview)
        self.kind = Choice(FORMATS)
        form.addRow("Format", self.kind)
        self.paper = PaperFields(form, "Size", {"page": "The page's own"}, document.size if document else (1, 1))
        if document and document.dpi:
            self.paper.dpi.setValue(max(round(max(document.dpi)), PRINT_DPI))
        self.transparent = QCheckBox("Transparent paper")
        self.centre_lines = QCheckBox("Centre lines of one width, for editing and plotters")
        self.scale = QDoubleSpinBox(minimum=5, maximum=1600, value=100, decimals=0, singleStep=50, suffix=" %")
        self.summary = note(wrap=False)
        form.addRow("Pixels", self.scale)
        for field in (self.transparent, self.centre_lines, self.summary):
            form.addRow("", field)
        for signal in (
            self.kind.currentIndexChanged,
            self.scale.valueChanged,
            self.paper.changed,
            self.transparent.toggled,
        ):
            signal.connect(self._update)
        self._update()

    def chosen(self) -> tuple[str, ExportOptions]:
        transparent, paper = self.transparent.isChecked() and self.kind.value in ("png", "webp"), self.paper.paper
        scale, dpi = (None, self.paper.dpi.value()) if paper else (self.scale.value() / 100, None)
        return self.kind.value, ExportOptions(transparent, self.centre_lines.isChecked(), scale, dpi, paper)

    def start_from(self, kind: str, options: ExportOptions) -> None:
        """An earlier export's choices. A scale is not one, since it suits only the page that it was chosen for."""
        self.kind.value = kind
        self.transparent.setChecked(options.transparent)
        self.centre_lines.setChecked(options.centre_lines)
        if options.page_size and options.dpi:
            self.paper.dpi.setValue(round(options.dpi))
            self.paper.choose(options.page_size)
        self._update()

    def _update(self) -> None:
        kind, options = self.chosen()
        has_pixels, paper = kind not in VECTOR_FORMATS, options.page_size
        self._form.setRowVisible(self.transparent, kind in ("png", "webp"))
        self._form.setRowVisible(self.centre_lines, kind == "svg")
        self._form.setRowVisible(self.scale, has_pixels and not paper)
        self._form.setRowVisible(self.paper.dpi, has_pixels and bool(paper))
        summary = "All layers, in register." if kind in LAYERED_FORMATS else "What is shown, less the drafts."
        if self._document and self.preview:
            self.preview.lay_on(paper, options.transparent or kind == "svg")
            summary += "\n" + _size_in_words(self._document, options, has_pixels)
        self.summary.setText(summary)


def _size_in_words(document: Document, options: ExportOptions, has_pixels: bool) -> str:
    printed = "{:.0f} by {:.0f} mm".format(*options.page_size or in_millimetres(document.size, document.dpi))
    if not has_pixels:
        return f"{printed}."
    size, dpi = options.pixels(document)
    try:
        check_size(size)
    except ValueError as error:
        return f"{error}."
    return f"{size[0]} by {size[1]} pixels" + (f": {printed} at {dpi[0]:.0f} dpi." if dpi else ".")
