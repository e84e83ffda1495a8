import numpy as np
import pytest
from PIL import Image
from psd_tools import PSDImage

import sketchdesk
from sketchdesk.formats.paper import paper_size


def test_flats_are_a_layer_between_the_rough_and_the_ink(command, rough):
    assert command("clean", rough, "-o", "out.psd", "--flats")[0] == 0
    _, flats, ink = layers = list(PSDImage.open("out.psd"))[1:]
    assert [layer.name for layer in layers] == ["Rough", "Flats", "Ink"] and ink.topil().getextrema()[3] == (0, 255)
    assert flats.size == (480, 440) and flats.topil().convert("RGBA").getextrema()[3] == (255, 255)
    assert len(np.unique(np.asarray(flats.topil())[::8, ::8].reshape(-1, 4), axis=0)) > 5


def test_the_command_and_the_api_give_the_same_page_on_paper(command, rough):
    assert command("clean", rough, "-o", "command.png", "--page-size", "182x257mm", "--dpi", "100")[0] == 0
    sketchdesk.clean(rough).save("api.png", page_size="B5", dpi=100)
    with Image.open("command.png") as first, Image.open("api.png") as second:
        assert first.size == (717, 1012) and first.info["dpi"] == pytest.approx((100, 100), abs=0.1)
        assert np.array_equal(first, second)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("a4", (210, 297)),
        ("JIS B5", (182, 257)),
        ("A5-landscape", (210, 148)),
        ("18,2 x 25,7 cm", (182, 257)),
        ("10x20in", (254, 508)),
        ((100, 150), (100, 150)),
    ],
)
def test_paper_is_given_as_people_write_it(given, expected):
    assert paper_size(given) == pytest.approx(expected)


@pytest.mark.parametrize("size", ["", "A11", "182x257", "0x10mm", "-5x10mm", "nanxnanmm"])
def test_a_mistaken_page_size_is_refused_with_an_example(command, rough, size):
    status, _, errors = command("clean", rough, "-o", "out.png", f"--page-size={size}")
    assert status and "182x257mm" in errors and not rough.with_name("out.png").exists()


def test_the_api_makes_the_flats_that_the_command_does(command, rough):
    assert command("clean", rough, "-o", "command.png", "--flats")[0] == 0
    art = sketchdesk.clean(rough, flats=True)
    with Image.open("command.png") as image:
        assert len(art.flats) > 5 and np.array_equal(image, art.image())
    assert not sketchdesk.clean(rough).flats
