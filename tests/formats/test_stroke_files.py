import gzip
import io
import json
import pickle
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from helpers import stroke
from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.openraster import write_document
from sketchdesk.formats.sketch import Sketch
from sketchdesk.formats.stroke_files import read_sketches, write_sketches

DRAWING = [[[10, 20], [30, 20], [30, 50]], [[5, 5], [7, 9]]]
LINE = json.dumps({"word": "x", "drawing": [np.array(points).T.tolist() for points in DRAWING]})
RAW = json.dumps({"drawing": [[*np.array(points).T.tolist(), list(range(len(points)))] for points in DRAWING]})
STROKE_3 = np.array([[10, 20, 0], [20, 0, 0], [0, 30, 1], [-25, -45, 0], [2, 4, 1]], np.int16)
reusing_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def npz(**arrays):
    np.savez(stream := io.BytesIO(), **arrays)
    return stream.getvalue()


def objects(*items):
    array = np.empty(len(items), object)
    array[:] = items
    return array


FILES = {
    "plain.ndjson": f"{LINE}\n".encode(),
    "raw.ndjson": RAW.encode(),
    "windows.NDJSON": f"{LINE}\r\n\r\n".encode("utf-8-sig"),
    "packed.ndjson.gz": gzip.compress(LINE.encode()),
    "small.bin": struct.pack("<Q2sbIH", 1, b"GB", 1, 0, 2)
    + b"".join(struct.pack("<H", len(points)) + np.array(points, np.uint8).T.tobytes() for points in DRAWING),
    "rnn.npz": npz(train=objects(STROKE_3)),
    "paths.svg": b'<svg xmlns="http://www.w3.org/2000/svg" width="10mm" height="10mm" viewBox="2 2 60 60"><rect width="60" height="60" fill="white"/>'
    b'<g stroke="black" transform="translate(5 5)"><path d="M5 15h20v30"/><line x2="2" y2="4"/></g></svg>',
}


def strokes_in(path):
    return [[points[:, :2].round(4).tolist() for points in sketch.lines.split()] for sketch in read_sketches(path)]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_drawing(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    assert strokes_in(tmp_path / name) == [DRAWING]


def test_documents_are_stroke_files_too(tmp_path):
    write_document(tmp_path / "a.ora", Document((99, 99), None, (Layer("Pen", (stroke([(5, 5), (70, 9)]),)),)))
    assert strokes_in(tmp_path / "a.ora") == [[[[5, 5], [70, 9]]]]


points = st.lists(st.lists(st.integers(-9999, 9999), min_size=2, max_size=2), min_size=2, max_size=5)


@reusing_folder
@given(
    st.lists(st.lists(points, min_size=1, max_size=3), min_size=1, max_size=3),
    st.sampled_from(["ndjson", "ndjson.gz", "npz", "npy", "svg"]),
)
def test_round_trips(tmp_path, drawings, suffix):
    files = write_sketches(
        tmp_path / f"a.{suffix}",
        [Sketch(Polylines.of([np.array(each, float) for each in lines])) for lines in drawings],
    )
    assert [drawing for file in files for drawing in strokes_in(file)] == drawings


@pytest.mark.parametrize(
    "bad",
    [
        "{",
        "[1]",
        '{"drawing": 5}',
        '{"drawing": [[[1, 2], [1]]]}',
        '{"drawing": [[[NaN], [1]]]}',
        '{"drawing": [[["a"], [1]]]}',
    ],
)
def test_a_bad_line_is_reported_with_its_number(bad, tmp_path):
    (tmp_path / "a.ndjson").write_text(f"{LINE}\n\n{bad}\n")
    with pytest.raises(SketchDeskError, match=r"a\.ndjson: line 3"):
        strokes_in(tmp_path / "a.ndjson")


def test_an_npz_runs_no_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    np.lib.format.write_array_header_1_0(header := io.BytesIO(), {"descr": "|O", "fortran_order": False, "shape": (1,)})
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        archive.writestr("train.npy", header.getvalue() + pickle.dumps(Trap()))
    with pytest.raises(SketchDeskError, match="only numpy arrays"):
        strokes_in(tmp_path / "a.npz")
    assert not (tmp_path / "ran").exists()


def test_an_svg_that_multiplies_itself_is_refused(tmp_path):
    groups = "".join(f'<g id="g{level + 1}">' + f'<use href="#g{level}"/>' * 10 + "</g>" for level in range(9))
    (tmp_path / "a.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg"><path id="g0" d="M0 0h1"/>{groups}</svg>')
    with pytest.raises(SketchDeskError, match="over the limit"):
        strokes_in(tmp_path / "a.svg")


@settings(reusing_folder, max_examples=500)
@given(st.sampled_from(sorted(FILES)), st.integers(0, 10**6), st.binary(max_size=3), st.booleans())
def test_damage_gives_a_clear_error_or_finite_points(tmp_path, name, place, junk, cut):
    at = place % len(FILES[name])
    (path := tmp_path / name).write_bytes(FILES[name][:at] + junk + (b"" if cut else FILES[name][at + 1 :]))
    try:
        assert all(np.isfinite(sketch.lines.points).all() for sketch in read_sketches(path))
    except SketchDeskError as error:
        assert name in str(error)
