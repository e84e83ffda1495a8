"""The inputs and the stopwatch that the benchmarks share."""

import statistics
import timeit
from pathlib import Path

import numpy as np
from PIL import Image

A4 = (2481, 3507)


def write_pages(rough):
    """The large page holds nine drawings, so that it has more lines as well as ten times the pixels."""
    with Image.open(rough) as image:
        usual = image.convert("RGB").resize(A4, Image.Resampling.LANCZOS)
    large = Image.fromarray(np.tile(usual, (3, 3, 1))).resize((7846, 11090))
    pages = {"small": usual.resize((620, 877), Image.Resampling.LANCZOS), "A4": usual, "10x": large}
    for name, page in pages.items():
        page.save(f"{name}.jpg", quality=92, dpi=(300, 300))
    return {name: Path(f"{name}.jpg").resolve() for name in pages}


def scribble(points, seed=0):
    """A drawing of about 300 px, in strokes of 20 points."""
    rng = np.random.default_rng(seed)
    turns = np.cumsum(rng.normal(0, 0.35, (max(points // 20, 1), 20)), 1)
    paths = np.cumsum(10 * np.exp(1j * (turns + rng.uniform(0, 7, (len(turns), 1)))), 1)
    return np.stack([paths.real, paths.imag], -1) + rng.uniform(100, 300, (len(turns), 1, 2))


def report(label, seconds, peer=None):
    print(
        f"  {label:52}{1000 * seconds:9.1f} ms" + (f"   1/{peer / seconds:.1f} of the rival" if peer else ""),
        flush=True,
    )


def timed(label, work, runs=3, peer=None):
    """The median run."""
    report(label, statistics.median(timeit.repeat(work, number=1, repeat=runs)), peer)
