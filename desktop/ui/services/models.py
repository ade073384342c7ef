"""The window's side of the model worker: which jobs are out, and how far they have come."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Signal

from desktop.ui.services.courier import Courier
from desktop.worker.messages import (
    Cancelled,
    Downloading,
    Failed,
    Finished,
    Job,
    Notice,
    Priority,
    Started,
)

Outcome = Finished | Failed | Cancelled


class Worker(Protocol):
    def submit(self, job: Job, priority: Priority) -> None: ...
    def cancel(self, job: Job) -> None: ...
    def close(self) -> None: ...


MakeWorker = Callable[[Path | None, Callable[[Notice], None]], Worker]


class Models(QObject):
    noticed = Signal(object)  # every Notice about a job that is out

    def __init__(self, home: Path | None, make_worker: MakeWorker, parent: QObject) -> None:
        super().__init__(parent)
        self._courier = Courier(self)
        self._worker = make_worker(home, lambda notice: self._courier.post(self._hear, notice))
        self._then: dict[Job, Callable[[Outcome], object]] = {}
        self.latest: dict[Job, Notice | None] = {}  # for each job that is out; None until it starts

    @property
    def download(self) -> Downloading | None:
        downloads = (each for each in self.latest.values() if isinstance(each, Downloading))
        return next((each for each in downloads if each.done < each.total), None)

    def submit(self, job: Job, priority: Priority, then: Callable[[Outcome], object]) -> None:
        self._then[job] = then
        self.latest.setdefault(job, None)
        self._worker.submit(job, priority)

    def cancel(self, job: Job) -> None:
        if job in self.latest:
            self._worker.cancel(job)
            self._settle(Cancelled(job))

    def abandon(self, job: Job) -> None:
        """Cancel it, unless it is downloading a model: the next job would start that afresh."""
        if not (self.download and self.download.job == job):
            self.cancel(job)

    def close(self) -> None:
        self._courier.close()
        self._worker.close()

    def _hear(self, notice: Notice) -> None:
        if notice.job not in self.latest and isinstance(notice, Started):
            self._worker.cancel(notice.job)  # it was given a new priority just as it ended
        # `cancel` has settled its job already, and an equal one may be out again by now.
        if notice.job not in self.latest or isinstance(notice, Cancelled):
            return
        if isinstance(notice, Outcome):
            self._settle(notice)
            return
        for job, last in self.latest.items():
            if isinstance(last, Downloading):  # one job runs at a time, so that one gave way
                self.latest[job] = None
        self.latest[notice.job] = notice
        self.noticed.emit(notice)

    def _settle(self, outcome: Outcome) -> None:
        del self.latest[outcome.job]
        self._then.pop(outcome.job)(outcome)
        self.noticed.emit(outcome)
