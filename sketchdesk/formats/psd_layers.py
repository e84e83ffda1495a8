"""A Photoshop file's tree of layers as a flat list, with masks and clipping worked into each layer's alpha."""

from collections.abc import Iterator
from typing import Any

from PIL import Image, ImageChops
from psd_tools.constants import BlendMode, ChannelID

from sketchdesk.drawing.document import MOST_LAYERS, Layer, Picture
from sketchdesk.formats.limits import LONGEST_SIDE, MOST_PICTURE_PIXELS
from sketchdesk.formats.pixels import layer_pixels

DARKENING = (BlendMode.MULTIPLY, BlendMode.DARKEN, BlendMode.LINEAR_BURN)  # on white paper these are all alike

Box = tuple[int, int, int, int]


def leaves(psd: Any) -> list[Any]:
    return [layer for layer in psd.descendants() if not layer.is_group()]


def are_within_limits(psd: Any) -> bool:
    """With room for the merged picture."""
    sizes = [psd.size, *(layer.size for layer in leaves(psd))]
    pixels = sum(width * height for width, height in sizes)
    return len(sizes) <= MOST_LAYERS and pixels <= MOST_PICTURE_PIXELS and max(map(max, sizes)) <= LONGEST_SIDE


def are_plain(group: Any, may_multiply: bool = True) -> bool:
    """Whether the flat list is sure to look like the tree."""

    def is_plain(layer: Any) -> bool:
        if layer.has_effects() or layer.has_vector_mask() or layer.clipping:
            return False
        if layer.is_group():
            passes_through = layer.blend_mode == BlendMode.PASS_THROUGH
            is_neutral = (passes_through or layer.blend_mode == BlendMode.NORMAL) and _opacity(layer) == 1
            return is_neutral and layer.kind == "group" and are_plain(layer, may_multiply and passes_through)
        is_known = layer.blend_mode == BlendMode.NORMAL or (may_multiply and layer.blend_mode == BlendMode.MULTIPLY)
        return is_known and layer.kind in ("pixel", "type", "smartobject")

    return all(is_plain(layer) for layer in group if layer.visible)


def flat_layers(group: Any, above: tuple[Any, ...] = ()) -> Iterator[Layer]:
    """Bottom first. `above` is `group` with the groups around it. Layers with no pixels are left out."""
    base: Any = None  # what a clipped layer is clipped to
    for layer in group:
        base = base if layer.clipping else layer
        if layer.is_group():
            yield from flat_layers(layer, (*above, layer))
        elif (image := layer.topil()) is not None:
            is_clipped = layer.clipping and base is not None and base.has_pixels()
            chain = (*above, layer, *[base] * is_clipped)
            alpha, opacity = _alpha(layer, layer.bbox), 1.0
            if is_clipped:
                alpha = ImageChops.multiply(alpha, _alpha(base, layer.bbox))
            for each in chain:
                opacity *= _opacity(each)
                if (mask := each.mask) and not mask.disabled:
                    cover = _within(layer.bbox, mask.topil(), mask.bbox, mask.background_color)
                    alpha = ImageChops.multiply(alpha, cover)
            image = image.convert("RGB")
            if alpha.getextrema() != (255, 255):
                image.putalpha(alpha)
            picture = Picture(layer_pixels(image), layer.offset, any(each.blend_mode in DARKENING for each in chain))
            yield Layer.of_picture(layer.name, picture, visible=all(each.visible for each in chain), opacity=opacity)


def _opacity(layer: Any) -> float:
    return float(layer.opacity * layer.fill_opacity / 255**2)


def _alpha(layer: Any, box: Box) -> Image.Image:
    alpha = layer.topil(ChannelID.TRANSPARENCY_MASK) or Image.new("L", layer.size, 255)
    return _within(box, alpha, layer.bbox, 0)


def _within(box: Box, plane: Image.Image | None, place: Box, outside: int) -> Image.Image:
    part = Image.new("L", (box[2] - box[0], box[3] - box[1]), outside)
    if plane is not None:
        part.paste(plane, (place[0] - box[0], place[1] - box[1]))
    return part
