"""Starts the application."""

import os
import signal
import sys
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.ui.system_libraries import check_system_libraries


def launch(*files: Path | None) -> int:
    check_system_libraries()
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise SketchDeskError(
            "there is no screen to open the window on; `sketchdesk --help` lists the commands that need none"
        )
    from PySide6.QtWidgets import QApplication

    from sketchdesk.ui.features import FEATURES
    from sketchdesk.ui.shell.bridge import FileRequests
    from sketchdesk.ui.shell.window import Window

    # Cocoa repeats the whole command line as files to open, and Qt leaves out those that it was given here.
    application = QApplication([sys.argv[0], *sys.orig_argv[1:]])
    prepare_process()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window(FEATURES)
    if sys.platform == "darwin":  # the filter sees every event of the application, so no other system pays for it
        application.installEventFilter(FileRequests(window, window.open_files))
    window.show()
    window.greet(*files)
    return application.exec()


def prepare_process() -> None:
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from sketchdesk_resources import APP_ICON

    QApplication.setApplicationName("SketchDesk")
    QApplication.setDesktopFileName("sketchdesk")
    QApplication.setWindowIcon(QIcon(str(APP_ICON)))
    # Qt would merge pen events that arrive together, which turns quick curves into polygons.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressTabletEvents, False)
    # The GUI thread takes the GIL many times a frame, and by default waits 5 ms each time that a job holds it.
    sys.setswitchinterval(0.0002)
