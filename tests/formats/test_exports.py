import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image
from psd_tools import PSDImage

import sketchdesk
from helpers import agreement, face, ink_of, stroke
from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import Stroke
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.export import ExportOptions, export
from sketchdesk.formats.scan import read_scan

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def result():
    page = face()
    page.info["dpi"] = (300, 300)
    return sketchdesk.clean(page)


def rendered_svg(path):
    return Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_path=str(path), dpi=300, background="white"))))


def amount(image):
    return (255 - np.asarray(image.convert("L"), float)).sum()


@pytest.mark.parametrize("suffix", ["png", "tif", "jpg"])
def test_rasters_keep_size_and_resolution(suffix, result):
    with Image.open(result.save(f"ink.{suffix}")) as image:
        assert image.size == (480, 440)
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
        assert image.mode == ("1" if suffix == "tif" else "L")
        assert agreement(image, result.image(), 1) > 0.99


@pytest.mark.parametrize("suffix", ["png", "webp"])
def test_transparent_paper(suffix, result):
    pixels = np.asarray(Image.open(result.save(f"ink.{suffix}", transparent=True)))
    assert np.array_equal(255 - pixels[..., 3], result.image())
    assert pixels[pixels[..., 3] > 0, :3].max() == 0


def test_another_resolution_keeps_the_physical_size(result):
    with Image.open(result.save("ink.png", dpi=1200)) as image:
        assert image.size == (1920, 1760)
        assert image.info["dpi"] == pytest.approx((1200, 1200), abs=0.01)
        assert amount(image) == pytest.approx(16 * amount(result.image()), rel=0.05)


def test_svg_has_curves_weights_and_millimetres(result):
    root = ElementTree.parse(path := result.save("ink.svg")).getroot()
    assert (root.get("width"), root.get("height")) == ("40.6400mm", "37.2533mm")
    paths = [each.get("d") for each in root.iter(f"{SVG}path")]
    assert len(paths) == len(result.strokes)
    assert set(re.findall("[A-Za-z]", "".join(paths))) == set("MCZ")
    assert agreement(result.image(), rendered_svg(path), 1) > 0.99
    assert amount(rendered_svg(path)) == pytest.approx(amount(result.image()), rel=0.05)


def test_svg_centre_lines_are_stroked_paths(result):
    path = result.save("ink.svg", centre_lines=True)
    stroked = [each for each in ElementTree.parse(path).iter(f"{SVG}path") if each.get("fill") == "none"]
    assert len(stroked) == sum(isinstance(mark, Stroke) for mark in result.strokes)
    assert agreement(result.image(), rendered_svg(path), 1.5) > 0.98


def test_pdf_is_vectors_at_the_pages_size(result):
    with pypdfium2.PdfDocument(result.save("ink.pdf")) as pdf:
        assert pdf[0].get_size() == pytest.approx((115.2, 105.6))
        assert sum(each.type == pypdfium2.raw.FPDF_PAGEOBJ_PATH for each in pdf[0].get_objects()) == len(result.strokes)
        assert agreement(result.image(), pdf[0].render(300 / 72).to_pil(), 1) > 0.99


def test_psd_has_rough_and_ink_in_register(result):
    paper, rough, ink = PSDImage.open(path := result.save("ink.psd"))
    assert [paper.name, rough.name, ink.name] == ["Paper", "Rough", "Ink"]
    assert np.array_equal(rough.topil().convert("RGB"), face())
    page = Image.new("RGBA", (480, 440))
    page.paste(ink.topil(), ink.offset)
    assert np.mean(ink_of(page) != ink_of(result.image())) < 1e-4
    assert read_scan(path).dpi == (300, 300)


def test_layer_names_stay_text(tmp_path):
    name = '<script>"線" & \x07</script>'
    document = Document((50, 50), None, (Layer(name, (stroke([(5, 5), (40, 40)], colour="#ff0000"),), opacity=0.5),))
    for suffix in ("svg", "psd", "pdf"):
        export(document, tmp_path / f"a.{suffix}", ExportOptions())
    (group,) = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert name.replace("\x07", "") in group.attrib.values()
    assert PSDImage.open(tmp_path / "a.psd")[1].name == name
    assert read_scan(tmp_path / "a.pdf").pixels[78, 78].tolist() == pytest.approx([255, 128, 128], abs=2)


def test_hidden_layers_and_roughs_are_left_out(result, tmp_path):
    rough, ink = result.document.layers
    export(replace(result.document, layers=(rough, replace(ink, visible=False))), tmp_path / "a.png", ExportOptions())
    assert np.asarray(Image.open(tmp_path / "a.png")).min() == 255


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.xyz", {}), ("a.jpg", {"transparent": True}), ("a.png", {"scale": 500}), ("taken/a.png", {})],
)
def test_a_failed_export_leaves_nothing(name, options, result, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(SketchDeskError, match=name):
        result.save(name, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
