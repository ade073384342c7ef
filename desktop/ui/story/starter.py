"""Starts the writing of a story that is opened with words missing."""

from PySide6.QtCore import QObject, Signal

from desktop.library.records import Event
from desktop.ui.services.models import Outcome
from desktop.ui.session import Session
from desktop.ui.story.reading import Tale
from desktop.worker.messages import EmbedPhotos, Priority

_WORTH_WAITING = 80  # photos: a few seconds of looking at them


class Starter(QObject):
    prepared = Signal()  # the event may have other streams now

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._looked = False
        self._job: EmbedPhotos | None = None
        self._considered: tuple[int, list[int]] | None = None

    @property
    def preparing(self) -> bool:
        return self._job in self._session.models.latest

    def forget(self) -> None:
        """Another event is being opened."""
        job, self._job, self._looked, self._considered = self._job, None, False, None
        if job:
            self._session.models.abandon(job)

    def consider(self, event: Event, tale: Tale) -> None:
        """Once for each choice of photos: a sentence that the user clears is theirs to fill."""
        if self.preparing or self._considered == (tale.id, tale.photo_ids):
            return
        session = self._session
        unseen = session.indexing and not tale.begun and event.photo_count <= _WORTH_WAITING
        if unseen and not self._looked:
            # The five photos are chosen better once the model has seen the event.
            self._looked, self._job = True, EmbedPhotos(event.id)
            session.models.submit(self._job, Priority.ON_SCREEN, self._ended)
            return
        self._considered = tale.id, tale.photo_ids
        if not tale.whole:
            session.scribe.watch(tale.id)

    def stop(self, tale: Tale) -> None:
        if job := self._job:
            self._job = None
            self._session.models.cancel(job)
        self._looked, self._considered = True, (tale.id, tale.photo_ids)
        self._session.backlog.leave_out(tale.id)
        self._session.scribe.stop(tale.id)

    def _ended(self, outcome: Outcome) -> None:
        if outcome.job == self._job:
            self.prepared.emit()
