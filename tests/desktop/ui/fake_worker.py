"""The model worker without a process or models. It stores stories through the real job."""

from types import SimpleNamespace

import numpy as np
from PySide6.QtCore import QTimer

from desktop.library import Library
from desktop.worker import jobs
from desktop.worker import messages as m
from engine.device_report import DeviceReport
from engine.errors import AlbumtaleError
from engine.story import Telling

RUNTIME = SimpleNamespace(encoder=SimpleNamespace(fingerprint="fake"))
DEVICE = DeviceReport("cpu", "Test CPU", "fp32", "No GPU was found.", "Torch cannot use your card.")


class FakeWorker:
    """Runs each job as it comes, or with `held` set, only when a test calls `run`."""

    at_once = 2

    def __init__(self):
        self.queue, self.requests, self.done = {}, [], []
        self.held = self.closed = False
        self.failure = None

    def __call__(self, home, on_notice):
        self.home, self.notify, self.queue, self.closed = home, on_notice, {}, False
        return self

    def submit(self, job, priority):
        self.queue[job] = priority
        QTimer.singleShot(0, lambda: self.held or self.closed or (self.queue and self.run()))

    def cancel(self, job):
        if self.queue.pop(job, None) is not None:
            self.notify(m.Cancelled(job))

    def close(self):
        self.closed = True

    @property
    def next(self):
        return min(self.queue, key=self.queue.get)

    def run(self):
        job = self.next
        del self.queue[job]
        self.notify(m.Started(job))
        try:
            if self.failure:
                raise AlbumtaleError(self.failure)
            self.notify(m.Finished(job, self._do(job)))
            self.done.append(job)
        except AlbumtaleError as error:
            self.notify(m.Failed(job, str(error)))

    def _do(self, job):
        if isinstance(job, m.WriteStory):
            with Library.open(self.home) as library:
                return jobs.write_story(library, RUNTIME, self, job)
        if isinstance(job, m.WriteMissing):
            with Library.open(self.home) as library:
                return jobs.write_missing(library, RUNTIME, self, job, lambda: None)
        if isinstance(job, m.EmbedQuery):
            return m.Query(np.eye(8, dtype=np.float32)[0], "fake")
        return DEVICE if isinstance(job, m.DescribeDevice) else 0

    def write_all(self, requests, on_step=None):
        return [self.write(request, None) for request in requests]

    def write(self, request, on_draft):
        self.requests.append(request)
        take, positions = len(self.requests), range(len(request.shots))
        sentences = tuple(request.keep.get(n, f"Take {take}, photo {n + 1}.") for n in positions)
        return Telling(request.keep_title or f"Take {take}", "walk", sentences)
