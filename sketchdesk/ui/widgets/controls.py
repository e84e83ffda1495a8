"""Small controls that the panels and dialogs share."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QToolButton,
    QWidget,
)

STEPS = 100


def note(text: str = "", wrap: bool = True) -> QLabel:
    """Always plain text, since it may hold a name that the user chose."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("quiet", True)
    return label


def hint(text: str) -> QLabel:
    """A line of advice in the top bar."""
    label = note(text, wrap=False)
    label.setIndent(8)
    return label


def leave_keys_to_canvas(holder: QWidget) -> None:
    """Stops a click on the controls in `holder` from taking the keyboard, unless they take text. Tab still does."""
    for widget in holder.findChildren(QWidget):
        takes_text = isinstance(widget, QLineEdit | QAbstractSpinBox)
        is_clickable = widget.focusPolicy() & Qt.FocusPolicy.ClickFocus and widget.window() is holder.window()
        if is_clickable and not takes_text and not (isinstance(widget, QComboBox) and widget.isEditable()):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def button(text: str, clicked: Callable[[], object], primary: bool = False) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setProperty("primary", primary)
    made.clicked.connect(lambda: clicked())
    return made


def small_button(tip: str, text: str = "", checkable: bool = False) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setToolTip(tip)
    made.setCheckable(checkable)
    return made


def tick_box(text: str, tip: str, checked: bool = False) -> QCheckBox:
    made = QCheckBox(text)
    made.setToolTip(tip)
    made.setChecked(checked)
    return made


def action_button(action: QAction, style: Qt.ToolButtonStyle = Qt.ToolButtonStyle.ToolButtonIconOnly) -> QToolButton:
    made = QToolButton(toolButtonStyle=style)
    made.setDefaultAction(action)
    return made


def row(*widgets: QWidget | None) -> QWidget:
    """None is a stretch."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget) if widget else layout.addStretch()
    return holder


class Choice(QComboBox):
    """Shows labels and answers with their keys. Setting its value emits nothing."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumContentsLength(8)
        self.offer(labels)

    def offer(self, labels: Mapping[str, str]) -> None:
        before = self.value
        with QSignalBlocker(self):
            self.clear()
            for key, label in labels.items():
                self.addItem(label, key)
        self.value = before

    @property
    def value(self) -> str:
        return str(self.currentData() or "")

    @value.setter
    def value(self, key: str) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(max(self.findData(key), 0))


class _NumberField(QLineEdit):
    """Looks like a label until it is clicked. Enter and Esc give the keyboard back."""

    def __init__(self) -> None:
        super().__init__(frame=False, alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setObjectName("number")

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)  # after the click, which would deselect

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # or the window's shortcut would have it
            if event.type() == QEvent.Type.KeyPress:
                self.setModified(self.isModified() and event.key() != Qt.Key.Key_Escape)
                self.editingFinished.emit()
                self.clearFocus()
            return True
        return super().event(event)


class Slider(QWidget):
    """A slider and its value, which can be typed. Setting its value emits nothing.

    A range that starts above 0 is of pixels, and is logarithmic. One that starts at 0 is shown as a percentage.
    """

    moved = Signal(float)

    def __init__(self, tip: str, low: float = 0, high: float = 1) -> None:
        super().__init__(toolTip=tip)
        self.gesture = object()  # stays the same during one drag
        self._low, self._high = low, high
        self._unit, self._per_value = ("px", 1.0) if low else ("%", 100.0)
        self.bar = QSlider(Qt.Orientation.Horizontal)
        self.bar.setMaximum(STEPS)
        self.field = _NumberField()
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("8.88 mm" if low else "100%") + 8)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.bar)
        layout.addWidget(self.field)
        self.bar.sliderPressed.connect(self._begin_gesture)
        self.bar.valueChanged.connect(self._moved)
        self.field.editingFinished.connect(self._typed)
        self.value = low

    @property
    def value(self) -> float:
        return self._value

    @value.setter
    def value(self, value: float) -> None:
        self._value = value
        if value != self._value_at(self.bar.value()):  # neighbouring steps can have one value
            inside = min(max(value, self._low), self._high)
            share = math.log(inside / self._low, self._high / self._low) if self._low else inside / self._high
            with QSignalBlocker(self.bar):
                self.bar.setValue(round(STEPS * share))
        shown = value * self._per_value
        decimals = 1 + (shown < 10) if self._unit == "mm" else int(shown < 100)
        text = f"{shown:.{decimals}f} {self._unit}" if self._low else f"{value:.0%}"
        if text != self.field.text() and not self.field.isModified():
            self.field.setText(text)

    def show_in(self, unit: str, per_pixel: float) -> None:
        """Only what is shown and typed changes. The value stays in pixels."""
        self._unit, self._per_value = unit, per_pixel
        self.value = self._value

    def _typed(self) -> None:
        """Anything but a number, with or without the unit, leaves the value as it was."""
        typed = re.fullmatch(rf"\s*(\d+[.,]?\d*|[.,]\d+)\s*({self._unit})?\s*", self.field.text(), re.IGNORECASE)
        is_new = self.field.isModified()
        self.field.setModified(False)
        if not typed or not is_new:
            self.value = self._value
            return
        self._begin_gesture()
        self.value = min(max(float(typed[1].replace(",", ".")) / self._per_value, self._low), self._high)
        self.moved.emit(self.value)
        self._begin_gesture()

    def _value_at(self, step: int) -> float:
        """Rounded as it is shown."""
        if not self._low:
            return self._high * step / STEPS
        value = self._low * math.pow(self._high / self._low, step / STEPS)
        return round(value, int(value < 100))

    def _begin_gesture(self) -> None:
        self.gesture = object()

    def _moved(self, step: int) -> None:
        self.value = self._value_at(step)
        self.moved.emit(self.value)


def bound_to(settings: object, name: str, slider: Slider) -> Slider:
    """The slider, sized for the top bar, showing and setting one attribute of `settings`."""
    slider.value = getattr(settings, name)
    slider.setMaximumWidth(150)
    slider.moved.connect(partial(setattr, settings, name))
    return slider


def bound_box(settings: object, name: str, text: str, tip: str) -> QCheckBox:
    box = tick_box(text, tip, getattr(settings, name))
    box.toggled.connect(partial(setattr, settings, name))
    return box


def labelled(controls: Mapping[str, QWidget]) -> list[QWidget]:
    return [widget for text, control in controls.items() for widget in (QLabel(text, indent=8), control)]


class Log(QPlainTextEdit):
    """Hidden while it is empty."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, maximumBlockCount=1000)
        self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 12)
        self.hide()

    def reset_to(self, lines: Sequence[str]) -> None:
        self.setPlainText("\n".join(lines[: self.maximumBlockCount()]))
        self.setVisible(bool(lines))

    def add(self, line: str) -> None:
        self.appendPlainText(line)
        self.show()


class FolderField(QWidget):
    changed = Signal()

    def __init__(self, hint: str) -> None:
        super().__init__()
        self.text = QLineEdit(placeholderText=hint)
        browse = small_button("Choose a folder", "…")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.text)
        layout.addWidget(browse)
        browse.clicked.connect(self._browse)
        self.text.textChanged.connect(self.changed)

    @property
    def path(self) -> Path | None:
        return Path(self.text.text()).expanduser() if self.text.text().strip() else None

    @path.setter
    def path(self, path: Path | None) -> None:
        self.text.setText(str(path or ""))

    def _browse(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, self.text.placeholderText(), self.text.text()):
            self.path = Path(chosen)
