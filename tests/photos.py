"""Pages as people bring them, drawn for the tests. Sheets are floats, RGB from 0 to 255."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT = 760, 560
GRAPHITE, PEN = (75, 75, 80), (20, 20, 30)
FINE = 3


def oval(x, y, across, down=None):
    angle = np.linspace(0, 2 * np.pi, 90)
    return np.column_stack([x + across * np.cos(angle), y + (down or across) * np.sin(angle)])


def frame(left, top, right, bottom):
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], float)


def fish(x=380, y=280, size=1.0):
    parts = [oval(-20, 0, 130, 80), oval(-90, -20, 13), [(108, -12), (180, -70), (180, 70), (108, 12)]]
    return [np.array(part, float) * size + (x, y) for part in (*parts, [(-50, -78), (0, -135), (45, -70)])]


def cover(paths, width=2.2):
    """From 0 to 1. With no width, the paths are filled."""
    large = np.zeros((FINE * HEIGHT, FINE * WIDTH), np.uint8)
    points = [np.rint(np.asarray(path, float) * FINE).astype(np.int32) for path in paths]
    cv2.polylines(large, points, False, 255, round(width * FINE)) if width else cv2.fillPoly(large, points, 255)
    return cv2.resize(large, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) / np.float32(255)


def writing(left, top, rows):
    page = Image.new("L", (WIDTH, HEIGHT))
    ImageDraw.Draw(page).text((left, top), "\n".join(rows), 255, ImageFont.load_default(34), spacing=16)
    return np.asarray(page) / np.float32(255)


def sheet(*layers):
    """Each layer is a cover and its colour."""
    page = np.random.default_rng(0).normal(0, 1.5, (HEIGHT, WIDTH, 1)) + np.array([242, 240, 235])
    for covered, colour in layers:
        page *= 1 - covered.clip(0, 1)[..., None] * (1 - np.array(colour) / 255)
    return page


def grainy(covered, pressure=0.8):
    return covered * pressure * (1 + 0.15 * np.random.default_rng(1).standard_normal(covered.shape))


def in_pencil(*others):
    return sheet((grainy(cover(fish())), GRAPHITE), *others)


def wood():
    streaks = cv2.resize(np.random.default_rng(2).standard_normal((HEIGHT // 3, 9)), (WIDTH, HEIGHT))
    return (1 + 0.15 * streaks[..., None]) * np.array([140, 96, 60])


def in_perspective(image, corners):
    warp = cv2.getPerspectiveTransform(np.float32(frame(0, 0, WIDTH, HEIGHT)[:4]), np.float32(corners))
    return cv2.warpPerspective(np.float32(image), warp, (WIDTH, HEIGHT))


def photographed(page, corners, desk=None):
    """On a desk, with the sheet's shadow, under a lamp to one side."""
    on_sheet = in_perspective(np.ones((HEIGHT, WIDTH)), corners)
    shadow = 1 - 0.5 * cv2.GaussianBlur(np.roll(on_sheet, (3, 2), (0, 1)), (0, 0), 3)
    ground = (wood() if desk is None else np.array(desk)) * (shadow * (1 - on_sheet))[..., None]
    return (in_perspective(page, corners) + ground) * np.linspace(0.95, 0.7, WIDTH)[:, None]


def as_bytes(page):
    return page.clip(0, 255).astype(np.uint8)


def near(covered, reach=4):
    return cv2.distanceTransform(np.uint8(covered < 0.5), cv2.DIST_L2, 5) <= reach


def inked_share(result, covered):
    """How much of the cover has ink beside it."""
    return near(np.asarray(result.image().convert("L")) < 190, 3)[covered > 0.5].mean()


def stray_share(result, covered):
    """How much of the ink has none of the cover beside it."""
    return 1 - near(covered)[np.asarray(result.image().convert("L")) < 190].mean()
