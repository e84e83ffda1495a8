"""Questions for the user."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QMessageBox, QWidget

from sketchdesk.formats.names import PICTURE_SUFFIXES

READABLE = f"Scans and drawings ({' '.join(f'*{suffix}' for suffix in PICTURE_SUFFIXES)});;All files (*)"
DESTRUCTIVE = ("Discard", "Replace", "Delete", "Stop and Quit")


def ask(parent: QWidget, question: str, answers: Sequence[str]) -> str | None:
    """None for Cancel. Enter never gives an answer that destroys anything."""
    box = QMessageBox(QMessageBox.Icon.Question, "SketchDesk", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)  # it may hold a file's name
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    for answer in answers:
        if answer in DESTRUCTIVE:
            box.addButton(answer, QMessageBox.ButtonRole.DestructiveRole).setObjectName(answer)
        else:
            box.setDefaultButton(safe := box.addButton(answer, QMessageBox.ButtonRole.AcceptRole))
            safe.setObjectName(answer)
    box.exec()
    box.deleteLater()
    return clicked.objectName() or None if (clicked := box.clickedButton()) else None


def form_dialog(parent: QWidget, title: str) -> tuple[QDialog, QFormLayout]:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(360)
    return dialog, QFormLayout(dialog)


def accepted(dialog: QDialog, form: QFormLayout, verb: str) -> bool:
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    answer = dialog.exec()
    dialog.deleteLater()
    return answer == QDialog.DialogCode.Accepted
