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
from sketchdesk.editor.cleaning import Cleaning
from sketchdesk.editor.session import Session
from sketchdesk.errors import SketchDeskError
from sketchdesk.models.registry import models_for
from sketchdesk.ui.widgets.controls import Choice, Slider, action_button, button, note, row, small_button, tick_box


class CleanPanel(QWidget):
    def __init__(self, session: Session, cleaning: Cleaning, actions: Mapping[str, QAction], left_out: QWidget) -> None:
        super().__init__()
        self._session, self._cleaning = session, cleaning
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
        self.colours = tick_box("Keep colours", "Ink each line in the colour of its pen or pencil")
        self.automatic_width = tick_box("Auto", "Follow the width of the rough's own lines")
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
        fields["line_width"] = row(self.sliders["line_width"], self.automatic_width)
        labels = ("Simplify", "Line width", "Weight", "Drop specks", "Close gaps", "Blue pencil", "Model")
        for label, name in zip(
            labels, ("simplify", "line_width", "weight", "specks", "gaps", "underdrawing", "model"), strict=True
        ):
            form.addRow(label, fields[name])
        form.addRow(row(self.hatching, None, presets))
        form.addRow(self.colours)
        form.addRow(left_out)
        form.addRow(note("Brush over the ink to correct it:"))
        form.addRow(row(*brushes))

        for name, slider in self.sliders.items():
            slider.moved.connect(lambda value, name=name, slider=slider: self._set(name, value, slider.gesture))
        for name, choice in self.choices.items():
            choice.currentIndexChanged.connect(lambda _, name=name, choice=choice: self._set(name, choice.value, None))
        self.hatching.clicked.connect(lambda checked: self._set("hatching", checked, None))
        self.colours.clicked.connect(lambda checked: self._set("colours", checked, None))
        self.automatic_width.clicked.connect(self._set_automatic_width)
        self.presets.aboutToShow.connect(self._list_presets)
        session.changed.connect(self._show_options)
        self.list_models()

    def list_models(self) -> None:
        self.choices["model"].offer({name: name for name in models_for("cleanup")})
        self._show_options()

    def _set(self, name: str, value: Any, gesture: object) -> None:
        self._cleaning.set_options(replace(self._cleaning.options, **{name: value}), gesture)

    def _set_automatic_width(self, is_automatic: bool) -> None:
        self._set("line_width", None if is_automatic else max(round(self._cleaning.automatic_width, 1), 0.1), None)

    def _show_options(self) -> None:
        options = self._cleaning.options
        self.sliders["line_width"].show_in(*self._session.width_unit)
        for name, slider in self.sliders.items():
            slider.value = self._cleaning.automatic_width if getattr(options, name) is None else getattr(options, name)
        if self.choices["model"].findData(options.model) < 0:
            self.choices["model"].addItem(options.model, options.model)
        for name, choice in self.choices.items():
            choice.value = getattr(options, name)
        self.automatic_width.setChecked(options.line_width is None)
        self.hatching.setChecked(options.hatching)
        self.colours.setChecked(options.colours)
        selection = self._session.selection
        is_part = selection.area is not None or (selection.marks and not self._cleaning.record)
        layers = len(self._session.layers)
        self.clean.setText("Clean Selection" if is_part else f"Clean {layers} Layers" if layers > 1 else "Clean")
        self.setEnabled(self._session.has_page)

    def _list_presets(self) -> None:
        self.presets.clear()
        try:
            saved = saved_presets()
        except SketchDeskError as error:
            saved = {}
            self._session.warn(str(error))
        for name, options in {"Defaults": CleanOptions(), **saved}.items():
            self.presets.addAction(name.replace("&", "&&"), partial(self._use, options))
        self.presets.addSeparator()
        self.presets.addAction("Save These Options…", self._save)
        if saved:
            deleting = self.presets.addMenu("Delete")
            for name in saved:
                deleting.addAction(name.replace("&", "&&"), partial(self._store, name, None))

    def _use(self, options: CleanOptions) -> None:
        self._cleaning.set_options(options)

    def _save(self) -> None:
        name, accepted = QInputDialog.getText(self, "Save Preset", "Name:")
        if accepted and name.strip():
            self._store(name.strip(), self._cleaning.options)

    def _store(self, name: str, options: CleanOptions | None) -> None:
        try:
            save_preset(name, options)
        except SketchDeskError as error:
            self._session.warn(str(error))
