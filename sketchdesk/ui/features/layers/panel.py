"""The Layers panel."""

from collections.abc import Mapping

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QMenu, QVBoxLayout, QWidget

from sketchdesk.editor import layers as layer_edits
from sketchdesk.editor.session import Session
from sketchdesk.ui.widgets.controls import Slider, action_button, row
from sketchdesk.ui.widgets.theme import icon

ICONS = {"picture": "image-outline", "pen": "draw", "ink": "fountain-pen-tip", "colour": "palette-outline"}
BUTTONS = "new_layer", "raise_layer", "lower_layer", "lock_layer", "delete_layer"
MENU = (
    ("new_layer", "new_colour_layer", "duplicate_layer", "merge_layers", "rename_layer", "transform_layer"),
    ("lock_layer", "draft_layer"),
    ("delete_layer",),
)
ID = Qt.ItemDataRole.UserRole


class LayersPanel(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self.list = QListWidget()
        self.list.setToolTip("Tick to show, drag to reorder, double-click to rename, Ctrl+click to choose several")
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.setMinimumHeight(60)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.menu = QMenu(self)
        for names in MENU:
            self.menu.addSeparator()
            self.menu.addActions([actions[name] for name in names])
        self.opacity = Slider("Opacity")
        layout = QVBoxLayout(self)
        layout.addWidget(self.list)
        layout.addWidget(
            row(
                *(action_button(actions[name]) for name in BUTTONS),
                self.opacity,
            )
        )

        self.list.itemSelectionChanged.connect(self._chosen)
        self.list.customContextMenuRequested.connect(lambda at: self.menu.popup(self.list.viewport().mapToGlobal(at)))
        self.list.itemChanged.connect(self._item_edited)
        self.list.model().rowsMoved.connect(self._reordered)
        self.opacity.moved.connect(self._set_opacity)
        session.changed.connect(self.refresh)
        self.refresh()

    def rename(self) -> None:
        self.list.editItem(self.list.currentItem())

    def refresh(self, force: bool = False) -> None:
        layers, active = self._session.document.layers[::-1], self._session.layer
        shown = [(layer.id, layer.name, layer.visible, layer.kind, layer.draft, layer.locked) for layer in layers]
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
                    item.setIcon(icon("lock" if layer.locked else ICONS[layer.kind]))
                    font = item.font()
                    font.setItalic(layer.draft)
                    item.setFont(font)
                    item.setToolTip("A draft: it is shown, but not exported" if layer.draft else "")
                    item.setCheckState(Qt.CheckState.Checked if layer.visible else Qt.CheckState.Unchecked)
            chosen = self._session.layers
            if self._chosen_ids() != {layer.id for layer in chosen} or self.list.currentRow() != (
                layers.index(active) if active else -1
            ):
                self.list.setCurrentRow(
                    layers.index(active) if active else -1, QItemSelectionModel.SelectionFlag.NoUpdate
                )
                for index, layer in enumerate(layers):
                    self.list.item(index).setSelected(layer in chosen)
        self.opacity.value = active.opacity if active else 1
        self.opacity.setEnabled(active is not None)

    def _chosen_ids(self) -> set[str]:
        return {item.data(ID) for item in self.list.selectedItems()}

    def _chosen(self) -> None:
        if not (items := self.list.selectedItems()):
            self.refresh()  # one is always active
            return
        active = self.list.currentItem() if self.list.currentItem() in items else items[0]
        self._session.activate(active.data(ID), self._chosen_ids())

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
