import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from helpers import plain, stroke
from sketchdesk.drawing.document import CleaningRecord, Correction, Document, Layer, Picture
from sketchdesk.drawing.ink import Solid
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.openraster import RECORD, read_document, write_document
from sketchdesk.formats.raster import flattened

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "document-1.ora"
reusing_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def full_document():
    """What the version 1 fixture holds. Its ink was edited by hand, so all of it is the artist's."""
    square = np.array(
        [[10, 10], [15, 10], [25, 10], [30, 10], [30, 15], [30, 25], [30, 30], [20, 20], [15, 15], [10, 10]], float
    )
    line = np.array([[5, 40, 2], [20, 30, 3], [40, 50, 3], [55, 40, 1]], float)
    samples = np.array([[5, 40, 0.2, 10, -20, 0], [55, 40, 0.9, 11, -21, 0.25]])
    page = Solid((np.repeat([[0.0, 0], [64, 0], [64, 48], [0, 48], [0, 0]], 3, axis=0)[1:-1],))
    corrections = (
        Correction("keep", square[:3], 4.5),
        Correction("region", square[::3], options={"simplify": 0.9}),
        Correction("erase", np.zeros((0, 2)), marks=(page,)),
    )
    pen = replace(stroke([(0, 0), (1, 1)]), controls=line, colour="#c02040", samples=samples)
    ink = Solid((square,)), replace(pen, samples=None)
    return Document(
        (64, 48),
        (300, 150),
        (
            Layer(
                "Rough",
                kind="picture",
                draft=True,
                picture=Picture((np.arange(40 * 30).reshape(30, 40) % 251).astype(np.uint8), (3, 4), True),
                opacity=0.25,
                id="rough",
            ),
            Layer(
                'Ink <"線">',
                ink,
                "ink",
                cleaning=CleaningRecord("rough", {"gaps": 0.7}, corrections, False, 3, adjusted=frozenset(ink)),
                id="ink",
            ),
            Layer("Pen", (pen,), visible=False, id="pen"),
            Layer("Empty", id="empty"),
        ),
    )


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@pytest.fixture
def saved(tmp_path):
    write_document(tmp_path / "a.ora", full_document())
    return tmp_path / "a.ora"


def test_version_1_opens_whole():
    opened = read_document(VERSION_1)
    assert opened.is_ours
    assert plain(opened.document) == plain(full_document())


paths = st.lists(st.tuples(st.floats(-50, 150), st.floats(-50, 150)), min_size=1, max_size=4)
layers = st.builds(
    Layer,
    st.text(max_size=8),
    st.lists(paths.map(stroke), max_size=3).map(tuple),
    visible=st.booleans(),
    opacity=st.floats(0, 1),
)


@reusing_folder
@given(st.lists(layers, max_size=3), st.booleans())
def test_any_document_comes_back_the_same(tmp_path, extra, for_recovery):
    document = replace(full_document(), layers=(*full_document().layers, *extra))
    write_document(tmp_path / "a.ora", document, for_recovery)
    assert plain(read_document(tmp_path / "a.ora").document) == plain(document)


def test_it_is_valid_openraster(saved):
    assert saved.read_bytes()[30:54] == b"mimetypeimage/openraster"
    with zipfile.ZipFile(saved) as archive:
        assert np.array_equal(Image.open(archive.open("mergedimage.png")), flattened(full_document()))
        assert "Thumbnails/thumbnail.png" in archive.namelist()


def test_a_layer_painted_in_another_editor_keeps_its_pixels(saved):
    Image.new("RGBA", (9, 9), (0, 200, 0, 128)).save(png := io.BytesIO(), "PNG")
    opened = read_document(rewritten(saved, lambda members: members.update({"data/layer1.png": png.getvalue()})))
    _, painted, pen, _ = opened.document.layers
    assert not opened.is_ours
    assert painted.picture.pixels[0, 0].tolist() == [0, 200, 0, 128] and not painted.marks
    assert plain(pen) == plain(full_document().layers[2])


def test_a_file_whose_editor_dropped_our_data_looks_the_same(saved):
    def as_krita_would(members):
        del members[RECORD]
        members["stack.xml"] = (
            members["stack.xml"].replace(b"<stack>", b"<stack><stack>").replace(b"</stack>", b"</stack></stack>")
        )

    opened = read_document(rewritten(saved, as_krita_would))
    assert not opened.is_ours
    assert [layer.name for layer in opened.document.layers] == ["Paper", "Rough", 'Ink <"線">', "Pen", "Empty"]
    assert np.abs(np.asarray(flattened(opened.document), int) - flattened(full_document())).max() <= 3


def test_a_newer_version_says_so(saved):
    rewritten(saved, lambda members: members.update({RECORD: json.dumps({"format_version": 99})}))
    with pytest.raises(SketchDeskError, match="newer SketchDesk"):
        read_document(saved)


def test_a_layer_cannot_point_outside_the_archive(saved, tmp_path):
    Image.new("L", (9, 9)).save(tmp_path / "secret.png")
    rewritten(
        saved,
        lambda members: members.update(
            {"stack.xml": members["stack.xml"].replace(b"data/layer0.png", bytes(tmp_path / "secret.png"))}
        ),
    )
    with pytest.raises(SketchDeskError, match="damaged"):
        read_document(saved)


@settings(reusing_folder, max_examples=300)
@given(
    st.sampled_from(
        ["stack.xml", RECORD, "sketchdesk/layer1.safetensors", "sketchdesk/layer2.safetensors", "data/layer0.png"]
    ),
    st.integers(0, 10**6),
    st.binary(max_size=3) | st.sampled_from([b"-1", b"9e99", b"nan", b"null", b"[]"]),
)
def test_damage_gives_a_clear_error_or_a_document_that_draws(tmp_path, name, place, junk):
    def damage(members):
        at = place % len(members[name])
        members[name] = members[name][:at] + junk + members[name][at + max(len(junk), 1) :]

    (path := tmp_path / "a.ora").write_bytes(VERSION_1.read_bytes())
    try:
        document = read_document(rewritten(path, damage)).document
    except SketchDeskError as error:
        assert "a.ora" in str(error)
    else:
        assert flattened(document).size == document.size
