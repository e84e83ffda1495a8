import numpy as np
import pytest

from foreign_files import pdf_image, pdf_stream, write_pdf
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.scan import read_scan

LINE = "0.3 w 10 10 m 130 60 l S "
FORM = "/Type /XObject /Subtype /Form /BBox [0 0 999 999] /Resources <</XObject <</X5 5 0 R>>>>"


def over_page(number):
    return f"q 144 0 0 72 0 0 cm /X{number} Do Q "


# The page is 2 inches by 1.
PAGES = {
    "a scan under a watermark": (300, over_page(5) + over_page(6), pdf_image(600, 300), pdf_image(100, 50)),
    "a scan over a backdrop": (400, over_page(5) + over_page(6), pdf_image(100, 50), pdf_image(800, 400)),
    "lines on a tint": (300, over_page(5) + LINE, pdf_image(1, 1)),
    "lines on a coarse picture": (300, over_page(5) + LINE, pdf_image(40, 20)),
    "lines on a fine scan": (600, over_page(5) + LINE, pdf_image(1200, 600)),
    "a scan with OCR text": (150, over_page(5) + "BT /F 9 Tf 3 Tr 9 9 Td (cat) Tj ET", pdf_image(300, 150)),
    "a scan with a caption": (300, over_page(5) + "BT /F 9 Tf 9 9 Td (cat) Tj ET", pdf_image(300, 150)),
    "a scan on a white sheet": (150, "1 g 0 0 144 72 re f " + over_page(5), pdf_image(300, 150)),
    "a scan on its side": (200, "0 72 -144 0 144 0 cm /X5 Do", pdf_image(200, 400)),
    "a fax": (200, over_page(5), pdf_image(400, 100)),
    "a scan in bands": (900, "".join(f"q 144 0 0 2 0 {y} cm /X5 Do Q " for y in range(0, 72, 2)), pdf_image(1800, 25)),
    "a scan with wide margins": (900, "72 0 0 36 9 9 cm /X5 Do", pdf_image(900, 450)),
    "a very fine logo": (600, over_page(5) + "6 0 0 6 0 0 cm /X6 Do", pdf_image(600, 300), pdf_image(500, 500)),
    "a fine mask": (400, over_page(5), pdf_image(100, 50, "/SMask 6 0 R"), pdf_image(800, 400)),
    "a scan in a form": (
        500,
        "0.25 0 0 0.25 0 0 cm /X6 Do",
        pdf_image(1000, 500),
        pdf_stream(f"{FORM} /Matrix [2 0 0 2 0 0]", b"288 0 0 144 0 0 cm /X5 Do"),
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_the_finest_content_sets_the_resolution(name, tmp_path):
    dpi, *page = PAGES[name]
    scan = read_scan(write_pdf(tmp_path / "a.pdf", *page))
    assert (scan.dpi, scan.size) == ((dpi, dpi), (2 * dpi, dpi))


def test_pen_annotations_are_drawn_finely(tmp_path):
    note = "/Annots [<</Subtype /Ink /Rect [0 0 144 72] /C [0 0 0] /InkList [[10 10 130 60]]>>]"
    assert read_scan(write_pdf(tmp_path / "a.pdf", over_page(5), pdf_image(200, 100), entries=note)).dpi == (300, 300)


def test_a_stamp_does_not_make_a_phone_apps_page_too_large(tmp_path):
    content = "q 4000 0 0 6000 0 0 cm /X5 Do Q " + LINE
    scan = read_scan(write_pdf(tmp_path / "a.pdf", content, pdf_image(400, 600), size=(4000, 6000)))
    assert 4000 < scan.size[0] < 6000


def test_user_units_set_the_physical_size(tmp_path):
    lines = read_scan(write_pdf(tmp_path / "a.pdf", LINE, entries="/UserUnit 2.5"))
    assert (lines.dpi, lines.size) == ((300, 300), (1500, 750))
    assert lines.grey()[385, 729] < 99
    scan = read_scan(write_pdf(tmp_path / "a.pdf", over_page(5), pdf_image(600, 300), entries="/UserUnit 2"))
    assert (scan.dpi, scan.size) == ((150, 150), (600, 300))
    with pytest.raises(SketchDeskError, match="over the limit"):
        read_scan(write_pdf(tmp_path / "a.pdf", LINE, entries="/UserUnit 75000"))


@pytest.mark.parametrize("before", [b"\xef\xbb\xbf\r\n", b"<html><b>Warning</b>\n", b"Content-Type: x\r\n" * 50])
def test_bytes_before_the_header_are_skipped(before, tmp_path):
    path = write_pdf(tmp_path / "a.pdf", over_page(5), pdf_image(600, 300))
    plain = read_scan(path).grey()
    path.write_bytes(before + path.read_bytes())
    assert plain[0, :4].tolist() == [0, 255, 0, 255]
    assert np.array_equal(read_scan(path).grey(), plain)
