"""Only the drawing is inked, on any page as people bring it."""

import cv2
import numpy as np
import pytest
from PIL import Image

import sketchdesk
from helpers import agreement
from photos import (
    GRAPHITE,
    HEIGHT,
    PEN,
    WIDTH,
    as_bytes,
    cover,
    fish,
    frame,
    grainy,
    in_pencil,
    in_perspective,
    inked_share,
    near,
    oval,
    photographed,
    sheet,
    stray_share,
    writing,
)
from sketchdesk.cleanup.corrections import corrected
from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.page.corners import find_corners
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing.document import Correction
from sketchdesk.errors import CancelToken
from sketchdesk.formats.scan import Scan

FISH = cover(fish())
CORNERS = [(120, 70), (650, 50), (690, 500), (80, 480)]
BLUE, GREY = (125, 160, 215), (150, 150, 150)
ROWS, COLUMNS = np.arange(20, HEIGHT, 26), np.arange(14, WIDTH, 26)
RULES = cover([[(0, y), (WIDTH, y + 5)] for y in ROWS], 1.4)
PRINTS = {
    "rules": RULES,
    "squares": np.maximum(RULES, cover([[(x, 0), (x - 4, HEIGHT)] for x in COLUMNS], 1.4)),
    "dots": cover([oval(x, y, 1.7) for x in COLUMNS for y in ROWS], 0),
}


def cleaned(page, **options):
    return sketchdesk.clean(as_bytes(page), **options)


def assert_only(result, drawing, left_out=()):
    assert inked_share(result, drawing) > 0.97
    assert stray_share(result, drawing) < 0.02
    assert result.left_out == left_out


@pytest.mark.parametrize("desk", [None, (25, 25, 28), (60, 110, 90), (205, 205, 200)], ids=str)
def test_the_desk_is_left_out(desk):
    result = cleaned(photographed(in_pencil(), CORNERS, desk))
    assert result.size == (WIDTH, HEIGHT)
    assert_only(result, in_perspective(FISH, CORNERS), ("desk",))


def test_a_thumb_on_the_sheet_is_left_out():
    photo, thumb = photographed(in_pencil(), CORNERS), cover([[(-20, 470), (165, 400)]], 52)
    photo *= 1 - 0.4 * cv2.GaussianBlur(np.roll(thumb, 6, 0), (0, 0), 5)[..., None]
    skin = np.array([205, 150, 125]) * (0.5 + 0.5 * cv2.GaussianBlur(thumb, (0, 0), 8))[..., None]
    assert_only(cleaned(photo + thumb[..., None] * (skin - photo)), in_perspective(FISH, CORNERS), ("desk",))


BINDINGS = {
    "punch holes": cover([oval(34, y, 9) for y in (70, 210, 350, 490)], 0),
    "peg holes": cover([oval(380, 32, 9), frame(130, 26, 180, 38), frame(580, 26, 630, 38)], 0),
    "spiral": np.maximum(
        cover([oval(30, y, 5) for y in range(25, HEIGHT - 10, 22)], 0),
        cover([[(30, y), (12, y - 7), (-3, y - 9)] for y in range(25, HEIGHT - 10, 22)], 3),
    ),
}


@pytest.mark.parametrize("name", BINDINGS)
def test_a_binding_is_left_out_unless_it_is_to_be_kept(name):
    page = in_pencil((BINDINGS[name], (40, 40, 40)))
    assert_only(cleaned(page), FISH, ("binding",))
    kept = cleaned(page, keep="binding")
    assert inked_share(kept, BINDINGS[name]) > 0.8 and kept.left_out == ()


def test_a_heading_and_buttons_are_no_binding():
    marks = np.maximum(
        writing(60, 14, ["oo mmmm oooo nnnn oo mmmm oooo"]), cover([oval(x, 290, 8) for x in (340, 380, 420)], 0)
    )
    assert_only(cleaned(sheet((np.maximum(marks, FISH), PEN))), np.maximum(marks, FISH))


@pytest.mark.parametrize(("name", "colour"), [("rules", BLUE), ("rules", GREY), ("squares", BLUE), ("dots", GREY)])
@pytest.mark.parametrize("is_flat", [True, False], ids=["flat", "bowed"])
def test_ruling_as_dark_as_the_pencil_goes_and_what_crosses_it_stays_whole(name, colour, is_flat):
    margin = cover([[(90, 0), (86, HEIGHT)]], 1.4) * (name == "rules")
    page, drawing = sheet((grainy(FISH, 0.55), GRAPHITE), (PRINTS[name], colour), (margin, (235, 125, 140))), FISH
    if not is_flat:
        y, x = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)
        depth = 1.14 + 0.16 * (y / HEIGHT - 0.5)
        places = (x - WIDTH / 2) / depth + WIDTH / 2, (y - HEIGHT / 2) / depth + HEIGHT / 2 + 7 * np.sin(x / 220)
        page, drawing = (cv2.remap(np.float32(each), *places, cv2.INTER_CUBIC) for each in (page, FISH))
    result = cleaned(page)
    assert_only(result, drawing, ("ruling",))
    _, _, stats, _ = cv2.connectedComponentsWithStats(
        np.uint8(np.asarray(result.image().convert("L")) > 200), connectivity=4
    )
    assert np.sum(stats[1:, cv2.CC_STAT_AREA] > 20) == 5  # the paper, the body, the eye, the fin and the tail


def test_a_nearly_blank_pad_gives_only_its_few_marks():
    tick = cover([[(300, 262), (325, 292), (380, 215)]])
    assert_only(cleaned(sheet((grainy(tick), GRAPHITE), (RULES, BLUE))), tick, ("ruling",))
    assert cleaned(sheet((PRINTS["squares"], BLUE))).is_blank


def test_a_line_that_is_drawn_along_a_rule_stays():
    line = cover([[(150, ROWS[17] + 1), (600, ROWS[17] + 4)]])
    assert_only(cleaned(in_pencil((grainy(line), GRAPHITE), (RULES, BLUE))), np.maximum(FISH, line), ("ruling",))


def test_ruling_can_be_kept_whole_or_brought_back_by_the_brush():
    page = as_bytes(in_pencil((RULES, BLUE)))
    kept = sketchdesk.clean(page, keep=["ruling"])
    assert inked_share(kept, RULES) > 0.95 and inked_share(kept, FISH) > 0.97
    rough, options, path = Rough(page), CleanOptions(), np.array([(100, ROWS[2] + 1), (300, ROWS[2] + 2)], float)
    ink = rough.ink(options, CancelToken())
    (rule,) = corrected(ink, Correction("keep", path, 8), rough, options, CancelToken())[len(ink) :]
    assert np.ptp(rule.controls[:, 0]) > 190 and np.abs(rule.controls[:, 1] - path[0, 1]).max() < 3


@pytest.mark.parametrize("ruled", [0, 1], ids=["plain", "ruled"])
def test_a_light_horizon_and_panel_frames_stay(ruled):
    straight = cover([[(0, 527), (WIDTH, 524)], frame(30, 33, 370, 475), frame(390, 33, 730, 475)], 1.6)
    figures = cover([*fish(190, 250, 0.7), *fish(550, 250, 0.7)], 3)
    result = cleaned(sheet((figures, PEN), (grainy(straight, 0.5), GRAPHITE), (0.6 * ruled * RULES, BLUE)))
    assert inked_share(result, straight) > 0.95
    assert_only(result, np.maximum(straight, figures), ("ruling",) * ruled)


def test_show_through_goes_and_light_pencil_beside_ink_stays():
    inked, light = cover(fish(170, 160, 0.7), 2.6), cover(fish(170, 430, 0.7))
    back = np.maximum(cover(fish(190, 400, 0.8), 3), writing(50, 50, ["Buy eggs, bread", "and more ink"]))[:, ::-1]
    page = sheet((inked, PEN), (grainy(light, 0.3), GRAPHITE), (0.28 * cv2.GaussianBlur(back, (0, 0), 1.4), PEN))
    assert_only(cleaned(page), np.maximum(inked, light), ("show-through",))
    assert inked_share(cleaned(page, keep="all"), back) > 0.9


def test_dust_goes_and_stipple_stays():
    rng = np.random.default_rng(3)
    dust = cover([oval(*rng.uniform(0, (WIDTH, HEIGHT)), rng.uniform(0.5, 1.4)) for _ in range(350)], 0)
    assert stray_share(cleaned(in_pencil((0.8 * dust, PEN))), FISH) < 0.02
    places = np.mgrid[330:440:22, 240:330:22].reshape(2, -1).T + rng.normal(0, 3, (25, 2))
    stipple = cover([oval(x, y, 2.2) for x, y in places], 0)
    assert inked_share(cleaned(sheet((FISH, PEN), (stipple, PEN))), stipple) > 0.9


@pytest.mark.parametrize("black", ["bars", "border"])
def test_black_elsewhere_does_not_wipe_out_light_pencil(black):
    around = {
        "bars": cover([frame(0, 0, WIDTH, 100), frame(0, 460, WIDTH, HEIGHT)], 0),
        "border": cover([frame(20, 20, WIDTH - 20, HEIGHT - 20)], 6),
    }[black]
    assert inked_share(cleaned(sheet((grainy(FISH, 0.35), GRAPHITE), (around, (0, 0, 0)))), FISH) > 0.97


def test_a_black_that_runs_off_the_page_stays_and_a_shadow_goes():
    x = np.linspace(WIDTH, 0, 60)
    sky = cover(
        [np.vstack([[(0, 0), (WIDTH, 0)], np.column_stack([x, 85 + 28 * np.sin(x / 45) * np.cos(x / 130)])])], 0
    )
    result = cleaned(sheet((FISH, PEN), (0.95 * sky, PEN)))
    assert (np.asarray(result.image().convert("L")) < 128)[sky > 0.9].mean() > 0.97 and result.left_out == ()
    shadow = cv2.GaussianBlur(sky, (0, 0), 5)
    assert stray_share(cleaned(sheet((FISH, PEN), (0.55 * shadow, PEN))), FISH) < 0.02


Y, X = np.mgrid[:HEIGHT, :WIDTH]
FILLINGS = {
    "crayon": (grainy(np.ones((HEIGHT, WIDTH))), (215, 60, 50)),
    "marker": (np.full((HEIGHT, WIDTH), 0.9), (50, 110, 200)),
    "wash": (0.3 + 0.1 * np.sin(X / 30), PEN),
    "screentone": ((3 * (np.cos((X + Y) * 0.55) + np.cos((X - Y) * 0.55) - 0.6)).clip(0, 1), PEN),
}


@pytest.mark.parametrize("name", FILLINGS)
def test_what_is_coloured_or_toned_in_is_not_black(name):
    (tone, colour), body, outline = FILLINGS[name], cover(fish()[:1], 0), cover(fish(), 3)
    result = cleaned(sheet((tone * body, colour), (outline, PEN)))
    assert inked_share(result, outline) > 0.95
    assert (np.asarray(result.image().convert("L")) < 128)[(body > 0.5) & ~near(outline, 6)].mean() < 0.02


def test_lines_keep_their_own_colours_when_asked():
    pens = {"red": (215, 45, 50), "blue": (50, 90, 215), "yellow": (250, 228, 45), "graphite": GRAPHITE}
    lines = {name: [(80, 60 + 90 * row), (380, 90 + 90 * row), (680, 60 + 90 * row)] for row, name in enumerate(pens)}
    layers = [(grainy(cover([lines[name]], 3), 0.9), pens[name]) for name in pens]
    layers += [(cover([[(80, 480), (380, 490)]], 3), pens["red"]), (cover([[(380, 490), (680, 500)]], 3), pens["blue"])]
    assert {mark.colour for mark in cleaned(sheet(*layers)).strokes} == {"#000000"}

    result = cleaned(sheet(*layers), colours=True)
    pixels = np.asarray(result.image().convert("RGB")).astype(int)

    def colour_at(x, y):
        return min(pixels[y - 6 : y + 7, x].tolist(), key=sum)

    red, blue, yellow, graphite = (colour_at(230, 75 + 90 * row) for row in range(4))
    assert red[0] > 150 > max(red[1:]) and blue[2] > 150 > max(blue[:2]) and min(yellow[:2]) > 170 > yellow[2]
    assert max(graphite) < 60
    assert np.argmax(colour_at(340, 489)) == 0 and np.argmax(colour_at(420, 491)) == 2
    assert len({mark.colour for mark in result.strokes}) == 4


@pytest.mark.parametrize(
    "corners",
    [CORNERS, [(60, -35), (790, 40), (700, 600), (-30, 510)], [(-40, 30), (720, 60), (700, 590), (20, 520)]],
    ids=["whole", "four cut", "two cut"],
)
def test_straightening_finds_the_corners_even_beyond_the_frame(corners):
    photo = as_bytes(photographed(in_pencil(), corners))
    assert np.abs(find_corners(Scan(photo)) - corners).max() < 12
    result = sketchdesk.clean(photo, straighten=True)
    assert result.is_straightened
    assert agreement(cleaned(in_pencil()).image(), result.image(), 6) > 0.95


def test_the_command_names_what_it_left_out_and_can_keep_it(command):
    Image.fromarray(as_bytes(photographed(in_pencil((RULES, BLUE)), CORNERS))).save("photo.png")
    status, _, errors = command("clean", "photo.png", "-o", "ink.png")
    assert (status, errors) == (0, "sketchdesk: photo.png: left out desk and ruling; see --keep\n")
    assert command("clean", "photo.png", "-o", "ruled.png", "--keep", "ruling")[2].count("left out desk;") == 1
    assert command("clean", "photo.png", "-o", "all.png", "--keep", "all")[2] == ""
    ink, ruled = (np.mean(np.asarray(Image.open(name).convert("L")) < 200) for name in ("ink.png", "ruled.png"))
    assert ruled > 3 * ink


def test_the_command_says_when_it_finds_no_sheet(command, rough):
    status, _, errors = command("clean", rough, "-o", "ink.png", "--straighten")
    assert status == 0 and "no sheet" in errors


def test_an_unknown_kind_to_keep_is_named():
    with pytest.raises(sketchdesk.SketchDeskError, match="'rules'"):
        cleaned(in_pencil(), keep=["rules"])


def test_a_small_patch_of_colour_inside_light_pencil_is_neither_black_nor_taken_for_a_line():
    patches = [oval(330 + 55 * column, 300, 19, 27) for column in range(3)]
    outline, colour = cover([*fish(), *patches], 1.8), cover(patches, 0)
    result = cleaned(sheet((grainy(colour), (225, 50, 80)), (grainy(outline, 0.6), GRAPHITE)))
    assert inked_share(result, outline) > 0.95
    assert (np.asarray(result.image().convert("L")) < 128)[(colour > 0.5) & ~near(outline, 4)].mean() < 0.02


@pytest.mark.parametrize("colour", [(255, 255, 255), (40, 40, 40), (200, 20, 20)], ids=str)
def test_a_page_of_one_colour_is_blank(colour):
    result = cleaned(np.full((HEIGHT, WIDTH, 3), colour), colours=True, straighten=True)
    assert result.is_blank and result.left_out == ()


@pytest.mark.parametrize(("name", "pitch"), [("rules", 24), ("rules", 33), ("squares", 26), ("dots", 26)])
def test_dark_ruling_goes_from_a_sheet_on_a_desk(name, pitch):
    rules = cover([[(0, y), (WIDTH, y + 3)] for y in range(20, HEIGHT, pitch)], 1.4)
    photo = photographed(in_pencil((rules if name == "rules" else PRINTS[name], BLUE)), CORNERS)
    assert_only(cleaned(photo), in_perspective(FISH, CORNERS), ("desk", "ruling"))


def test_kept_ruling_ends_at_the_edge_of_the_sheet():
    kept = cleaned(photographed(in_pencil((RULES, BLUE)), CORNERS), keep="ruling")
    assert stray_share(kept, in_perspective(np.ones((HEIGHT, WIDTH)), CORNERS)) == 0
