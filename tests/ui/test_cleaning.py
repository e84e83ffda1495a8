import shutil

import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication

from artist import LEFT, NO_KEYS
from helpers import FAINT, STRAY, drawn, face, is_inked, page_to_correct
from sketchdesk.cleanup.rough import Rough
from sketchdesk.drawing.cutting import probe

COPY = Qt.DropAction.CopyAction


@pytest.fixture
def cleaned(launch, tmp_path):
    Image.fromarray(page_to_correct()).save(tmp_path / "page.png")
    return launch(tmp_path / "page.png")


def slide(artist, name, step):
    artist.clean.panel.sliders[name].bar.setValue(step)
    artist.wait()


def drop(artist, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    for event in (
        QDragEnterEvent(QPointF(), COPY, data, LEFT, NO_KEYS),
        QDropEvent(QPointF(), COPY, data, LEFT, NO_KEYS),
    ):
        QApplication.sendEvent(artist.window, event)
    artist.wait()


def test_the_sample_is_one_click_from_ink(launch):
    artist = launch()
    assert artist.files.welcome.isVisible() and "SketchDesk" in artist.window.windowTitle()
    artist.files.welcome.buttons["sample"].click()
    artist.wait()
    assert artist.layer_names == ["Rough", "Ink"] and len(artist.marks) > 30


def test_dropping_and_pasting_leave_a_scan_unaltered(launch, rough):
    artist = launch()
    drop(artist, rough)
    QGuiApplication.clipboard().setImage(QImage(str(rough)))
    artist.press("Ctrl+V")
    QGuiApplication.clipboard().clear()
    assert artist.layer_names == ["Rough", "Ink", "Pasted"], "a second picture is not inked unasked"
    assert all(np.array_equal(layer.picture.pixels, face()) for layer in artist.session.document.layers[::2])


def test_the_wipe_shows_before_and_after(cleaned):
    cleaned.press("C")
    assert cleaned.sees((80, 120)) > 40 and cleaned.sees((320, 120)) < 20
    middle = cleaned.canvas.view.to_page(cleaned.canvas.middle)
    cleaned.drag([(middle.real, 380), (20, 380)])
    assert cleaned.sees((80, 120)) < 20 and cleaned.session.history.undo_label == "Clean"


def test_a_newer_request_cancels_an_older_one(cleaned):
    results = []
    cleaned.session.changed.connect(lambda: results.append(cleaned.session.layer.cleaning.options["simplify"]))
    for step in (10, 30, 70, 90):
        cleaned.clean.panel.sliders["simplify"].bar.setValue(step)
    cleaned.wait()
    assert set(results) - {0.5} == {0.9} and cleaned.layer_names == ["Rough", "Ink"]


def test_corrections_are_local_survive_sliders_and_are_saved(cleaned, launch, choose, tmp_path):
    def state(artist):
        return [is_inked(artist.marks, *place, 2) for place in ((200, 310), (200, 160), (192, 220), (200, 120))]

    assert state(cleaned) == [False, True, False, True]
    (untouched,) = (mark for mark in cleaned.marks if is_inked([mark], 80, 120))
    for key, path in (("K", FAINT), ("R", STRAY), ("J", [(168, 221), (217, 219)])):
        cleaned.press(key)
        cleaned.draw(path)
    assert state(cleaned) == [True, False, True, True] and untouched in cleaned.marks
    assert len(cleaned.marks) == 3
    slide(cleaned, "simplify", 75)
    assert state(cleaned) == [True, False, True, True] and untouched not in cleaned.marks

    choose(tmp_path / "work.ora")
    cleaned.press("Ctrl+S")
    reopened = launch(tmp_path / "work.ora")
    slide(reopened, "line_width", 50)
    assert state(reopened) == [True, False, True, True]
    reopened.do("clear_corrections")
    assert state(reopened) == [False, True, False, True]


def test_a_selection_has_its_own_settings(cleaned):
    cleaned.press("S")
    cleaned.drag([(20, 200), (380, 240)])
    slide(cleaned, "line_width", 65)
    cleaned.press("Esc")
    slide(cleaned, "gaps", 10)
    assert is_inked(cleaned.marks, 100, 224, 0) and not is_inked(cleaned.marks, 100, 124, 0)


def test_sliders_never_discard_edits_made_by_hand(cleaned):
    cleaned.draw([(50, 370), (350, 370)])
    own = cleaned.marks[-1]
    slide(cleaned, "simplify", 60)
    assert cleaned.layer_names == ["Rough", "Ink"] and own in cleaned.marks and not cleaned.warning
    assert cleaned.session.layer.cleaning.options["simplify"] == 0.6 and cleaned.sees((200, 370)) < 99


def test_overdrawn_pen_strokes_merge_into_one_line(artist):
    rng, x = np.random.default_rng(1), np.linspace(300, 1400, 40)
    for _ in range(5):
        artist.draw(np.column_stack([x, 600 + 200 * np.sin(x / 250) + 6 * np.sin(x / 90 + rng.uniform(0, 7))]))
    length = probe(artist.marks[0]).lengths[0]
    artist.press("Ctrl+Return")
    assert artist.layer_names == ["Pen", "Ink"] and len(artist.session.document.layers[0].marks) == 5
    assert [probe(mark).lengths[0] for mark in artist.marks] == [pytest.approx(length, rel=0.05)]


def test_pen_strokes_keep_their_colour_and_take_sliders_and_regions(artist):
    artist.session.settings.pen_colour = "#cc2200"
    for path in ([(300, 400), (900, 404)], [(320, 405), (920, 399)], [(300, 700), (900, 700)]):
        artist.draw(path)
    tidy = artist.marks[-1]
    artist.press("Ctrl+Return")
    assert [mark.colour for mark in artist.marks] == ["#cc2200"] * 2 and artist.marks[-1] is tidy
    slide(artist, "simplify", 0)
    assert len(artist.marks) == 3
    artist.press("S")
    artist.drag([(200, 300), (1000, 500)])
    slide(artist, "simplify", 50)
    assert len(artist.marks) == 2 and tidy in artist.marks


def test_keep_brings_back_a_merged_pass_and_a_dropped_dot(artist):
    upper, lower = [(300, 400), (900, 400)], [(300, 408), (900, 408)]
    for path in (upper, lower, [(600, 700)]):
        artist.draw(path)
    drawn = artist.marks
    artist.press("Ctrl+Return")
    slide(artist, "specks", 100)
    assert len(artist.marks) == 1 and is_inked(artist.marks, 600, 404, 0)
    artist.press("K")
    artist.draw([(300, 900), (900, 900)])
    assert len(artist.marks) == 1
    for path in (lower, lower, [(600, 700)]):
        artist.draw(path)
    assert artist.marks == drawn
    slide(artist, "gaps", 50)
    assert artist.marks == drawn
    artist.press("R")
    artist.draw(upper)
    assert artist.marks == drawn[1:]


def test_a_failed_job_says_so_and_changes_nothing(cleaned, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    before = cleaned.session.document
    monkeypatch.setattr(Rough, "ink", fail)
    slide(cleaned, "simplify", 80)
    assert "not enough memory" in cleaned.warning and cleaned.session.document is before
    assert cleaned.clean.panel.sliders["simplify"].value == 0.5


def test_cancel_leaves_the_drawing(cleaned):
    before = cleaned.session.document
    cleaned.clean.panel.sliders["simplify"].bar.setValue(5)
    assert cleaned.window.status.cancel.isVisible()
    cleaned.window.status.cancel.click()
    cleaned.wait()
    assert cleaned.session.document is before


def test_blank_and_unreadable_files_say_so(launch, tmp_path):
    Image.new("L", (200, 200), 240).save(tmp_path / "blank.png")
    (tmp_path / "<b>bad.png").write_text("junk")
    artist = launch(tmp_path / "blank.png")
    assert "looks blank" in artist.warning
    drop(artist, tmp_path / "<b>bad.png")
    assert "<b>bad.png: is damaged" in artist.warning and artist.session.name == "blank"
    assert artist.window.banner.label.textFormat() == Qt.TextFormat.PlainText


def test_straightening_with_a_dragged_corner(launch, tmp_path):
    photo = cv2.copyMakeBorder(np.asarray(face()), 60, 60, 80, 80, cv2.BORDER_CONSTANT, value=(70, 50, 40))
    Image.fromarray(photo).save(tmp_path / "photo.png")
    artist = launch(tmp_path / "photo.png")
    artist.do("corners")
    corners = artist.canvas.tool.points
    assert corners == pytest.approx(np.array([[80, 60], [560, 60], [560, 500], [80, 500]]), abs=4)
    artist.drag([(560, 60), (500, 60)])
    artist.drag([(560, 500), (500, 500)])
    artist.press("Return")
    assert artist.session.document.size == pytest.approx((420, 440), abs=8) and artist.marks


def test_a_batch_runs_in_the_window(launch, rough, tmp_path):
    (pages := tmp_path / "pages").mkdir()
    shutil.copy(rough, pages)
    (pages / "bad.png").touch()
    artist = launch()
    drop(artist, pages)
    assert artist.session.name == "rough" and len(artist.editor.chapter.pages) == 2
    (dialog := artist.clean.batch).offer([pages])
    dialog.fields.kind.setCurrentIndex(dialog.fields.kind.findData("svg"))
    dialog.start.click()
    artist.wait()
    assert [path.name for path in (pages / "ink").iterdir()] == ["rough.svg"]
    assert (
        dialog.summary.text() == "Cleaned 1 of 2 pages; 1 failed." and "bad.png: is empty" in dialog.log.item(0).text()
    )


def test_an_svg_of_pen_strokes_is_cleaned_as_strokes(launch, tmp_path):
    passes = '<path d="M20 50L180 52"/><path d="M24 52L176 50"/>'
    (tmp_path / "pen.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100"><g fill="none" stroke="#cc2200">{passes}</g></svg>'
    )
    rough, ink = launch(tmp_path / "pen.svg").session.document.layers
    assert len(rough.marks) == 2 and [mark.colour for mark in ink.marks] == ["#cc2200"]


def test_an_automatic_width_shows_as_such_and_a_batch_gives_the_width_shown(cleaned, tmp_path):
    panel, automatic = cleaned.clean.panel, cleaned.session.layer.cleaning.automatic_width

    def widths():
        """On the screen, and from a batch."""
        (dialog := cleaned.clean.batch).offer([tmp_path / "page.png"])
        dialog.overwrite.setChecked(True)
        dialog.start.click()
        cleaned.wait()
        pages = drawn(cleaned.marks), Image.open(tmp_path / "ink" / "page.png")
        return [(255 - np.asarray(page)[100:140, 60:160]).sum() / 255 / 100 for page in pages]

    assert panel.automatic_width.isChecked() and panel.sliders["line_width"].value == automatic
    assert widths() == pytest.approx([automatic] * 2, rel=0.1)
    slide(cleaned, "line_width", 70)
    assert not panel.automatic_width.isChecked() and panel.sliders["line_width"].value == 12.6
    assert widths() == pytest.approx([12.6] * 2, rel=0.1)
    panel.automatic_width.click()
    assert widths() == pytest.approx([automatic] * 2, rel=0.1) and cleaned.editor.cleaning.options.line_width is None
