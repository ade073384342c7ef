"""Writing all the stories that are missing, a batch at a time, across restarts."""

import time
from collections import deque
from statistics import median
from typing import cast

from PySide6.QtCore import QObject, Signal

from desktop.ui.services.desk import Desk
from desktop.ui.services.models import Models, Outcome
from desktop.ui.services.preferences import Preferences
from desktop.ui.services.scribe import Scribe
from desktop.worker.messages import Failed, Finished, Notice, Started, WriteMissing

_FAILURES_TO_PAUSE = 3  # in a row: fewer is one story's trouble, not the writer's
_OFFERED = 32  # for one batch, of which the writer takes as many as suits it


class Backlog(QObject):
    progressed = Signal()
    stalled = Signal(str)
    completed = Signal(int, int, list)  # how many were written and were not, and each failure

    def __init__(
        self, desk: Desk, models: Models, scribe: Scribe, preferences: Preferences
    ) -> None:
        super().__init__(scribe)
        self._desk, self._models = desk, models
        self._scribe, self._preferences = scribe, preferences
        self._job: WriteMissing | None = None
        self._tried: set[int] = set()
        self._singly: set[int] = set()  # from a batch that failed, to find the story at fault
        self._failures: list[str] = []
        self._failing = 0
        self._started = 0.0
        self._seconds: deque[float] = deque(maxlen=9)
        self.written = self.left = 0
        self.held = False  # while a scan may still bring more
        models.noticed.connect(self._time)
        scribe.ended.connect(lambda _: self.carry_on())

    @property
    def state(self) -> str:
        """One of "idle", "running" and "paused"."""
        return self._preferences["write_all"]

    @property
    def seconds_left(self) -> float | None:
        return median(self._seconds) * self.left if self._seconds else None

    def start(self) -> None:
        self._tried, self._failures, self._failing = set(), [], 0
        self._singly.clear()
        self._enter("running")

    def pause(self) -> None:
        self._enter("paused")

    def cancel(self) -> None:
        self.written = 0
        self._enter("idle")

    def leave_out(self, stream_id: int) -> None:
        """The user has stopped the writing of this story."""
        self._tried.add(stream_id)
        if self._job and stream_id in self._job.stream_ids:
            self._models.cancel(self._job)

    def carry_on(self) -> None:
        """Count what is left, and take the next batch if running."""
        if self.state != "idle":
            self._desk.ask(lambda library: library.streams.unwritten(), self._take)

    def _enter(self, state: str) -> None:
        self._preferences.set("write_all", state)
        if state != "running" and self._job:
            self._models.cancel(self._job)
        self.carry_on()
        self.progressed.emit()

    def _take(self, unwritten: list[int]) -> None:
        waiting = [stream for stream in unwritten if stream not in self._tried]
        self.left = len(waiting)
        if self.state == "running" and self._job is None:
            if free := [each for each in waiting[:_OFFERED] if not self._scribe.jobs(each)]:
                offered = free[:1] if free[0] in self._singly else free
                self._job = self._scribe.write_behind(offered, self._ended)
            elif not waiting and not self.held:
                written = self.written
                self.cancel()
                self.completed.emit(written, len(unwritten), self._failures)
        self.progressed.emit()

    def _time(self, notice: Notice) -> None:
        if isinstance(notice, Started) and notice.job == self._job:
            self._started = time.monotonic()

    def _ended(self, outcome: Outcome) -> None:
        offered, self._job = cast(WriteMissing, outcome.job).stream_ids, None
        if isinstance(outcome, Finished) and (written := outcome.result):
            self._tried.update(written)
            self.written, self._failing = self.written + len(written), 0
            self._seconds.append((time.monotonic() - self._started) / len(written))
            self._desk.changed.emit(True)
        elif isinstance(outcome, Failed) and len(offered) > 1:
            self._singly.update(offered)
        elif isinstance(outcome, Failed):
            self._tried.update(offered)
            self._failures.append(outcome.message)
            self._failing += 1
            if self._failing == _FAILURES_TO_PAUSE:
                self._tried.clear()
                self.pause()
                self.stalled.emit(outcome.message)
        self.carry_on()
