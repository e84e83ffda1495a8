"""From a generator's shortlisted drawings to a sketchbook: tidy, unlike each other, and no copies."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.stroke5 import from_states
from sketchdesk.models.card import ModelCard
from sketchdesk.models.recogniser import Recogniser
from sketchdesk.models.sketchbook import Sketchbook
from sketchdesk.models.weights import save_model
from sketchdesk.translation.neatening import flaws
from sketchdesk.translation.normal import normalised, picture
from sketchdesk.translation.proposers import Page
from sketchdesk.translation.tidying import tidied
from sketchdesk_training.cache import Arrays
from sketchdesk_training.loop.job import Job
from sketchdesk_training.loop.workers import ahead

MOST_TIDIED = 110  # of a word's drawings
KEPT = 0.75  # of those. More suits more sources, and lets in poorer drawings
# A drawing's novelty is its distance from the likest training drawing, over that of people's held-out drawings.
COPY = 0.6  # one with less is a copy
FOLLOWS_ONE = 0.85  # and so is one whose distance is under this share of that from the next: it follows one person's
FEWEST = 12  # of a word are used all the same, since any drawing of a line is near somebody's

# Quality that a drawing loses.
FLAW = 0.15  # for each
STROKES = 1.6  # for twice the usual strokes. Busy drawings would otherwise fit any source best
ODD, USUAL_NOVELTY = 0.8, 0.9  # for each unit of novelty beyond this. What is like nobody's drawing is a mistake
VARIETY = 1  # for being just like one that is already in


def write_sketchbook(drawn: Arrays, picker: Recogniser, card: ModelCard, job: Job) -> Path:
    """`drawn` is from `shortlists`, and `card` is their generator's."""
    words, (nearest, following) = picker.words, drawn["likest"].transpose(2, 0, 1)
    novelty = nearest / drawn["people"].clip(1e-6)
    ownness = np.minimum(novelty / COPY, nearest / (FOLLOWS_ONE * following + 1e-6))
    is_own = ownness >= np.minimum(1, np.sort(ownness)[:, -FEWEST:].min(1, keepdims=True))
    quality = drawn["quality"] - ODD * (novelty - USUAL_NOVELTY).clip(0)
    results = ahead(
        _page, [(drawn["rows"][word, own], quality[word, own]) for word, own in enumerate(is_own)], job.workers
    )
    pages = {word: next(results) for word in job.watcher.each("Tidying", words)}
    sizes = {key: value for key, value in card.architecture.items() if key not in ("name", "words", "picker")}
    book = Sketchbook.of(pages, card.architecture["picker"])
    book.picker = picker
    architecture = {"name": "sketchbook", "words": words, "picker": card.architecture["picker"], "counts": book.counts}
    scores = {
        "copies_left_out": round(float(np.mean(~is_own)), 4),
        "novelty": round(float(np.median(novelty[is_own])), 2),
    }
    training = card.training | {"generator": sizes}
    save_model(
        job.model, book, replace(card, architecture=architecture, training=training, scores=card.scores | scores)
    )
    return job.model


def _page(shortlisted: tuple[Array, Array]) -> Page:
    rows, quality = (each[np.argsort(-shortlisted[1], kind="stable")[:MOST_TIDIED]] for each in shortlisted)
    drawings = [normalised(tidied(normalised(from_states(row[:, :2].astype(float), row[:, 2])))) for row in rows]
    quality = quality - FLAW * np.array([flaws(lines) for lines in drawings])
    strokes = np.array([len(lines) for lines in drawings])
    quality -= STROKES * (strokes / strokes.mean()).clip(0.85)
    looks = np.array([cv2.GaussianBlur(picture(lines, 32).astype(np.float32), (0, 0), 1).ravel() for lines in drawings])
    looks = looks / (np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6)
    sameness, repeated, chosen = ((looks @ looks.T - 0.7) / 0.3).clip(0), np.zeros(len(rows)), []
    for _ in range(max(round(KEPT * len(rows)), 1)):
        chosen.append(best := int(np.argmax(quality - VARIETY * repeated)))
        repeated = np.maximum(repeated, sameness[best])
        repeated[best] = np.inf
    return [drawings[index] for index in chosen], quality[chosen] - quality.max()
