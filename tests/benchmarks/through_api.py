"""A warm process."""

import itertools
import timeit
from functools import partial
from pathlib import Path

from measuring import report, scribble, timed

import sketchdesk


def measure(pages, peer):
    from sketchdesk.cleanup.options import CleanOptions
    from sketchdesk.cleanup.rough import Rough
    from sketchdesk.errors import CancelToken
    from sketchdesk.formats.names import FORMATS
    from sketchdesk.formats.scan import read_scan

    sketchdesk.clean(pages["small"])
    for name, page in pages.items():
        runs = 1 if name == "10x" else 5
        whole = lambda page=page: sketchdesk.clean(page).save("ink.png")  # noqa: E731
        timed(f"{name}: JPEG in, PNG out", whole, runs, peer if name == "A4" else None)
        if name == "A4":
            in_flats = lambda page=page: sketchdesk.clean(page, flats=True).save("flats.png", page_size="B5", dpi=600)  # noqa: E731
            timed("A4: JPEG in, flats on B5 at 600 dpi out", in_flats, 2)
        timed(f"{name}: read", partial(read_scan, page), runs)
        rough, gaps = Rough(read_scan(page).pixels), itertools.count(0.31, 0.001)
        rough.ink(CleanOptions(), CancelToken())
        retrace = lambda rough=rough, gaps=gaps: rough.ink(CleanOptions(gaps=next(gaps)), CancelToken())  # noqa: E731
        timed(f"{name}: trace", retrace, runs)
        cleaned = sketchdesk.clean(page)
        for kind in FORMATS:
            timed(f"{name}: export {kind}", partial(cleaned.save, f"ink.{kind}"), 1)

    sketchdesk.translate(scribble(20), "cup")
    for points in (20, 100, 1000, 5000):
        timed(f"translate {points} points", partial(sketchdesk.translate, scribble(points), "cup"))
    timed(
        "translate 100 points, Cycle Sketch GAN",
        partial(sketchdesk.translate, scribble(100), "cup", model="bucket-cup"),
    )
    timed(
        "teach a word from three drawings", partial(sketchdesk.teach, "knot", *(scribble(60, n) for n in range(3))), 1
    )
    _training()


def _training():
    from sketchdesk_training.cleanup.batches import Batches, Synthetic
    from sketchdesk_training.cleanup.presets import PRESETS
    from sketchdesk_training.cleanup.trainer import CleanupTrainer, untrained
    from sketchdesk_training.loop.job import Job
    from sketchdesk_training.synthesis.library import Library, generate
    from sketchdesk_training.synthesis.synthesiser import Synthesiser

    source = Synthetic(Synthesiser(Library([generate(index, Path("cache")) for index in range(20)])))
    seeds, steps, preset, job = itertools.count(), itertools.count(), PRESETS["full"], Job(Path("run"), device="cpu")
    report("synthesise a page", timeit.timeit(lambda: source([next(seeds)]), number=100) / 100)
    batches = Batches(source, preset.batch.on_cpu, 0, job.processor)
    trainer = CleanupTrainer(untrained(preset.network, 0), batches, None, preset, job)
    timed("a training step, with its synthesis", lambda: trainer.step(next(steps)), 41)
