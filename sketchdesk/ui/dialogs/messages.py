"""Questions for the user."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QMessageBox, QWidget


def ask(parent: QWidget, question: str, buttons: QMessageBox.StandardButton) -> QMessageBox.StandardButton:
    box = QMessageBox(QMessageBox.Icon.Question, "SketchDesk", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)  # it may hold a file's name
    answer = QMessageBox.StandardButton(box.exec())
    box.deleteLater()
    return answer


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
