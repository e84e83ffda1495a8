"""Writes files as other programs do."""

import io
import struct
import zipfile
import zlib

import numpy as np
from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import Resource
from psd_tools.psd.image_resources import ImageResource, VersionInfo

PAGE = (120, 80)


def patch(box, colour):
    """A clear page with one box of colour."""
    image = Image.new("RGBA", PAGE)
    image.paste(colour, box)
    return image


def write_ora(path, stack, members):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "image/openraster")
        archive.writestr("stack.xml", f'<image w="{PAGE[0]}" h="{PAGE[1]}"><stack>{stack}</stack></image>')
        for name, content in members.items():
            if isinstance(content, Image.Image):
                content.save(png := io.BytesIO(), "PNG")
                content = png.getvalue()
            archive.writestr(name, content)
    return path


def new_psd():
    psd = PSDImage.new("RGBA", PAGE)
    psd.create_pixel_layer(Image.new("RGBA", PAGE, "white"), "Paper")
    return psd


def write_psd(path, psd, merged="made"):
    """`merged` may also be "blank", or "absent", which is blank and marked so, as Photoshop leaves it."""
    psd.save(path)
    if merged != "made":
        record = PSDImage.open(path).low_level
        record.image_data.set_data([b"\xff" * PAGE[0] * PAGE[1]] * record.header.channels, record.header)
        version = VersionInfo(has_composite=merged == "blank")
        record.image_resources[Resource.VERSION_INFO] = ImageResource(key=Resource.VERSION_INFO, data=version)
        with path.open("wb") as stream:
            record.write(stream)
    return path


def pdf_stream(entries, data):
    data = zlib.compress(data)
    return b"<<%s /Filter /FlateDecode /Length %d>>\nstream\n%s\nendstream" % (entries.encode(), len(data), data)


def pdf_image(width, height, entries=""):
    """Stripes of one pixel."""
    pixels = np.tile(np.arange(width) % 2 * 255, (height, 1)).astype(np.uint8)
    kind = "/Type /XObject /Subtype /Image /ColorSpace /DeviceGray /BitsPerComponent 8"
    return pdf_stream(f"{kind} /Width {width} /Height {height} {entries}", pixels.tobytes())


def write_pdf(path, content, *things, size=(144, 72), entries=""):
    """`things` are objects 5, 6 and so on, and the content calls them /X5, /X6."""
    names = " ".join(f"/X{number} {number} 0 R" for number in range(5, 5 + len(things)))
    resources = f"/XObject <<{names}>> /Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>"
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        b"<</Type /Pages /Kids [3 0 R] /Count 1>>",
        f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 {size[0]} {size[1]}] /Contents 4 0 R /Resources <<{resources}>> {entries}>>".encode(),
        pdf_stream("", content.encode()),
        *things,
    ]
    body, table = b"%PDF-1.6\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, each in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, each)
    trailer = b"trailer\n<</Size %d /Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(body))
    path.write_bytes(body + table + trailer)
    return path


def icc_profile(space, kind, connection, tags):
    def fixed(*values):
        return struct.pack(f">{len(values)}i", *(round(value * 65536) for value in values))

    white, table, body = fixed(0.9642, 1, 0.8249), b"", b""
    tags = {b"wtpt": b"XYZ \0\0\0\0" + white} | {
        name: data if isinstance(data, bytes) else b"XYZ \0\0\0\0" + fixed(*data) for name, data in tags.items()
    }
    for name, data in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI4s4s4s12x4s28x", 132 + len(table + body), 0x2100000, kind, space, connection, b"acsp")
    return (header + white).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


LINEAR = b"curv" + bytes(8)
LINEAR_GREY = icc_profile(b"GRAY", b"mntr", b"XYZ ", {b"kTRC": LINEAR})
RED, GREEN, BLUE = (0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141)  # sRGB's


def linear_rgb(primaries=(RED, GREEN, BLUE)):
    colours = dict(zip((b"rXYZ", b"gXYZ", b"bXYZ"), primaries, strict=True))
    return icc_profile(b"RGB ", b"mntr", b"XYZ ", colours | dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), LINEAR))


def black_plate_only():
    """A CMYK profile for a press whose three colours leave no mark."""
    ramp, identity = bytes(range(256)), struct.pack(">9i", *(65536 * np.eye(3, dtype=int)).ravel())
    table = b"mft1\0\0\0\0\4\3\2\0" + identity + ramp * 4 + bytes([255, 128, 128, 0, 128, 128]) * 8 + ramp * 3
    return icc_profile(b"CMYK", b"prtr", b"Lab ", {b"A2B0": table})
