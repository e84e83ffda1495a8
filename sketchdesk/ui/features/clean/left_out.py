"""What was left out of a scan: a box in the panel to bring each kind back, and a tint that shows where it is."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from sketchdesk.cleanup.options import Extra
from sketchdesk.editor.editor import Editor
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.widgets.controls import note, small_button, tick_box

TINT = QColor(255, 110, 0, 130)
TIPS = {
    Extra.DESK: "All that is not the sheet: the desk, the sheet's edge, fingers",
    Extra.BINDING: "Spirals, punch holes and peg holes",
    Extra.RULING: "Printed rules, margins, squares and dots",
    Extra.SHOW_THROUGH: "Marks on the back of the sheet",
}


class LeftOut(QWidget):
    def __init__(self, editor: Editor, canvas: Canvas) -> None:
        super().__init__()
        self._extras, self._cleaning = editor.extras, editor.cleaning
        self.boxes = {kind: tick_box(f"Keep {kind}", tip) for kind, tip in TIPS.items()}
        self.showing = small_button("Tint what was left out", "Show", checkable=True)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.addWidget(note("Found beside the drawing:", wrap=False), 0, 0)
        self._grid.addWidget(self.showing, 0, 1)
        self._grid.setColumnStretch(0, 1)
        for row, (kind, box) in enumerate(self.boxes.items(), 1):
            self._grid.addWidget(box, row, 0, 1, 2)
            box.clicked.connect(lambda checked, kind=kind: self._extras.keep(kind.value, checked))
        self.showing.toggled.connect(lambda: canvas.update())
        canvas.overlays.append(self._tint)
        editor.session.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        found, kept = self._extras.findings.extras, self._cleaning.options.keep
        for kind, box in self.boxes.items():
            box.setVisible(kind in found or kind in kept)
            box.setChecked(kind in kept)
        self.showing.setEnabled(bool(self._extras.left_out))
        self.setVisible(bool(self._extras.scan and (found or kept)))

    def _tint(self, painter: QPainter) -> None:
        if not self.showing.isChecked() or not (scan := self._extras.scan):
            return
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for kind in self._extras.left_out:
            picture = np.ascontiguousarray(self._extras.findings.extras[Extra(kind)])
            height, width = picture.shape
            image = QImage(picture.data, width, height, width, QImage.Format.Format_Indexed8)
            image.setColorTable([TINT.rgb() & 0xFFFFFF | level * TINT.alpha() // 255 << 24 for level in range(256)])
            painter.drawImage(QRectF(*scan.origin, *scan.pixels.shape[1::-1]), image)
