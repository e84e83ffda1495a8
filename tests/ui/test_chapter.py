"""A chapter in the window."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from random_chapter import rule_at, write_chapter
from sketchdesk.editor.chapter.exporting import Destination
from sketchdesk.formats.export import ExportOptions
from sketchdesk.ui.widgets.images import pixels_of


@pytest.fixture
def reader(launch, tmp_path):
    artist = launch(write_chapter(tmp_path / "scans"))
    artist.wait(lambda: not artist.chapter.neighbours.timer.isActive())
    return artist


def colour_at(artist, index):
    return artist.canvas.grab().toImage().pixelColor(artist.on_screen((100, rule_at(index))).toPoint())


def test_a_turn_shows_at_once_and_keeps_the_tool_and_the_view(reader):
    reader.do("smooth")
    reader.do("zoom_in")
    reader.wait(lambda: not reader.chapter.neighbours.timer.isActive())
    view = reader.canvas.view
    reader.window.bench.actions["next_page"].trigger()
    assert reader.sees((100, rule_at(1))) < 60 and reader.sees((100, rule_at(0))) > 200  # with no job waited for
    assert (reader.session.tool, reader.canvas.view) == ("smooth", view)
    reader.press("PgUp")
    assert reader.sees((100, rule_at(0))) < 60 and reader.sees((100, rule_at(1))) > 200


def test_the_strip_shows_each_page_turns_to_it_and_goes_with_the_chapter(reader):
    pages = reader.chapter.strip.list
    cell = pages.model().index(2, 0)
    thumbnail = pixels_of(cell.data(Qt.ItemDataRole.DecorationRole))[..., 0]
    assert thumbnail[:, 60].argmin() / len(thumbnail) == pytest.approx(rule_at(2) / 120, abs=0.03)
    QTest.mouseClick(pages.viewport(), Qt.MouseButton.LeftButton, pos=pages.visualRect(cell).center())
    reader.wait()
    reader.press(".")
    assert reader.session.name == "p11" and pages.currentIndex().row() == 3 and reader.canvas.hasFocus()
    reader.do("blank")
    assert not pages.isVisible() and not reader.window.bench.actions["next_page"].isEnabled()


def test_onion_skin_shows_the_page_before_in_red_and_the_page_after_in_green(reader):
    reader.press("PgDown")
    reader.press("Shift+O")
    before, own, after, far = (colour_at(reader, index) for index in range(4))
    assert before.red() > before.green() + 50 and after.green() > after.red() + 50
    assert own.value() < 60 and far.lightness() > 220
    reader.press("Shift+O")
    assert colour_at(reader, 0).lightness() > 220


def test_all_pages_are_exported_from_the_dialog(reader, tmp_path):
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().accept())
    reader.do("export_all")
    assert len(list(tmp_path.glob("scans/ink/scans-00?.png"))) == 5


def test_quitting_asks_before_it_stops_an_export(reader, answer, tmp_path):
    questions = answer(None)
    reader.editor.chapter_export.start(Destination(tmp_path, "png", ExportOptions()))
    reader.window.close()
    reader.wait()
    assert "exported" in questions[0] and len(list(tmp_path.glob("*.png"))) == 5


def test_several_files_open_as_a_chapter(launch, tmp_path):
    artist, files = launch(), sorted(write_chapter(tmp_path / "scans").iterdir())
    artist.window.greet(*files[:2])
    artist.wait()
    assert [page.source for page in artist.editor.chapter.pages] == files[:2]
