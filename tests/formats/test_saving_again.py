"""A save draws only the bands that changed since the last, and gives the pictures that a whole drawing would."""

import io
import zipfile
import zlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from helpers import stroke
from sketchdesk.drawing import compose
from sketchdesk.drawing.document import Document, Layer, Picture
from sketchdesk.formats.banded_png import ROWS, BandedPngs
from sketchdesk.formats.openraster import reuse_pictures, write_document
from sketchdesk.formats.raster import flattened

RNG = np.random.default_rng(0)
SCAN = Layer.of_picture("Rough", Picture(RNG.integers(0, 256, (1200, 250, 3), np.uint8), (20, 30)), opacity=0.25)
PEN = Layer("Pen", tuple(stroke(RNG.uniform((110, y - 40), (190, y + 40), (3, 2))) for y in range(100, 1300, 60)))
DOT = stroke([(100, 700), (110, 705)], colour="#c02040")


def saved_once(path, reopened):
    pngs, document = BandedPngs(), Document((300, 1350), (300, 300), (SCAN, PEN))
    write_document(path, document, pngs=None if reopened else pngs)
    if reopened:
        reuse_pictures(path, document, pngs)
    return pngs


def picture(path, name):
    data = zipfile.ZipFile(path).read(name)
    Image.open(io.BytesIO(data)).verify()
    return Image.open(io.BytesIO(data))


@pytest.mark.parametrize(
    "layers",
    [
        (SCAN, replace(PEN, marks=(*PEN.marks, DOT))),
        (SCAN, replace(PEN, marks=PEN.marks[3:])),
        (SCAN, replace(PEN, opacity=0.5)),
        (replace(SCAN, visible=False), PEN),
        (PEN, SCAN),
    ],
)
@pytest.mark.parametrize("reopened", [False, True])
def test_saving_again_gives_the_right_pictures(tmp_path, layers, reopened):
    pngs, path = saved_once(tmp_path / "a.ora", reopened), tmp_path / "a.ora"
    write_document(path, document := Document((300, 1350), (300, 300), layers), pngs=pngs)
    merged, whole = picture(path, "mergedimage.png"), flattened(document)
    assert merged.mode == whole.mode and np.abs(np.asarray(merged, int) - whole).max() <= 1
    assert merged.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    thumbnail = picture(path, "Thumbnails/thumbnail.png")
    assert (
        thumbnail.size == (57, 256) and np.abs(np.asarray(thumbnail, int) - BandedPngs().merged(document)[1]).max() <= 1
    )

    (pen,) = (layer for layer in layers if layer.marks)
    png, (_, top) = pngs.layer(pen, document.size)
    own, whole = Image.open(io.BytesIO(png)), flattened(Document(document.size, None, (Layer("", pen.marks),)), True)
    assert np.abs(np.asarray(own, int)[..., 3] - np.asarray(whole)[top : top + own.height, :, 3]).max() <= 1
    assert not np.asarray(whole)[:top].any() and not np.asarray(whole)[top + own.height :].any()


def test_the_bands_make_one_valid_zlib_stream():
    png, at, packed = BandedPngs().merged(Document((300, 1350), None, (SCAN, PEN)))[0], 8, b""
    while at < len(png):
        length = int.from_bytes(png[at : at + 4])
        packed += png[at + 8 : at + 8 + length] if png[at + 4 : at + 8] == b"IDAT" else b""
        at += 12 + length
    assert len(zlib.decompress(packed)) == 1350 * (1 + 3 * 300)


@pytest.mark.parametrize("reopened", [False, True])
def test_a_small_edit_redraws_only_its_own_band(tmp_path, monkeypatch, reopened):
    pngs, rows = saved_once(tmp_path / "a.ora", reopened), []
    for name in ("on_white", "on_transparent"):
        draw = getattr(compose, name)
        monkeypatch.setattr(
            compose, name, lambda *given, draw=draw: rows.append((given[0], given[2][1])) or draw(*given)
        )
    edited = replace(PEN, marks=(*PEN.marks, stroke([(100, 660), (110, 665)])))
    write_document(tmp_path / "a.ora", Document((300, 1350), None, (SCAN, edited)), pngs=pngs)
    assert [count for layers, count in rows if layers] == [ROWS, ROWS]
