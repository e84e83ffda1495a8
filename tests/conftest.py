import os
import socket
import threading

import numpy as np
import pytest
from PIL import Image

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.setdefault("OMP_NUM_THREADS", "1")  # oversubscribed torch threads stall on small machines

import hypothesis

from helpers import doodles, drawn, face, pencil_page, stroke, write_ndjson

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
def lines(tmp_path):
    """A folder of clean drawings. The folder `roughs` beside it has their pairs."""
    for name in ("inks", "roughs"):
        (tmp_path / name).mkdir()
    for seed in range(3):
        paths = np.random.default_rng(seed).uniform(20, 380, (6, 2, 2))
        drawn([stroke(path, 3) for path in paths]).save(tmp_path / "inks" / f"{seed}.png")
        Image.fromarray(pencil_page(paths)).save(tmp_path / "roughs" / f"{seed}.jpg")
    return tmp_path / "inks"


@pytest.fixture
def words(tmp_path):
    (folder := tmp_path / "words").mkdir()
    return [write_ndjson(folder / f"{kind}.ndjson", doodles(kind)) for kind in ("box", "ring")]


@pytest.fixture
def little_material(monkeypatch):
    monkeypatch.setattr("sketchdesk_training.cleanup.material.FEWEST_MOTIFS", 3)
    monkeypatch.setattr("sketchdesk_training.cleanup.trainer.VALIDATION_PAGES", 4)
    monkeypatch.setattr("sketchdesk_training.doodles.studying.STEPS", 1)


@pytest.fixture
def command(capsys):
    """Runs `sketchdesk ...` in this process, and returns its exit status, output and errors."""
    from sketchdesk.__main__ import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return (int(stop.value.code or 0), *capsys.readouterr())

    return run
