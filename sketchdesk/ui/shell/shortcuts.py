"""Lists every command with its keys, and lets them be changed."""

from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QKeySequenceEdit,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
)

from sketchdesk.ui.widgets.controls import button, note, row
from sketchdesk.ui.workbench import Action, MenuName, Workbench

NAME = Qt.ItemDataRole.UserRole
FOR_THE_VIEW = ("Space", "Left", "Right", "Up", "Down")  # the canvas takes these itself
ADVICE = "Choose a command, and press its new keys. Space and the arrows always move the view."


class ShortcutsDialog(QDialog):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.window)
        self.setWindowTitle("Keyboard Shortcuts")
        self.resize(560, 600)
        self._bench = bench
        self.search = QLineEdit(placeholderText="Search by command or key", clearButtonEnabled=True)
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setHeaderLabels(["Menu", "Command", "Keys"])
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.keys = QKeySequenceEdit(maximumSequenceLength=1)
        self.remark = note(ADVICE)
        self.rows: dict[str, QTreeWidgetItem] = {}
        for menu, entries in sorted(bench.sections, key=lambda section: get_args(MenuName).index(section[0])):
            for name in (entry.name for entry in entries if menu and isinstance(entry, Action)):
                self.rows[name] = QTreeWidgetItem(self.list, [menu, bench.entries[name].plain_text])
                self.rows[name].setData(0, NAME, name)

        layout = QVBoxLayout(self)
        remove, reset = button("Remove", lambda: self.assign(QKeySequence())), button("Reset All", self.reset)
        for widget in (
            self.search,
            self.list,
            self.remark,
            row(self.keys, remove, reset, button("Close", self.accept)),
        ):
            layout.addWidget(widget)
        self.search.textChanged.connect(self._refresh)
        self.list.itemClicked.connect(lambda: self.keys.setFocus())
        self.list.itemActivated.connect(lambda: self.keys.setFocus())
        self.keys.editingFinished.connect(self._keys_pressed)
        self._refresh()

    def assign(self, keys: QKeySequence) -> None:
        """To the chosen command. Another that had those keys loses them."""
        bench, item = self._bench, self.list.currentItem()
        if not item or keys.toString() in FOR_THE_VIEW:
            self.remark.setText(ADVICE)
            return
        name = item.data(0, NAME)
        losers = [other for other, action in bench.actions.items() if other != name and keys in action.shortcuts()]
        bench.set_keys(name, [] if keys.isEmpty() else [keys])
        taken = " and ".join(bench.entries[other].plain_text for other in losers)
        shown = keys.toString(QKeySequence.SequenceFormat.NativeText)
        self.remark.setText(f"{shown} was taken from {taken}." if losers else ADVICE)
        self._refresh()

    def reset(self) -> None:
        self._bench.session.settings.shortcuts = []
        self._bench.bind_keys()
        self.remark.setText(ADVICE)
        self._refresh()

    def _keys_pressed(self) -> None:
        if not (keys := self.keys.keySequence()).isEmpty():
            self.keys.clear()
            self.assign(keys)
            self.list.setFocus()

    def _refresh(self) -> None:
        for name, item in self.rows.items():
            keys = self._bench.actions[name].shortcuts()
            item.setText(2, ",  ".join(each.toString(QKeySequence.SequenceFormat.NativeText) for each in keys))
            item.setHidden(self.search.text().casefold() not in " ".join(map(item.text, range(3))).casefold())
