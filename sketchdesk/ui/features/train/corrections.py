"""The command that keeps the open drawing for a model to learn from."""

from sketchdesk.editor.session import Session
from sketchdesk.errors import CancelToken
from sketchdesk.models.shelf import material_of
from sketchdesk.ui.features.train.training import Training


class Corrections:
    def __init__(self, session: Session, training: Training) -> None:
        self._session, self._training, self._queue = session, training, session.job_queue()

    def can_add(self) -> bool:
        return self._session.has_page and any(layer.cleaning for layer in self._session.document.layers)

    def add(self) -> None:
        document = self._session.document

        def work(_: CancelToken) -> str:
            from sketchdesk_training.guided.corrections import add_corrections, corrections_in

            model = add_corrections(document)
            count = corrections_in(material_of(model))
            return f"“{model}” has {count} corrected page{'s' * (count > 1)} to learn from, in the Train panel."

        def done(remark: str) -> None:
            self._session.status_message.emit(remark)
            self._training.material_changed.emit()

        self._queue.submit(work, done, "Keeping the page")
