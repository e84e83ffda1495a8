"""Adds the Layer menu and the Layers panel."""

from functools import partial

from sketchdesk.editor import layers
from sketchdesk.ui.features.layers.panel import LayersPanel
from sketchdesk.ui.workbench import Action, Workbench


class Layers:
    def __init__(self, bench: Workbench) -> None:
        session = bench.session
        # fmt: off
        bench.add_section(
            "Layer",
            Action("new_layer", "&New Layer", partial(layers.add, session), "Ctrl+Shift+N", "plus"),
            Action("rename_layer", "&Rename Layer", lambda: self.panel.rename(), "F2", enabled=lambda: session.layer),
            Action("raise_layer", "Move Layer &Up", partial(layers.move, session, 1), "Ctrl+PgUp", "arrow-up",
                   enabled=partial(layers.can_move, session, 1)),
            Action("lower_layer", "Move Layer &Down", partial(layers.move, session, -1), "Ctrl+PgDown", "arrow-down",
                   enabled=partial(layers.can_move, session, -1)),
            Action("delete_layer", "D&elete Layer", partial(layers.delete, session), "", "delete-outline",
                   enabled=lambda: session.layer),
        )
        # fmt: on
        self.panel: LayersPanel = LayersPanel(session, bench.actions)
        self.panel.list.itemDelegate().closeEditor.connect(lambda: bench.canvas.setFocus())
        bench.docks["Layers"] = self.panel
        bench.theme_changed.connect(partial(self.panel.refresh, force=True))
