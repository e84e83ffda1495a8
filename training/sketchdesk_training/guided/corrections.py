"""Keeps an artist's finished pages, each as a rough and its ink, for a model to learn from."""

import hashlib
from dataclasses import replace
from pathlib import Path

from PIL import Image

from sketchdesk.drawing import compose
from sketchdesk.drawing.document import Document
from sketchdesk.drawing.ink import scaling
from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write
from sketchdesk.formats.raster import write_image
from sketchdesk.models.registry import current_name, find_model, installed_models
from sketchdesk.models.shelf import material_of
from sketchdesk_training.cleanup.pairing import mixed_pairs


def add_corrections(document: Document, model: str = "") -> str:
    """Adds to the material of `model`, or else of the one that cleaned the page, and returns that model's name.

    A page that is added again takes the place of its earlier ink.
    """
    lines = [layer for layer in document.finished().layers if layer.kind in ("ink", "pen") and layer.marks]
    records = [layer.cleaning for layer in lines if layer.cleaning]
    sources = (document.find(record.source) for record in records)
    pictures = dict.fromkeys(source.picture for source in sources if source and source.picture)
    if not pictures:
        raise SketchDeskError("There is no ink here that was cleaned from a picture, so there is no pair to learn from")
    if not model:
        model = current_name(str(records[-1].options.get("model", "ink")))
        model = model if model in installed_models() else "ink"
    if model not in installed_models():
        raise SketchDeskError(f"{model}: is not an installed model")
    find_model(model, "cleanup")
    for picture in pictures:
        rough, (left, top) = Image.fromarray(picture.pixels), picture.origin
        ink = compose.on_white([replace(layer, opacity=1) for layer in lines], scaling(1, 1, (-left, -top)), rough.size)
        name = hashlib.sha256(picture.pixels.tobytes()).hexdigest()[:16]
        for suffix, image in (("_ink", ink), ("", rough)):
            with atomic_write(material_of(model) / f"{name}{suffix}.png") as stream:
                write_image(stream, image, "PNG", document.dpi)
    return model


def corrections_in(folder: Path) -> int:
    return len(mixed_pairs(folder.glob("*.png")))
