"""The worker process: runs one job at a time, and reports on it through a pipe."""

import multiprocessing
import os
import signal
import sqlite3
import threading
import time
import traceback
from functools import cached_property, lru_cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import torch

from desktop.learning.shelf import Shelf
from desktop.library import Library
from desktop.worker import jobs
from desktop.worker import messages as m
from engine.errors import AlbumtaleError
from engine.runtime import Runtime
from engine.story import Telling
from engine.writers import load_writer


class _Stopped(Exception):
    """The client has asked the running job to stop."""


class _Server:
    def __init__(self, home: Path | None, pipe: Connection, stop: Any) -> None:
        self._home, self._pipe, self._stop = home, pipe, stop
        self._runtime = Runtime(self._downloading)
        self._writer = lru_cache(maxsize=1)(lambda name: load_writer(name, self._runtime))
        self._job: m.Job = m.DescribeDevice()
        self._draft: Telling | None = None
        self._sending = threading.Lock()  # a download reports from threads of its own
        self._reported = 0.0

    @cached_property
    def _library(self) -> Library:
        return Library.open(self._home)

    def run(self, job: m.Job) -> None:
        self._job, self._draft = job, None
        try:
            self._send(m.Finished(job, self._do(job)))
        except _Stopped:
            self._send(m.Cancelled(job))
        except (AlbumtaleError, OSError, sqlite3.OperationalError) as error:
            self._send(m.Failed(job, str(error)))
        except (torch.OutOfMemoryError, MemoryError):
            self._writer.cache_clear()
            message = "The models ran out of memory: close other large programs, and try again."
            self._send(m.Failed(job, message))
        except Exception as error:
            traceback.print_exc()
            self._send(m.Failed(job, f"The models met an unexpected error: {error!r}"))

    def _do(self, job: m.Job) -> Any:
        match job:
            case m.DescribeDevice():
                return self._runtime.device.report
            case m.EmbedPhotos():
                return jobs.embed_photos(self._library, self._runtime, self._moved, job.event_id)
            case m.EmbedQuery():
                return jobs.embed_query(self._runtime, job.text)
            case m.WriteStory() | m.WriteMissing():
                return self._write(job)
            case m.Learn() | m.Train():
                return self._make_writer(job)

    def _write(self, job: m.WriteStory | m.WriteMissing) -> int | list[int]:
        writer = self._writer(Shelf(self._library.folder).resolve(job.writer))
        if isinstance(job, m.WriteMissing):
            return jobs.write_missing(self._library, self._runtime, writer, job, self._stop_if)
        return jobs.write_story(self._library, self._runtime, writer, job, self._drafted)

    def _make_writer(self, job: m.Learn | m.Train) -> Any:
        from desktop.learning.jobs import learn_style, train_writer  # slow, and seldom needed

        def moved(stage: str, done: int, total: int) -> None:
            self._advanced(stage, done / max(total, 1), None)

        if isinstance(job, m.Learn):
            return learn_style(self._library, self._runtime, job, self._advanced)
        return train_writer(self._library, self._runtime, job, moved)

    def _send(self, notice: m.Notice) -> None:
        with self._sending:
            self._pipe.send(notice)

    def _stop_if(self, least: m.Stop = m.Stop.GIVE_WAY) -> None:
        if self._stop.value >= least:
            raise _Stopped

    def _moved(self, done: int, total: int) -> None:
        self._stop_if()
        self._send(m.Progressed(self._job, done, total))

    def _advanced(self, stage: str, share: float, loss: float | None) -> None:
        self._stop_if()
        if loss is not None or time.monotonic() - self._reported > 0.1:
            self._reported = time.monotonic()
            self._send(m.Advanced(self._job, stage, share, loss))

    def _drafted(self, draft: Telling) -> None:
        self._stop_if()
        if draft != self._draft:
            self._draft = draft
            self._send(m.Drafted(self._job, draft))

    def _downloading(self, model: str, done: int, total: int) -> None:
        self._stop_if(m.Stop.CANCEL)  # giving way would only throw the download away
        if done in (0, total) or time.monotonic() - self._reported > 0.1:
            self._reported = time.monotonic()
            self._send(m.Downloading(self._job, model, done, total))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def serve(home: Path | None, pipe: Connection, stop: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the window
    threading.Thread(target=_end_with_parent, daemon=True).start()
    server = _Server(home, pipe, stop)
    try:
        while True:
            server.run(pipe.recv())
    except (EOFError, OSError):
        return
