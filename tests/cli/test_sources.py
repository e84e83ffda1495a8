"""A result never replaces its source, however that is named."""

from pathlib import Path

import pytest
from PIL import Image

import sketchdesk
from helpers import BUCKET, write_ndjson


@pytest.fixture
def sources(tmp_path):
    Image.new("L", (40, 40), 200).save("a.png")
    write_ndjson(Path("a.ndjson"), [BUCKET])
    before = {path: path.read_bytes() for path in tmp_path.glob("a.*")}
    yield
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("arguments", [("clean", "a.png"), ("translate", "a.ndjson", "--to", "mug")])
@pytest.mark.parametrize("overwrite", [(), ("--overwrite",)])
def test_not_through_a_folder_that_does_not_exist(command, sources, arguments, overwrite):
    for output in (f"nosuch/../{arguments[1]}", "nosuch/.."):
        status, _, errors = command(*arguments, "-o", output, *overwrite)
        assert status == 1 and "never replaced" in errors


@pytest.mark.parametrize("arguments", [("clean", "a.png"), ("translate", "a.ndjson", "--to", "mug")])
def test_nor_is_another_file_replaced_that_way_or_a_read_only_one(command, sources, arguments):
    (other := Path(arguments[1]).with_stem("b")).write_text("mine")
    assert "already exists" in command(*arguments, "-o", f"nosuch/../{other}")[2]
    other.chmod(0o444)
    assert "read-only" in command(*arguments, "-o", other, "--overwrite")[2] and other.read_text() == "mine"


def test_not_by_the_api_after_a_change_of_directory(sources, tmp_path, monkeypatch):
    results = {"a.png": sketchdesk.clean("a.png"), "a.ndjson": sketchdesk.translate("a.ndjson", "mug")}
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    for name, result in results.items():
        with pytest.raises(sketchdesk.SketchDeskError, match="never replaced"):
            result.save(f"../{name}")
