"""Finds the thing that is being drawn, among the others on a page."""

import numpy as np

from sketchdesk.drawing.arrays import Array

GAP = 0.2  # of a thing's size: strokes nearer than this belong to it. More joins the things of a crowded scene
STRAY = 0.08  # of a thing's size: a smaller stroke away from it does not begin another
RECENT = 12  # strokes that are followed to find which thing the artist is at


def current_object(bounds: Array) -> Array:
    """Which strokes it has, from the (left, top, right, bottom) of each, in the order in which they were drawn."""
    own, size = np.zeros(len(bounds), bool), (bounds[:, 2:] - bounds[:, :2]).max(1, initial=0)
    for index in range(max(len(bounds) - RECENT, 0), len(bounds)):
        if own[index] or (own.any() and size[index] < STRAY * _size(_box(bounds[own]))):
            continue
        own = np.arange(len(bounds)) == index
        while (grown := _near(bounds, size, _box(bounds[own]))).sum() > own.sum():
            own = grown
    return own


def _box(bounds: Array) -> Array:
    return np.append(bounds[:, :2].min(0), bounds[:, 2:].max(0))


def _size(box: Array) -> float:
    return float((box[2:] - box[:2]).max())


def _near(bounds: Array, size: Array, box: Array) -> Array:
    gap = np.maximum(bounds[:, :2] - box[2:], box[:2] - bounds[:, 2:]).max(1)
    return np.asarray(gap <= GAP * np.maximum(size, _size(box)))
