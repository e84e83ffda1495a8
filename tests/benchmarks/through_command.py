"""A new process each time."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from measuring import scribble, timed
from PIL import Image

from helpers import write_ndjson

# A child's peak would start from its parent's, so each command reads its own from Linux.
WITH_PEAK = """
import atexit, pathlib, re, sketchdesk.__main__
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]))
sketchdesk.__main__.main()
"""


def command(*words, status=0, entry=("-m", "sketchdesk")):
    done = subprocess.run([sys.executable, *entry, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout


def chapter(page, count):
    (folder := Path(f"chapter-{count}")).mkdir(exist_ok=True)
    for index in range(count):
        shutil.copy(page, folder / f"{index}.jpg")
    return folder


def measure(pages, peer):
    timed("--help", partial(command, "--help"), 5)
    for name, page in pages.items():
        clean = partial(command, "clean", page, "-o", "ink.png", "--overwrite")
        timed(f"clean {name}", clean, 1 if name == "10x" else 3, peer if name == "A4" else None)
    timed("clean A4 to flats", partial(command, "clean", pages["A4"], "-o", "flats.png", "--flats", "--overwrite"), 1)
    timed("clean 10 A4 pages", partial(command, "clean", chapter(pages["A4"], 10), "-o", "inks/", "--overwrite"), 1)
    for count in (1, 10, 100):
        source = write_ndjson(Path("in.ndjson"), [scribble(60, seed) for seed in range(count)])
        translate = partial(command, "translate", source, "-o", "out.ndjson", "--to", "cup", "--overwrite")
        timed(f"translate a file of {count}", translate, 1)

    examples = write_ndjson(Path("examples.ndjson"), [scribble(60, seed) for seed in range(3)])
    timed("teach a word from three drawings", partial(command, "teach", "tangle", examples), 1)

    Path("cut.jpg").write_bytes(pages["A4"].read_bytes()[:200_000])
    Path("foreign.png").write_text("no picture")
    Image.new("1", (20_000, 20_000)).save("huge.png")
    for name in ("cut.jpg", "foreign.png", "huge.png"):
        timed(f"refuse {name}", partial(command, "clean", name, "-o", "refused.png", status=1), 1)


def measure_memory(pages, peer):
    with Image.open(pages["A4"]) as page:
        page.resize((7016, 9921)).save("A3-600.jpg", quality=92, dpi=(600, 600))
        page.resize((9921, 14031)).save("A4-1200.jpg", quality=92, dpi=(1200, 1200))
    for source in (
        pages["A4"],
        "A3-600.jpg",
        "A4-1200.jpg",
        pages["10x"],
        *(chapter(pages["A4"], n) for n in (10, 100)),
    ):
        peak = command("clean", source, "-o", "peaks/", "--overwrite", entry=("-c", WITH_PEAK)).split()[-1]
        print(f"  {Path(source).name:52}{int(peak) / 1024:9.0f} MiB", flush=True)
