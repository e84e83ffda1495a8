"""What the network answers for a page."""

from dataclasses import dataclass

from sketchdesk.drawing.arrays import Array


@dataclass(frozen=True)
class Planes:
    """All but `weight` run from 0 to 1; see `Plane`."""

    line: Array
    solid: Array
    extra: Array
    weight: Array
