"""The status bar: remarks, work in progress, the zoom, and the device."""

import cmath
import math

from PySide6.QtWidgets import QProgressBar, QStatusBar

from sketchdesk.editor.editor import Editor
from sketchdesk.editor.jobs import CancelPolicy
from sketchdesk.ui.canvas.canvas import Canvas
from sketchdesk.ui.widgets.controls import Choice, note, small_button

REMARK_LASTS = 8000  # milliseconds


class Status(QStatusBar):
    def __init__(self, editor: Editor, canvas: Canvas) -> None:
        super().__init__()
        self._canvas, self._session = canvas, editor.session
        self.work, self.page = note(wrap=False), note(wrap=False)
        self.progress = QProgressBar(minimum=0, maximum=0)
        self.progress.setFixedSize(110, 12)
        self.cancel = small_button("Stop, and leave the drawing as it is", "Cancel")
        self.device = Choice(
            {"auto": "Automatic", self._session.settings.device: self._session.settings.device, "cpu": "CPU"}
            | {"auto": "Automatic"}
        )
        self.device.setMinimumContentsLength(14)
        self.device.setToolTip("The processor that the networks run on")
        self.device.value = self._session.settings.device
        for widget in (self.work, self.progress, self.cancel, self.page, self.device):
            self.addPermanentWidget(widget)

        self.cancel.clicked.connect(self._cancel_work)
        editor.cleaning.devices_found.connect(self.list_devices)
        self.device.currentIndexChanged.connect(self._device_chosen)
        self.device.currentIndexChanged.connect(lambda: editor.cleaning.find_devices())
        self._session.status_message.connect(lambda remark: self.showMessage(remark, REMARK_LASTS))
        self._session.work_changed.connect(self._show_work)
        canvas.view_changed.connect(self._show_page)
        self._show_work()

    def list_devices(self, devices: dict[str, str]) -> None:
        self.device.offer({"auto": f"Automatic: {next(iter(devices.values()))}"} | devices)
        self._device_chosen()  # a remembered GPU may be gone

    def _cancel_work(self) -> None:
        if (queue := self._session.waited_for) and queue.policy is not CancelPolicy.NEVER:
            self._session.cancel(queue)

    def _device_chosen(self) -> None:
        self._session.settings.device = self.device.value

    def _show_work(self) -> None:
        queue = self._session.waited_for
        self.work.setText(f"{queue.label}…" if queue else "")
        self.progress.setVisible(queue is not None)
        self.cancel.setVisible(queue is not None and queue.policy is not CancelPolicy.NEVER)

    def _show_page(self) -> None:
        view, document = self._canvas.view, self._session.document
        angle = round(math.degrees(cmath.phase(view.scale_rotation)))
        parts = [
            "{} by {} px".format(*document.size) + (f" at {document.dpi[0]:.0f} dpi" if document.dpi else ""),
            f"{view.zoom * self._canvas.devicePixelRatioF():.0%}",
            *([f"{angle}°"] if angle else []),
            *(["mirrored"] if view.mirrored else []),
        ]
        self.page.setText("   ·   ".join(parts) + "  " if self._session.has_page else "")
