"""What was left out of a photo, as the window shows it."""

import numpy as np
import pytest
from PIL import Image

from helpers import is_inked
from photos import HEIGHT, WIDTH, as_bytes, cover, fish, in_pencil, photographed, sheet

CORNERS = [(60, 40), (700, 40), (700, 520), (60, 520)]
RULES = cover([[(0, y), (WIDTH, y)] for y in range(28, HEIGHT, 28)], 1.4)
ON_A_RULE, ON_THE_DESK = (160, 88), (25, 280)


@pytest.fixture
def photo(launch, tmp_path):
    Image.fromarray(as_bytes(photographed(in_pencil((RULES, (125, 160, 215))), CORNERS))).save(tmp_path / "photo.png")
    return launch(tmp_path / "photo.png")


def shown(artist):
    return [kind for kind, box in artist.clean.left_out.boxes.items() if box.isVisible()]


def warmth(artist, place):
    colour = artist.canvas.grab().toImage().pixelColor(artist.on_screen(place).toPoint())
    return colour.red() - colour.blue()


def test_what_was_left_out_is_listed_tinted_and_one_click_away(photo):
    left_out = photo.clean.left_out
    assert shown(photo) == ["desk", "ruling"] and not is_inked(photo.marks, *ON_A_RULE)
    before = warmth(photo, ON_THE_DESK)
    left_out.showing.click()
    assert warmth(photo, ON_THE_DESK) > before + 60

    left_out.boxes["ruling"].click()
    photo.wait()
    assert is_inked(photo.marks, *ON_A_RULE) and photo.editor.extras.left_out == ("desk",)
    photo.press("Ctrl+Z")
    assert not left_out.boxes["ruling"].isChecked() and not is_inked(photo.marks, *ON_A_RULE)


def test_what_is_kept_is_saved_and_stays_with_its_own_page(photo, choose, tmp_path, rough):
    photo.clean.left_out.boxes["ruling"].click()
    choose(tmp_path / "photo.ora")
    photo.do("save")  # while the cleaning is still under way
    choose(rough)
    photo.do("open")
    assert shown(photo) == [] and photo.editor.cleaning.options.keep == ()
    choose(tmp_path / "photo.ora")
    photo.do("open")
    assert photo.clean.left_out.boxes["ruling"].isChecked() and is_inked(photo.marks, *ON_A_RULE)


def test_straightening_is_offered_once(photo):
    assert "straighten" in photo.warning
    photo.session.notices.answer("Straighten")
    photo.wait()
    assert photo.canvas.tool.points == pytest.approx(np.array(CORNERS), abs=5)
    photo.press("Return")
    assert photo.session.document.size == pytest.approx((640, 480), abs=12)
    assert not photo.warning and shown(photo) == ["ruling"]


def test_a_plain_scan_has_nothing_left_out_and_no_sheet_to_find(launch, rough):
    artist, said = launch(rough), []
    assert not artist.warning and not artist.clean.left_out.isVisible()
    artist.session.status_message.connect(said.append)
    artist.do("corners")
    assert "No sheet" in said[-1]


def test_a_box_keeps_the_colours_of_lines(launch, tmp_path):
    Image.fromarray(as_bytes(sheet((cover(fish(), 3), (210, 40, 50))))).save(tmp_path / "red.png")
    artist = launch(tmp_path / "red.png")
    artist.clean.panel.colours.click()
    artist.wait()
    (colour,) = {mark.colour for mark in artist.marks}
    red, *others = bytes.fromhex(colour[1:])
    assert red > 150 > 80 > max(others)
