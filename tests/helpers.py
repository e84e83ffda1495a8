"""Pages, drawings and measures that the tests share."""

import json
from functools import cache

import cv2
import numpy as np
from PIL import Image

from sketchdesk.drawing import compose
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import scaling
from sketchdesk.drawing.pen import PenStyle, pen_stroke
from sketchdesk_resources import SAMPLE_PAGE

BUCKET = [
    [(100, 120), (112, 220), (125, 320), (200, 326), (275, 320), (288, 220), (300, 120)],
    [(100, 120), (150, 108), (250, 108), (300, 120), (250, 134), (150, 134), (100, 120)],
    [(102, 118), (120, 55), (200, 20), (280, 55), (298, 118)],
]
FAINT, STRAY = [(100, 300), (300, 320)], [(200, 60), (200, 180)]


@cache
def _face():
    with Image.open(SAMPLE_PAGE) as page:
        return page.crop((280, 80, 1000, 800)).resize((480, 480), Image.Resampling.LANCZOS).crop((0, 0, 480, 440))


def face():
    """The head of the fox on the sample page, 480 by 440."""
    return _face().copy()


def ink_of(image):
    rgba = image.convert("RGBA")
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), rgba).convert("L")) < 150


def agreement(first, second, radius=2.5):
    """The F-score of two pictures' ink, where ink within `radius` of the other's counts as found."""
    ours, theirs = ink_of(first), ink_of(second.resize(first.size, Image.Resampling.LANCZOS))
    assert ours.any() and theirs.any()
    precision, recall = (np.mean(_distance(b)[a] <= radius) for a, b in ((ours, theirs), (theirs, ours)))
    return 2 * precision * recall / (precision + recall + 1e-9)


def _distance(mask):
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def pencil_page(lines, size=(400, 400), darkness=150, seed=0):
    """Lines of even pressure on slightly grainy paper. `darkness` may be given for each line."""
    page = np.zeros(size[::-1], np.uint8)
    for points, level in zip(lines, np.broadcast_to(darkness, len(lines)), strict=True):
        cv2.polylines(page, [np.rint(np.array(points) * 16).astype(np.int32)], False, int(level), 1, cv2.LINE_AA, 4)
    page = cv2.GaussianBlur(page, (0, 0), 0.6) * 1.3
    return (240 - page + np.random.default_rng(seed).normal(0, 1.5, page.shape)).clip(0, 255).astype(np.uint8)


def page_to_correct():
    """A line, another with a gap, a stray one, and one so faint that only Keep finds it."""
    lines = [[(40, 120), (360, 120)], [(40, 220), (170, 220)], [(215, 220), (360, 220)], STRAY, FAINT]
    return pencil_page(lines, darkness=[170, 170, 170, 170, 10])


def on_other_papers(grey):
    """The same drawing, as an artist might also have brought it."""
    (y, x), pitch = np.indices(grey.shape), max(round(max(grey.shape) / 40), 18)
    lead = (1 - grey / np.percentile(grey, 80)).clip(0)[..., None]
    pages = {
        "hard shadow": grey * np.where(x + 0.4 * y > 0.7 * grey.shape[1], 0.55, 1),
        "faint pencil": 245 - (245.0 - grey) * 0.25,
        "toned paper": grey[..., None] * (0.75, 0.6, 0.42),
        "blue pencil": 245 * (1 - lead * (0.9, 0.5, 0.1)),
        "red pencil": 245 * (1 - lead * (0.1, 0.8, 0.8)),
        "ruled paper": grey * np.where(y % (3 * pitch // 2) == 0, 0.85, 1),
        "squared paper": grey * np.where((y % pitch == 0) | (x % pitch == 0), 0.85, 1),
        "white on dark": 255 - grey,
        "twice the size": cv2.resize(grey, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC),
        "four times the size": cv2.resize(grey, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC),
    }
    return {name: page.clip(0, 255).astype(np.uint8) for name, page in pages.items()}


def stroke(points, size=4.0, colour="#000000", pressure=1.0):
    points = np.array(points, float)
    rest = np.column_stack(
        [np.broadcast_to(pressure, len(points)), np.zeros((len(points), 2)), np.arange(len(points)) / 100]
    )
    return pen_stroke(np.column_stack([points, rest]), PenStyle(size, colour, smoothing=0, taper=0))


def drawn(marks, size=(400, 400)):
    return compose.on_white([Layer("", tuple(marks))], scaling(1, 1), size)


def is_inked(marks, x, y, reach=3):
    patch = compose.on_white([Layer("", tuple(marks))], scaling(1, 1, (reach - x, reach - y)), (2 * reach + 1,) * 2)
    return bool(ink_of(patch).any())


def plain(value):
    """Nested lists and dicts, which compare by value."""
    if hasattr(value, "__dataclass_fields__"):
        return {name: plain(getattr(value, name)) for name in value.__dataclass_fields__}
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, frozenset):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, np.ndarray):
        return value.shape, (value if value.dtype == np.uint8 else value.astype(float)).tobytes()
    return [*map(plain, value)] if isinstance(value, tuple) else value


def write_ndjson(path, drawings):
    records = (
        {"key_id": str(key), "drawing": [np.array(line).T.tolist() for line in lines]}
        for key, lines in enumerate(drawings)
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def doodles(kind, count=20):
    """Wobbly boxes, or rings."""
    rng = np.random.default_rng(count)
    angles = np.linspace(0, 2 * np.pi, 5 if kind == "box" else 15) + np.pi / 4
    return [
        [100 * np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 4, (len(angles), 2))]
        for _ in range(count)
    ]
