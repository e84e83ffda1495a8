import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from helpers import face, ink_of
from sketchdesk.ui import system_libraries


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_one_file(command, rough, tmp_path):
    assert command("clean", rough, "-o", "ink.png") == (0, "ink.png\n", "")
    assert Image.open("ink.png").size == (480, 440)
    assert command("clean", rough, "-o", "out", "--format", "svg")[0] == 0
    assert names(tmp_path / "out") == ["rough.svg"]


def test_results_repeat_exactly(command, rough, tmp_path):
    for suffix in ("png", "svg", "pdf"):
        for name in "ab":
            command("clean", rough, "-o", f"{name}.{suffix}")
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


def test_a_chapter_with_clashing_names_and_a_bad_file(command, tmp_path):
    (pages := tmp_path / "pages").mkdir()
    small = face().resize((240, 220))
    for name in ("a.png", "a.jpg", "book-1.PNG"):
        small.save(pages / name)
    small.save(pages / "book.tif", save_all=True, append_images=[small])
    (pages / "broken.jpg").write_text("not a picture")
    (pages / "._a.png").write_text("a twin left by macOS")
    (pages / "notes.txt").touch()
    status, _, errors = command("clean", pages, "-o", "ink")
    assert status == 1 and "broken.jpg" in errors and "Cleaned 5 of 6 pages." in errors
    assert names(tmp_path / "ink") == ["a.jpg.png", "a.png.png", "book-1 (2).png", "book-1.png", "book-2.png"]


def test_nothing_is_replaced_unasked_and_sources_never(command, rough, tmp_path):
    before = rough.read_bytes()
    (tmp_path / "ink.png").write_text("mine")
    status, _, errors = command("clean", rough, "-o", "ink.png")
    assert status == 1 and "--overwrite" in errors and (tmp_path / "ink.png").read_text() == "mine"
    assert command("clean", rough, "-o", "ink.png", "--overwrite")[0] == 0
    for output in (rough, tmp_path):
        assert "never replaced" in command("clean", rough, "-o", output, "--overwrite")[2]
    assert rough.read_bytes() == before


def test_a_blank_page_says_so(command):
    Image.new("L", (300, 200), 230).save("blank.png")
    status, _, errors = command("clean", "blank.png", "-o", "ink.png")
    assert status == 0 and "blank.png: no lines were found" in errors
    assert np.asarray(Image.open("ink.png")).min() == 255


@pytest.mark.parametrize("content", [None, b"", b"words", b"\x89PNG\r\n\x1a\n"])
def test_an_unreadable_file_gives_one_line_and_writes_nothing(command, content, tmp_path):
    if content is not None:
        (tmp_path / "bad.png").write_bytes(content)
    status, output, errors = command("clean", "bad.png", "-o", "out/ink.png")
    assert (status, output, errors.count("\n")) == (1, "", 1) and "bad.png" in errors
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ["--simplify", "nan"],
        ["--line-width", "wide"],
        ["--format", "svg"],
        ["--model", "nib"],
        ["--preset", "nib"],
        ["--device", "tpu"],
    ],
)
def test_bad_options_write_nothing(command, rough, arguments, tmp_path):
    status, _, errors = command("clean", rough, "-o", "ink.png", *arguments)
    assert status and errors and not (tmp_path / "ink.png").exists()


def test_presets_and_millimetres(command, rough):
    command("clean", rough, "-o", "a.png", "--line-width", "6", "--simplify", "0.9", "--save-preset", "bold")
    command("clean", rough, "-o", "b.png", "--preset", "bold")
    command("clean", rough, "-o", "c.png", "--preset", "bold", "--line-width", "0.127mm")
    bold, again, fine = (ink_of(Image.open(f"{name}.png")).sum() for name in "abc")
    assert bold == again > 2 * fine


def test_same_names_from_two_folders_do_not_collide(command, rough, tmp_path):
    (tmp_path / "other").mkdir()
    assert command("clean", rough, shutil.copy(rough, "other"), rough, "-o", "ink")[0] == 0
    assert len(names(tmp_path / "ink")) == 2


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("sketchdesk.__main__", {"torch", "numpy", "PySide6"}),
        ("sketchdesk.ui.features, sketchdesk.ui.shell.window", {"torch"}),
    ],
)
def test_starting_loads_nothing_heavy(module, heavy):
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"], text=True
    ).split()
    assert not heavy & set(loaded)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")
def test_missing_system_libraries_are_named_as_packages(command, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system_libraries, "_loads", lambda library: "icccm" not in library and "cursor" not in library)
    status, _, errors = command()
    assert status == 1 and "apt install libxcb-cursor0 libxcb-icccm4`" in errors


def test_running_out_of_memory_is_one_line(command, rough, monkeypatch):
    import torch

    monkeypatch.setattr("sketchdesk.cleanup.tiles.find_ink", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    status, _, errors = command("clean", rough, "-o", "ink.png")
    assert (status, errors) == (1, f"sketchdesk: {rough}: there is not enough memory to clean it\n")


def test_many_cores_give_the_same_pages_in_the_same_order(command, lines, monkeypatch, tmp_path):
    (tmp_path / "roughs" / "1b.png").write_text("junk")
    results = []
    for cores in (1, 8):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        status, output, errors = command("clean", "roughs", "-o", "out", "--overwrite")
        assert status == 1 and "1b.png" in errors
        results.append([(name, (tmp_path / name).read_bytes()) for name in output.split()])
    assert results[0] == results[1] and len(results[0]) == 3
