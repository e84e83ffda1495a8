"""The Layers panel."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from sketchdesk.editor import layers as layer_edits
from sketchdesk.editor.session import Session
from sketchdesk.ui.widgets.controls import Slider, action_button, row
from sketchdesk.ui.widgets.theme import icon

ICONS = {"picture": "image-outline", "pen": "draw", "ink": "fountain-pen-tip", "colour": "palette-outline"}
ID = Qt.ItemDataRole.UserRole


class LayersPanel(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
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

        self.list.currentItemChanged.connect(lambda item: session.activate(item.data(ID)) if item else None)
        self.list.itemChanged.connect(self._item_edited)
        self.list.model().rowsMoved.connect(self._reordered)
        self.opacity.moved.connect(self._set_opacity)
        session.changed.connect(self.refresh)
        self.refresh()

    def rename(self) -> None:
        self.list.editItem(self.list.currentItem())

    def refresh(self, force: bool = False) -> None:
        layers, active = self._session.document.layers[::-1], self._session.layer
        shown = [(layer.id, layer.name, layer.visible, layer.kind, layer.draft) for layer in layers]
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
                    font = item.font()
                    font.setItalic(layer.draft)
                    item.setFont(font)
                    item.setToolTip("A draft: it is shown, but not exported" if layer.draft else "")
                    item.setCheckState(Qt.CheckState.Checked if layer.visible else Qt.CheckState.Unchecked)
            self.list.setCurrentRow(layers.index(active) if active else -1)
        self.opacity.value = active.opacity if active else 1
        self.opacity.setEnabled(active is not None)

    def _item_edited(self, item: QListWidgetItem) -> None:
        if layer := self._session.document.find(item.data(ID)):
            name, visible = item.text().strip() or layer.name, item.checkState() == Qt.CheckState.Checked
            if name != layer.name:
                layer_edits.rename(self._session, layer, name)
            elif visible != layer.visible:
                layer_edits.set_visible(self._session, layer, visible)
            self.refresh(force=True)

    def _reordered(self) -> None:
        layer_edits.reorder(self._session, [self.list.item(row).data(ID) for row in reversed(range(self.list.count()))])

    def _set_opacity(self, opacity: float) -> None:
        if layer := self._session.layer:
            layer_edits.set_opacity(self._session, layer, opacity, self.opacity.gesture)
