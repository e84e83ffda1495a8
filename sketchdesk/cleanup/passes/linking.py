"""Moves the ends of bundles, and links bundles end to end.

An end is numbered 2 * line for the line's start, and 1 more for its finish.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sketchdesk.cleanup.passes.bundle import Bundle, rows_at
from sketchdesk.drawing.arrays import Array, as_columns, as_complex, unit


def drawn_to(bundle: Bundle, side: int, target: complex) -> Bundle:
    """One end lengthened or cut back, and then bent gently, to finish at `target`."""
    points, arc = (bundle.points[::-1], bundle.length - bundle.arc[::-1]) if side else (bundle.points, bundle.arc)
    positions = as_complex(points)
    if abs(target - positions[0]) < 1e-6:
        return bundle
    inward = unit(positions[np.minimum(np.arange(len(arc)) + 1, len(arc) - 1)] - positions)
    # Only near this end: further along, the line may come round to the target again.
    within = min(int(np.searchsorted(arc, 1.3 * abs(target - positions[0]))) + 1, len(arc) // 2)
    nearest = int(np.argmin(np.abs(positions - target)[:within]))
    cut = min(arc[nearest] + ((target - positions[nearest]) * inward[nearest].conjugate()).real, arc[-1] / 2)
    places = np.linspace(cut, arc[-1], max(round((len(arc) - 1) * (1 - cut / arc[-1])), 3) + 1)
    if cut < 0:
        ahead = np.append(as_columns(positions[0] + cut * inward[0]), points[0, 2:])
        points, arc = np.vstack([ahead, points]), np.append(cut, arc)
    # The old points are kept, since a whole stroke may have corners among them.
    places = np.concatenate(
        [
            places[places < min(0, cut / 2)] if cut < -arc[2] else [cut],
            arc[arc > max(cut, -1e-9) + (cut > 0) * arc[1] / 3],
        ]
    )
    points = rows_at(points, arc, places)
    miss = target - complex(*points[0, :2])
    bend = min(8 * abs(miss) + 4 * bundle.pen, places[-1] - cut)
    points[:, :2] += as_columns(miss * (1 - np.minimum((places - cut) / bend, 1)) ** 2)
    return replace(bundle, points=points[::-1] if side else points)


def partners_of(a: Array, b: Array, gap: Array) -> dict[int, int]:
    """Each end has one at most, and the nearest choose first."""
    partners: dict[int, int] = {}
    for index in np.argsort(gap.round(6), kind="stable"):
        if (end := int(a[index])) not in partners and (other := int(b[index])) not in partners:
            partners[end], partners[other] = other, end
    return partners


def chains(count: int, partners: dict[int, int]) -> Iterator[tuple[list[int], bool]]:
    """The end by which each line of a chain is entered, and whether the chain closes."""
    seen = set[int]()
    for start in sorted(range(2 * count), key=lambda end: end in partners):
        chain, end = [], start
        while end >= 0 and end // 2 not in seen:
            seen.add(end // 2)
            chain.append(end)
            end = partners.get(end ^ 1, -1)
        if chain:
            yield chain, start in partners


def linked(bundles: Sequence[Bundle], chain: list[int], is_ring: bool) -> Bundle:
    links = [bundles[end // 2] for end in chain]
    if len(links) == 1 and not is_ring:
        return links[0]
    parts = [link.points[::-1] if end % 2 else link.points for link, end in zip(links, chain, strict=True)]
    return Bundle(
        np.concatenate([parts[0][:1], *(part[1:] for part in parts)]),
        links[0].colour,
        sum(link.pen for link in links) / len(links),
        frozenset[int]().union(*(link.strokes for link in links)),
        sum(link.pass_length for link in links) / len(links),
        max(link.passes for link in links),
        is_ring,
    )
