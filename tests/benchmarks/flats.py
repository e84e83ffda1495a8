"""Scores flats against the closed areas of an artist's own ink.

python tests/benchmarks/flats.py ROUGHS INKS

Each page is cleaned and given flats, as by `sketchdesk clean --flats`. The flats are read back from their pixels.
The baseline is what a plain bucket finds in the same ink: each connected piece of paper is a flat.
"""

import argparse
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import sketchdesk
from sketchdesk.drawing import compose
from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import scaling

LEAST_AREA = 1500  # pixels
SLIVER = 30  # pixels of a flat that the ink leaves showing; with fewer it is a sliver
SHARES = 0.5, 0.8  # of an area, that one flat must have
SEALS = {"as it is": 1, "pinholes sealed": 3}  # the side of a square by which the artist's lines are widened


def closed_areas(ink, seal):
    """The pixels of each piece of paper that does not reach the edge of the page."""
    paper = cv2.erode((ink > 127).astype(np.uint8), np.ones((seal, seal), np.uint8))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(paper, connectivity=4)
    large = {label for label in range(1, count) if stats[label, cv2.CC_STAT_AREA] > LEAST_AREA}
    return [labels == label for label in sorted(large - set(edge_of(labels).tolist()))]


def edge_of(labels):
    return np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])


def drawn(marks, size):
    return np.asarray(compose.on_transparent([Layer("", marks)], scaling(1, 1), size))


def our_flats(art):
    """A number from 1 for each flat, and 0 where two blend."""
    pixels = drawn(art.flats, art.size)
    colours = pixels[..., :3].astype(int) @ (1 << 16, 1 << 8, 1)
    known = np.unique([int(mark.colour[1:], 16) for mark in art.flats])
    return np.where(np.isin(colours, known), np.searchsorted(known, colours) + 1, 0), pixels[..., 3] == 255


def score(flats, is_covered, lines, artist):
    """Pixels that have no flat, under the lines, count neither for an area nor against it."""
    counts = Counter(bare=int((lines & ~is_covered).sum()), ink=int(lines.sum()))
    showing = np.bincount(flats[~lines], minlength=flats.max() + 1)[1:]
    counts.update(flats=len(showing), slivers=int((showing < SLIVER).sum()))
    background = 1 + np.bincount(edge_of(flats))[1:].argmax()
    for name, seal in SEALS.items():
        tallies = [np.bincount(flats[area], minlength=2)[1:] for area in closed_areas(artist, seal)]
        chief = [1 + tally.argmax() for tally in tallies]
        for tally, flat in zip(tallies, chief, strict=True):
            counts[name] += 1
            counts[name, "apart"] += flat != background
            for share in SHARES:
                is_one = flat != background and tally.max() >= share * tally.sum()
                counts[name, share] += is_one
                counts[name, share, "own"] += is_one and chief.count(flat) == 1
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("roughs", type=Path)
    parser.add_argument("inks", type=Path)
    arguments = parser.parse_args()
    totals = {"SketchDesk": Counter(), "plain bucket": Counter()}
    for rough in sorted(arguments.roughs.iterdir()):
        art = sketchdesk.clean(rough, flats=True)
        with Image.open(next(arguments.inks.glob(f"{rough.stem}.*"))) as image:
            artist = np.asarray(image.convert("L").resize(art.size, Image.Resampling.LANCZOS))
        lines = drawn(art.strokes, art.size)[..., 3] > 127
        pieces = cv2.connectedComponents((~lines).astype(np.uint8), connectivity=4)[1]
        totals["SketchDesk"].update(score(*our_flats(art), lines, artist))
        totals["plain bucket"].update(score(pieces, pieces > 0, lines, artist))

    def row(label, cell):
        print(f"{label:62}" + "".join(f"{cell(counts):>14}" for counts in totals.values()))

    print(" " * 62 + "".join(f"{name:>14}" for name in totals))
    for name in SEALS:
        row(f"closed areas in the artist's ink, {name}", lambda counts, name=name: counts[name])
        rows = {"  not in the background": (name, "apart")}
        for share in SHARES:
            rows[f"  and {share:.0%} or more in one flat"] = name, share
        rows["    which is no other area's chief flat"] = name, SHARES[-1], "own"
        for label, key in rows.items():
            row(label, lambda counts, name=name, key=key: f"{counts[key] / counts[name]:.1%}")
    row("flats", lambda counts: counts["flats"])
    row(f"slivers, which show under {SLIVER} pixels", lambda counts: counts["slivers"])
    row("ink with bare paper under it", lambda counts: f"{counts['bare'] / counts['ink']:.1%}")


if __name__ == "__main__":
    main()
