import shutil

import pytest
from PySide6.QtWidgets import QInputDialog

from helpers import doodles, drawn, stroke
from sketchdesk.models.card import read_card
from sketchdesk.models.registry import installed_models
from sketchdesk.ui.features.train import models

pytestmark = pytest.mark.usefixtures("little_material")


def set_up(artist, task, first, second, minutes):
    artist.window.tabs.setCurrentIndex(list(artist.window.bench.tabs).index("Train"))
    setup = artist.train.panel.setup
    setup.task.setCurrentIndex(setup.task.findData(task))
    setup.minutes.offer({str(minutes): ""})
    setup.folders[0].path, setup.folders[1].path = first, second
    artist.wait(lambda: not setup.summary.text().startswith("Looking"))
    return setup


def offered(choice):
    return [choice.itemText(index) for index in range(choice.count())]


def steps_of(name):
    return read_card(installed_models()[name]).training["steps"]


def test_a_folder_of_drawings_becomes_a_cleaning_model_in_use(launch, lines, rough, choose, tmp_path):
    (lines / "broken.png").write_text("junk")
    (lines / "notes.txt").write_text("stray")
    shutil.copy(lines / "0.png", lines / "copy.png")
    artist = launch(rough)
    setup = set_up(artist, "cleanup", lines, tmp_path / "roughs", 0.02)
    assert setup.summary.text().startswith("3 clean drawings, 3 roughs, 3 pairs. It will train on the")
    assert "mm wide on A4" in setup.summary.text()
    assert all(name in setup.problems.toPlainText() for name in ("broken.png", "notes.txt", "copy.png"))
    assert (len(setup.thumbnails.images), len(setup.pairs.images)) == (6, 4)

    setup.train.click()
    artist.wait()
    progress, picker = artist.train.panel.progress, artist.clean.panel.choices["model"]
    assert "is trained" in progress.stage.text() and "your held-out pairs" in progress.verdict.text()
    assert progress.preview.captions == ["Rough", "Shipped model", "Your model", "Your ink"]
    choose(rough)
    progress.try_page.click()
    artist.wait()
    assert progress.preview.captions == ["Rough", "Shipped model", "Your model"]
    assert all(len(line.getData()[0]) for line in progress.plot.lines.values())
    picker.setCurrentIndex(picker.findData("my style"))
    artist.wait()
    assert artist.session.layer.cleaning.options["model"] == "my style" and artist.marks

    steps = steps_of("my style")
    progress.pause.click()  # Train Longer
    artist.wait()
    assert read_card(artist.train.training.plan.folder / "model.safetensors").training["steps"] > steps
    progress.stop.click()
    artist.wait()
    assert setup.isVisible() and not list((tmp_path / "home" / "runs").iterdir()) and "my style" in offered(picker)


def test_two_folders_of_pictures_become_a_translator_in_use(artist, tmp_path):
    for kind in ("box", "ring"):
        (tmp_path / kind).mkdir()
        for index, drawing in enumerate(doodles(kind, 10)):
            drawn([stroke(points + 200) for points in drawing]).save(tmp_path / kind / f"{index}.png")
    set_up(artist, "translate", tmp_path / "box", tmp_path / "ring", 0.05).train.click()
    artist.wait()
    artist.window.tabs.setCurrentIndex(list(artist.window.bench.tabs).index("Translate"))
    panel = artist.translate.panel
    assert [entry.word for entry in panel.word.entries if entry.model == "box-ring"] == ["box", "ring"]
    panel.word.entered.emit("ring (box-ring)")
    artist.draw(doodles("box")[0][0] + 400)
    artist.wait(panel.apply.isEnabled)
    panel.apply.click()
    artist.wait()
    assert len(artist.layer_names) == 2 and artist.marks


def test_a_run_pauses_and_outlives_its_window(launch, lines, rough, monkeypatch):
    artist = launch()
    set_up(artist, "cleanup", lines, None, 60).train.click()
    picker, progress = artist.clean.panel.choices["model"], artist.train.panel.progress
    artist.watch(lambda: "my style" in offered(picker))
    artist.editor.opening.open(rough)
    artist.watch(lambda: "Ink" in artist.layer_names)
    assert artist.train.training.queue.is_busy and launch().train.training.plan is None

    progress.pause.click()
    artist.wait()
    assert progress.pause.text() == "Resume"
    folder = artist.train.training.plan.folder
    steps = read_card(folder / "model.safetensors").training["steps"]
    artist.window.close()
    artist.wait(lambda: not artist.window.isVisible())

    artist = launch()
    progress = artist.train.panel.progress
    assert "paused" in progress.stage.text() and progress.plot and len(progress.preview.images) == 4
    progress.pause.click()
    artist.watch(lambda: steps_of("my style") > steps)
    monkeypatch.setattr(f"{type(progress).__module__}.ask", lambda *_: None)
    progress.stop.click()
    assert not artist.train.training.is_ending
    monkeypatch.setattr(f"{type(progress).__module__}.ask", lambda *_: "Delete")
    progress.stop.click()
    artist.wait()
    assert not folder.exists() and "my style" in installed_models()


def test_corrections_are_learnt_from_and_a_finished_model_goes_on(launch, lines, rough):
    artist = launch(rough)
    for _ in range(2):  # the second takes the place of the first
        artist.do("learn")
        artist.wait()
    setup = set_up(artist, "cleanup", None, None, 0.005)
    assert setup.summary.text().startswith("1 clean drawing, 1 rough, 1 pair.")
    setup.train.click()
    artist.wait()
    artist.train.panel.progress.stop.click()
    artist.wait()

    setup.recipe.setCurrentIndex(offered(setup.recipe).index("Continue “my style”"))
    set_up(artist, "cleanup", lines, None, 0.005).train.click()
    artist.wait()
    card = read_card(installed_models()["my style 2"])
    assert card.data.startswith("4 clean drawings") and "1 real pairs" in card.data and "'my style'" in card.command


def test_folders_that_cannot_serve_say_why(artist, lines, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "holds no drawings" in set_up(artist, "cleanup", tmp_path / "empty", None, 1).summary.text()
    setup = set_up(artist, "translate", lines, tmp_path / "roughs", 1)
    assert "10 are needed" in setup.summary.text() and not setup.train.isEnabled()
    setup = set_up(artist, "cleanup", lines, None, 1)
    for name, complaint in (("ink", "already"), ("../up", "cannot name")):
        setup.name.setText(name)
        setup.train.click()
        assert complaint in artist.warning and artist.train.training.plan is None


def test_the_manager_exports_imports_renames_and_deletes(artist, choose, monkeypatch, tmp_path):
    artist.do("models")
    manager, picker = artist.train.models, artist.clean.panel.choices["model"]

    def press(control):
        control.click()
        artist.wait()

    manager.names.setCurrentRow(list(installed_models()).index("ink"))
    assert "Credits" in manager.card.toPlainText() and not manager.delete.isEnabled()
    choose(tmp_path / "ink.safetensors")
    press(manager.export)
    press(manager.bring)
    assert manager.chosen == "ink 2"
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("<b>mine", True))
    press(manager.rename)
    assert "cannot name" in manager.message.text()
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("mine", True))
    press(manager.rename)
    assert offered(picker) == ["ink", "mine"]
    monkeypatch.setattr(models, "ask", lambda *_: "Delete")
    press(manager.delete)
    assert offered(picker) == ["ink"]

    (tmp_path / "ink.safetensors").write_bytes(installed_models()["ink"].read_bytes()[:-9])
    press(manager.bring)
    assert "is damaged" in manager.message.text() and offered(picker) == ["ink"]
