import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

NAMES = ["f1", "f1-2", "F2", "f03", "f10", "g"]


@pytest.mark.parametrize("as_a_shell_lists_them", [False, True])
def test_batches_go_in_natural_order(as_a_shell_lists_them, command, tmp_path):
    (folder := tmp_path / "frames").mkdir()
    for name in NAMES:
        Image.new("L", (40, 40), 255).save(folder / f"{name}.png")
    _, output, _ = command("clean", *(sorted(folder.iterdir()) if as_a_shell_lists_them else [folder]), "-o", "ink")
    assert [Path(line).stem for line in output.splitlines()] == NAMES


def test_names_in_any_script_survive_a_redirected_windows_console(tmp_path):
    Image.new("L", (40, 40), 255).save(tmp_path / "草稿 эскиз.png")
    done = subprocess.run(
        [sys.executable, "-m", "sketchdesk", "clean", "草稿 эскиз.png", "مفقود.png", "-o", "ink"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},  # what Windows gives a pipe in western Europe
        capture_output=True,
        encoding="utf-8",
    )
    assert Path(done.stdout.strip()) == Path("ink", "草稿 эскиз.png")
    assert "مفقود.png: cannot be read" in done.stderr and "Cleaned 1 of 2" in done.stderr
