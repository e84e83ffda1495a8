"""The window's own furniture: typed values, shortcuts, the manual, and how it all looks."""

import re
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDockWidget, QLabel, QScrollArea, QWidget

from sketchdesk.editor.settings import Settings
from sketchdesk.ui.shell.manual import Manual, manual_pages
from sketchdesk.ui.shell.shortcuts import ShortcutsDialog
from sketchdesk.ui.widgets.images import pixels_of


def type_into(slider, text, key=Qt.Key.Key_Return):
    slider.field.setFocus()
    slider.field.selectAll()
    QTest.keyClicks(slider.field, text)
    QTest.keyClick(slider.field, key)
    return slider.field.text()


def test_sliders_take_typed_values_in_the_unit_that_they_show(artist):
    settings, (size, _, taper, _) = artist.session.settings, artist.drawing.pen_options.sliders.values()
    assert type_into(size, "7,25") == "7.2 px" and settings.pen_size == 7.25
    assert type_into(size, "bee") == type_into(size, "30", Qt.Key.Key_Escape) == "7.2 px" and settings.pen_size == 7.25
    assert type_into(size, "9999") == "200 px" and type_into(taper, "85 %") == "85%" and settings.pen_taper == 0.85
    assert artist.session.tool == "pen" and not taper.field.hasFocus()
    settings.width_unit = "mm"
    artist.session.changed.emit()
    assert type_into(size, ".5") == "0.50 mm" and settings.pen_size == pytest.approx(0.5 / 25.4 * 150)


def test_shortcuts_can_be_changed_and_are_remembered(launch):
    (artist := launch()).do("blank")
    dialog = ShortcutsDialog(artist.window.bench)
    assert dialog.rows["pen"].text(2) == "B,  P"
    dialog.list.setCurrentItem(dialog.rows["eraser"])
    QTest.keyClick(dialog.keys, Qt.Key.Key_B)
    assert dialog.remark.text() == "B was taken from Pen." and dialog.rows["pen"].text(2) == "P"
    dialog.list.setCurrentItem(dialog.rows["zoom_in"])
    dialog.assign(QKeySequence("Ctrl+="))
    dialog.list.setCurrentItem(dialog.rows["hand"])
    dialog.assign(QKeySequence())
    artist.window.close()

    (artist := launch()).do("blank")
    for keys in ("B", "H"):
        artist.press(keys)
        assert artist.session.tool == "eraser"
    actions = artist.window.bench.actions
    assert actions["eraser"].toolTip().endswith("(B)") and actions["zoom_in"].shortcuts() == [QKeySequence("Ctrl+=")]
    ShortcutsDialog(artist.window.bench).reset()
    artist.press("B")
    assert artist.session.tool == "pen"


def test_the_manual_opens_and_each_link_between_its_pages_arrives(artist):
    artist.press("F1")
    manual, pages = artist.window.findChild(Manual), manual_pages()
    assert manual.isVisible() and manual.text.toPlainText().startswith("Drawing")
    for row, page in enumerate(pages):
        for name, anchor in re.findall(r"\]\(([\w.]*)#([\w-]+)\)", page.read_text("utf-8")):
            manual.contents.setCurrentRow(row)
            manual.follow(QUrl(f"{name}#{anchor}"))
            heading = manual.text.textCursor().block().text()
            assert re.sub(r"\W", "", heading.lower()) == anchor.replace("-", ""), (page.name, anchor)
    manual.search.setText("windows ink")
    manual.find_next()
    assert manual.text.textCursor().selectedText() == "Windows Ink"
    manual.close()


def test_an_unticked_box_shows_in_the_dark(artist):
    artist.window.set_theme("dark")
    box = artist.clean.panel.hatching
    greys = pixels_of(box.grab().toImage())[:, :14, :3].mean(2)
    artist.window.set_theme("light")
    assert not box.isChecked() and greys.max() - greys.min() > 80


def test_no_label_is_cut_off(artist):
    window, cut = artist.window, set()
    window.resize(1280, 700)
    for index, tool in enumerate(window.bench.tools):
        window.bench.use_tool(tool)
        window.tabs.setCurrentIndex(index % window.tabs.count())
        artist.wait()
        for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
            if isinstance(widget, QLabel) and widget.wordWrap():
                is_cut = widget.heightForWidth(widget.width()) > widget.height()
            elif isinstance(widget, QLabel | QAbstractButton):
                is_cut = widget.text() and widget.sizeHint().width() > widget.width()
            elif isinstance(widget, QComboBox):
                is_cut = widget.fontMetrics().horizontalAdvance(widget.currentText()) > widget.width() - 20
            else:
                is_cut = isinstance(widget, QScrollArea) and widget.horizontalScrollBar().maximum()
            cut |= {widget.property("text") or widget.property("currentText") or widget} if is_cut else set()
    assert not cut


def test_the_dock_keeps_its_width(launch):
    widths = []
    for _ in range(2):
        window = (artist := launch()).window
        dock = window.findChild(QDockWidget, "Studio")
        if not widths:
            window.resize(window.minimumSizeHint().width(), 600)  # a larger one is shrunk to the offscreen screen
            window.resizeDocks([dock], [dock.width() + 30], Qt.Orientation.Horizontal)
        artist.do("blank")
        widths.append(dock.width())
        window.close()
    assert widths[0] == widths[1]


def test_the_first_save_is_not_offered_in_the_folder_that_the_system_started_it_in(monkeypatch, tmp_path):
    monkeypatch.chdir(Path(tmp_path.anchor))
    monkeypatch.setattr(sys, "stdin", None)
    assert Settings().folder != Path.cwd() and Settings().folder.is_dir()
