"""Writes a playback as GIF or animated SVG: the source on the left, and the result on the right."""

from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw

from sketchdesk.drawing.playback import Playback, stroke_times
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.files import atomic_write

SIDE = 360  # pixels, for each of the two
LINE = 3
FRAME_SECONDS = 0.04
HOLD_SECONDS = 1.2  # on the finished drawings
FINE = 2  # a GIF is drawn this much larger and then shrunk, since Pillow's lines have hard edges


def write_animation(path: Path, playback: Playback, speed: float = 1) -> None:
    left, top, right, bottom = playback.box
    middle, zoom = np.array([left + right, top + bottom]) / 2, SIDE / playback.size
    halves = [
        Polylines((lines.points[:, :2] - middle) * zoom + (SIDE * (half + 0.5), SIDE / 2), lines.counts)
        for half, lines in enumerate((playback.source, playback.result))
    ]
    with atomic_write(path) as stream:
        (_write_gif if path.suffix.lower() == ".gif" else _write_svg)(stream, halves, playback.seconds / speed)


def _write_gif(stream: BinaryIO, halves: list[Polylines], seconds: float) -> None:
    page = Image.new("L", (2 * SIDE * FINE, SIDE * FINE), "white")
    draw, frames = ImageDraw.Draw(page), []
    for before, now in pairwise(np.linspace(0, 1, max(round(seconds / FRAME_SECONDS), 2) + 1)):
        for lines, shade in zip(halves, (130, 0), strict=True):
            runs = np.column_stack([np.arange(len(lines)), lines.drawn_shares(before), lines.drawn_shares(now)])
            for points in lines.cut(runs[runs[:, 2] > runs[:, 1]]).split():
                draw.line((points * FINE).ravel().tolist(), shade, LINE * FINE, "curve")
                for end in points[[0, -1]] * FINE:
                    draw.circle(end.tolist(), LINE * FINE / 2 - 0.5, shade)
        frames.append(page.reduce(FINE))
    durations = [1000 * FRAME_SECONDS] * (len(frames) - 1) + [1000 * HOLD_SECONDS]
    frames[0].save(stream, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)


def _write_svg(stream: BinaryIO, halves: list[Polylines], seconds: float) -> None:
    """A viewer that does not animate shows the finished drawings."""
    whole = seconds + HOLD_SECONDS
    repeat = f'dur="{whole:.2f}s" repeatCount="indefinite"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {2 * SIDE} {SIDE}" width="{2 * SIDE}" height="{SIDE}">',
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for lines, colour in zip(halves, ("#828282", "#000"), strict=True):
        parts.append(
            f'<g fill="none" stroke="{colour}" stroke-width="{LINE}" stroke-linecap="round" stroke-linejoin="round">'
        )
        for points, length, (start, end) in zip(
            lines.split(), lines.lengths + 1, pairwise(stroke_times(lines) * seconds / whole), strict=True
        ):
            data = "L".join(f"{x:.1f} {y:.1f}" for x, y in points[[0, *range(len(points))]])
            parts += [
                f'<path d="M{data}" stroke-dasharray="{length:.1f} {2 * length:.1f}">',
                f'<animate attributeName="stroke-dashoffset" values="{length + 0.5:.1f};{length + 0.5:.1f};0;0"',
                f'keyTimes="0;{start:.4f};{end:.4f};1" {repeat}/></path>',
            ]
        parts.append("</g>")
    stream.write("\n".join([*parts, "</svg>\n"]).encode())
