"""The Layers panel."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from sketchdesk.ui.desk import Desk
from sketchdesk.ui.theme import icon
from sketchdesk.ui.widgets import Slider, action_button, row

ICONS = {"scan": "image-outline", "pen": "draw", "ink": "fountain-pen-tip"}
ID = Qt.ItemDataRole.UserRole


class LayersPanel(QWidget):
    def __init__(self, desk: Desk, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._desk = desk
        self._shown: object = None
        self.list = QListWidget()
        self.list.setToolTip("Tick to show, drag to reorder, double-click to rename")
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.setMinimumHeight(60)
        self.opacity = Slider("Opacity")
        layout = QVBoxLayout(self)
        layout.addWidget(self.list)
        layout.addWidget(
            row(
                *(action_button(actions[name]) for name in ("new_layer", "raise_layer", "lower_layer", "delete_layer")),
                self.opacity,
            )
        )

        self.list.currentItemChanged.connect(lambda item: desk.activate(item.data(ID)) if item else None)
        self.list.itemChanged.connect(self._item_edited)
        self.list.model().rowsMoved.connect(self._reordered)
        self.opacity.moved.connect(self._set_opacity)
        desk.changed.connect(self.refresh)
        self.refresh()

    def rename(self) -> None:
        self.list.editItem(self.list.currentItem())

    def refresh(self, force: bool = False) -> None:
        layers, active = self._desk.document.layers[::-1], self._desk.layer
        shown = [(layer.id, layer.name, layer.visible, layer.kind) for layer in layers]
        with QSignalBlocker(self.list):
            if shown != self._shown or force:
                self._shown = shown
                # Items are reused, since this may be running inside a signal from one of them.
                while self.list.count() > len(layers):
                    self.list.takeItem(self.list.count() - 1)
                for index, layer in enumerate(layers):
                    item = self.list.item(index) or QListWidgetItem(self.list)
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                    item.setData(ID, layer.id)
                    item.setText(layer.name)
                    item.setIcon(icon(ICONS[layer.kind]))
                    item.setCheckState(Qt.CheckState.Checked if layer.visible else Qt.CheckState.Unchecked)
            self.list.setCurrentRow(layers.index(active) if active else -1)
        self.opacity.value = active.opacity if active else 1
        self.opacity.setEnabled(active is not None)

    def _item_edited(self, item: QListWidgetItem) -> None:
        if layer := self._desk.document.find(item.data(ID)):
            name, visible = item.text().strip() or layer.name, item.checkState() == Qt.CheckState.Checked
            if (name, visible) != (layer.name, layer.visible):
                label = "Rename Layer" if name != layer.name else "Show Layer" if visible else "Hide Layer"
                self._desk.edit(self._desk.document.with_layer(replace(layer, name=name, visible=visible)), label)
            self.refresh(force=True)

    def _reordered(self) -> None:
        order = [self.list.item(index).data(ID) for index in range(self.list.count())]
        layers = sorted(self._desk.document.layers, key=lambda layer: -order.index(layer.id))
        self._desk.edit(replace(self._desk.document, layers=tuple(layers)), "Move Layer")

    def _set_opacity(self, opacity: float) -> None:
        if layer := self._desk.layer:
            self._desk.edit(
                self._desk.document.with_layer(replace(layer, opacity=opacity)),
                "Change Opacity",
                (self.opacity.gesture, layer.id),
            )
