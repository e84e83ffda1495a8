"""The fields that choose an export's format and size."""

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout

from sketchdesk.drawing.document import Document
from sketchdesk.formats.export import ExportOptions
from sketchdesk.formats.names import FORMATS
from sketchdesk.ui.widgets.controls import Choice, note


class ExportFields:
    """The rows that the export dialog and the batch dialog share."""

    def __init__(self, form: QFormLayout, document: Document | None) -> None:
        self._form, self._document = form, document
        self.kind = Choice(FORMATS)
        self.transparent = QCheckBox("Transparent paper")
        self.centre_lines = QCheckBox("Centre lines of one width, for editing and plotters")
        self.scale = QDoubleSpinBox(minimum=5, maximum=1600, value=100, decimals=0, singleStep=50, suffix=" %")
        self._summary = note()
        for label, field in (
            ("Format", self.kind),
            ("Pixels", self.scale),
            ("", self.transparent),
            ("", self.centre_lines),
            ("", self._summary),
        ):
            form.addRow(label, field)
        self.kind.currentIndexChanged.connect(self._update)
        self.scale.valueChanged.connect(self._update)
        self._update()

    def chosen(self) -> tuple[str, ExportOptions]:
        transparent = self.transparent.isChecked() and self._form.isRowVisible(self.transparent)
        return self.kind.value, ExportOptions(transparent, self.centre_lines.isChecked(), self.scale.value() / 100)

    def _update(self) -> None:
        kind, scale = self.kind.value, self.scale.value() / 100
        self._form.setRowVisible(self.transparent, kind in ("png", "webp"))
        self._form.setRowVisible(self.centre_lines, kind == "svg")
        self._form.setRowVisible(self.scale, kind not in ("svg", "pdf"))
        summary = (
            "All layers, in register."
            if kind in ("psd", "ora")
            else "The line art as it is shown, without scans and roughs."
        )
        if self._document and kind not in ("svg", "pdf"):
            (width, height), dpi = self._document.size, self._document.dpi
            summary += f"\n{round(width * scale)} by {round(height * scale)} pixels" + (
                f" at {dpi[0] * scale:.0f} dpi." if dpi else "."
            )
        self._summary.setText(summary)
