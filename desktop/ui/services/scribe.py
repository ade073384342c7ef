"""Has stories written: the one on screen first, and never the same one twice at once."""

import random
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from desktop.ui.services.models import Models, Outcome
from desktop.ui.services.preferences import Preferences
from desktop.worker.messages import Drafted, Priority, WriteMissing, WriteStory
from engine.story import Telling, Voice


class Scribe(QObject):
    ended = Signal(object)  # the Outcome of any WriteStory

    def __init__(self, models: Models, preferences: Preferences) -> None:
        super().__init__(models)
        self._models, self._preferences = models, preferences
        self._watched: WriteStory | None = None  # begun only because its page was opened

    def jobs(self, stream_id: int) -> list[WriteStory]:
        out = self._models.latest
        return [job for job in out if isinstance(job, WriteStory) and job.stream_id == stream_id]

    def draft(self, job: WriteStory) -> Telling | None:
        notice = self._models.latest.get(job)
        return notice.draft if isinstance(notice, Drafted) else None

    def write(
        self,
        stream_id: int,
        then: Callable[[Outcome], object] = lambda _: None,
        *,
        only_photo: int | None = None,
        replace_own: bool = False,
    ) -> WriteStory:
        job = WriteStory(stream_id, *self._manner(), only_photo, replace_own)

        def end(outcome: Outcome) -> None:
            then(outcome)
            self.ended.emit(outcome)

        self._models.submit(job, Priority.ON_SCREEN, end)
        return job

    def retry(self, job: WriteStory) -> None:
        """Leave to replace the user's words does not outlive the job that it was given for."""
        if not self.jobs(job.stream_id):
            self.write(job.stream_id, only_photo=job.only_photo)

    def watch(self, stream_id: int) -> None:
        """Write the story that was just opened, instead of one that was only passed by."""
        if self._watched and self._watched.stream_id != stream_id:
            passed, self._watched = self._watched, None
            self._models.abandon(passed)
        if not self.jobs(stream_id):
            self._watched = self.write(stream_id)

    def write_behind(
        self, stream_ids: Sequence[int], then: Callable[[Outcome], object]
    ) -> WriteMissing:
        job = WriteMissing(tuple(stream_ids), *self._manner())
        self._models.submit(job, Priority.BACKLOG, then)
        return job

    def stop(self, stream_id: int) -> None:
        for job in self.jobs(stream_id):
            self._models.cancel(job)

    def _manner(self) -> tuple[str, Voice, int]:
        """The writer, the voice and a seed."""
        return self._preferences["writer"], self._preferences["voice"], random.randrange(2**31)
