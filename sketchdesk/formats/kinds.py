"""Tells a file's format from its first bytes, and names the formats that SketchDesk knows of but does not read."""

import re
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.formats.names import is_picture

PDF_HEADER_WITHIN = 1024  # bytes; mail and web servers leave others before it, and PDF viewers look this far

# The first match wins. Those that Pillow opens go by Pillow's names for them.
READ = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "webp": rb"RIFF....WEBP",
    "gif": rb"GIF8",
    "bmp": rb"BM.{12}.\0\0\0",
    "ppm": rb"P[1-6f]\s",
    "psd": rb"8BPS",
    "heic": rb"....ftyp.{0,52}(hei[cxms]|hevc)",
    "avif": rb"....ftyp.{0,52}avi[fs]",
    "ora": rb"PK\x03\x04",
    "tga": rb".(\0[\x02\x03\x0a\x0b]|\x01[\x01\x02\x09\x0a]).{13}[\x01\x08\x10\x18\x20]",  # it has no signature
    "pdf": rb"((?!<svg).)*?%PDF-\d",
    "svg": rb"[\xef\xbb\xbf\xff\xfe\0\s]*<",
}
UNREAD = {
    "a Krita document": rb"PK\x03\x04.{26}mimetype.{0,40}application/x-kr",
    "an office document": rb"PK\x03\x04.{26}(\[Content_Types\]|mimetypeapplication/vnd)|\xd0\xcf\x11\xe0",
    "a GIMP XCF document": rb"gimp xcf",
    "a Clip Studio Paint document": rb"CSFCHUNK",
    "a MediBang or FireAlpaca document": rb"mdipack",
    "a Paint.NET document": rb"PDN3",
    "a PaintTool SAI document": rb"SAI-CANVAS",
    "an Affinity document": rb"\0\xffKA",
    "a JPEG XL picture": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "a JPEG 2000 picture": rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ",
    "a JPEG XR picture": rb"II\xbc",
    "an OpenEXR picture": rb"v/1\x01",
    "a Radiance HDR picture": rb"#\?(RADIANCE|RGBE)",
    "a QOI picture": rb"qoif",
    "a PCX picture": rb"\x0a[\0\x02-\x05]\x01[\x01\x02\x04\x08]",
    "a DDS texture": rb"DDS \x7c",
    "an icon (ICO or ICNS)": rb"\0\0\x01\0[^\0]\0|icns",
    "a DjVu document": rb"AT&TFORM",
    "PostScript (EPS)": rb"%!PS|\xc5\xd0\xd3\xc6",
    "a Windows metafile (WMF or EMF)": rb"\xd7\xcd\xc6\x9a|\x01\0\0\0.{36} EMF",
    "a camera raw file": rb"II\*\0....CR|IIR[OS]|IIU\0|FUJIFILMCCD|....ftypcrx",
    "a video": rb"....ftyp(qt  |isom|mp4)|RIFF....AVI |\x1a\x45\xdf\xa3",
    "a compressed archive": rb"\x1f\x8b\x08|Rar!|7z\xbc\xaf",
    "a web page (HTML)": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)(?!.*%PDF-)",
}
# These are TIFF or zip outside, so only the name tells. Read as a TIFF, a raw photo would give its thumbnail.
UNREAD_ENDINGS = {
    ("tiff", suffix): "a camera raw file" for suffix in (".dng", ".nef", ".nrw", ".arw", ".pef", ".srw")
} | {("ora", ".procreate"): "a Procreate document", ("ora", ".kra"): "a Krita document"}


def kind_of(path: Path) -> str:
    """One of the keys of `READ`."""
    try:
        with path.open("rb") as stream:
            head = stream.read(PDF_HEADER_WITHIN + len("%PDF-1"))
    except OSError as error:
        raise SketchDeskError(f"{path}: cannot be read: {error.strerror}") from error
    if not head:
        raise SketchDeskError(f"{path}: is empty")
    kind = _first_match(READ, head)
    if kind in ("png", "jpeg"):
        return kind  # the usual page does not wait for the other patterns to compile
    if name := _first_match(UNREAD, head) or UNREAD_ENDINGS.get((kind, path.suffix.lower())):
        raise SketchDeskError(f"{path}: is {name}, which SketchDesk does not read; save the picture as PNG")
    if not kind and is_picture(path):
        raise SketchDeskError(f"{path}: is damaged, or is not the kind of picture that its name says")
    if not kind:
        raise SketchDeskError(f"{path}: is not a picture in a format that SketchDesk reads")
    return kind


def _first_match(patterns: dict[str, bytes], head: bytes) -> str:
    return next((name for name, pattern in patterns.items() if re.match(pattern, head, re.DOTALL)), "")
