"""packaging/start.py on other machines, with pip's answers mocked."""

import importlib.util
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

ALL = "3.0.0, 2.16.0, 2.14.0, 2.13.0, 2.12.1, 2.11.0, 2.10.0"


@pytest.fixture
def machine(tmp_path, capsys):
    """The script, on a system where pip lists the given versions of torch."""

    def make(system="linux", usual=ALL, cpu="", vendor="0x8086", processor="x86_64", libc="2.36", macos="14.1"):
        spec = importlib.util.spec_from_file_location("start", Path(__file__).parents[1] / "packaging/start.py")
        spec.loader.exec_module(start := importlib.util.module_from_spec(spec))
        (device := tmp_path / "pci/0000").mkdir(parents=True)
        (device / "vendor").write_text(f"{vendor}\n")
        start.ENVIRONMENT, start.PCI_DEVICES, start.installs = tmp_path, device.parent, []

        def run(command, **_):
            listed = cpu if "--index-url" in command else usual
            if "install" in command:
                start.installs.append((command[command.index("install") + 1 :], capsys.readouterr().err))
            return SimpleNamespace(returncode="show" in command, stdout=listed and f"Available versions: {listed}\n")

        start.subprocess = SimpleNamespace(run=run)
        start.shutil = SimpleNamespace(which=lambda _: None)
        start.sys = SimpleNamespace(**vars(sys) | {"platform": system})
        start.sysconfig = SimpleNamespace(get_platform=lambda: f"win-{processor}")
        start.platform = SimpleNamespace(
            machine=lambda: processor,
            libc_ver=lambda: ("glibc" if libc else "", libc),
            mac_ver=lambda: (macos,),
            python_version=lambda: "3.15.0",
        )
        return start

    return make


@pytest.mark.parametrize(
    ("given", "version", "from_pytorch", "size"),
    [
        ({"cpu": "2.14.0+cpu, 2.13.0+cpu"}, "2.13.0+cpu", True, "500 MB"),
        ({"usual": f"2.13.0+cpu, {ALL}", "cpu": "2.13.0+cpu"}, "2.13.0+cpu", False, "500 MB"),
        ({}, "2.13.0", False, "3 GB"),
        ({"usual": f"2.13.0+cpu, {ALL}", "cpu": "2.13.0+cpu", "vendor": "0x10de"}, "2.13.0", False, "3 GB"),
        ({"system": "win32", "usual": "3.0.0, 2.16.0, 2.15.0"}, "2.15.0", False, "500 MB"),
        (
            {"system": "darwin", "processor": "arm64", "macos": "13.6", "usual": "2.11.0, 2.10.0"},
            "2.11.0",
            False,
            "500 MB",
        ),
    ],
)
def test_the_torch_that_suits_the_machine_is_taken_once_its_size_is_said(machine, given, version, from_pytorch, size):
    (start := machine(**given)).set_up("")
    (arguments, said_before), _ = start.installs
    assert arguments[-1] == f"torch==={version}" and ("--index-url" in arguments) == from_pytorch
    assert size in said_before
    start.set_up("")
    assert len(start.installs) == 2


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"system": "darwin"}, "an Intel Mac"),
        ({"system": "darwin", "processor": "arm64", "macos": "11.7"}, "macOS 11"),
        ({"system": "win32", "processor": "arm64"}, "ARM Python"),
        ({"libc": ""}, "glibc 2.28"),
        ({"libc": "2.17"}, "glibc 2.28"),
        ({"usual": "2.2.2"}, "no PyTorch that SketchDesk can use, for Python 3.15.0"),
    ],
)
def test_a_system_that_cannot_work_is_named_before_anything_is_downloaded(machine, given, cause):
    with pytest.raises(SystemExit, match=cause):
        (start := machine(**given)).set_up("")
    assert not start.installs


def test_on_windows_ctrl_c_is_left_to_the_command(machine):
    """The command's own status comes back, though it takes longer to stop than `subprocess.call` would allow."""
    start, before = machine("win32"), signal.getsignal(signal.SIGINT)
    saving = "import os, signal, time; os.kill(os.getppid(), signal.SIGINT); time.sleep(0.5); raise SystemExit(7)"
    start.subprocess.call = lambda _: subprocess.call([sys.executable, "-c", saving])
    try:
        with pytest.raises((SystemExit, KeyboardInterrupt)) as stop:
            start.main()
    finally:
        signal.signal(signal.SIGINT, before)
    assert stop.value.args == (7,)
