"""Adds the Layer menu and the Layers panel."""

from functools import partial

from sketchdesk.editor import layers
from sketchdesk.ui.features.layers.panel import LayersPanel
from sketchdesk.ui.workbench import Action, Workbench


class Layers:
    def __init__(self, bench: Workbench) -> None:
        session = bench.session

        def is_locked() -> bool:
            return bool(session.layer) and all(layer.locked for layer in session.layers)

        def is_draft() -> bool:
            return bool(session.layer) and all(layer.draft for layer in session.layers)

        def name_merge() -> None:
            bench.actions["merge_layers"].setText("&Merge Layers" if len(session.layers) > 1 else "&Merge Down")

        # fmt: off
        bench.add_section(
            "Layer",
            Action("new_layer", "&New Layer", partial(layers.add, session), "Ctrl+Shift+N", "plus"),
            Action("new_colour_layer", "New &Colour Layer", partial(layers.add_colour, session)),
            Action("duplicate_layer", "Du&plicate Layer", partial(layers.duplicate, session), "Ctrl+D",
                   enabled=lambda: session.layer),
            Action("merge_layers", "&Merge Down", partial(layers.merge, session), "Ctrl+M",
                   enabled=lambda: len(layers.layers_to_merge(session)) > 1),
            Action("rename_layer", "&Rename Layer", lambda: self.panel.rename(), "F2", enabled=lambda: session.layer),
        )
        bench.add_section(
            "Layer",
            Action("lock_layer", "&Lock", lambda: layers.set_locked(session, not is_locked()), "Ctrl+L", "lock-outline",
                   "Lock the layer, so that nothing changes it", lambda: session.layer, is_locked),
            Action("draft_layer", "Mark as Dra&ft", lambda: layers.set_draft(session, not is_draft()), "", "",
                   "A draft is shown, but not exported", lambda: any(not each.picture for each in session.layers),
                   is_draft),
        )
        bench.add_section(
            "Layer",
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
        session.changed.connect(name_merge)
        bench.docks["Layers"] = self.panel
        bench.theme_changed.connect(partial(self.panel.refresh, force=True))
