"""What the network answers for a page."""

from dataclasses import dataclass

from sketchdesk.drawing.arrays import Array


@dataclass(frozen=True)
class Planes:
    """Each runs from 0 to 1; see `Plane`."""

    ink: Array
    line: Array
    solid: Array
    hatching: Array
