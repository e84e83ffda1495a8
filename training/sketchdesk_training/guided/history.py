"""A run's losses, progress and pictures so far, for a window that opens it. No torch is needed."""

import json
from contextlib import suppress
from pathlib import Path

from PIL import Image, PngImagePlugin
from safetensors import SafetensorError, safe_open

from sketchdesk.files import atomic_write
from sketchdesk_training.loop.position import Position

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


def share_done(checkpoint: Path) -> float:
    with suppress(OSError, SafetensorError, KeyError, TypeError, ValueError), safe_open(checkpoint, "numpy") as file:
        return Position(**json.loads(file.metadata()["position"])).done
    return 0


def store_pictures(path: Path, pictures: dict[str, Image.Image]) -> None:
    """They are squares of one size, and are kept in a row."""
    if not pictures:
        return
    side, captions = next(iter(pictures.values())).height, PngImagePlugin.PngInfo()
    captions.add_text("captions", json.dumps(list(pictures)))
    strip = Image.new("RGB", (side * len(pictures), side))
    for index, picture in enumerate(pictures.values()):
        strip.paste(picture, (side * index, 0))
    with atomic_write(path) as stream:
        strip.save(stream, "PNG", pnginfo=captions, compress_level=1)


def stored_pictures(path: Path) -> dict[str, Image.Image]:
    with suppress(OSError, KeyError, ValueError), Image.open(path) as strip:
        side, captions = strip.height, json.loads(strip.info["captions"])
        return {name: strip.crop((side * index, 0, side * (index + 1), side)) for index, name in enumerate(captions)}
    return {}
