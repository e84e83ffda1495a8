"""What a layer of colour has in each area, and the edits that build on the colours which the artist has chosen."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import coo_array

from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.colouring.areas import Areas
from sketchdesk.drawing.colouring.flats import flats_of, stand_ins
from sketchdesk.drawing.colouring.layers import is_paper
from sketchdesk.drawing.colouring.patches import DETAIL, SPREAD, covers_of, patch_of, traced
from sketchdesk.drawing.colouring.picking import PAPER
from sketchdesk.drawing.ink import Ink, Solid, scaling

STEP = 2  # pixels of the areas between those that are looked at
SURE_FIRST = 0.5, 0.3, 0.15, 0  # shares of an area's border. Those that are mostly ringed by one colour take it first
LIKE_BACKGROUND = 0.2  # what a border counts for if it has the background's colour, as a hole in a figure does


@dataclass(frozen=True, eq=False)
class Survey:
    areas: Areas
    marks: Ink
    is_chosen: Array  # for each mark: whether the artist gave it its colour
    is_stand_in: Array  # or it is a flat that still has the colour which it was made with
    is_detail: Array  # whether it shows, and is small for its area, as an iris on a face is
    home: Array  # the area in which most of it shows, or -1 if none of it does
    chief: Array  # for each area: the mark that shows most in it, or -1 if it is mostly bare

    @property
    def colours(self) -> list[str]:
        """The artist's, for each area. It is empty where they have given none."""
        return [self.marks[mark].colour if mark >= 0 and self.is_chosen[mark] else "" for mark in self.chief.tolist()]


def survey(marks: Ink, areas: Areas, palette: Collection[str]) -> Survey:
    area_at, scale = areas.area_of.take(areas.cells[::STEP, ::STEP]), areas.scale / STEP
    top, sizes = np.zeros(area_at.shape, np.int32), np.zeros(len(marks))  # marks count from 1 here, and 0 is bare
    for index, (window, mask) in enumerate(covers_of(marks, scaling(scale, scale), area_at.shape)):
        top[window][mask], sizes[index] = index + 1, np.count_nonzero(mask)
    shown = coo_array((np.ones(top.size, np.int32), (area_at.ravel(), top.ravel())), (len(areas), len(marks) + 1))
    home = np.where(shown.sum(0) > 0, shown.argmax(0), -1)[1:]
    unchosen = stand_ins(max(len(marks), len(areas))).difference(palette)
    is_stand_in = np.array([mark.colour in unchosen for mark in marks], bool)
    is_chosen = ~is_stand_in
    is_chosen[:1] &= not (marks and is_paper(marks[0], areas.page))
    is_detail = (home >= 0) & (sizes < DETAIL * shown.sum(1)[home])
    return Survey(areas, marks, is_chosen, is_stand_in, is_detail, home, shown.argmax(1) - 1)


def with_rest_filled(found: Survey) -> Ink:
    """Each area that has no colour of the artist's takes that of its neighbours. What they have coloured stays."""
    areas, marks, before = found.areas, list(found.marks), found.colours
    after = np.array(_spread(areas, before))
    for index in np.flatnonzero(found.is_stand_in & (found.home >= 0)).tolist():
        home = found.home[index]
        if colour := str(after[home]) or (PAPER if areas.is_outside[home] else ""):
            marks[index] = replace(marks[index], colour=colour)
    is_bare = ~np.append(found.is_chosen | found.is_stand_in, False)[found.chief] & ~areas.is_outside
    lowest = int(bool(marks) and is_paper(found.marks[0], areas.page))
    return *marks[:lowest], *_fills(areas, np.where(is_bare, after, "")), *marks[lowest:]


def flats_again(found: Survey) -> Ink:
    """New flats, which keep the artist's colours, under the details that they added."""
    details = np.flatnonzero(found.is_chosen & found.is_detail).tolist()
    colours = found.colours
    return *flats_of(found.areas, colours), *(
        mark for index in details if (mark := found.marks[index]).colour != colours[found.home[index]]
    )


def _spread(areas: Areas, colours: Sequence[str]) -> list[str]:
    """The background neither gives its colour to a figure nor takes one from it."""
    names, given = np.unique(["", *colours], return_inverse=True)
    given, background = given[1:], given[1:][areas.background]
    taker, giver = np.vstack([areas.neighbours, areas.neighbours[:, ::-1]]).T
    is_behind = areas.is_outside & ((given == background) | (given == 0))
    lengths = np.tile(areas.borders, 2) * ~(is_behind[giver] | is_behind[taker])
    shares = lengths / np.bincount(taker, lengths)[taker].clip(1e-9)
    for least in SURE_FIRST:
        while (is_offered := (given[taker] == 0) & (given[giver] > 0) & (shares > 0)).any():
            offer = given[giver[is_offered]]
            weights = shares[is_offered] * np.where(offer == background, LIKE_BACKGROUND, 1)
            votes = coo_array((weights, (taker[is_offered], offer)), (len(given), len(names)))
            if not (is_settled := votes.max(1).toarray() > least).any():
                break
            given = np.where(is_settled, votes.argmax(1), given)
    spread: list[str] = names[np.where(is_behind, background, given)].tolist()
    return spread


def _fills(areas: Areas, colours: Array) -> Iterator[Solid]:
    for colour in sorted(set(colours.tolist()) - {""}):
        if patch := patch_of(areas, (colours == colour)[areas.area_of]):
            yield from traced([replace(patch, colour=colour)], areas, SPREAD)
