"""What the artist can choose about a cleaning."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from numbers import Real
from typing import Any, Literal

from sketchdesk.errors import SketchDeskError

WIDEST_LINE = 200  # pixels
WEIGHTS = ("natural", "uniform")
UNDERDRAWINGS = ("keep", "drop", "layer")


class Extra(StrEnum):
    """What a scan may hold beside the drawing. Each is left out unless it is to be kept."""

    DESK = "desk"
    BINDING = "binding"
    RULING = "ruling"
    SHOW_THROUGH = "show-through"


@dataclass(frozen=True)
class CleanOptions:
    simplify: float = 0.5  # 0 keeps every line, and 1 only the main ones
    line_width: float | None = None  # of a usual line, in the page's pixels; None follows the rough
    weight: Literal["natural", "uniform"] = "natural"
    specks: float = 0.5  # 0 keeps the least dot, and 1 removes all small loose marks
    gaps: float = 0.3  # 0 leaves breaks in lines open, and 1 closes wide ones
    hatching: bool = False
    underdrawing: Literal["keep", "drop", "layer"] = "keep"  # coloured pencil beneath graphite
    model: str = "ink"  # a name, a file or a run's folder
    colours: bool = False  # whether lines keep their own, or are all black
    keep: tuple[str, ...] = ()  # names of `Extra`, or "all"

    def __post_init__(self) -> None:
        for name in ("simplify", "specks", "gaps"):
            _check_range(name, getattr(self, name), 0, 1)
        if self.line_width is not None:
            _check_range("line_width", self.line_width, 0.1, WIDEST_LINE)
        for name, choices in (
            ("weight", WEIGHTS),
            ("underdrawing", UNDERDRAWINGS),
            ("hatching", (False, True)),
            ("colours", (False, True)),
        ):
            if getattr(self, name) not in choices:
                raise SketchDeskError(
                    f"{name} must be one of {', '.join(map(str, choices))}, not {getattr(self, name)!r}"
                )
        object.__setattr__(self, "model", str(self.model))
        names = self.keep if isinstance(self.keep, list | tuple | set | frozenset) else [self.keep]
        if unknown := [name for name in names if name not in (*Extra, "all")]:
            raise SketchDeskError(f"keep must name {', '.join(Extra)} or all, not {unknown[0]!r}")
        object.__setattr__(self, "keep", tuple(kind.value for kind in Extra if kind in names or "all" in names))


def stored_options(stored: Mapping[str, Any]) -> CleanOptions:
    """From a document or a preset."""
    return CleanOptions(
        **{option.name: stored[option.name] for option in fields(CleanOptions) if option.name in stored}
    )


def _check_range(name: str, value: object, low: float, high: float) -> None:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise SketchDeskError(f"{name} must be a number from {low} to {high}, not {value!r}")
