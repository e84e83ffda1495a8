"""Matches one page's ink to another's."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import maximum_flow
from scipy.spatial import KDTree
from skimage.morphology import disk, skeletonize

from sketchdesk.drawing.arrays import Array

REACH, LEAST_REACH = 0.004, 3.2  # as a share of the page's long edge, and in pixels
SMALL_MARK = 0.02  # of the long edge


@dataclass(frozen=True)
class PageScore:
    precision: float
    recall: float
    ends: float
    marks: tuple[int, int]  # found, and in all
    solids: tuple[int, int]  # pixels

    @property
    def f(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def score_page(ours: Array, theirs: Array) -> PageScore:
    """Both are masks of ink. Centre lines are matched pixel to pixel, so a doubled line costs precision."""
    reach = max(REACH * max(theirs.shape), LEAST_REACH)
    centres = [skeletonize(ink) for ink in (ours, theirs)]
    found, wanted = (KDTree(np.argwhere(centre)) for centre in centres)
    matched = _most_matches(found, wanted, reach)
    our_ends, their_ends = (_loose_ends(centre) + 10 for centre in centres)  # steadies pages that have few

    _, numbered, stats, _ = cv2.connectedComponentsWithStats(theirs.astype(np.uint8))
    labels = np.asarray(numbered, np.int32)
    covered = cv2.dilate(ours.astype(np.uint8), np.ones((2 * round(reach) + 1,) * 2, np.uint8))
    is_found = np.bincount(labels.ravel(), covered.ravel())[1:] > stats[1:, cv2.CC_STAT_AREA] / 2
    extent = stats[1:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1)
    is_small = (extent >= 3) & (extent <= SMALL_MARK * max(theirs.shape))
    solid = cv2.morphologyEx(theirs.astype(np.uint8), cv2.MORPH_OPEN, disk(5), borderValue=0) > 0
    marks, solids = (
        (int((part & whole).sum()), int(whole.sum())) for part, whole in ((is_found, is_small), (ours, solid))
    )
    return PageScore(matched / max(found.n, 1), matched / wanted.n, our_ends / their_ends, marks, solids)


def _most_matches(found: KDTree, wanted: KDTree, reach: float) -> int:
    """As a flow from node 0 to node 1, since SciPy's bipartite matching takes minutes on pixels that lie in chains."""
    near = found.sparse_distance_matrix(wanted, reach, output_type="ndarray")
    ours, theirs = np.split(2 + np.arange(found.n + wanted.n), [found.n])
    pipes = np.hstack([(0 * ours, ours), (ours[near["i"]], theirs[near["j"]]), (theirs, np.ones_like(theirs))])
    graph = csr_matrix((np.ones(pipes.shape[1], np.int32), tuple(pipes)), (2 + found.n + wanted.n,) * 2)
    return int(maximum_flow(graph, 0, 1).flow_value)


def _loose_ends(centre: Array) -> int:
    crowd = cv2.boxFilter(centre.astype(np.uint8), -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    return int(np.count_nonzero(centre & (crowd <= 2)))
