"""A run's losses so far, for plotting. No torch is needed."""

import json
from contextlib import suppress
from pathlib import Path

CURVES = {"loss": "Training", "validation_loss": "Held out", "held_out_loss": "Held out"}

Curves = dict[str, dict[int, float]]  # for each label, the loss at each step


def curves_of(metrics: Path) -> Curves:
    """A step that was trained twice, after a kill or a rollback, has its later loss."""
    curves: Curves = {}
    with suppress(OSError), metrics.open("rb") as lines:
        for line in lines:
            with suppress(ValueError, KeyError, TypeError):  # a kill can cut a line short
                record = json.loads(line)
                for key in CURVES.keys() & record:
                    curves.setdefault(CURVES[key], {})[int(record["steps"])] = float(record[key])
    return curves
