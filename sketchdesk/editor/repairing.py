"""Line repair on the active layer. Each edit is one step to undo, and is kept when ink is cleaned again."""

from collections.abc import Mapping

from sketchdesk.drawing.document import Layer
from sketchdesk.drawing.ink import Mark, Stroke
from sketchdesk.drawing.repair.joints import with_ends_held, with_followers
from sketchdesk.drawing.repair.redrawing import redrawn
from sketchdesk.drawing.reshaping import pulled
from sketchdesk.drawing.sampled import rebuilt
from sketchdesk.editor import marks
from sketchdesk.editor.session import Session


def swap(session: Session, changed: Mapping[Mark, Mark], label: str) -> None:
    marks.change(session, {old: [new] for old, new in changed.items()}, label)


def redraw(session: Session, hand: Stroke, reach: float) -> None:
    layer = session.stroke_layer
    if layer and (changes := redrawn(layer, hand, reach, session.settings.keeps_joints)):
        marks.change(session, changes, "Redraw")
    else:
        session.status_message.emit("Nothing was redrawn. Begin on a line of the active layer, and set off along it.")


def bending(
    layer: Layer, mark: Mark, grabbed: complex, pulled_to: complex, reach: float, keep_joined: bool
) -> dict[Mark, Mark]:
    """What a pull on one mark changes."""
    chain = pulled(mark, grabbed, pulled_to, reach)
    return rebuilt(with_followers(layer, [with_ends_held(layer, chain, reach)]) if keep_joined else [chain])
