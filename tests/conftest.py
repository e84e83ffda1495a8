import os
import socket
import threading

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.setdefault("OMP_NUM_THREADS", "1")  # oversubscribed torch threads stall on small machines

import hypothesis

from helpers import face

hypothesis.settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
hypothesis.settings.load_profile("quick")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Every test has its own folders, may not use the network, and may not leave a thread running."""
    monkeypatch.setenv("SKETCHDESK_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("the network was used"))
    yield
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("sketchdesk")]


@pytest.fixture
def rough(tmp_path):
    path = tmp_path / "rough.png"
    face().save(path, dpi=(300, 300))
    return path


@pytest.fixture
def command(capsys):
    """Runs `sketchdesk ...` in this process, and returns its exit status, output and errors."""
    from sketchdesk.__main__ import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return (int(stop.value.code or 0), *capsys.readouterr())

    return run
