"""How good translations are, and how soon they come.

python tests/benchmarks/translating.py QUICKDRAW OUT [MODEL]

OUT gets two sheets of the same 60 results: `blind.png`, shuffled and with no labels, to name by eye, and `sheet.png`.
"""

import statistics
import sys
import time
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from sketchdesk.drawing.playback import Playback
from sketchdesk.models.catalogue import load_model
from sketchdesk.models.registry import find_model
from sketchdesk.translation.normal import Frame, share_kept, together
from sketchdesk.translation.recognition import recognise
from sketchdesk.translation.translator import load_translator
from sketchdesk_training.corpus import read_subject, subject_files
from sketchdesk_training.evaluation.contact_sheet import draw_lines
from sketchdesk_training.loop.events import Watcher

CASES, SEED = 60, 14
NAMEABLE = 0.6  # a target is a word that the judge ranks first for this share of people's drawings of it
CELL, FINE = 170, 3


def cases(words, subject, judge):
    """Random pairs of words."""
    order = [words[index] for index in np.random.default_rng(SEED).permutation(len(words))]
    targets = (word for word in order if named(judge, subject(word).held_out, word).mean() >= NAMEABLE)
    return list(zip(order[: -CASES - 1 : -1], targets, strict=False))


def named(judge, drawings, words):
    return np.array(judge.words)[recognise(judge, drawings).argmax(1)] == words


def write_sheet(path, cells):
    sheet = Image.new("RGB", (10 * CELL * FINE, -(-len(cells) // 10) * CELL * FINE), "white")
    for index, (label, parts) in enumerate(cells):
        corner = np.array(divmod(index, 10)[::-1]) * CELL * FINE
        frame = Frame.around(together(*(lines for lines, _ in parts)))
        ImageDraw.Draw(sheet).text(corner + 6, label, "#aa0000", font_size=11 * FINE)
        for lines, colour in parts:
            draw_lines(sheet, frame.enter(lines), corner + 0.53 * CELL * FINE, 0.78 * CELL * FINE, colour, 5)
    sheet.reduce(FINE).save(path)


def timed(seconds, work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    seconds.append(time.perf_counter() - start)
    return result


def lift(translator, drawing, word, earlier):
    """All that the window's job does between the pen's lift and the playback."""
    result = translator.translate(drawing, word, earlier=earlier)[0]
    Playback(result.source, result.added, result.kept, earlier and earlier.lines).step(0, 1)
    return result


def main(folder, out, model="doodles"):
    files, judge = subject_files(Path(folder)), load_model(find_model("judge", "recognise"))
    subject, translator = cache(lambda word: read_subject(files[word], Watcher())), load_translator(model, "cpu")
    pairs = cases(list(files), subject, judge)
    sources, targets = [subject(source).held_out[0] for source, _ in pairs], [target for _, target in pairs]
    translator.translate(sources[0], pairs[0][0])  # the first use of a network is slower

    results, same, shown, still, new_words, lifts = [], [], [], [], [], []
    for drawing, word in zip(sources, targets, strict=True):
        results.append(timed(new_words, lift, translator, drawing, word, None))
        same += [share_kept(own, translator.translate(own, word)[0].lines) for own in subject(word).held_out[:5]]
        earlier = None
        for count in range(1, min(len(drawing), 8) + 1):
            so_far, newest = (
                drawing.select(test(np.arange(len(drawing)), count - 1)) for test in (np.less_equal, np.equal)
            )
            result = timed(lifts, lift, translator, so_far, word, earlier)
            if earlier:
                shown.append(share_kept(newest, result.lines, Frame.around(so_far).size))
                still.append(share_kept(earlier.lines, result.lines))
            earlier = result

    made = [result.lines for result in results]
    people = [np.mean([len(lines) for lines in subject(word).training]) for word in targets]
    for label, value in {
        "target ranked first": named(judge, made, targets).mean(),
        "  for people's own drawings": np.mean([named(judge, subject(word).held_out, word).mean() for word in targets]),
        "kept": np.mean([share_kept(*both) for both in zip(sources, made, strict=True)]),
        "strokes, over people's": sum(map(len, made)) / sum(people),
        "same-word kept": np.mean(same),
        "live: share of each new stroke that shows": np.mean(shown),
        "live: share of the last result that holds still": np.mean(still),
        "live: leaps, in which under half of it does": np.mean(np.array(still) < 0.5),
        "pen-up to playback, median ms": 1000 * statistics.median(lifts),
        "  slowest tenth, ms": 1000 * np.quantile(lifts, 0.9),
        "a new word, median ms": 1000 * statistics.median(new_words),
    }.items():
        print(f"{label:50}{value:8.3f}")

    Path(out).mkdir(parents=True, exist_ok=True)
    order = np.random.default_rng(SEED).permutation(CASES)
    write_sheet(Path(out, "blind.png"), [(str(place), [(made[index], "black")]) for place, index in enumerate(order)])
    Path(out, "blind.txt").write_text("\n".join(targets[index] for index in order))
    parts = [
        [(each.source, "#f0c8c8"), (each.source.cut(each.kept), "black"), (each.added, "#2f6fed")] for each in results
    ]
    write_sheet(Path(out, "sheet.png"), list(zip((" to ".join(pair) for pair in pairs), parts, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
