"""Sets SketchDesk up in .venv on first use, and then runs it.

python3 packaging/start.py [ARGUMENTS]   the window, or any `sketchdesk` command
python3 packaging/start.py test          the tests
"""

import hashlib
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = [PYTHON, "-m", "pip", "--disable-pip-version-check"]
TESTED_TORCH = (2, 13, 0)
CPU_BUILDS = ["--index-url", "https://download.pytorch.org/whl/cpu"]
PCI_DEVICES = Path("/sys/bus/pci/devices")
NVIDIA = "0x10de"


def set_up(extras):
    """Again only when the dependencies have changed. A torch that is already there, such as a GPU build, is kept."""
    stamp = ENVIRONMENT / f"ready{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if system := unsupported_system():
        sys.exit(f"SketchDesk cannot run on {system}, for which PyTorch or Qt has no build.")
    say(f"Setting up SketchDesk in {ENVIRONMENT}. This happens once.")
    if not PYTHON.exists() or subprocess.run([*PIP, "--version"], capture_output=True).returncode:
        step([sys.executable, "-m", "venv", ENVIRONMENT])
    if subprocess.run([*PIP, "show", "torch"], capture_output=True).returncode:
        install_torch()
    step([*PIP, "install", "--editable", f"{ROOT}{extras}"])
    stamp.write_text(wanted)


def unsupported_system():
    if sys.maxsize < 2**32:
        return "a 32-bit Python"
    if sys.platform == "darwin":
        if platform.machine() != "arm64":
            return "an Intel Mac, or an Intel Python on Apple silicon"
        return "macOS 11 or older" if numbers(platform.mac_ver()[0]) < (12,) else ""
    if sys.platform == "win32":
        return "an ARM Python on Windows (the x64 one may do)" if "arm" in sysconfig.get_platform() else ""
    if sys.platform == "linux":
        library, version = platform.libc_ver()
        return "" if library == "glibc" and numbers(version) >= (2, 28) else "a Linux without glibc 2.28 or newer"
    return platform.system()


def install_torch():
    """On Linux, PyPI's torch brings gigabytes of CUDA with it, which are of use only with an NVIDIA card."""
    usual, index = torch_versions([]), []
    versions = [version for version in usual if "+" not in version] or usual
    if wants_cpu := sys.platform == "linux" and not has_nvidia_card():
        if not (for_cpu := [version for version in usual if version.endswith("+cpu")]):
            for_cpu = torch_versions(CPU_BUILDS)
            index = CPU_BUILDS if for_cpu else []
        versions = for_cpu or versions
    if not versions:
        python = platform.python_version()
        sys.exit(f"pip found no PyTorch that SketchDesk can use, for Python {python} on this system. Is it online?")
    version = min(versions, key=lambda each: [abs(a - b) for a, b in zip(numbers(each), TESTED_TORCH, strict=False)])
    has_cuda = sys.platform == "linux" and not index and not version.endswith("+cpu")
    if wants_cpu and has_cuda:
        say("PyTorch's smaller build for the CPU could not be reached.")
    say(f"It downloads about {'3 GB, most of it CUDA' if has_cuda else '500 MB'}, with PyTorch {version}.")
    # Without its dependencies, which come from the usual index with SketchDesk's own.
    step([*PIP, "install", "--no-deps", *index, f"torch==={version}"])


def torch_versions(index):
    """The releases in pyproject.toml's range that have a wheel for this Python and system."""
    lowest, beyond = re.search(r'"torch>=([\d.]+),<([\d.]+)"', (ROOT / "pyproject.toml").read_text("utf-8")).groups()
    impatient = ["--retries", "0", "--timeout", "10"] if index else []
    listing = subprocess.run([*PIP, "index", "versions", "torch", *index, *impatient], capture_output=True, text=True)
    listed = re.search(r"Available versions: (.*)", listing.stdout)
    versions = listed[1].strip().split(", ") if listed else []
    return [version for version in versions if numbers(lowest) <= numbers(version) < numbers(beyond)]


def has_nvidia_card():
    """Whether or not it has a driver yet. Under WSL there is no PCI bus to look on."""
    return bool(shutil.which("nvidia-smi")) or any(NVIDIA in file.read_text() for file in PCI_DEVICES.glob("*/vendor"))


def numbers(version):
    return tuple(map(int, re.findall(r"\d+", version.partition("+")[0])))


def say(text):
    print(text, file=sys.stderr, flush=True)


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
    if sys.platform != "win32":
        os.execv(PYTHON, command)
    # Windows has no exec, and sends Ctrl+C to both. Acting on it here would kill a run that is saving itself.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
