"""What a cleaning network is shown and what it answers. Nothing here needs torch."""

from enum import IntEnum


class Channel(IntEnum):
    """The input. All are 0 on bare paper."""

    DARK = 0  # darkness, where a firm line of this page is 1
    RED_GREEN = 1  # this and the next are the mark's colour, on the same scale
    YELLOW_BLUE = 2
    BLACK = 3  # darkness, where black is 1: it tells finished ink from pencil


class Plane(IntEnum):
    """The output, as logits."""

    INK = 0  # the finished picture: how much of each pixel an inker would cover
    LINE = 1  # a ridge along the middle of each of its lines
    SOLID = 2  # the parts of it that are shapes and not lines: blacks, pupils and lashes
    HATCHING = 3  # a ridge along shading strokes and construction lines, which the picture leaves out
    RULING = 4  # printed lines, squares and dots


class Surround(IntEnum):
    """What the sheet finder answers, as logits."""

    DESK = 0  # all that is not the sheet, with its edge, and fingers or pencils that reach over it
    BINDING = 1  # spirals, holes, and a book's fold
