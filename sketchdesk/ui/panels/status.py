"""The status bar: remarks, work in progress, the zoom, and the device."""

import cmath
import math

from PySide6.QtWidgets import QProgressBar, QStatusBar

from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.jobs import Lane
from sketchdesk.ui.widgets import Choice, note, small_button

REMARK_LASTS = 8000  # milliseconds


class Status(QStatusBar):
    def __init__(self, canvas: Canvas, uncancellable: Lane) -> None:
        super().__init__()
        self._canvas, self._desk, self._uncancellable = canvas, canvas.desk, uncancellable
        self.work, self.page = note(wrap=False), note(wrap=False)
        self.progress = QProgressBar(minimum=0, maximum=0)
        self.progress.setFixedSize(110, 12)
        self.cancel = small_button("Stop, and leave the drawing as it is (Esc)", "Cancel")
        self.device = Choice(
            {"auto": "Automatic", self._desk.settings.device: self._desk.settings.device, "cpu": "CPU"}
            | {"auto": "Automatic"}
        )
        self.device.setMinimumContentsLength(14)
        self.device.setToolTip("The processor that the networks run on")
        self.device.value = self._desk.settings.device
        for widget in (self.work, self.progress, self.cancel, self.page, self.device):
            self.addPermanentWidget(widget)

        self.cancel.clicked.connect(self.cancel_work)
        self.device.currentIndexChanged.connect(self._device_chosen)
        self._desk.said.connect(lambda remark: self.showMessage(remark, REMARK_LASTS))
        self._desk.work_changed.connect(self._show_work)
        canvas.view_changed.connect(self._show_page)
        self._show_work()

    def list_devices(self, devices: dict[str, str]) -> None:
        self.device.offer({"auto": f"Automatic: {next(iter(devices.values()))}"} | devices)
        self._device_chosen()  # a remembered GPU may be gone

    def cancel_work(self) -> bool:
        """Whether there was anything to cancel."""
        lane = self._waited_for()
        if can_cancel := lane is not None and lane is not self._uncancellable:
            assert lane
            lane.cancel()
        return can_cancel

    def _waited_for(self) -> Lane | None:
        return next((lane for lane in self._desk.lanes if lane.label), None)

    def _device_chosen(self) -> None:
        self._desk.settings.device = self.device.value

    def _show_work(self) -> None:
        lane = self._waited_for()
        self.work.setText(f"{lane.label}…" if lane else "")
        self.progress.setVisible(lane is not None)
        self.cancel.setVisible(lane not in (None, self._uncancellable))

    def _show_page(self) -> None:
        view, document = self._canvas.view, self._desk.document
        angle = round(math.degrees(cmath.phase(view.turn)))
        parts = [
            "{} by {} px".format(*document.size) + (f" at {document.dpi[0]:.0f} dpi" if document.dpi else ""),
            f"{view.zoom * self._canvas.devicePixelRatioF():.0%}",
            *([f"{angle}°"] if angle else []),
            *(["mirrored"] if view.mirrored else []),
        ]
        self.page.setText("   ·   ".join(parts) + "  " if self._desk.has_page else "")
