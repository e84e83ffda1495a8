"""Sets SketchDesk up in .venv on first use, and then runs it.

python3 packaging/start.py [ARGUMENTS]   the window, or any `sketchdesk` command
python3 packaging/start.py test          the tests
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TORCH = "torch==2.13.0"  # the tested version; one that is already in .venv, such as a GPU build, is left alone


def set_up(extras):
    """Again only when the dependencies have changed."""
    stamp = ENVIRONMENT / f"ready{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up SketchDesk in {ENVIRONMENT}. This happens once.", file=sys.stderr)
    pip = [PYTHON, "-m", "pip", "--disable-pip-version-check"]
    if not PYTHON.exists() or subprocess.run([*pip, "--version"], capture_output=True).returncode:
        step([sys.executable, "-m", "venv", ENVIRONMENT])
    if subprocess.run([*pip, "show", "torch"], capture_output=True).returncode:
        step([*pip, "install", TORCH])
    step([*pip, "install", "--editable", f"{ROOT}{extras}"])
    stamp.write_text(wanted)


def step(command):
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit("Setting up failed; the messages above say why.")


def main():
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an older Python would run)
        sys.exit("SketchDesk needs Python 3.11 or newer.")
    if sys.argv[1:2] == ["test"]:
        set_up("[dev]")
        check = "from sketchdesk.ui.system_libraries import main; main()"
        offscreen = dict(os.environ, QT_QPA_PLATFORM="offscreen")
        sys.exit(
            subprocess.call([PYTHON, "-c", check], env=offscreen)
            or subprocess.call([PYTHON, "-m", "pytest", *sys.argv[2:]], cwd=ROOT)
        )
    set_up("")
    command = [str(PYTHON), "-m", "sketchdesk", *sys.argv[1:]]
    sys.exit(subprocess.call(command)) if os.name == "nt" else os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
