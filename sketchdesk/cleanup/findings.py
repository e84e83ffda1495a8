"""What the cleaner saw in a scan beside the drawing. Needs no torch."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from sketchdesk.cleanup.options import Extra
from sketchdesk.drawing.arrays import Array


@dataclass(frozen=True, eq=False)
class Findings:
    extras: Mapping[Extra, Array] = field(default_factory=dict)  # bytes, each stretched over the whole scan
    lies_on_desk: bool = False  # a sheet was found, which could be straightened

    def left_out(self, keep: Collection[str]) -> tuple[str, ...]:
        return tuple(kind.value for kind in self.extras if kind not in keep)


def listed(names: Collection[str]) -> str:
    """As in a sentence."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
