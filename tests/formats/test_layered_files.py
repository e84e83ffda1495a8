import numpy as np
import pytest
from PIL import Image
from psd_tools.constants import BlendMode

from foreign_files import PAGE, new_psd, patch, write_ora, write_psd
from sketchdesk.errors import SketchDeskError
from sketchdesk.formats import scan
from sketchdesk.formats.raster import flattened

LEFT, MIDDLE, RIGHT = (10, 20, 70, 60), (60, 40), (50, 20, 110, 60)
PLACES = [(20, 40), MIDDLE, (100, 40)]  # the lower layer alone, both, and the upper alone
PICTURES = {"low.png": patch(LEFT, (64, 64, 64, 255)), "high.png": patch(RIGHT, (192, 192, 192, 255))}
LOW, HIGH = '<layer name="Low" src="low.png"/>', '<layer name="High" src="high.png" {}/>'


def greys(path):
    """As the command reads it, which must be what the window shows."""
    read, shown = scan.read_scan(path).grey(), np.asarray(flattened(scan.read_layers(path).document).convert("L"))
    assert np.abs(read.astype(int) - shown).max() <= 2
    return pytest.approx([int(read[y, x]) for x, y in PLACES], abs=2)


def names(path):
    return [(layer.name, layer.visible) for layer in scan.read_layers(path).document.layers]


def high(mode):
    return HIGH.format(f'composite-op="svg:{mode}"')


STACKS = {
    "darken": (high("darken") + LOW, [64, 64, 192]),
    "overlay": (high("overlay") + LOW, [64, 96, 192]),
    "screen": (high("screen") + LOW, [64, 208, 192]),
    "erase": (high("dst-out") + LOW, [64, 255, 255]),
    "mask": (high("dst-in") + LOW, [255, 64, 255]),
    "clip": (high("src-atop") + LOW, [64, 192, 255]),
    "a group that multiplies": (f'<stack composite-op="svg:multiply">{HIGH.format("")}</stack>{LOW}', [64, 48, 192]),
    "a faded group": (f'<stack opacity="0.5">{HIGH.format("")}{LOW}</stack>', [160, 224, 224]),
    "an isolated group": (f"<stack>{high('multiply')}</stack>{LOW}", [64, 192, 192]),
    "a group that passes through": (f'<stack isolation="auto">{high("screen")}</stack>{LOW}', [64, 208, 192]),
    "an eraser in a group": (f"<stack>{high('dst-out')}</stack>{LOW}", [64, 64, 255]),
}


@pytest.mark.parametrize("name", STACKS)
def test_openraster_blends_as_the_specification_says(name, tmp_path, monkeypatch):
    monkeypatch.setattr("sketchdesk.formats.openraster_stack.BAND", 30 * PAGE[0])
    stack, expected = STACKS[name]
    assert greys(write_ora(tmp_path / "a.ora", stack, PICTURES)) == expected


@pytest.mark.parametrize("top", [high("unheard-of"), '<filter type="invert"/>'])
def test_the_merged_picture_shows_what_we_cannot_compose(top, tmp_path):
    members = PICTURES | {"mergedimage.png": patch(RIGHT, (9, 9, 9, 255))}
    assert greys(path := write_ora(tmp_path / "a.ora", top + LOW, members)) == [255, 9, 9]
    assert names(path)[0] == ("Low", False) and names(path)[-1] == ("Merged", True)


def test_an_unknown_mode_with_no_merged_picture_is_named(tmp_path):
    with pytest.raises(SketchDeskError, match=r"a\.ora.*unheard-of"):
        scan.read_scan(write_ora(tmp_path / "a.ora", high("unheard-of") + LOW, PICTURES))


def test_layers_stay_live_where_the_mode_makes_no_difference(tmp_path):
    stack = HIGH.format('composite-op="mypaint:spectral-wgm"') + LOW
    path = write_ora(
        tmp_path / "a.ora", stack, PICTURES | {"mergedimage.png": Image.alpha_composite(*PICTURES.values())}
    )
    assert names(path) == [("Low", True), ("High", True)]


def test_mypaints_vector_layers_are_drawn(tmp_path):
    svg = '<svg version="1.1" width="{}" height="40"><path d="M0 0H60V40H0Z"/></svg>'
    stack = f'<layer name="Vectors" src="v.svg" x="50" y="20"/>{LOW}'
    path = write_ora(tmp_path / "a.ora", stack, PICTURES | {"v.svg": svg.format(60)})
    assert greys(path) == [64, 0, 0]
    assert names(path) == [("Low", True), ("Vectors", True)]
    with pytest.raises(SketchDeskError, match="over the limit"):
        scan.read_scan(write_ora(path, stack, PICTURES | {"v.svg": svg.format(10**6)}))


def two_layers():
    psd = new_psd()
    low = psd.create_pixel_layer(PICTURES["low.png"].crop(LEFT), "Low", LEFT[1], LEFT[0])
    return psd, low, psd.create_pixel_layer(PICTURES["high.png"].crop(RIGHT), "High", RIGHT[1], RIGHT[0])


CHANGES = {
    "plain": (lambda psd, layer: None, [64, 192, 192]),
    "multiply": (lambda psd, layer: setattr(layer, "blend_mode", BlendMode.MULTIPLY), [64, 48, 192]),
    "clipped": (lambda psd, layer: setattr(layer, "clipping", True), [64, 192, 255]),
    "masked": (lambda psd, layer: layer.create_mask(Image.new("L", (30, 40), 255), 20, 80), [64, 64, 192]),
    "in a faded group": (lambda psd, layer: psd.create_group([layer], opacity=128), [64, 128, 223]),
}


@pytest.mark.parametrize("merged", ["made", "absent", "blank"])
@pytest.mark.parametrize("name", CHANGES)
def test_a_psd_opens_as_its_layers(name, merged, tmp_path):
    (psd, _, upper), (change, expected) = two_layers(), CHANGES[name]
    change(psd, upper)
    hidden = psd.create_group([psd.create_pixel_layer(Image.new("RGBA", PAGE, "black"), "Notes")])
    hidden.visible = False
    assert greys(path := write_psd(tmp_path / "a.psd", psd, merged)) == expected
    assert names(path) == [("Paper", True), ("Low", True), ("High", True), ("Notes", False)]


@pytest.mark.parametrize("merged", ["made", "absent"])
def test_a_psd_with_other_blending_looks_as_it_did(merged, tmp_path):
    psd, _, upper = two_layers()
    upper.blend_mode = BlendMode.SCREEN
    assert greys(path := write_psd(tmp_path / "a.psd", psd, merged)) == [64, 208, 255]
    assert names(path) == [("Paper", False), ("Low", False), ("High", False), ("Merged", True)]


def test_a_psd_with_too_many_layers_opens_as_one(tmp_path, monkeypatch):
    monkeypatch.setattr("sketchdesk.formats.psd_layers.MOST_LAYERS", 2)
    path = write_psd(tmp_path / "a.psd", two_layers()[0])
    assert greys(path) == [64, 192, 192]
    assert names(path) == [("Merged", True)] and "limit" in scan.read_layers(path).notice
    with pytest.raises(SketchDeskError, match="over the limit"):
        scan.read_scan(write_psd(path, two_layers()[0], "absent"))
