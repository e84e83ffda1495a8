import base64
import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image
from psd_tools import PSDImage

import sketchdesk
from helpers import agreement, face
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.openraster import write_document
from sketchdesk.formats.scan import count_pages, read_scan, scan_of_array

GREY = np.asarray(face().convert("L"))
Turn = Image.Transpose
UNDO_ORIENTATION = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}


def in_alpha(level):
    return Image.fromarray(np.dstack([np.full((*GREY.shape, 3), level, np.uint8), 255 - GREY]))


def as_svg(path):
    face().save(png := io.BytesIO(), "PNG")
    link = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 480 440"><image width="480" height="440" href="{link}"/></svg>',
        "utf-8-sig",
    )


def white_is_zero(path):
    Image.fromarray((255 - GREY).astype(np.uint16) * 257).save(path)
    black_is_zero = struct.pack("<HHIH", 262, 3, 1, 1)
    path.write_bytes(path.read_bytes().replace(black_is_zero, black_is_zero[:-2] + b"\0\0", 1))


SAVERS = {
    **{
        f"plain.{suffix}": lambda path: face().save(path, quality=95)
        for suffix in ("jpg", "webp", "bmp", "avif", "gif")
    },
    "plain.tif": lambda path: face().save(path, compression="tiff_lzw"),
    "scanned.pdf": lambda path: face().save(path, resolution=200, quality=95),
    "flat.psd": lambda path: PSDImage.frompil(face()).save(path),
    "layers.ora": lambda path: write_document(path, scan_of_array(np.asarray(face())).document()),
    "phone.heic": lambda path: pillow_heif.from_pillow(face()).save(path, quality=95),
    "embedded.svg": as_svg,
    "16 bit.png": lambda path: Image.fromarray(GREY.astype(np.uint16) * 257).save(path),
    "16 bit colour.png": lambda path: cv2.imwrite(path, np.asarray(face())[..., ::-1].astype(np.uint16) * 257),
    "16 bit.tif": lambda path: Image.fromarray(GREY.astype(np.uint16) * 257).save(path),
    "white is zero.tif": white_is_zero,
    "float.tif": lambda path: Image.fromarray(GREY / np.float32(255)).save(path),
    "palette.png": lambda path: face().quantize().save(path),
    "cmyk.jpg": lambda path: face().convert("CMYK").save(path, quality=95),
    "cmyk.tif": lambda path: face().convert("CMYK").save(path),
    "black in alpha.png": lambda path: in_alpha(0).save(path),
    "white in alpha.png": lambda path: in_alpha(255).save(path),
    "WRONG.JPG": lambda path: face().save(path, "PNG"),
    "no ending": lambda path: face().save(path, "TIFF"),
    "草稿 & <é> 100%.png": lambda path: face().save(path),
}


@pytest.fixture(scope="module")
def plain():
    return sketchdesk.clean(GREY).image()


@pytest.mark.parametrize("name", SAVERS)
def test_every_way_of_saving_a_page_gives_the_same_ink(name, tmp_path, plain):
    SAVERS[name](tmp_path / name)
    result = sketchdesk.clean(tmp_path / name)
    assert agreement(plain, result.image()) > 0.97
    assert result.size == (480, 440) or name.endswith("svg")


def test_one_bit_pages_read_as_their_eight_bit_twins(tmp_path):
    page = Image.fromarray(GREY > 170)
    page.save(tmp_path / "fax.tif", compression="group4")
    assert np.array_equal(read_scan(tmp_path / "fax.tif").pixels, page.convert("L"))


@pytest.mark.parametrize("orientation", UNDO_ORIENTATION)
@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "webp"])
def test_photos_are_turned_upright(orientation, suffix, tmp_path):
    exif = Image.Exif()
    exif[274] = orientation
    face().transpose(UNDO_ORIENTATION[orientation]).save(
        path := tmp_path / f"photo.{suffix}", exif=exif, **({} if suffix == "tif" else {"quality": 95})
    )
    assert np.abs(read_scan(path).grey().astype(int) - GREY).mean() < 2


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "bmp", "pdf"])
def test_resolution_is_read(suffix, tmp_path):
    face().save(path := tmp_path / f"page.{suffix}", dpi=(600, 600))
    assert read_scan(path).dpi == (600, 600)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif"])
def test_no_resolution_is_invented(suffix, tmp_path):
    face().save(path := tmp_path / f"page.{suffix}")
    assert read_scan(path).dpi is None


@pytest.mark.parametrize("suffix", ["tif", "pdf"])
def test_every_page_can_be_read(suffix, tmp_path):
    face().save(path := tmp_path / f"book.{suffix}", save_all=True, append_images=[face().resize((240, 220))])
    assert count_pages(path) == 2
    assert sketchdesk.clean(path, page=2).size == (240, 220)
    for page, message in ((None, "has 2 pages"), (3, "no page 3"), (0, "no page 0")):
        with pytest.raises(SketchDeskError, match=message):
            sketchdesk.clean(path, page=page)


@pytest.mark.parametrize(
    "name",
    [
        "plain.jpg",
        "plain.webp",
        "plain.bmp",
        "plain.avif",
        "plain.tif",
        "scanned.pdf",
        "flat.psd",
        "layers.ora",
        "phone.heic",
        "embedded.svg",
        "palette.png",
    ],
)
@pytest.mark.parametrize("share", [0, 0.001, 0.5])
def test_a_file_cut_short_is_refused_by_name(name, share, tmp_path):
    SAVERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(SketchDeskError, match=name) as refusal:
        read_scan(path)
    assert "\n" not in str(refusal.value)


def test_a_huge_picture_is_refused_from_its_header(tmp_path):
    Image.new("1", (8, 8)).save(path := tmp_path / "huge.png")
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + path.read_bytes()[24:29]
    path.write_bytes(path.read_bytes()[:12] + header + struct.pack(">I", zlib.crc32(header)) + path.read_bytes()[33:])
    with pytest.raises(SketchDeskError, match="over the limit"):
        read_scan(path)


@pytest.mark.parametrize("nested", [False, True])
def test_an_svg_cannot_read_another_file(nested, tmp_path):
    Image.new("L", (50, 50)).save(secret := tmp_path / "secret.png")

    def svg(link):
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 50 50"><image width="50" height="50" href="{link}"/></svg>'

    (path := tmp_path / "page.svg").write_text(
        svg(f"data:image/svg+xml;base64,{base64.b64encode(svg(secret).encode()).decode()}" if nested else secret)
    )
    assert read_scan(path).pixels.min() == 255


@pytest.mark.parametrize(
    "array", [GREY / 255, GREY.astype(np.uint16) * 257, GREY.astype(np.int64), GREY[..., None], np.asarray(in_alpha(0))]
)
def test_arrays_of_any_type_are_read(array):
    assert np.abs(scan_of_array(array).grey().astype(int) - GREY).max() <= 1


@pytest.mark.parametrize("array", [np.zeros(5), np.zeros((0, 5)), np.zeros((3, 50, 50)), np.array([["a"]])])
def test_arrays_that_are_no_picture_are_refused(array):
    with pytest.raises(SketchDeskError, match="array"):
        sketchdesk.clean(array)
