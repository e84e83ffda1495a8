"""Light and dark looks, and icons that follow them."""

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

ACCENT = "#2f6fed"
THEMES = {"system": "Follow the &System", "light": "Li&ght", "dark": "&Dark"}

Role = QPalette.ColorRole
COLOURS = {  # light, dark
    (Role.Window, Role.AlternateBase): ("#f4f4f2", "#2b2d31"),
    (Role.Base, Role.ToolTipBase, Role.Light): ("#ffffff", "#1f2023"),
    (Role.Button,): ("#fbfbfa", "#3a3d43"),
    (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText): ("#24262b", "#e6e7ea"),
    (Role.PlaceholderText,): ("#6b6f78", "#a0a4ad"),
    (Role.Mid, Role.Midlight): ("#d3d4d6", "#484b52"),
    (Role.Dark,): ("#c9cacd", "#17181a"),  # around the page
    (Role.Highlight, Role.Accent): (ACCENT, ACCENT),
    (Role.Link,): (ACCENT, "#8ab1ff"),
    (Role.HighlightedText,): ("#ffffff", "#ffffff"),
}
STYLE = """
QToolBar { border: none; spacing: 2px; padding: 3px; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 3px; }
QToolButton:hover { background: palette(mid); }
QToolButton:checked { background: rgba(47, 111, 237, 55); border-color: palette(highlight); }
QPushButton[primary="true"] {
    background: palette(highlight); color: white; border: none; border-radius: 5px; padding: 7px 14px; font-weight: 600;
}
QPushButton[primary="true"]:hover { background: #4a83f0; }
QPushButton[primary="true"]:disabled { background: palette(mid); color: palette(placeholder-text); }
QLabel[quiet="true"] { color: palette(placeholder-text); }
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {
    width: 12px; height: 12px; background: palette(base); border: 1px solid palette(placeholder-text);
}
QCheckBox::indicator:unchecked:disabled { border-color: palette(mid); }
#number { background: transparent; border: 1px solid transparent; border-radius: 3px; }
#number:hover, #number:focus { background: palette(base); border-color: palette(mid); }
QStatusBar::item { border: none; }
#banner { background: #fff1c2; }
#banner QLabel { color: #3d3000; }
"""


def apply_theme(name: str) -> None:
    is_dark = name == "dark" or (name == "system" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    palette = QPalette()
    for roles, colours in COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[is_dark]))
    for role in (Role.WindowText, Role.Text, Role.ButtonText, Role.Highlight, Role.Accent):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#74777e" if is_dark else "#a6a8ad"))
    if QApplication.style().objectName() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)


def icon(name: str) -> QIcon:
    """One of the Material Design icons, in the colours of the current theme."""
    palette = QApplication.palette()
    disabled = palette.color(QPalette.ColorGroup.Disabled, Role.Text)
    made: QIcon = qtawesome.icon(
        f"mdi6.{name}", color=palette.color(Role.Text), color_disabled=disabled, color_selected="white"
    )
    return made
