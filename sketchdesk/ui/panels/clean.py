"""The Clean panel."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFormLayout, QInputDialog, QMenu, QSizePolicy, QToolButton, QWidget

from sketchdesk.cleanup.options import CleanOptions
from sketchdesk.cleanup.presets import save_preset, saved_presets
from sketchdesk.errors import SketchDeskError
from sketchdesk.models.registry import models_for
from sketchdesk.ui.cleaning import Cleaner
from sketchdesk.ui.desk import Desk
from sketchdesk.ui.widgets import Choice, Slider, action_button, button, note, row, small_button, tick_box


class CleanPanel(QWidget):
    def __init__(self, desk: Desk, cleaner: Cleaner, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._desk, self._cleaner = desk, cleaner
        self.sliders = {
            "simplify": Slider("From keeping every line to keeping only the main ones"),
            "line_width": Slider("The width of a usual line", 0.5, 50),
            "specks": Slider("How large a loose mark is dropped"),
            "gaps": Slider("How wide a break in a line is closed"),
        }
        self.choices = {
            "model": Choice({}),
            "weight": Choice({"natural": "Natural", "uniform": "Uniform"}),
            "underdrawing": Choice({"keep": "Ink it too", "drop": "Drop it", "layer": "On its own layer"}),
        }
        self.choices["weight"].setToolTip("Natural lines swell where you pressed, and taper at their ends")
        self.choices["underdrawing"].setToolTip("Blue or red pencil beneath graphite")
        self.hatching = tick_box("Keep hatching", "Ink shading strokes and construction lines too")
        self.clean = button("Clean", actions["clean"].trigger, primary=True)
        self.clean.setToolTip(actions["clean"].toolTip())
        self.presets = QMenu(self)
        presets = small_button("Saved options", "Presets")
        presets.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        presets.setStyleSheet("padding-right: 12px")
        presets.setMenu(self.presets)
        brushes = [
            action_button(actions[name], Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            for name in ("keep", "remove", "connect")
        ]
        compare = action_button(actions["compare"], Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for stretchy in (*brushes, self.clean):
            stretchy.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

        form = QFormLayout(self)
        form.addRow(row(self.clean, compare))
        fields: dict[str, QWidget] = {**self.sliders, **self.choices}
        labels = ("Simplify", "Line width", "Weight", "Drop specks", "Close gaps", "Blue pencil", "Model")
        for label, name in zip(
            labels, ("simplify", "line_width", "weight", "specks", "gaps", "underdrawing", "model"), strict=True
        ):
            form.addRow(label, fields[name])
        form.addRow(row(self.hatching, None, presets))
        form.addRow(note("Brush over the ink to correct it:"))
        form.addRow(row(*brushes))

        for name, slider in self.sliders.items():
            slider.moved.connect(lambda value, name=name, slider=slider: self._set(name, value, slider.gesture))
        for name, choice in self.choices.items():
            choice.currentIndexChanged.connect(
                lambda _, name=name, choice=choice: self._set(name, choice.value, object())
            )
        self.hatching.clicked.connect(lambda checked: self._set("hatching", checked, object()))
        self.presets.aboutToShow.connect(self._list_presets)
        desk.changed.connect(self._show_options)
        self.list_models()

    def list_models(self) -> None:
        self.choices["model"].offer({name: name for name in models_for("cleanup")})
        self._show_options()

    def _set(self, name: str, value: Any, gesture: object) -> None:
        self._cleaner.clean(replace(self._cleaner.options, **{name: value}), gesture)

    def _show_options(self) -> None:
        options = self._cleaner.options
        for name, slider in self.sliders.items():
            slider.value = self._cleaner.usual_width if getattr(options, name) is None else getattr(options, name)
        if self.choices["model"].findData(options.model) < 0:
            self.choices["model"].addItem(options.model, options.model)
        for name, choice in self.choices.items():
            choice.value = getattr(options, name)
        self.hatching.setChecked(options.hatching)
        self.clean.setText("Clean" if self._desk.selection.area is None else "Clean Selection")
        self.setEnabled(self._desk.has_page)

    def _list_presets(self) -> None:
        self.presets.clear()
        try:
            saved = saved_presets()
        except SketchDeskError as error:
            saved = {}
            self._desk.warned.emit(str(error))
        for name, options in {"Defaults": CleanOptions(), **saved}.items():
            self.presets.addAction(name.replace("&", "&&"), partial(self._use, options))
        self.presets.addSeparator()
        self.presets.addAction("Save These Options…", self._save)
        if saved:
            deleting = self.presets.addMenu("Delete")
            for name in saved:
                deleting.addAction(name.replace("&", "&&"), partial(self._store, name, None))

    def _use(self, options: CleanOptions) -> None:
        self._cleaner.clean(options, object())
        self._show_options()

    def _save(self) -> None:
        name, accepted = QInputDialog.getText(self, "Save Preset", "Name:")
        if accepted and name.strip():
            self._store(name.strip(), self._cleaner.options)

    def _store(self, name: str, options: CleanOptions | None) -> None:
        try:
            save_preset(name, options)
        except SketchDeskError as error:
            self._desk.warned.emit(str(error))
