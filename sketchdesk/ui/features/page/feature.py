"""Adds the Page menu."""

from functools import partial

from sketchdesk.editor import page
from sketchdesk.formats.paper import in_millimetres
from sketchdesk.ui.features.page import dialogs
from sketchdesk.ui.features.page.crop import Crop
from sketchdesk.ui.widgets.controls import button, hint, row
from sketchdesk.ui.workbench import Action, ToolEntry, Workbench


class Page:
    def __init__(self, bench: Workbench) -> None:
        self._bench, session, window = bench, bench.session, bench.window
        self.crop, self._size = Crop(bench.canvas, lambda: bench.use_tool(self._last_tool)), hint("")
        self._last_tool = "pen"
        options = row(
            button("Crop", self.crop.apply, primary=True),
            button("Fit the Drawing", self.crop.fit_drawing),
            self._size,
            None,
        )
        # fmt: off
        bench.add_section(
            "Page",
            bench.add_tool("crop", "&Crop", "Shift+C", "crop", "Crop the page, or add a margin",
                           ToolEntry(self.crop, options)),
            Action("resize_page", "Re&size…", partial(dialogs.resize, session, window), "Ctrl+Shift+P"),
            Action("print_size", "Print Si&ze…", partial(dialogs.set_print_size, session, window)),
            Action("millimetres", "Show &Widths in Millimetres", self._toggle_millimetres,
                   checked=lambda: session.width_unit[0] == "mm"),
        )
        bench.add_section(
            "Page",
            Action("page_left", "Rotate &Left", partial(page.rotate, session, -90), "Ctrl+Shift+Left"),
            Action("page_right", "Rotate &Right", partial(page.rotate, session, 90), "Ctrl+Shift+Right"),
            Action("page_over", "Turn &Upside Down", partial(page.rotate, session, 180)),
            Action("page_angle", "Rotate by an An&gle…", partial(dialogs.rotate, session, window)),
            Action("flip_across", "Flip &Horizontally", partial(page.flip, session, True)),
            Action("flip_down", "Flip &Vertically", partial(page.flip, session, False)),
        )
        # fmt: on
        # The key serves any tool that has a frame to apply, as the one that straightens has too.
        bench.add_section(
            "",
            Action("apply_crop", "Crop", self.crop.apply, enabled=lambda: session.tool == "crop"),
            Action(
                "apply",
                "Apply the Frame",
                lambda: bench.actions[f"apply_{session.tool}"].trigger(),
                "Return; Enter",
                enabled=lambda: f"apply_{session.tool}" in bench.actions,
            ),
        )
        self._page = session.document.size
        self.crop.moved.connect(self._show_size)
        bench.tool_chosen.connect(self._follow_tool)
        session.changed.connect(self._follow_page)

    def _follow_tool(self, name: str) -> None:
        if name == "crop":
            self.crop.start()
        elif f"apply_{name}" not in self._bench.actions:
            self._last_tool = name

    def _follow_page(self) -> None:
        if self._page != self._bench.session.document.size:
            self._page = self._bench.session.document.size
            self.crop.start()

    def _show_size(self) -> None:
        (left, top, right, bottom), dpi = map(round, self.crop.box), self._bench.session.document.dpi
        size = right - left, bottom - top
        printed = ", {:.0f} by {:.0f} mm".format(*in_millimetres(size, dpi)) if dpi else ""
        self._size.setText(f"{size[0]} by {size[1]} pixels{printed}. Drag a frame, or pull on its edges.")

    def _toggle_millimetres(self) -> None:
        session = self._bench.session
        wants_millimetres = session.width_unit[0] != "mm"
        if wants_millimetres and not session.document.dpi:  # they mean nothing until the page has a size
            dialogs.set_print_size(session, self._bench.window)
        session.settings.width_unit = "mm" if wants_millimetres else "px"
        session.changed.emit()
