"""The bucket, the lasso fill, flats, and the gaps that would leak."""

import threading
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import shapely

from sketchdesk.drawing import cutting, shapes
from sketchdesk.drawing.arrays import Array
from sketchdesk.drawing.colouring.closing import closing_stroke
from sketchdesk.drawing.colouring.layers import FLATS, line_layers, lines_of, with_colour_layer
from sketchdesk.drawing.colouring.picking import colour_at, mark_at
from sketchdesk.drawing.document import Document, Layer, new_id
from sketchdesk.drawing.hand_edits import with_drawn
from sketchdesk.drawing.ink import BLACK, Mark, is_colour
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.smoothing import smooth
from sketchdesk.editor import marks
from sketchdesk.editor.events import Event
from sketchdesk.editor.palette import recoloured, with_swatch
from sketchdesk.editor.session import Session
from sketchdesk.editor.slow_edits import Edit, SlowEdit
from sketchdesk.errors import CancelToken

if TYPE_CHECKING:
    from sketchdesk.drawing.colouring.areas import Areas

NO_LINES = "There are no lines to make flats from. Draw some, or clean a rough."
NOTHING_TO_SPREAD = "Nothing was filled. Colour the main areas first: the rest take their colours from those."
FILL_REST = "Fill the Rest"
LASSO_SMOOTHING = 2  # screen pixels: enough for the steps of a mouse. Corners are kept
LASSO_FILLS = {
    "ink": "Spot blacks",
    "colour": "Colour",
    "within": "Colour within the lines",
    "areas": "Colour the areas inside",
}


def _lines(document: Document) -> object:
    """All that the areas depend on."""
    return document.size, [layer.marks for layer in line_layers(document)]


@dataclass(frozen=True)
class Start:
    """Where the bucket touched down."""

    place: complex
    spared: frozenset[str]  # the colours of areas that a drag passes over, and of details that stay on top


class AreaCache:
    """Keeps the last page's areas. A thread that asks while another is finding them waits for those."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: tuple[object, Areas] | None = None

    def known(self, document: Document, gaps: float) -> Areas | None:
        last = self._last
        return last[1] if last and last[0] == (_lines(document), gaps) else None

    def find(self, document: Document, gaps: float) -> Areas:
        from sketchdesk.drawing.colouring.areas import find_areas  # the window does not wait for scipy

        with self._lock:
            if (areas := self.known(document, gaps)) is None:
                areas = find_areas(lines_of(document), document.size, gaps)
                self._last = (_lines(document), gaps), areas
            return areas

    def forget(self) -> None:
        self._last = None


@dataclass(frozen=True, eq=False, kw_only=True)
class AreaEdit(SlowEdit):
    cache: AreaCache
    gaps: float

    activity = "Colouring"

    def inputs(self, document: Document) -> object:
        return _lines(document)


@dataclass(frozen=True, eq=False, kw_only=True)
class ColourEdit(AreaEdit):
    layer_id: str  # of the layer of colour that it builds on, which need not exist

    def inputs(self, document: Document) -> object:
        return _lines(document), self._layer(document).marks, document.palette

    def _layer(self, document: Document) -> Layer:
        return document.find(self.layer_id) or Layer("Colour", kind="colour", id=self.layer_id)


@dataclass(frozen=True, eq=False, kw_only=True)
class Fill(ColourEdit):
    """Fills the areas that a path touches, or those that it goes round."""

    colour: str
    path: Array
    start: Start | None = None  # of the bucket's click or drag
    lasso: str = ""  # "within" or "areas", if the path is a loop

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        from sketchdesk.drawing.colouring import bucket

        areas, layer = self.cache.find(document, self.gaps), self._layer(document)

        spared = self.start.spared if self.start else frozenset()

        def is_spared(place: complex) -> bool:
            """A drag that strays out of a figure must not flood the background."""
            if not self.start or len(self.path) == 1:
                return False
            has_strayed = areas.is_in_figure(self.start.place) and not areas.is_in_figure(place)
            return has_strayed or bool((fill := mark_at(layer, place)) and fill.colour in spared)

        if self.lasso:
            patch = bucket.areas_within(areas, self.path, parts_too=self.lasso == "within")
        else:
            patch = bucket.areas_on(areas, self.path, is_spared)
        if not patch:
            return lambda now: now
        filled = bucket.filled(layer, areas, patch, self.colour, spared)
        return lambda now: with_colour_layer(with_swatch(now, self.colour), replace(self._layer(now), marks=filled))


@dataclass(frozen=True, eq=False, kw_only=True)
class FillRest(ColourEdit):
    def obstacle(self, document: Document) -> str:
        return "" if self._layer(document).marks else NOTHING_TO_SPREAD

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        from sketchdesk.drawing.colouring.survey import survey, with_rest_filled

        before = self._layer(document).marks
        found = survey(before, self.cache.find(document, self.gaps), document.palette)
        after = with_rest_filled(found) if found.is_chosen.any() else before
        return lambda now: now if after == before else now.with_layer(replace(self._layer(now), marks=after))


@dataclass(frozen=True, eq=False, kw_only=True)
class MakeFlats(ColourEdit):
    """They replace earlier flats that were never coloured. A layer that was stays, hidden, and lends its colours."""

    def obstacle(self, document: Document) -> str:
        return "" if any(layer.marks for layer in line_layers(document)) else NO_LINES

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        from sketchdesk.drawing.colouring.flats import flats_of
        from sketchdesk.drawing.colouring.survey import flats_again, survey

        areas, earlier = self.cache.find(document, self.gaps), self._layer(document).marks
        found = survey(earlier, areas, document.palette) if earlier else None
        layer = Layer(FLATS, flats_again(found) if found else flats_of(areas), "colour", id=self.activates or new_id())
        _ = layer.bounds  # measured here, or the editor's thread would have to

        def apply(now: Document) -> Document:
            if found:
                old = self._layer(now)
                is_kept = found.is_chosen.any() or old.locked
                now = now.with_layer(replace(old, visible=False)) if is_kept else now.without(old.id)
            return with_colour_layer(now, layer)

        return apply


@dataclass(frozen=True, eq=False, kw_only=True)
class CloseGaps(AreaEdit):
    near: tuple[complex, float] | None = None  # a place, and a distance from it: only the nearest gap within that

    def prepare(self, document: Document, cancel: CancelToken) -> Edit:
        gaps, layers = self.cache.find(document, self.gaps).gaps, line_layers(document)
        if self.near and len(gaps):
            place, reach = self.near
            distances = np.asarray(shapely.distance(shapely.linestrings(gaps), shapely.Point(place.real, place.imag)))
            gaps = gaps[distances <= min(distances.min(), reach)][:1]
        strokes: dict[str, list[Mark]] = {}
        for gap in gaps:
            cancel.check()
            layer, stroke = closing_stroke(gap, layers)
            strokes.setdefault(layer.id, []).append(stroke)

        def apply(now: Document) -> Document:
            for layer in now.layers:
                now = now.with_layer(with_drawn(layer, tuple(strokes[layer.id]))) if layer.id in strokes else now
            return now

        return apply


class Colouring:
    def __init__(self, session: Session) -> None:
        self.areas_found = Event[[]]()
        self._session, self._cache = session, AreaCache()
        self._queue = session.job_queue()
        self._looked_at: object = None
        session.closing.connect(self._forget)

    @property
    def colour(self) -> str:
        chosen = self._session.settings.fill_colour
        return chosen if is_colour(chosen) else BLACK

    @property
    def gap_setting(self) -> float:
        return min(self._session.settings.fill_gaps, 1)

    @property
    def is_filling(self) -> bool:
        return any(isinstance(each.edit, Fill) for each in self._session.pending)

    @property
    def areas(self) -> Areas | None:
        """Once `look_ahead` has found them."""
        return self._cache.known(self._session.document, self.gap_setting)

    def choose(self, colour: str) -> None:
        self._session.settings.fill_colour = colour
        self._session.changed.emit()

    def set_gaps(self, gaps: float) -> None:
        self._session.settings.fill_gaps = gaps
        self._session.changed.emit()

    def look_ahead(self) -> None:
        """Finds the areas before they are asked for, so that a click need not wait."""
        document, gaps = self._session.document, self.gap_setting
        if (wanted := (_lines(document), gaps)) != self._looked_at:
            self._looked_at = wanted
            self._queue.cancel()
            self._queue.submit(lambda _: self._cache.find(document, gaps), lambda _: self.areas_found.emit())

    def fill(self, path: Array, gesture: object = None, start: Start | None = None, lasso: str = "") -> None:
        """The areas on a path. A pending fill of the same gesture gives way, so `path` must include its own."""
        layer_id = self._layer_id
        self._session.submit(
            Fill(
                label="Fill",
                gesture=gesture,
                activates=layer_id,
                cache=self._cache,
                gaps=self.gap_setting,
                layer_id=layer_id,
                colour=self.colour,
                path=path,
                start=start,
                lasso=lasso,
            )
        )

    def fill_rest(self) -> None:
        """Each area that has no colour of the artist's yet takes that of its neighbours."""
        session, gaps = self._session, self.gap_setting

        def report() -> None:
            if session.history.undo_label != FILL_REST:
                session.status_message.emit(NOTHING_TO_SPREAD)

        session.submit(FillRest(label=FILL_REST, cache=self._cache, gaps=gaps, layer_id=self._layer_id), report)

    def start_at(self, place: complex) -> Start:
        """The palette's colours are finished work, and are spared, but for the one that the bucket is put on."""
        fill = mark_at(marks.layer_to_colour_on(self._session), place)
        return Start(place, frozenset(self._session.document.palette) - {fill and fill.colour} | {self.colour})

    def fill_lasso(self, loop: Array, mode: str, zoom: float = 1) -> None:
        """In one of the ways of `LASSO_FILLS`. The loop is smoothed to suit the zoom at which it was drawn."""
        session = self._session
        line = Polylines.of([np.vstack([loop, loop[:1]]) * zoom]).resampled(1)
        area = shapes.polygon(edge := smooth(line, LASSO_SMOOTHING)[0].points / zoom)
        if not (
            solids := tuple(cutting.solids_of(area, session.settings.pen_colour if mode == "ink" else self.colour))
        ):
            return
        if mode in ("within", "areas"):
            self.fill(edge, lasso=mode)
        elif mode == "ink":
            marks.draw(session, solids, "Lasso Fill")
        else:
            layer = with_drawn(marks.layer_to_colour_on(session), solids)
            session.edit(
                with_colour_layer(with_swatch(session.document, self.colour), layer), "Lasso Fill", activate=layer.id
            )

    def replace_colour(self, place: complex) -> None:
        """Of every fill on its layer that has the colour of the one at `place`."""
        session = self._session
        for layer in reversed(session.document.layers):
            if layer.kind == "colour" and layer.visible and (fill := mark_at(layer, place)):
                if fill.colour != self.colour:
                    document = with_swatch(session.document, self.colour).with_layer(
                        recoloured(layer, fill.colour, self.colour)
                    )
                    session.edit(document, "Replace Colour", activate=layer.id)
                return
        session.status_message.emit("There is no colour there to replace.")

    def pick(self, place: complex) -> None:
        self.choose(colour_at(self._session.document.layers, place))

    def make_flats(self) -> None:
        gaps, earlier = self.gap_setting, self._layer_id
        self._session.submit(
            MakeFlats(label="Flats", activates=new_id(), cache=self._cache, gaps=gaps, layer_id=earlier)
        )

    def close_gaps(self, near: tuple[complex, float] | None = None) -> None:
        label, gaps = "Close Gap" if near else "Close Gaps", self.gap_setting
        self._session.submit(CloseGaps(label=label, cache=self._cache, gaps=gaps, near=near))

    @property
    def _layer_id(self) -> str:
        """Of the layer to colour on, once the edits that are pending are done."""
        planned = (each.edit.activates for each in self._session.pending if isinstance(each.edit, ColourEdit))
        return [marks.layer_to_colour_on(self._session).id, *filter(None, planned)][-1]

    def _forget(self) -> None:
        self._looked_at = None
        self._queue.cancel()
        self._cache.forget()
