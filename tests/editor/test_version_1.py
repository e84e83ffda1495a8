"""Documents that the window and the API of 0.1.0 saved."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from helpers import is_inked, plain
from sketchdesk.editor import layers
from sketchdesk.formats.openraster import RECORD, read_document
from sketchdesk.formats.raster import flattened

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASED = Path(__file__).parents[3] / "shared" / "released"


@pytest.mark.parametrize(
    "path", [FIXTURES / "api-1.ora", FIXTURES / "edited-1.ora", RELEASED / "cat.ora", RELEASED / "face.ora"]
)
def test_it_opens_whole_looks_the_same_and_saves(start, tmp_path, path):
    if not path.exists():
        pytest.skip("needs ../shared")
    editor = start().open(path)
    with zipfile.ZipFile(path) as archive:
        records, merged = json.loads(archive.read(RECORD))["layers"][::-1], Image.open(archive.open("mergedimage.png"))
        assert np.array_equal(flattened(editor.document), merged)
    assert editor.names == [record["name"] for record in records] and not editor.warning
    for layer, record in zip(editor.document.layers, records, strict=True):
        corrections = (
            [each.kind for each in layer.cleaning.corrections if each.kind != "erase"] if layer.cleaning else []
        )
        assert corrections == [each["kind"] for each in (record.get("cleaning") or {}).get("corrections", [])]
    editor.save(tmp_path / "again.ora").finish()
    assert plain(read_document(tmp_path / "again.ora").document) == plain(editor.document)


def test_ink_that_was_edited_stays_as_it_is(start):
    editor = start().open(FIXTURES / "edited-1.ora")
    assert [layer.name for layer in editor.document.finished().layers] == ["Underdrawing"] * 2 + ["Ink 2", "Ink 3"]
    editor.session.activate(editor.layer("Ink 2").id)
    names, before = editor.names, editor.marks
    editor.slide(simplify=0.3, gaps=1).finish()
    assert editor.names == names and editor.marks == before and not is_inked(editor.marks, 120, 80)
    assert not editor.layer("Ink").visible and "hide" in editor.warning.lower()

    editor.brush("keep", (30, 120), (210, 120))
    assert is_inked(editor.finish().marks, 120, 120)
    layers.set_visible(editor.session, editor.session.layer, False)
    editor.session.activate(editor.layer("Rough").id)
    editor.cleaning.clean()
    assert is_inked(editor.finish().layer("Ink 4").marks, 120, 80) and not editor.warning


def test_the_apis_underdrawing_is_not_made_twice(start):
    editor = start().open(FIXTURES / "api-1.ora")
    under = editor.layer("Underdrawing").marks
    assert editor.slide(gaps=0.5).finish().names == ["Rough", "Underdrawing", "Ink"]
    assert editor.layer("Underdrawing").marks == under
