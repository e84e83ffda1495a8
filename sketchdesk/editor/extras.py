"""Tells the artist what was left out of a scan, brings it back, and offers to straighten a photo."""

from dataclasses import replace
from weakref import WeakSet

from sketchdesk.cleanup.findings import Findings, listed
from sketchdesk.drawing.document import Layer, Picture
from sketchdesk.editor.cleaning import Cleaning
from sketchdesk.editor.events import Event
from sketchdesk.editor.notices import Notice
from sketchdesk.editor.session import Session


class Extras:
    def __init__(self, session: Session, cleaning: Cleaning) -> None:
        self.straightening_asked = Event[[]]()
        self._session, self._cleaning = session, cleaning
        self._told = WeakSet[Picture]()
        cleaning.inked.connect(self._tell)

    @property
    def scan(self) -> Picture | None:
        """That of the ink which the panel acts on."""
        rough = self._session.document.find(record.source) if (record := self._cleaning.record) else None
        return rough.picture if rough else None

    @property
    def findings(self) -> Findings:
        """Empty until the scan has been cleaned in this window."""
        return self._cleaning.roughs.findings_in(self.scan)

    @property
    def left_out(self) -> tuple[str, ...]:
        return self.findings.left_out(self._cleaning.options.keep)

    def keep(self, kind: str, is_kept: bool) -> None:
        options = self._cleaning.options
        kinds = {*options.keep, kind} if is_kept else {*options.keep} - {kind}
        self._cleaning.set_options(replace(options, keep=tuple(kinds)))

    def _tell(self, _: Layer) -> None:
        """Once for each scan."""
        session, scan = self._session, self.scan
        if not scan or scan in self._told:
            return
        self._told.add(scan)
        if self.left_out:
            session.status_message.emit(f"Left out: {listed(self.left_out)}. The Clean panel can bring that back.")
        if self.findings.lies_on_desk:
            choices = {"Straighten": self.straightening_asked.emit, "Not Now": lambda: None}
            notice = Notice(
                "This is a photo of a sheet. Crop to it, and straighten it?", lambda: self.scan is scan, choices
            )
            session.notices.show("straighten", notice)
