import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms

from foreign_files import BLUE, GREEN, LINEAR_GREY, RED, black_plate_only, linear_rgb
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.scan import count_pages, read_scan

GREY = np.random.default_rng(0).integers(0, 256, (65, 60), np.uint8)
RGB = np.dstack([GREY, GREY[::-1], GREY[:, ::-1]])
BLACK = np.zeros_like(GREY)
LAYOUTS = {
    "plain": {},
    "strips": {"compression": "zlib", "rowsperstrip": 7, "byteorder": ">"},
    "tiles": {"compression": "zlib", "tile": (16, 32), "bigtiff": True},
}


def deep(pixels, dtype):
    return (pixels / 255 * (1 if dtype[0] == "f" else np.iinfo(dtype).max)).astype(dtype)


def is_read_as(path, expected, tolerance=1):
    pixels = read_scan(path).pixels
    return np.abs(np.atleast_3d(pixels).astype(int) - np.atleast_3d(expected)).max() <= tolerance


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "u1", "u2", "u4"])
def test_tiff_of_any_depth(dtype, layout, tmp_path):
    path, options = tmp_path / "a.tif", LAYOUTS[layout] | {"predictor": dtype[0] == "u" and layout != "plain"}
    for pixels, colours, extra, expected in (
        (GREY, "minisblack", [], GREY),
        (RGB, "rgb", [], RGB),
        (np.dstack([BLACK, 255 - GREY]), "minisblack", ["unassalpha"], GREY),
        (np.dstack([BLACK, BLACK, BLACK, 255 - GREY]), "rgb", ["unassalpha"], GREY),
        (np.dstack([GREY // 2, BLACK + 128]), "minisblack", ["assocalpha"], GREY // 2 + 127),
        (np.dstack([GREY, BLACK]), "minisblack", ["unspecified"], GREY),
    ):
        tifffile.imwrite(path, deep(pixels, dtype), photometric=colours, extrasamples=extra, **options)
        assert is_read_as(path, expected, 2), (colours, extra)
    tifffile.imwrite(path, deep(RGB, dtype).transpose(2, 0, 1), photometric="rgb", planarconfig="separate", **options)
    assert is_read_as(path, RGB)


def test_float_tiff_packed_as_photoshop_does(tmp_path):
    Image.fromarray(deep(GREY, "f4")).save(path := tmp_path / "a.tif", compression="tiff_lzw", tiffinfo={317: 3})
    assert is_read_as(path, GREY)


def test_glare_does_not_darken_a_float_page(tmp_path):
    page = deep(RGB, "f4")
    page[RGB == 255] = 40
    tifffile.imwrite(path := tmp_path / "a.tif", page, photometric="rgb")
    assert is_read_as(path, RGB)


def test_half_float_tiff_keeps_pages_resolution_and_orientation(tmp_path):
    with tifffile.TiffWriter(path := tmp_path / "a.tif") as writer:
        writer.write(deep(BLACK, "f2"))
        writer.write(deep(np.rot90(GREY), "f2"), resolution=(300, 600), extratags=[(274, "H", 1, 6)])
    scan = read_scan(path, 2)
    assert count_pages(path) == 2 and scan.dpi == (600, 300) and np.array_equal(scan.pixels, GREY)
    tifffile.imwrite(path, deep(GREY, "f2"))
    path.write_bytes(path.read_bytes()[:-99])
    with pytest.raises(SketchDeskError, match="cut short"):
        read_scan(path)


def test_png_of_16_bit_grey_with_alpha(tmp_path):
    rows = b"".join(b"\0" + row.tobytes() for row in deep(np.dstack([BLACK, 255 - GREY]), "u2").astype(">u2"))
    chunks = b"IHDR" + struct.pack(">IIBB3x", 60, 65, 16, 4), b"IDAT" + zlib.compress(rows), b"IEND"
    body = b"".join(struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks)
    (path := tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + body)
    assert is_read_as(path, GREY)


@pytest.mark.parametrize("rle", [False, True])
@pytest.mark.parametrize(
    ("pixels", "expected"),
    [(GREY, GREY), (RGB, RGB), (np.dstack([BLACK] * 3 + [255 - GREY]), GREY), (np.dstack([RGB, BLACK]), RGB)],
    ids=["grey", "colour", "ink in alpha", "unused alpha"],
)
def test_tga(pixels, expected, rle, tmp_path):
    Image.fromarray(pixels).save(path := tmp_path / "no ending", "TGA", rle=rle)
    assert is_read_as(path, expected)


def in_linear_light(pixels):
    """What such pixels look like in sRGB."""
    light = pixels / 255
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


@pytest.mark.parametrize("suffix", ["png", "tif", "webp"])
def test_colour_profiles_are_applied(suffix, tmp_path):
    pixels, path = RGB | 16, tmp_path / f"a.{suffix}"
    Image.fromarray(pixels).save(path, icc_profile=linear_rgb((BLUE, GREEN, RED)), lossless=True)
    assert is_read_as(path, in_linear_light(pixels[..., ::-1]), 2)
    Image.fromarray(np.dstack([pixels, BLACK + 128])).save(path, icc_profile=linear_rgb(), lossless=True)
    assert is_read_as(path, in_linear_light(pixels) / 2 + 127, 2)


def test_grey_palette_float_and_cmyk_profiles_are_applied(tmp_path):
    path, expected = tmp_path / "a.tif", in_linear_light(GREY)
    for image in (Image.fromarray(GREY), Image.fromarray(deep(GREY, "u2")), Image.fromarray(deep(GREY, "f4"))):
        image.save(path, icc_profile=LINEAR_GREY)
        assert is_read_as(path, expected) and read_scan(path).pixels.ndim == 2
    Image.fromarray(GREY | 16).convert("P").save(path, "PNG", icc_profile=linear_rgb())
    assert is_read_as(path, in_linear_light(GREY | 16), 2)
    inks = Image.new("CMYK", (16, 8), (255, 255, 0, 0))
    inks.paste((0, 0, 0, 255), (8, 0, 16, 8))
    inks.save(path, "JPEG", icc_profile=black_plate_only())
    assert read_scan(path).grey()[0, [0, 15]].tolist() == pytest.approx([255, 0], abs=3)


@pytest.mark.parametrize(
    "profile",
    [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), linear_rgb()[:150], black_plate_only()],
    ids=["sRGB", "damaged", "for other pixels"],
)
def test_a_profile_of_no_use_changes_nothing(profile, tmp_path):
    Image.fromarray(RGB).save(path := tmp_path / "a.png", icc_profile=profile)
    assert is_read_as(path, RGB, 0)


def saved(encoding, **options):
    Image.fromarray(RGB).save(stream := io.BytesIO(), encoding, **options)
    return stream.getvalue()


def zipped(name, content):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return stream.getvalue()


UNREAD = {
    "JPEG 2000": ("a.png", saved("JPEG2000")),
    "EPS": ("a.png", saved("EPS")),
    "ICO": ("a.png", saved("ICO")),
    "PCX": ("a.png", saved("PCX")),
    "DDS": ("a.png", saved("DDS")),
    "Krita": ("a.ora", zipped("mimetype", "application/x-krita")),
    "Procreate": ("a.procreate", zipped("Document.archive", "")),
    "zip archive": ("a.zip", zipped("page.png", saved("PNG"))),
    "GIMP": ("a.xcf", b"gimp xcf v011\0" + bytes(50)),
    "Clip Studio": ("a.clip", b"CSFCHUNK" + bytes(50)),
    "JPEG XL": ("a.jxl", b"\xff\x0a" + bytes(50)),
    "camera raw": ("a.NEF", saved("TIFF")),
    "web page": ("a.jpg", b"<!DOCTYPE html><html><br></html>"),
    "compression 50002": ("a.tif", saved("TIFF").replace(*(struct.pack("<HHIH", 259, 3, 1, n) for n in (1, 50002)))),
    "not a picture": ("a.xyz", b"Dear reader"),
}


@pytest.mark.parametrize("kind", UNREAD)
def test_a_format_that_is_not_read_is_named_and_not_called_damaged(kind, command, tmp_path):
    name, content = UNREAD[kind]
    (tmp_path / name).write_bytes(content)
    status, _, errors = command("clean", name, "-o", "ink.png")
    assert status == 1 and kind in errors and name in errors and "damaged" not in errors
