"""Adds the Colour menu, its tools and its panel."""

from functools import partial

from PySide6.QtWidgets import QRadioButton, QTabWidget

from sketchdesk.editor import marks
from sketchdesk.editor.colouring import LASSO_FILLS
from sketchdesk.ui.features.colour.gaps import Gaps
from sketchdesk.ui.features.colour.hover import Hover
from sketchdesk.ui.features.colour.panel import ColourPanel
from sketchdesk.ui.features.colour.tools import Bucket, Eyedropper, LassoFill
from sketchdesk.ui.widgets.controls import button, hint, row
from sketchdesk.ui.workbench import Action, ToolEntry, Workbench

TOOLS = {  # text, key, icon and tip
    "bucket": ("&Bucket", "G", "format-color-fill", "Fill an area, or drag across several"),
    "lasso_fill": ("&Lasso Fill", "F", "format-paint", "Fill a loop, for blacks and pupils"),
    "eyedropper": ("&Eyedropper", "I", "eyedropper-variant", "Take a colour from the page"),
    "gaps": ("Show &Gaps", "Shift+G", "circle-double", "Show where colour would leak, and close a gap with a click"),
}


class Colour:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._colouring = bench, (colouring := bench.editor.colouring)
        self._last_filler, settings = "bucket", bench.session.settings
        self._gaps, self.gap_count = Gaps(bench.canvas, colouring), hint("")
        self.hover = Hover(bench.canvas, colouring)
        self.lasso_modes = {mode: QRadioButton(text) for mode, text in LASSO_FILLS.items()}
        for mode, choice in self.lasso_modes.items():
            choice.toggled.connect(partial(self._choose_lasso_mode, mode))
        self.lasso_modes.get(settings.lasso_fill, self.lasso_modes["ink"]).setChecked(True)

        flats = Action(
            "flats", "Make &Flats", self._make_flats, "Ctrl+Shift+F", tip="Give every area a colour of its own"
        )
        tip = "Give each area that you have not coloured the colour of its neighbours"
        bench.add_section(
            "Colour", flats, Action("fill_rest", "Fill the &Rest", colouring.fill_rest, "Ctrl+Shift+G", tip=tip)
        )
        entries = self._entries()
        bench.canvas.standby.append(entries["eyedropper"].tool)
        bench.add_section("Colour", *(bench.add_tool(name, *TOOLS[name], entry) for name, entry in entries.items()))
        bench.add_section("Colour", Action("close_gaps", "&Close All Gaps", colouring.close_gaps))
        bench.tabs["Colour"] = self.panel = ColourPanel(bench.session, colouring, bench.actions)

        self.panel.chosen.connect(self._use)
        self.panel.name.returnPressed.connect(bench.canvas.setFocus)
        bench.tool_chosen.connect(self._take_up)
        bench.session.changed.connect(self._look_ahead)
        colouring.areas_found.connect(self._count_gaps)

    def _entries(self) -> dict[str, ToolEntry]:
        canvas, colouring = self._bench.canvas, self._colouring
        advice = "Click, or drag across areas. Shift+click replaces a colour everywhere. Alt+click takes one."
        close_all = button("Close All", colouring.close_gaps)
        return {
            "bucket": ToolEntry(Bucket(canvas, colouring), hint(advice)),
            "lasso_fill": ToolEntry(
                LassoFill(canvas, colouring), row(hint("Draw a loop:"), *self.lasso_modes.values(), None)
            ),
            "eyedropper": ToolEntry(Eyedropper(canvas, colouring, self._fill_next), hint("Click a colour.")),
            "gaps": ToolEntry(self._gaps, row(close_all, self.gap_count, None)),
        }

    def _choose_lasso_mode(self, mode: str, is_on: bool) -> None:
        if is_on:
            self._bench.session.settings.lasso_fill = mode

    def _make_flats(self) -> None:
        self._colouring.make_flats()
        self._bench.use_tool("bucket")

    def _use(self, colour: str) -> None:
        """A selection takes the colour. With none, the next fill does."""
        self._colouring.choose(colour)
        if self._bench.session.selection.marks:
            marks.recolour(self._bench.session, colour)
        else:
            self._fill_next()

    def _fill_next(self) -> None:
        """Takes up a tool that uses the colour which was just chosen."""
        if self.lasso_modes["ink"].isChecked():
            if self._bench.session.tool == "lasso_fill":
                self.lasso_modes["colour"].setChecked(True)
            else:
                self._last_filler = "bucket"
        self._bench.use_tool(self._last_filler)

    def _take_up(self, tool: str) -> None:
        self._last_filler = tool if tool in ("bucket", "lasso_fill") else self._last_filler
        self._gaps.forget()
        self.hover.follow(tool == "bucket")
        if tool in TOOLS:
            for tabs in self._bench.window.findChildren(QTabWidget):
                for index in range(tabs.count()):
                    if (tab := tabs.widget(index)) and tab.isAncestorOf(self.panel):
                        tabs.setCurrentIndex(index)

    def _look_ahead(self) -> None:
        if self._bench.session.tool in TOOLS:
            self._colouring.look_ahead()
            self._count_gaps()

    def _count_gaps(self) -> None:
        if not (areas := self._colouring.areas):
            self.gap_count.setText("Looking for gaps…")
        elif count := len(areas.gaps):
            self.gap_count.setText(f"Gaps: {count:,}. Click one to close it with ink.")
        else:
            self.gap_count.setText("No gaps were found.")
