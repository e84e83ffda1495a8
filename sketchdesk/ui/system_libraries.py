"""On Linux, Qt needs libraries that pip cannot install, and its own message names the wrong one."""

import ctypes
import os
import sys

from sketchdesk.errors import SketchDeskError

# Library: its package on Debian and Ubuntu, and on Fedora.
ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
ON_X11 = {
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def check_system_libraries() -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    needed = ALWAYS | ON_X11 if platform.startswith("xcb") else ALWAYS
    if missing := [packages for library, packages in needed.items() if not _loads(library)]:
        debian, fedora = (" ".join(names) for names in zip(*missing, strict=True))
        raise SketchDeskError(
            f"the window needs system libraries: `sudo apt install {debian}`, or `sudo dnf install {fedora}`"
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def main() -> None:
    """For the set-up script, since the tests need Qt too."""
    try:
        check_system_libraries()
    except SketchDeskError as error:
        sys.exit(f"sketchdesk: {error}")
