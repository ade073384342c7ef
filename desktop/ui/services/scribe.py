"""Has stories written: the one on screen first, and never the same one twice at once."""

import random
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from desktop.ui.services.models import Models, Outcome
from desktop.ui.services.preferences import Preferences
from desktop.worker.messages import Drafted, Job, Priority, WriteStory
from engine.story import Telling


class Scribe(QObject):
    ended = Signal(object)  # the Outcome of any story

    def __init__(self, models: Models, preferences: Preferences) -> None:
        super().__init__(models)
        self._models, self._preferences = models, preferences
        self._watched: WriteStory | None = None  # begun only because its page was opened
        self._backlog: WriteStory | None = None

    def jobs(self, stream_id: int) -> list[WriteStory]:
        out = self._models.latest
        return [job for job in out if isinstance(job, WriteStory) and job.stream_id == stream_id]

    def draft(self, job: WriteStory) -> Telling | None:
        notice = self._models.latest.get(job)
        return notice.draft if isinstance(notice, Drafted) else None

    def write(
        self,
        stream_id: int,
        priority: Priority = Priority.ON_SCREEN,
        then: Callable[[Outcome], object] = lambda _: None,
        *,
        only_photo: int | None = None,
        replace_own: bool = False,
    ) -> WriteStory:
        voice, writer = self._preferences["voice"], self._preferences["writer"]
        job = WriteStory(stream_id, writer, voice, random.randrange(2**31), only_photo, replace_own)

        def end(outcome: Outcome) -> None:
            then(outcome)
            self.ended.emit(outcome)

        self._models.submit(job, priority, end)
        return job

    def retry(self, job: WriteStory) -> None:
        """Leave to replace the user's words does not outlive the job that it was given for."""
        if not self.jobs(job.stream_id):
            self.write(job.stream_id, only_photo=job.only_photo)

    def watch(self, stream_id: int) -> None:
        """Write the story that was just opened, instead of one that was only passed by."""
        if self._watched and self._watched.stream_id != stream_id:
            passed, self._watched = self._watched, None
            if passed == self._backlog:
                self._models.reprioritise(passed, Priority.BACKLOG)
            else:
                self._models.abandon(passed)
        if not (jobs := self.jobs(stream_id)):
            self._watched = self.write(stream_id)
        elif self._backlog in jobs and self._backlog is not None:
            self._watched = self._backlog
            self._models.reprioritise(self._backlog, Priority.ON_SCREEN)

    def write_behind(self, stream_id: int) -> WriteStory:
        self._backlog = self.write(stream_id, Priority.BACKLOG)
        return self._backlog

    def stop_behind(self) -> None:
        if self._backlog == self._watched:
            self._backlog = None
        elif self._backlog:
            self._models.cancel(self._backlog)

    def is_behind(self, job: Job) -> bool:
        """Whether nobody is waiting for it on screen."""
        return job == self._backlog and job != self._watched

    def stop(self, stream_id: int) -> None:
        for job in self.jobs(stream_id):
            self._models.cancel(job)
