"""Sets SketchDesk up in .venv on first use, and then runs it.

python3 packaging/start.py [ARGUMENTS]   the window, or any `sketchdesk` command
python3 packaging/start.py test          the tests

Python 3.6 can run this script, so that an older Python can find a newer one, or say that it needs one.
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
OLDEST_PYTHON = (3, 15)
OLDEST_MACOS = 14  # this and the next are what PyTorch's and Qt's wheels for that Python need
OLDEST_GLIBC = {"x86_64": "2.34", "aarch64": "2.39"}
TESTED_TORCH = (2, 16, 0)
CPU_BUILDS = ["--index-url", "https://download.pytorch.org/whl/cpu"]
PCI_DEVICES = Path("/sys/bus/pci/devices")
NVIDIA = "0x10de"


def set_up(extras):
    """Again only when the dependencies have changed. A torch that is already there, such as a GPU build, is kept."""
    stamp = ENVIRONMENT / f"ready{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if sys.version_info < OLDEST_PYTHON:
        hand_over([*newer_python(), __file__, *sys.argv[1:]])
    system = unsupported_system()
    if system:
        sys.exit(f"SketchDesk cannot run on {system}, for which PyTorch or Qt has no build.")
    say(f"Setting up SketchDesk in {ENVIRONMENT}. This happens once.")
    if PYTHON.exists() and not is_new_enough([PYTHON]):
        say("It was set up with an older Python, so it is made afresh.")
        step([sys.executable, "-m", "venv", "--clear", ENVIRONMENT])
    elif not PYTHON.exists() or subprocess.run([*PIP, "--version"], capture_output=True).returncode:
        step([sys.executable, "-m", "venv", ENVIRONMENT])
    if subprocess.run([*PIP, "show", "torch"], capture_output=True).returncode:
        install_torch()
    step([*PIP, "install", "--editable", f"{ROOT}{extras}"])
    stamp.write_text(wanted)


def newer_python():
    """A system's `python3` often stays old when a newer one is installed beside it."""
    wanted = ".".join(map(str, OLDEST_PYTHON))
    command = ["py", f"-{wanted}"] if sys.platform == "win32" else [f"python{wanted}"]
    command[0] = shutil.which(command[0])
    if command[0] and is_new_enough(command):
        return command
    sys.exit(f"SketchDesk needs Python {wanted} or newer, and this is {platform.python_version()}. See python.org.")


def is_new_enough(python):
    check = [*map(str, python), "-c", f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"]
    return not subprocess.run(check, stderr=subprocess.DEVNULL).returncode


def unsupported_system():
    if sys.maxsize < 2**32:
        return "a 32-bit Python"
    if sys.platform == "darwin":
        if platform.machine() != "arm64":
            return "an Intel Mac, or an Intel Python on Apple silicon"
        return f"macOS {OLDEST_MACOS - 1} or older" if numbers(platform.mac_ver()[0]) < (OLDEST_MACOS,) else ""
    if sys.platform == "win32":
        return "an ARM Python on Windows (the x64 one may do)" if "arm" in sysconfig.get_platform() else ""
    if sys.platform == "linux":
        (library, version), oldest = platform.libc_ver(), OLDEST_GLIBC.get(platform.machine())
        if not oldest:
            return f"Linux on {platform.machine()}"
        is_enough = library == "glibc" and numbers(version) >= numbers(oldest)
        return "" if is_enough else f"a Linux without glibc {oldest} or newer"
    return platform.system()


def install_torch():
    """On Linux, PyPI's torch brings gigabytes of CUDA with it, which are of use only with an NVIDIA card."""
    usual, index = torch_versions([]), []
    versions = [version for version in usual if "+" not in version] or usual
    wants_cpu = sys.platform == "linux" and not has_nvidia_card()
    if wants_cpu:
        for_cpu = [version for version in usual if version.endswith("+cpu")]
        if not for_cpu:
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


def hand_over(command):
    """Never returns."""
    if sys.platform != "win32":
        os.execv(command[0], command)
    # Windows has no exec, and sends Ctrl+C to both. Acting on it here would kill a run that is saving itself.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main():
    if sys.argv[1:2] == ["test"]:
        set_up("[dev]")
        check = "from sketchdesk.ui.system_libraries import main; main()"
        offscreen = dict(os.environ, QT_QPA_PLATFORM="offscreen")
        sys.exit(
            subprocess.call([str(PYTHON), "-c", check], env=offscreen)
            or subprocess.call([str(PYTHON), "-m", "pytest", *sys.argv[2:]], cwd=str(ROOT))
        )
    set_up("")
    hand_over([str(PYTHON), "-m", "sketchdesk", *sys.argv[1:]])


if __name__ == "__main__":
    main()
