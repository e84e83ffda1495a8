from psd_tools import PSDImage
from psd_tools.constants import BlendMode

from foreign_files import new_psd, patch, write_ora, write_psd
from helpers import face
from sketchdesk.formats.openraster import read_document

BAR = patch((10, 36, 110, 42), (60, 60, 60, 255))


def test_a_layered_psd_is_cleaned_only_when_asked(launch, tmp_path):
    (psd := new_psd()).create_pixel_layer(BAR, "Sketch", blend_mode=BlendMode.MULTIPLY)
    artist = launch(write_psd(tmp_path / "a.psd", psd, "absent"))
    assert artist.layer_names == ["Paper", "Sketch"] and not artist.warning and artist.editor.saving.path is None
    artist.do("clean")
    assert artist.layer_names == ["Paper", "Sketch", "Ink"]


def test_a_flat_psd_is_cleaned_as_any_scan_is(launch, tmp_path):
    PSDImage.frompil(face()).save(tmp_path / "a.psd")
    assert launch(tmp_path / "a.psd").layer_names == ["Rough", "Ink"]


def test_blending_that_we_lack_is_shown_merged_and_saved_so(launch, choose, tmp_path):
    stack = '<layer name="Erase" src="b.png" composite-op="svg:dst-out"/><layer name="Sketch" src="a.png"/>'
    merged = patch((10, 36, 60, 42), (60, 60, 60, 255))
    members = {"a.png": BAR, "b.png": patch((60, 0, 120, 80), (0, 0, 0, 255)), "mergedimage.png": merged}
    artist = launch(write_ora(tmp_path / "a.ora", stack, members))
    assert artist.layer_names == ["Sketch", "Erase", "Merged"] and "Merged" in artist.warning
    artist.wait(lambda: artist.sees((30, 39)) < 99)
    assert artist.sees((90, 39)) == 255
    choose(tmp_path / "mine.ora")
    artist.do("save")
    assert [layer.visible for layer in read_document(tmp_path / "mine.ora").document.layers] == [False, False, True]
