"""Previews and exports, on a thread of their own."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path
from threading import Event
from typing import NamedTuple

import platformdirs
from PySide6.QtCore import QCoreApplication, QObject, Signal, SignalInstance

from desktop.export.book import Book
from desktop.export.formats import Options
from desktop.library import Library
from desktop.ui.services.courier import Courier
from desktop.ui.services.desk import EXPECTED_ERRORS

_PREVIEW_STORIES, _PREVIEW_PAGES = 12, 10
_SETTING = "export"


class Outline(NamedTuple):
    title: str
    file_name: str
    stories: int
    photos: int


class _Cancelled(Exception):
    pass


class _Job(NamedTuple):
    library: Library
    tell: Callable[..., None]  # emits a signal, or ends the job if it was cancelled


class Exporter(QObject):
    """One job at a time: a new one cancels the last. The formats load on that thread too."""

    remembered = Signal(object)  # the last export's format, paper and folder
    outlined = Signal(object)
    page_drawn = Signal(int, object)
    text_written = Signal(str)
    copied = Signal(str)
    progressed = Signal(int, int)
    finished = Signal(object)  # a report
    failed = Signal(object)  # an exception

    def __init__(self, home: Path, story_ids: list[int], parent: QObject) -> None:
        super().__init__(parent)
        self._home, self._story_ids = home, story_ids
        self._thread = ThreadPoolExecutor(1, "export")
        self._courier = Courier(self)
        self._cancelled = Event()
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.close)

    def recall(self) -> None:
        def work(job: _Job) -> None:
            from desktop.export.destination import photo_folder_around

            last = job.library.settings.get(_SETTING, {})
            usual = platformdirs.user_documents_path(), platformdirs.user_downloads_path()
            folders = [Path(last.get("folder", usual[0])), *usual]
            fit = (f for f in folders if f.is_dir() and not photo_folder_around(job.library, f))
            job.tell(self.remembered, last | {"folder": next(fit, Path.home())})

        self._start(work, Event())

    def preview(self, options: Options, page_width: int) -> None:
        def work(job: _Job) -> None:
            from desktop.export import exporting, preview

            book = self._open(job, options)
            photos = sum(entry.photo_count for entry in book.contents)
            whole = book.title, exporting.file_name(book), len(book.contents), photos
            if options.split:
                book = Book(job.library, book.contents[:1], replace(options, title=""))
            book = book.opening(_PREVIEW_STORIES)
            job.tell(self.outlined, Outline(*whole))
            if options.format in ("txt", "json"):
                job.tell(self.text_written, preview.as_text(book))
                return
            pages = islice(preview.as_pages(book, page_width), _PREVIEW_PAGES)
            for number, page in enumerate(pages):
                job.tell(self.page_drawn, number, page)

        self._start(work, self.cancel())

    def copy(self, options: Options) -> None:
        def work(job: _Job) -> None:
            from desktop.export.preview import as_text

            job.tell(self.copied, as_text(self._open(job, options)))

        self._start(work, Event())

    def export(self, options: Options, out: Path, overwrite: bool) -> None:
        def work(job: _Job) -> None:
            from desktop.export.exporting import export

            report = export(
                job.library,
                self._story_ids,
                out,
                options,
                overwrite=overwrite,
                on_progress=lambda done, total: job.tell(self.progressed, done, total),
            )
            # The files are there by now, even if the user has just asked to stop.
            self._courier.post(self.finished.emit, report)
            folder = str(report.path.parent)
            last = {"format": options.format, "paper": options.paper, "folder": folder}
            job.library.settings.set(_SETTING, last)

        self._start(work, self.cancel())

    def cancel(self) -> Event:
        """Stop the job under way, and give the flag that stops the next."""
        self._cancelled.set()
        self._cancelled = Event()
        return self._cancelled

    def close(self) -> None:
        self.cancel()
        self._courier.close()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _open(self, job: _Job, options: Options) -> Book:
        from desktop.export.exporting import open_book

        return open_book(job.library, self._story_ids, options)

    def _start(self, work: Callable[[_Job], None], cancelled: Event) -> None:
        def deliver(signal: SignalInstance, *values: object) -> None:
            if not cancelled.is_set():
                signal.emit(*values)

        def tell(signal: SignalInstance, *values: object) -> None:
            if cancelled.is_set():
                raise _Cancelled
            self._courier.post(deliver, signal, *values)

        def run() -> None:
            try:
                if not cancelled.is_set():
                    with Library.open(self._home) as library:
                        work(_Job(library, tell))
            except _Cancelled:
                pass
            except Exception as error:
                if not cancelled.is_set():
                    self._courier.post(deliver, self.failed, error)
                    if not isinstance(error, EXPECTED_ERRORS):
                        self._courier.post(sys.excepthook, type(error), error, error.__traceback__)

        self._thread.submit(run)
