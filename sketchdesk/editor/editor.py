"""Puts the editor's parts together."""

from sketchdesk.editor.chapter.chapter import Chapter
from sketchdesk.editor.chapter.exporting import ChapterExport
from sketchdesk.editor.cleaning import Cleaning
from sketchdesk.editor.colouring import Colouring
from sketchdesk.editor.events import Event
from sketchdesk.editor.extras import Extras
from sketchdesk.editor.jobs import Threading
from sketchdesk.editor.opening import Opening
from sketchdesk.editor.prompts import Prompts
from sketchdesk.editor.recovery import Recovery
from sketchdesk.editor.saving import Saving
from sketchdesk.editor.session import Session
from sketchdesk.editor.straightening import Straightening
from sketchdesk.editor.translating import Translating


class Editor:
    """All that one window can do to a drawing."""

    def __init__(self, threading: Threading, prompts: Prompts) -> None:
        self.models_changed = Event[[]]()  # one was trained, imported, renamed or deleted
        self.session = session = Session(threading)
        writing = session.job_queue()
        self.recovery = Recovery(session, writing)
        self.saving = Saving(session, prompts, self.recovery, writing)
        self.cleaning = Cleaning(session)
        self.colouring = Colouring(session)
        self.extras = Extras(session, self.cleaning)
        self.opening = Opening(session, prompts, self.saving, self.recovery, self.cleaning)
        self.chapter = Chapter(session, self.saving, self.cleaning, self.opening.queue)
        self.chapter_export = ChapterExport(session, prompts, self.chapter)
        self.opening.chapter_found.connect(self.chapter.open)
        self.straightening = Straightening(session, self.cleaning)
        self.translating = Translating(session, self.cleaning)

    def close(self) -> None:
        """Drops unsaved work. `Saving.when_safe` makes sure first that the user wants that."""
        self.session.settings.save()
        self.session.shut_down()
        self.recovery.close()
