"""Adds the Translate panel."""

from sketchdesk.ui.features.translate.panel import TranslatePanel
from sketchdesk.ui.workbench import Workbench


class Translate:
    def __init__(self, bench: Workbench) -> None:
        bench.tabs["Translate"] = self.panel = panel = TranslatePanel(bench.editor, bench.canvas)
        bench.editor.models_changed.connect(panel.list_words)
        bench.theme_changed.connect(panel.paint_icons)
        bench.session.changed.connect(lambda: panel.setEnabled(bench.session.has_page))
