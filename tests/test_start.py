"""packaging/start.py on other machines, with pip's answers mocked."""

import ast
import importlib.util
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

SCRIPT = Path(__file__).parents[1] / "packaging/start.py"
ALL = "3.0.0, 2.17.0, 2.16.0, 2.15.0, 2.11.0, 2.10.0"


@pytest.fixture
def machine(tmp_path, capsys):
    """The script, on a system where pip lists the given versions of torch."""

    def make(system="linux", usual=ALL, cpu="", vendor="0x8086", processor="x86_64", libc="2.36", macos="14.1"):
        spec = importlib.util.spec_from_file_location("start", SCRIPT)
        spec.loader.exec_module(start := importlib.util.module_from_spec(spec))
        (device := tmp_path / "pci/0000").mkdir(parents=True)
        (device / "vendor").write_text(f"{vendor}\n")
        start.ENVIRONMENT, start.PCI_DEVICES, start.installs = tmp_path, device.parent, []
        start.PYTHON, start.commands, start.too_old = tmp_path / "python", [], []

        def run(command, **_):
            start.commands.append(command)
            listed = cpu if "--index-url" in command else usual
            if "install" in command:
                start.installs.append((command[command.index("install") + 1 :], capsys.readouterr().err))
            fails = "show" in command or command[0] in start.too_old
            return SimpleNamespace(returncode=fails, stdout=listed and f"Available versions: {listed}\n")

        start.subprocess = SimpleNamespace(run=run, DEVNULL=None)
        start.shutil = SimpleNamespace(which=lambda _: None)
        start.sys = SimpleNamespace(**vars(sys) | {"platform": system, "version_info": (3, 15, 0)})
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
        ({"cpu": "2.17.0+cpu, 2.16.0+cpu"}, "2.16.0+cpu", True, "500 MB"),
        ({"usual": f"2.16.0+cpu, {ALL}", "cpu": "2.16.0+cpu"}, "2.16.0+cpu", False, "500 MB"),
        ({}, "2.16.0", False, "3 GB"),
        ({"usual": f"2.16.0+cpu, {ALL}", "cpu": "2.16.0+cpu", "vendor": "0x10de"}, "2.16.0", False, "3 GB"),
        ({"system": "win32", "usual": "3.0.0, 2.19.0, 2.18.0"}, "2.18.0", False, "500 MB"),
        ({"system": "darwin", "processor": "arm64", "usual": "2.15.0, 2.10.0"}, "2.15.0", False, "500 MB"),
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
        ({"system": "darwin", "processor": "arm64", "macos": "13.6"}, "macOS 13"),
        ({"system": "win32", "processor": "arm64"}, "ARM Python"),
        ({"libc": ""}, "glibc 2.34"),
        ({"libc": "2.31"}, "glibc 2.34"),
        ({"processor": "aarch64"}, "glibc 2.39"),
        ({"processor": "riscv64"}, "Linux on riscv64"),
        ({"usual": "2.2.2"}, "no PyTorch that SketchDesk can use, for Python 3.15.0"),
    ],
)
def test_a_system_that_cannot_work_is_named_before_anything_is_downloaded(machine, given, cause):
    with pytest.raises(SystemExit, match=cause):
        (start := machine(**given)).set_up("")
    assert not start.installs


def test_an_older_python_can_read_the_script_and_says_what_it_needs(machine):
    ast.parse(SCRIPT.read_text("utf-8"), feature_version=(3, 6))
    (start := machine()).sys.version_info = (3, 14, 2)
    with pytest.raises(SystemExit, match=r"needs Python 3\.15"):
        start.set_up("")
    assert not start.commands


@pytest.mark.parametrize(("system", "python"), [("linux", ["/bin/python3.15"]), ("win32", ["/bin/py", "-3.15"])])
def test_an_older_python_hands_over_to_a_newer_one_beside_it(machine, system, python):
    (start := machine(system)).sys.version_info = (3, 9, 6)
    start.shutil.which, start.hand_over, start.sys.argv = "/bin/{}".format, sys.exit, ["start.py", "a.png"]
    with pytest.raises(SystemExit) as stop:
        start.set_up("")
    assert stop.value.code == [*python, str(SCRIPT), "a.png"]
    start.too_old.append(python[0])  # as a launcher is, that has no such Python to launch
    with pytest.raises(SystemExit, match="needs Python"):
        start.set_up("")


@pytest.mark.parametrize("is_old", [False, True])
def test_an_environment_is_made_afresh_only_if_its_python_is_too_old(machine, is_old):
    (start := machine()).PYTHON.touch()
    start.too_old += [str(start.PYTHON)] * is_old
    start.set_up("")
    assert any("--clear" in command for command in start.commands) == is_old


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
