from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QDialog, QSpinBox

from helpers import BUCKET, doodles, pencil_page, write_ndjson
from sketchdesk.drawing.ink import Sample
from sketchdesk.translation import taught
from sketchdesk.ui.features.translate.painting import framing
from sketchdesk.ui.widgets.controls import Choice
from sketchdesk.ui.widgets.images import pixels_of

STROKES = [np.array(points) * 2 + 200 for points in BUCKET]


def ask_for(artist, word):
    panel = artist.translate.panel
    artist.window.tabs.setCurrentIndex(list(artist.window.bench.tabs).index("Translate"))
    panel.word.setText(word)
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
    playback = panel.player.playback
    assert starts[0] == 0 < starts[1] and playback.stops[2] <= starts[2] == playback.news < playback.stops[-1]
    assert "Bucket" in panel.guess.text() and artist.layer_names == ["Pen"]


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
    panel.variations.buttons[1].click()
    playback = panel.player.playback
    artist.drawing.pen_options.set_colour("#0000ff")
    panel.apply.click()
    artist.wait()
    kept, added = ([mark for mark in artist.marks if (mark.samples is None) == is_new] for is_new in (False, True))
    assert artist.layer_names == ["Pen", "Mug"] and not artist.session.document.layers[0].visible
    assert np.ptp(np.concatenate([mark.samples[:, Sample.PRESSURE] for mark in kept])) > 0.2
    assert {mark.colour for mark in kept} == {"#000000"} and {mark.colour for mark in added} == {"#0000ff"}
    assert panel.player.playback is playback and not panel.apply.isEnabled() and panel.export.isEnabled()
    artist.press("Ctrl+Z")
    assert artist.session.document is before and panel.player.playback is playback
    assert panel.variations.buttons[1].isChecked() and panel.apply.isEnabled()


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
    artist.press("Ctrl+Z")
    assert len(artist.session.selection.marks) == 3 and len(panel.player.playback.source) == 3


def test_a_page_holds_a_scene(artist, panel):
    panel.apply.click()
    artist.wait()
    artist.draw(STROKES[0] + (250, 0))  # across the result
    assert len(panel.player.playback.source) == 1
    artist.draw(STROKES[1] + (1000, 300))
    assert len(panel.player.playback.source) == 1 and panel.player.playback.source.points[:, 0].min() > 1300


def test_a_click_pins_a_stroke_and_keep_all_only_adds(artist, panel):
    def whole():
        return {int(stroke) for stroke, start, end in panel.player.playback.kept if (start, end) == (0, 1)}

    ask_for(artist, "fish")
    loose, stage = min({0, 1, 2} - whole()), panel.player.stage
    place = QPointF(*panel.player.playback.source.at(np.array([loose]), np.array([150]))[0])
    QTest.mouseClick(
        stage, Qt.MouseButton.LeftButton, pos=framing(panel.player.playback.box, stage.half(0)).map(place).toPoint()
    )
    artist.wait()
    assert loose in whole()
    panel.keep_all.click()
    artist.wait()
    assert whole() == {0, 1, 2} and len(panel.player.playback.added)


def test_words_are_chosen_from_pictures(artist, panel):
    panel.browse.click()
    dialog = panel.pictures
    assert dialog.listed[0].word == "bucket"
    dialog.search.setText("cup")
    assert {"cup", "coffee cup", "cup (bucket-cup)"} <= {entry.label for entry in dialog.listed}
    dialog.search.setText("kitten")
    artist.wait()
    picture = dialog.pictures.model().index(0).data(Qt.ItemDataRole.DecorationRole).pixmap(76).toImage()
    assert pixels_of(picture)[..., 0].min() < 128
    QTest.keyClick(dialog.search, Qt.Key.Key_Return)
    assert panel.word.text() == "cat" and panel.player.playback is None  # never the mug, under this word
    artist.wait()
    assert artist.editor.translating.preview.variations[0].word == "cat"


def test_a_word_is_taught_used_and_forgotten(artist, panel, answer, tmp_path):
    panel.teach.click()
    dialog = panel.teaching
    dialog.name.setEditText("<b>hoop")
    QTest.mousePress(dialog.pad, Qt.MouseButton.LeftButton, pos=QPoint(240, 140))
    for x, y in doodles("ring", 1)[0][0] + 140:
        QTest.mouseMove(dialog.pad, QPoint(round(x), round(y)))
    QTest.mouseRelease(dialog.pad, Qt.MouseButton.LeftButton)
    dialog.add.click()
    assert not dialog.teach.isEnabled() and "2 more" in dialog.advice.text()
    dialog.add_files([write_ndjson(tmp_path / "two.ndjson", doodles("ring", 2)), tmp_path / "missing.png"])
    artist.wait()
    assert dialog.examples.count() == 3 and "missing.png" in dialog.advice.text()
    dialog.teach.click()
    artist.wait()
    assert panel.word.text() == artist.editor.translating.preview.variations[0].word == "<b>hoop"

    panel.teach.click()
    dialog.name.activated.emit(0)
    answer("Delete")
    dialog.forget.click()
    artist.wait()
    assert not taught.lessons() and not panel.word.text() and panel.player.playback is None


def test_the_large_view_follows_the_panel_which_fits_a_small_screen(artist, panel):
    panel.enlarge.click()
    panel.large_view.variations.buttons[2].click()
    assert panel.large_view.player.playback is panel.player.playback and panel.variations.buttons[2].isChecked()
    assert panel.minimumSizeHint().height() <= 380 and panel.minimumSizeHint().width() <= 320


def test_a_traced_scan_can_be_translated(launch, tmp_path):
    Image.fromarray(pencil_page(BUCKET)).save(tmp_path / "page.png")
    artist = launch(tmp_path / "page.png")
    ask_for(artist, "mug").apply.click()
    artist.wait()
    assert artist.layer_names == ["Rough", "Ink", "Mug"] and artist.marks


def test_an_unknown_word_suggests_near_ones(artist):
    ask_for(artist, "mug")
    assert ask_for(artist, "bukket").word.text() == "mug" and "bucket" in artist.warning


@pytest.mark.parametrize("with_source", [True, False])
def test_the_playback_exports_at_a_chosen_size(with_source, artist, panel, choose, monkeypatch, tmp_path):
    for kind in ("gif", "svg"):

        def fill_in(dialog, kind=kind):
            dialog.findChild(Choice).value = kind
            dialog.findChild(QSpinBox).setValue(200)
            dialog.findChild(QCheckBox).setChecked(with_source)
            return QDialog.DialogCode.Accepted

        monkeypatch.setattr(QDialog, "exec", fill_in)
        choose(tmp_path / f"a.{kind}")
        panel.export.click()
        artist.wait()
    with Image.open(tmp_path / "a.gif") as gif:
        first = np.array(gif.convert("L"))
        gif.seek(gif.n_frames - 1)
        assert gif.size == (200 + 200 * with_source, 200) and gif.n_frames > 10
        assert (first.min() < 200) == with_source and np.array(gif.convert("L"))[:, -200:].min() < 60
    svg, playback = ElementTree.parse(tmp_path / "a.svg").getroot(), panel.player.playback
    paths = list(svg.iter("{http://www.w3.org/2000/svg}path"))
    assert svg.get("height") == "200"
    assert sum(len(path) > 0 for path in paths) == len(playback.tracks if with_source else playback.result)
