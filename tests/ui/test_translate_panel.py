from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from helpers import BUCKET, ink_of, pencil_page
from sketchdesk.drawing.ink import Sample

STROKES = [np.array(points) * 2 + 200 for points in BUCKET]


def ask_for(artist, word):
    panel = artist.translate.panel
    artist.window.tabs.setCurrentIndex(1)
    panel.word.setCurrentText(word)
    QTest.keyClick(panel.word, Qt.Key.Key_Return)
    artist.wait()
    return panel


@pytest.fixture
def panel(artist):
    panel = ask_for(artist, "mug")
    for path in STROKES:
        artist.draw(path, pressure=(0.4, 0.9))
    return panel


def test_each_lift_plays_on_from_the_stroke_before(artist):
    panel, starts = ask_for(artist, "mug"), []
    artist.editor.translating.shown.connect(starts.append)
    for count, path in enumerate(STROKES, 1):
        artist.draw(path)
        assert len(panel.player.playback.source) == count
    assert starts[0] == 0 < starts[1] and starts[2] == panel.player.playback.stops[2]
    assert "bucket" in panel.guess.text() and artist.layer_names == ["Pen"]


def test_without_live_it_waits_to_be_asked(artist):
    panel = ask_for(artist, "mug")
    panel.live.click()
    artist.draw(STROKES[0])
    assert panel.player.playback is None and panel.guess.text()
    panel.translate.click()
    artist.wait()
    assert panel.player.playback


def test_playback_controls(artist, panel):
    player = panel.player
    player.scrubber.setValue(0)
    player.ahead.click()
    assert not player.is_playing and player.now == player.playback.stops[1]
    player.back.click()
    assert player.now == 0
    player.speed.value = "4"
    player.play.click()
    artist.wait(lambda: not player.is_playing)
    assert player.now == 1
    player.loop.click()
    player.play.click()
    artist.wait(lambda: player.now > 1)
    artist.wait(lambda: player.now < 1)
    assert player.is_playing


def test_apply_is_one_undo_step_in_the_artists_hand(artist, panel):
    before = artist.session.document
    panel.variations[1].click()
    artist.drawing.pen_options.set_colour("#0000ff")
    panel.apply.click()
    artist.wait()
    kept, added = ([mark for mark in artist.marks if (mark.samples is None) == is_new] for is_new in (False, True))
    assert artist.layer_names == ["Pen", "Mug"] and not artist.session.document.layers[0].visible
    assert np.ptp(np.concatenate([mark.samples[:, Sample.PRESSURE] for mark in kept])) > 0.2
    assert {mark.colour for mark in kept} == {"#000000"} and {mark.colour for mark in added} == {"#0000ff"}
    artist.press("Ctrl+Z")
    assert artist.session.document is before


def test_a_selection_is_translated_alone(artist, panel):
    artist.draw([(1300, 900), (1600, 1000)])
    artist.press("S")
    artist.drag([(300, 100), (1000, 1000)])
    assert len(panel.player.playback.source) == 3
    panel.apply.click()
    artist.wait()
    assert [(len(layer.marks), layer.visible) for layer in artist.session.document.layers[:2]] == [
        (1, True),
        (3, False),
    ]


def test_a_traced_scan_can_be_translated(launch, tmp_path):
    Image.fromarray(pencil_page(BUCKET)).save(tmp_path / "page.png")
    artist = launch(tmp_path / "page.png")
    ask_for(artist, "mug").apply.click()
    artist.wait()
    assert artist.layer_names == ["Rough", "Ink", "Mug"] and artist.marks


def test_an_unknown_word_suggests_near_ones(artist):
    ask_for(artist, "bukket")
    assert "bucket" in artist.warning


def test_the_playback_exports(artist, panel, choose, tmp_path):
    for action, name in zip(panel.export.menu().actions(), ("a.gif", "a.svg"), strict=True):
        choose(tmp_path / name)
        action.trigger()
        artist.wait()
    with Image.open(tmp_path / "a.gif") as gif:
        first = ink_of(gif).sum()
        gif.seek(gif.n_frames - 1)
        assert gif.n_frames > 10 and ink_of(gif).sum() > 10 * first and ink_of(gif)[:, 360:].any()
    animations = list(ElementTree.parse(tmp_path / "a.svg").iter("{http://www.w3.org/2000/svg}animate"))
    assert len(animations) == 3 + len(panel.player.playback.result)
