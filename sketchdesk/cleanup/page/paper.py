"""Takes paper and lighting out of a scan, leaving how dark the pencil is at each pixel."""

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.models.planes import Channel

SHRINK = 4  # the paper is estimated at this fraction of the size
WIDEST_MARK = 13  # in shrunk pixels; anything wider is lighting, unless it is a solid black
SOLID_BLACK = 0.45  # an enclosed area darker than this share of the paper around it is ink
PITCH_BLACK = 0.28  # and so is a darker one that runs off the page, if its edge is sharp
PALE = 150  # of 255; a brighter ground has no chalk on it
FAINTEST_INK = 0.05  # share of the paper's brightness
WIDEST_LINE = 13  # pixels; a wider mark is a black or tone, and says nothing of how hard the artist presses
WIDEST_BLACK = 400  # shrunk pixels
OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [1 / 2, -1 / 2, 0], [1 / 4, 1 / 4, -1 / 2], [0, 0, 0]])  # from RGB


def is_chalk(pixels: Array) -> bool:
    """Chalk's marks stand out above a dark ground, where pencil's fall below."""
    grey = grey_of(pixels)
    marks = grey.astype(np.float32) - cv2.medianBlur(grey, 15)
    above, below = (float(np.mean(np.maximum(sign * marks - 6, 0) ** 2)) for sign in (1, -1))
    return above > 2 * below


def grey_of(image: Array) -> Array:
    """The channels count equally, so that yellow is not lost."""
    return image if image.ndim == 2 else cv2.transform(image, np.full((1, 3), 1 / 3))


def brightest_of(image: Array) -> Array:
    """The brightest channel, in which colour is pale and only black is dark."""
    return image if image.ndim == 2 else np.maximum.reduce(cv2.split(image))


def darkness(pixels: Array, blacks: Array | None = None, on_sheet: Array | None = None) -> Array:
    """For each channel, 0 on paper and 1 on black, with the paper's grain left in as small values of either sign.

    `blacks` is a mask of the large solid blacks, if they are known. Outside the mask `on_sheet`, all is paper.
    """
    height, width = pixels.shape[:2]
    size = -(-width // SHRINK), -(-height // SHRINK)
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    window = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (WIDEST_MARK, WIDEST_MARK))
    # Repeating the border keeps a vignette, or the desk beside the page, from counting as a mark.
    padded = cv2.copyMakeBorder(small, WIDEST_MARK, WIDEST_MARK, WIDEST_MARK, WIDEST_MARK, cv2.BORDER_REPLICATE)
    paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, window)[WIDEST_MARK:-WIDEST_MARK, WIDEST_MARK:-WIDEST_MARK]
    paper = np.maximum(_over_blacks(paper, None if blacks is None else cv2.resize(blacks, size)), 12)
    dark = cv2.divide(pixels, cv2.resize(paper.astype(np.float32), (width, height)), dtype=cv2.CV_32F)
    # A closing rides on the brightest grain, so plain paper comes out slightly dark.
    bare = np.maximum(np.percentile(_thinned(dark, on_sheet), 65, axis=0), 0.8)
    cv2.subtract(np.array([*np.resize(bare, 3), 0], float), dark, dst=dark)
    return dark if on_sheet is None else cv2.copyTo(dark, on_sheet, np.zeros_like(dark))


def channels(dark: Array, on_sheet: Array | None = None) -> Array:
    """(height, width, channels): the page as the network is shown it, from its darkness in grey or RGB."""
    mean = grey_of(dark)
    mixing = OPPONENTS / ink_level(mean, on_sheet)
    mixing[Channel.BLACK] = 1 / 3
    if dark.ndim == 2:
        bare = np.zeros_like(dark)
        return cv2.merge([dark * np.float32(mixing[Channel.DARK].sum()), bare, bare, dark])
    return cv2.transform(dark, mixing)


def ink_level(dark: Array, on_sheet: Array | None = None) -> float:
    """The darkness of a firm line. Blacks and tone do not count, and grain is never stretched to ink."""
    smooth = cv2.GaussianBlur(dark, (3, 3), 0.6)
    values = _thinned(smooth, on_sheet)
    low, middle, darkest = np.percentile(values, [8, 40, 99.9])
    grain = float(middle - low)  # about one standard deviation, from the side that has no ink
    broad = _thinned(cv2.morphologyEx(smooth, cv2.MORPH_OPEN, np.ones((WIDEST_LINE, WIDEST_LINE), np.uint8)), on_sheet)
    marked = values[(values - broad.clip(0) > max(4.5 * grain, 0.02)) & (broad < 0.6 * values)]
    firm = float(np.percentile(marked, 88)) if len(marked) >= 8 else float(darkest)
    return max(firm, min(7 * grain, 0.5), float(darkest) / 4, FAINTEST_INK)


def _thinned(image: Array, on_sheet: Array | None) -> Array:
    """A few of the pixels, in a row."""
    step = max(round((image.shape[0] * image.shape[1] / 60_000) ** 0.5), 1)
    few = image[::step, ::step]
    return few.reshape(-1, *few.shape[2:]) if on_sheet is None else few[on_sheet[::step, ::step] > 0]


def _over_blacks(paper: Array, blacks: Array | None) -> Array:
    """Carry the paper's brightness across large blacks."""
    reach = min(max(paper.shape[:2]) // 2, WIDEST_BLACK) if blacks is None else WIDEST_BLACK
    window = np.ones((reach | 1, reach | 1), np.uint8)
    brightest = cv2.dilate(paper, window)
    around = cv2.erode(brightest, window)
    if blacks is None:
        own, closed, bright = map(brightest_of, (paper, around, brightest))
        blacks, bleeding = _enclosed(own, closed), _bleeding(own, bright)
        paper = cv2.copyTo(brightest, cv2.dilate(bleeding, np.ones((5, 5), np.uint8)), paper.copy())
    return cv2.copyTo(around, cv2.dilate(blacks, np.ones((5, 5), np.uint8)), paper.copy())


def _patches(is_dark: Array) -> tuple[Array, Array]:
    """Their labels, and for each whether it reaches the page's edge."""
    count, labels = cv2.connectedComponents(is_dark.view(np.uint8))
    return labels, np.bincount(
        np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]), minlength=count
    ) > 0


def _enclosed(paper: Array, around: Array) -> Array:
    """Shadows are paler than blacks, or reach in from the edge."""
    labels, is_on_edge = _patches(paper < SOLID_BLACK * around)
    is_on_edge[0] = True
    return np.asarray((~is_on_edge).view(np.uint8)[labels])


def _bleeding(paper: Array, brightest: Array) -> Array:
    """The blacks that run off the page. A shadow that is as dark fades at its edge."""
    is_dark = paper < SOLID_BLACK * brightest
    if not is_dark.any():
        return is_dark.view(np.uint8)
    labels, is_black = _patches(is_dark)
    is_rim = is_dark & (cv2.erode(is_dark.view(np.uint8), np.ones((3, 3), np.uint8)) == 0)
    darkest, lightest = (pick(paper, np.ones((7, 7), np.uint8)) for pick in (cv2.erode, cv2.dilate))
    for part, test in ((is_dark, paper < PITCH_BLACK * brightest), (is_rim, darkest < SOLID_BLACK * lightest)):
        is_black &= np.bincount(labels[part], np.where(test[part], 1, -2), len(is_black)) > 0
    return np.asarray(is_black.view(np.uint8)[labels])
