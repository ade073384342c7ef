"""Scans folders one request after another, and again whenever they change."""

import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from desktop.library.records import ScanProgress, ScanReport
from desktop.ui.services import scan_process
from desktop.ui.services.courier import Courier

if TYPE_CHECKING:
    from desktop.library.watching import FolderWatcher


class Scanner(QObject):
    progressed = Signal()
    finished = Signal(object, object)  # a ScanReport, and the folders that were asked for
    failed = Signal(str, object)

    def __init__(self, home: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._home = home
        self._courier = Courier(self)
        self._queue: list[list[Path]] = []
        self._lock = threading.Lock()  # so that no process starts after `interrupt`
        self._stopped = threading.Event()
        self._closed = False
        self._process: BaseProcess | None = None
        self._watched: list[Path] | None = None
        self._watcher: FolderWatcher | None = None
        self._watching = ThreadPoolExecutor(1, "watching")  # its imports alone take several frames
        self.progress: ScanProgress | None = None  # None while idle

    def scan(self, folders: list[Path] | None = None) -> None:
        """Scan these folders, or else all of the library's."""
        if (folders or []) not in self._queue:
            self._queue.append(folders or [])
        if self.progress is None:
            self._next()

    def watch(self, roots: list[Path]) -> None:
        if roots != self._watched and not self._closed:
            new = [] if self._watched is None else [r for r in roots if r not in self._watched]
            self._watched = roots
            self._watching.submit(self._rewatch, roots, new)

    def interrupt(self, folder: Path | None = None) -> None:
        """End the scan under way, and drop `folder` from those waiting. It loses nothing."""
        self._queue = [folders for folders in self._queue if folder not in folders]
        with self._lock:
            self._stopped.set()
            if self._process:
                self._process.kill()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._courier.close()
        self.interrupt()
        self._watching.submit(self._rewatch, [], [])
        self._watching.shutdown(wait=False)

    def _rewatch(self, roots: list[Path], new: list[Path]) -> None:
        if self._watcher:
            self._watcher.close()
            self._watcher = None
        if roots and not self._closed:
            from desktop.library.watching import FolderWatcher

            self._watcher = FolderWatcher(
                roots, lambda _: self._courier.post(self.scan), ignore=[self._home]
            )
            while not self._closed and not self._watcher.ready.wait(0.1):
                continue
            self._courier.post(self._catch_up, new)

    def _catch_up(self, new: list[Path]) -> None:
        """A folder that is still being copied gains photos between its listing and its watch."""
        if any(root in (self._watched or []) for root in new):
            self.scan()

    def _next(self) -> None:
        if self._queue:
            self._advance(ScanProgress("listing", 0, 0))
            self._stopped = threading.Event()
            threading.Thread(target=self._run, args=[self._queue.pop(0), self._stopped]).start()

    def _run(self, folders: list[Path], stopped: threading.Event) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        process = context.Process(target=scan_process.scan, args=(self._home, folders, theirs))
        outcome: ScanReport | str
        with ours:
            try:
                with self._lock, theirs:
                    if not stopped.is_set():
                        process.start()
                        self._process = process
                while isinstance(message := ours.recv(), ScanProgress):
                    self._courier.post(self._advance, message)
                outcome = message
            except (EOFError, OSError):
                outcome = "Reading your photos stopped unexpectedly. What was read is kept."
        if process.pid:
            process.join()
        self._courier.post(self._end, None if stopped.is_set() else outcome, folders)

    def _advance(self, progress: ScanProgress | None) -> None:
        self.progress = progress
        self.progressed.emit()

    def _end(self, outcome: ScanReport | str | None, folders: list[Path]) -> None:
        self._advance(None)
        self._next()
        if outcome is not None:
            (self.failed if isinstance(outcome, str) else self.finished).emit(outcome, folders)
