"""The round pen, the broad nib, and the pens of models' hands."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from safetensors.numpy import save_file

from artist import Type, dense
from sketchdesk.drawing.document import Document
from sketchdesk.drawing.hand import Hand
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.models.card import read_card
from sketchdesk.models.registry import find_model, user_models
from sketchdesk.ui.widgets.images import pixels_of

RISING, FALLING = [(300, 700), (700, 300)], [(800, 300), (1200, 700)]


def choose(artist, words):
    next(each for each in artist.drawing.pen_options.nibs.choices.actions() if words in each.text()).trigger()


def width_of(mark):
    return np.median(centre_lines([mark]).resampled(2).points[:, 2])


def ink_shown(artist):
    return (pixels_of(artist.canvas.grab().toImage())[..., 0] < 100).sum()


@pytest.mark.parametrize("path", [RISING, FALLING])
def test_a_broad_nib_is_thin_along_its_edge_and_shows_so_while_it_draws(artist, path):
    artist.session.settings.pen_size, artist.session.settings.pen_taper = 20, 0
    choose(artist, "Broad")
    artist.drawing.pen_options.nibs.angle.setValue(45)
    for index, place in enumerate(dense(path)):
        artist.tablet(Type.TabletMove if index else Type.TabletPress, place, 1)
    live = ink_shown(artist)
    artist.tablet(Type.TabletRelease, path[-1])
    artist.wait()
    assert width_of(artist.marks[0]) == pytest.approx(20 * (0.1 if path is RISING else 1.9) ** 0.5, rel=0.05)
    assert live == pytest.approx(ink_shown(artist), rel=0.15)


def test_a_ruled_line_has_the_nib_and_a_panel_border_has_not(artist):
    choose(artist, "Broad")
    for path in (RISING, FALLING):
        artist.drag(path, keys=Qt.KeyboardModifier.ShiftModifier)
    artist.do("box")
    artist.drag(FALLING)
    thin, wide, border = artist.marks
    assert width_of(wide) > 3 * width_of(thin) and np.ptp(border.controls[:, 2]) == 0


def test_each_models_hand_is_offered_and_its_width_goes_with_the_page(artist):
    options, settings = artist.drawing.pen_options, artist.session.settings
    card = replace(read_card(find_model("ink", "cleanup")), hand=Hand(0.004, 0.2, 1, 0.6, -30, 0))
    user_models().mkdir(parents=True)
    save_file({}, model := user_models() / "mine.safetensors", card.metadata())
    artist.editor.models_changed.emit()
    assert [each.text() for each in options.nibs.choices.actions()[:4]][2:] == ["The Hand of “mine”", ""]
    choose(artist, "mine")
    assert options.sliders["Size"].value == settings.pen.size == 0.004 * min(artist.session.document.size)
    assert (settings.pen.nib, settings.pen.nib_angle, options.sliders["Taper"].value) == (0.6, 150, 0.7)

    artist.editor.opening.new(Document((3000, 2000)))
    assert settings.pen.size == 8
    settings.pen_size = 5
    artist.editor.opening.new(Document((500, 500)))
    assert settings.pen.size == 5

    model.unlink()
    artist.editor.models_changed.emit()
    assert options.nibs.text() == "Broad nib"
    choose(artist, "Round")
    assert settings.pen.nib == 0
