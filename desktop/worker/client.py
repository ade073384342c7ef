"""The window's side of the model worker: a queue by priority, and a process that may die."""

import itertools
import multiprocessing
import os
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from desktop.worker import messages as m

_SPAWN = multiprocessing.get_context("spawn")
_CRASHED = "The models stopped unexpectedly, perhaps for lack of memory. Nothing was lost."


def _start(home: Path | None, pipe: Connection, stop: Any) -> None:
    """Runs in the new process, which alone imports torch."""
    if hasattr(os, "nice"):
        os.nice(5)
    from desktop.worker.server import serve

    serve(home, pipe, stop)


class ModelWorker:
    """No method waits for a model. `on_notice` is called on a background thread."""

    def __init__(self, home: Path | None, on_notice: Callable[[m.Notice], None]) -> None:
        self._home, self._on_notice = home, on_notice
        self._changed = threading.Condition()  # guards all that follows
        self._queue: dict[m.Job, tuple[m.Priority, int]] = {}  # with the running job
        self._dropped: list[m.Job] = []  # cancelled before they ran, and not yet announced
        self._running: m.Job | None = None
        self._tickets = itertools.count()
        self._closed = False
        self._stop = _SPAWN.RawValue("b", m.Stop.NO)
        self._process: BaseProcess | None = None
        self._thread = threading.Thread(target=self._dispatch, name="model worker", daemon=True)
        self._thread.start()

    def submit(self, job: m.Job, priority: m.Priority) -> None:
        """An equal job that is already waiting or running only takes the new priority."""
        with self._changed:
            _, ticket = self._queue.get(job) or (priority, next(self._tickets))
            self._queue[job] = priority, ticket
            running = self._queue.get(self._running) if self._running else None
            if running and priority < running[0]:
                self._stop.value = max(self._stop.value, m.Stop.GIVE_WAY)
            self._changed.notify()

    def cancel(self, job: m.Job) -> None:
        with self._changed:
            if self._queue.pop(job, None) and job != self._running:
                self._dropped.append(job)
            elif job == self._running:
                self._stop.value = m.Stop.CANCEL
            self._changed.notify()

    def close(self) -> None:
        """End the process at once. The library's transactions make that safe."""
        with self._changed:
            self._closed = True
            if self._process:
                self._process.kill()
            self._changed.notify()
        self._thread.join(timeout=2)

    def _dispatch(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._queue or self._dropped)
                if self._closed:
                    break
                dropped, self._dropped = self._dropped, []
                job = self._running = min(self._queue, key=self._queue.__getitem__, default=None)
                self._stop.value = m.Stop.NO
            for other in dropped:
                self._on_notice(m.Cancelled(other))
            if job:
                self._on_notice(m.Started(job))
                self._settle(self._run(job))
        if self._process:
            self._process.kill()
            self._process.join()

    def _run(self, job: m.Job) -> m.Notice:
        """Pass on the job's notices, and return its last."""
        try:
            if not (self._process and self._process.is_alive()):
                self._spawn()
            self._pipe.send(job)
            while True:
                notice = self._pipe.recv()
                if isinstance(notice, m.Finished | m.Failed | m.Cancelled):
                    return notice
                self._on_notice(notice)
        except (EOFError, OSError):
            if self._process:
                self._process.kill()
                self._process.join()
            return m.Failed(job, _CRASHED)

    def _spawn(self) -> None:
        self._pipe, theirs = _SPAWN.Pipe()
        process = _SPAWN.Process(target=_start, args=(self._home, theirs, self._stop), daemon=True)
        process.start()
        theirs.close()
        with self._changed:
            self._process = process
            if self._closed:
                process.kill()

    def _settle(self, last: m.Notice) -> None:
        with self._changed:
            self._running = None
            gave_way = isinstance(last, m.Cancelled) and last.job in self._queue
            if gave_way or self._closed:
                return
            self._queue.pop(last.job, None)
        self._on_notice(last)
