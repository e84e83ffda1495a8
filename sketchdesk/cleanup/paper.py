"""Takes paper and lighting out of a scan, leaving how dark the pencil is at each pixel."""

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.models.planes import Channel

SHRINK = 4  # the paper is estimated at this fraction of the size
WIDEST_MARK = 13  # in shrunk pixels; anything wider is lighting, unless it is a solid black
SOLID_BLACK = 0.45  # an enclosed area darker than this share of the paper around it is ink
FAINTEST_INK = 0.05  # share of the paper's brightness
WIDEST_LINE = 13  # pixels; a wider mark is a black or tone, and says nothing of how hard the artist presses
WIDEST_BLACK = 400  # shrunk pixels
OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [1 / 2, -1 / 2, 0], [1 / 4, 1 / 4, -1 / 2], [0, 0, 0]])  # from RGB


def dark_on_light(pixels: Array) -> Array:
    """Chalk on a dark ground is turned over. Its marks stand out above the paper, where pencil's fall below."""
    step = max(round((pixels.shape[0] * pixels.shape[1] / 400_000) ** 0.5), 1)
    if np.median(_thinned(pixels)) > 150:
        return pixels
    small = grey_of(np.ascontiguousarray(pixels[::step, ::step]))
    marks = small.astype(np.float32) - cv2.medianBlur(small, 15)
    above, below = (float(np.mean(np.maximum(sign * marks - 6, 0) ** 2)) for sign in (1, -1))
    return 255 - pixels if above > 2 * below else pixels


def grey_of(image: Array) -> Array:
    """The channels count equally, so that yellow is not lost."""
    return image if image.ndim == 2 else cv2.transform(image, np.full((1, 3), 1 / 3))


def darkness(pixels: Array, blacks: Array | None = None) -> Array:
    """For each channel, 0 on paper and 1 on black, with the paper's grain left in as small values of either sign.

    `blacks` is a mask of the large solid blacks, if they are known.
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
    bare = np.maximum(np.percentile(_thinned(dark), 65, axis=(0, 1)), 0.8)
    return cv2.subtract(np.append(np.resize(bare, 3), 0.0), dark, dst=dark)


def channels(dark: Array) -> Array:
    """(height, width, channels): the page as the network is shown it, from its darkness in grey or RGB."""
    mean = grey_of(dark)
    mixing = OPPONENTS / ink_level(mean)
    mixing[Channel.BLACK] = 1 / 3
    if dark.ndim == 2:
        bare = np.zeros_like(dark)
        return cv2.merge([dark * np.float32(mixing[Channel.DARK].sum()), bare, bare, dark])
    return cv2.transform(dark, mixing)


def ink_level(dark: Array) -> float:
    """The darkness of a firm line. Blacks and tone do not count, and grain is never stretched to ink."""
    smooth = cv2.GaussianBlur(dark, (3, 3), 0.6)
    values = _thinned(smooth).ravel()
    low, middle, darkest = np.percentile(values, [8, 40, 99.9])
    grain = float(middle - low)  # about one standard deviation, from the side that has no ink
    broad = _thinned(cv2.morphologyEx(smooth, cv2.MORPH_OPEN, np.ones((WIDEST_LINE, WIDEST_LINE), np.uint8))).ravel()
    marked = values[(values - broad.clip(0) > max(4.5 * grain, 0.02)) & (broad < 0.6 * values)]
    firm = float(np.percentile(marked, 88)) if len(marked) >= 8 else float(darkest)
    return max(firm, min(7 * grain, 0.5), float(darkest) / 4, FAINTEST_INK)


def _thinned(image: Array) -> Array:
    step = max(round((image.shape[0] * image.shape[1] / 60_000) ** 0.5), 1)
    return image[::step, ::step]


def _over_blacks(paper: Array, blacks: Array | None) -> Array:
    """Carry the paper's brightness across large blacks."""
    reach = min(max(paper.shape[:2]) // 2, WIDEST_BLACK) if blacks is None else WIDEST_BLACK
    around = cv2.morphologyEx(paper, cv2.MORPH_CLOSE, np.ones((reach | 1, reach | 1), np.uint8))
    if blacks is None:
        blacks = _blacks(
            *(image if image.ndim == 2 else np.maximum.reduce(cv2.split(image)) for image in (paper, around))
        )
    return cv2.copyTo(around, cv2.dilate(blacks, np.ones((5, 5), np.uint8)), paper.copy())


def _blacks(paper: Array, around: Array) -> Array:
    """Shadows are paler than blacks, or reach in from the edge and fade."""
    count, labels = cv2.connectedComponents((paper < SOLID_BLACK * around).astype(np.uint8))
    if count == 1:
        return np.zeros_like(paper)
    on_border = np.bincount(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]), minlength=count)
    area = np.bincount(labels.ravel())
    is_pitch_black = np.bincount(labels.ravel(), (paper < 0.2 * around).ravel()) > 0.8 * area
    is_solid = (on_border == 0) | (is_pitch_black & (on_border < 1.5 * np.sqrt(area)))
    is_solid[0] = False
    return np.asarray(is_solid.astype(np.uint8)[labels])
