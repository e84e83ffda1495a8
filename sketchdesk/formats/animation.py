"""Writes a playback as GIF or animated SVG.

With its source, that is on the left, and on the right it turns into the result. Without, the result is drawn alone.
"""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.playback import COLOURS, KEPT, WAITING, Colour, Fate, Playback
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.files import atomic_write

SIDE = 360  # pixels, for each picture
LINE = 1 / 120  # of the side
FRAME_SECONDS, MOST_FRAMES = 0.04, 250
HOLD_SECONDS = 1.2  # on the finished drawings
SHIFT = 4  # bits of a coordinate that are finer than a pixel


def write_animation(
    path: Path, playback: Playback, speed: float = 1, side: int = SIDE, with_source: bool = True
) -> None:
    if not with_source:
        playback = Playback(Polylines.of([]), playback.result)
    left, top, right, bottom = playback.box
    middle, zoom = np.array([left + right, top + bottom]) / 2, side / playback.size

    def placed(lines: Polylines) -> Polylines:
        return Polylines((lines.points[:, :2] - middle) * zoom + side / 2, lines.counts)

    playback = Playback(placed(playback.source), placed(playback.added), playback.kept)
    with atomic_write(path) as stream:
        (_write_gif if path.suffix.lower() == ".gif" else _write_svg)(stream, playback, playback.seconds / speed, side)


def _inked(colour: Colour, playback: Playback) -> Colour:
    """With no source to tell them from, new lines are black."""
    return colour if len(playback.source) else KEPT


def _write_gif(stream: BinaryIO, playback: Playback, seconds: float, side: int) -> None:
    def picture(parts: Sequence[tuple[Polylines, Colour]]) -> Array:
        page = np.full((side, side, 3), 255, np.uint8)
        for lines, (*tones, alpha) in sorted(parts, key=lambda part: part[1][3]):  # what fades lies under the rest
            strokes = [
                np.rint(points[[0, *range(len(points))]] * 2**SHIFT).astype(np.int32) for points in lines.split()
            ]
            tone = [255 + (each - 255) * alpha / 255 for each in tones]
            cv2.polylines(
                page, strokes if alpha else [], False, tone, max(round(LINE * side) - 1, 1), cv2.LINE_AA, SHIFT
            )
        return page

    count = int(np.clip(seconds / FRAME_SECONDS, 2, MOST_FRAMES))
    beside = [picture([(playback.source, WAITING)])] if len(playback.source) else []

    def frame(time: float) -> Image.Image:
        looks = (track.at(share) for track, share in zip(playback.tracks, playback.shares(time), strict=True))
        whole = np.hstack([*beside, picture([(lines, _inked(colour, playback)) for lines, colour in looks])])
        return Image.fromarray(whole).quantize(32, Image.Quantize.FASTOCTREE)

    durations = [1000 * seconds / count] * count + [1000 * HOLD_SECONDS]
    later = map(frame, np.linspace(0, 1, count + 1)[1:])
    frame(0).save(stream, "GIF", save_all=True, append_images=later, duration=durations, loop=0)


def _write_svg(stream: BinaryIO, playback: Playback, seconds: float, side: int) -> None:
    """A viewer that does not animate shows the finished drawings."""
    whole, shift = seconds + HOLD_SECONDS, side if len(playback.source) else 0
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-shift} 0 {side + shift} {side}"',
        f'width="{side + shift}" height="{side}">',
        f'<rect x="{-shift}" width="100%" height="100%" fill="#fff"/>',
        f'<g fill="none" stroke-width="{LINE * side:.1f}" stroke-linecap="round" stroke-linejoin="round">',
    ]
    if shift:
        parts.append(f'<path transform="translate({-shift})" stroke="{_hex(WAITING)}" d="{_data(playback.source)}"/>')
    for track, (start, end) in zip(playback.tracks, pairwise(playback.stops * seconds / whole), strict=True):
        first, last = (_inked(colour, playback) for colour in COLOURS[track.fate])
        changes = {"stroke": (_hex(first), _hex(last)), "stroke-opacity": ("1", f"{last[3] / 255:g}")}
        changes["d"] = _data(track.at(track.origin is None)[0]), _data(track.lines)
        dashes = ""
        if track.fate is Fate.IS_DRAWN:
            length = track.lines.lengths.sum() + 1
            dashes = f' stroke-dasharray="{length:.1f} {2 * length:.1f}"'
            changes["stroke-dashoffset"] = f"{length + 0.5:.1f}", "0"
        finished = " ".join(f'{name}="{after}"' for name, (_, after) in changes.items())
        parts.append(f"<path {finished}{dashes}>")
        parts += [
            f'<animate attributeName="{name}" values="{before};{before};{after};{after}" '
            f'keyTimes="0;{start:.4f};{end:.4f};1" dur="{whole:.2f}s" repeatCount="indefinite"/>'
            for name, (before, after) in changes.items()
            if before != after
        ]
        parts.append("</path>")
    stream.write("\n".join([*parts, "</g></svg>\n"]).encode())


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour[:3]).hex()


def _data(lines: Polylines) -> str:
    return "".join(
        "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points[[0, *range(len(points))]]) for points in lines.split()
    )
