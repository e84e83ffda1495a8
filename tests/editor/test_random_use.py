import os
from collections import Counter

from random_artist import BY_JOBS, RandomArtist
from random_chapter import RandomReader
from random_colouring import COLOURINGS, LAYER_EDITS, PAGE_EDITS
from random_repairs import REPAIRS

ACTIONS = int(os.environ.get("SKETCHDESK_ACTIONS", 2000))
IN_ONE_DRAWING = 200
SPARE_DRAWINGS = 40  # in which to reach the edits that a short run misses by chance
WANTED = {*BY_JOBS, *REPAIRS, *COLOURINGS, *PAGE_EDITS, *LAYER_EDITS}
WANTED |= {"Draw", "Erase", "Move", "Lasso Fill", "Close Gaps", "saves", "exports", "recoveries"}


def test_no_work_is_lost_whatever_the_order(tmp_path, monkeypatch):
    first, counts = int(os.environ.get("SKETCHDESK_SEED", 0)), Counter()
    last = first + ACTIONS // IN_ONE_DRAWING
    for seed in range(first, last + SPARE_DRAWINGS):
        if seed >= last and not WANTED - counts.keys():
            break
        print("seed", seed)
        (folder := tmp_path / str(seed)).mkdir()
        monkeypatch.setenv("SKETCHDESK_HOME", str(folder))
        artist = RandomArtist(seed, folder)
        counts += artist.run(IN_ONE_DRAWING)
        artist.editor.close()
    print(counts)
    assert not WANTED - counts.keys()


def test_no_page_of_a_chapter_loses_work_whatever_the_order(tmp_path, monkeypatch):
    first, counts = int(os.environ.get("SKETCHDESK_SEED", 0)), Counter()
    for seed in range(first, first + ACTIONS // 1000):
        print("seed", seed)
        monkeypatch.setenv("SKETCHDESK_HOME", str(folder := tmp_path / str(seed)))
        counts += RandomReader(seed, folder).run(400)
    print(counts)
    assert all(counts[name] for name in ("returns", "applied", "exports"))
