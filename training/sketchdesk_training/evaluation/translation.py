"""The three measures of a translation model, on held-out drawings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.errors import SketchDeskError
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.registry import find_model
from sketchdesk.models.weights import load_network
from sketchdesk.translation.normal import Frame, begun, share_kept
from sketchdesk.translation.recognition import recognise
from sketchdesk.translation.translator import Translation, Translator
from sketchdesk_training.corpus import read_subject, subject_files
from sketchdesk_training.loop.events import Watcher

PAPER_PAIRS = (("bucket", "cup"), ("suitcase", "envelope"), ("sock", "rollerskates"))
RELATED_PAIRS = (
    *(("cat", "pig"), ("apple", "pear"), ("car", "bus"), ("house", "church"), ("fish", "whale")),
    *(("sun", "flower"), ("chair", "bed"), ("duck", "swan"), ("clock", "wheel"), ("mushroom", "umbrella")),
)
STAGES = {"finished": 1.0, "half drawn": 0.5}
MOST_DRAWINGS = 200  # in each direction


@dataclass(frozen=True)
class Direction:
    source: str
    target: str
    stage: str
    ratio: float  # results with the target in the judge's top 3, over people's own drawings of it
    kept: float  # share of the source's length that lies near the result
    stuck: float  # share of results in which the source word still outranks the target
    examples: list[tuple[Polylines, Translation]]


def evaluate_translation(
    translator: Translator,
    folder: Path,
    pairs: Sequence[tuple[str, str]],
    judge_name: str,
    stages: Sequence[str],
    single_pass: bool,
    watcher: Watcher,
) -> list[Direction]:
    files, judge = subject_files(folder), load_network(find_model(judge_name, "recognise"), Recogniser)
    held_out = {}
    for word in {word for pair in pairs for word in pair}:
        translator.library.find(word)
        if word not in files or word not in judge.words:
            raise SketchDeskError(
                f"{folder}: has no file for {word}"
                if word not in files
                else f"the judge does not know {word}; train one with `sketchdesk train judge`"
            )
        held_out[word] = read_subject(files[word], watcher).held_out[:MOST_DRAWINGS]

    def ranks(drawings: Sequence[Polylines], word: str) -> np.ndarray:
        log_probabilities = recognise(judge, drawings)
        return np.asarray((log_probabilities > log_probabilities[:, judge.words.index(word), None]).sum(1))

    def translated(lines: Polylines, word: str) -> Translation:
        if not single_pass:
            return translator.translate(lines, word)[0]
        frame = Frame.around(lines)
        return Translation(
            word, lines, np.zeros((0, 3)), frame.leave(translator.library.single_pass(frame.enter(lines), word))
        )

    directions = []
    for source, target, stage in watcher.each(
        "Translating", [(*way, stage) for stage in stages for pair in pairs for way in (pair, pair[::-1])]
    ):
        drawn = [begun(lines, STAGES[stage]) for lines in held_out[source]]
        results = [translated(lines, target) for lines in drawn]
        made = [result.lines for result in results]
        rank = ranks(made, target)
        ratio = np.mean(rank < 3) / max(float(np.mean(ranks(held_out[target], target) < 3)), 1e-9)
        kept, stuck = (
            np.mean([share_kept(*both) for both in zip(drawn, made, strict=True)]),
            np.mean(ranks(made, source) < rank),
        )
        directions.append(
            Direction(
                source, target, stage, float(ratio), float(kept), float(stuck), list(zip(drawn, results, strict=True))
            )
        )
    return directions


def mean_scores(directions: Sequence[Direction]) -> dict[str, float]:
    return {
        name: round(float(np.mean([getattr(each, name) for each in directions])), 3)
        for name in ("ratio", "kept", "stuck")
    }
