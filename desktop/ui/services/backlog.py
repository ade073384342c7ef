"""Writing all the stories that are missing, one at a time, across restarts."""

import time
from collections import deque
from statistics import median

from PySide6.QtCore import QObject, Signal

from desktop.ui.services.desk import Desk
from desktop.ui.services.models import Models, Outcome
from desktop.ui.services.preferences import Preferences
from desktop.ui.services.scribe import Scribe
from desktop.worker.messages import Failed, Finished, Notice, Started, WriteStory

_FAILURES_TO_PAUSE = 3  # in a row: fewer is one story's trouble, not the writer's


class Backlog(QObject):
    progressed = Signal()
    stalled = Signal(str)
    completed = Signal(int, int, list)  # how many were written and were not, and each failure

    def __init__(
        self, desk: Desk, models: Models, scribe: Scribe, preferences: Preferences
    ) -> None:
        super().__init__(scribe)
        self._desk, self._scribe, self._preferences = desk, scribe, preferences
        self._job: WriteStory | None = None
        self._tried: set[int] = set()
        self._failures: list[str] = []
        self._failing = 0
        self._started = 0.0
        self._seconds: deque[float] = deque(maxlen=9)
        self.written = self.left = 0
        self.held = False  # while a scan may still bring more
        models.noticed.connect(self._time)
        scribe.ended.connect(self._ended)

    @property
    def state(self) -> str:
        """One of "idle", "running" and "paused"."""
        return self._preferences["write_all"]

    @property
    def seconds_left(self) -> float | None:
        return median(self._seconds) * self.left if self._seconds else None

    def start(self) -> None:
        self._tried, self._failures, self._failing = set(), [], 0
        self._enter("running")

    def pause(self) -> None:
        self._enter("paused")

    def cancel(self) -> None:
        self.written = 0
        self._enter("idle")

    def carry_on(self) -> None:
        """Count what is left, and take the next story if running."""
        if self.state != "idle":
            self._desk.ask(lambda library: library.streams.unwritten(), self._take)

    def _enter(self, state: str) -> None:
        self._preferences.set("write_all", state)
        if state != "running":
            self._job = None
            self._scribe.stop_behind()
        self.carry_on()
        self.progressed.emit()

    def _take(self, unwritten: list[int]) -> None:
        waiting = [stream for stream in unwritten if stream not in self._tried]
        self.left = len(waiting)
        if self.state == "running" and self._job is None:
            if free := next((each for each in waiting if not self._scribe.jobs(each)), None):
                self._job = self._scribe.write_behind(free)
            elif not waiting and not self.held:
                written = self.written
                self.cancel()
                self.completed.emit(written, len(unwritten), self._failures)
        self.progressed.emit()

    def _time(self, notice: Notice) -> None:
        if isinstance(notice, Started) and notice.job == self._job:
            self._started = time.monotonic()

    def _ended(self, outcome: Outcome) -> None:
        if self._job is not None and outcome.job == self._job:
            self._tried.add(self._job.stream_id)
            self._job = None
            if isinstance(outcome, Finished):
                self.written, self._failing = self.written + 1, 0
                self._seconds.append(time.monotonic() - self._started)
            elif isinstance(outcome, Failed):
                self._failures.append(outcome.message)
                self._failing += 1
                if self._failing == _FAILURES_TO_PAUSE:
                    self._tried.clear()
                    self.pause()
                    self.stalled.emit(outcome.message)
        self.carry_on()
