"""Times the features through the API, the command and the window. Run it on an idle machine.

`colouring.py`, `repairs_and_chapters.py` and `translating.py` time the rest of the window.

python tests/benchmarks/speed.py ROUGH [--peer TIME_PEER.PY] [--only api command window memory]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # the tests' helpers drive the window

import through_api
import through_command
import through_window
from measuring import report, write_pages

PARTS = {
    "api": through_api.measure,
    "command": through_command.measure,
    "window": through_window.measure,
    "memory": through_command.measure_memory,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rough", type=lambda name: Path(name).resolve(), help="a real rough, to make the pages from")
    parser.add_argument("--peer", help="a script whose last line is a rival's seconds")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    peer = None
    if arguments.peer:
        peer = float(subprocess.check_output([sys.executable, arguments.peer]).split()[-1])
        report("the rival's network", peer)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["SKETCHDESK_HOME"] = str(Path(folder, "home"))
        pages = write_pages(arguments.rough)
        for part in arguments.only:
            print(f"\n{part}")
            PARTS[part](pages, peer)


if __name__ == "__main__":
    main()
