"""The one thread on which the window reads and changes the library, in the order asked."""

import sqlite3
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from desktop.library import Library
from desktop.ui.services.courier import Courier
from engine.errors import AlbumtaleError

T = TypeVar("T")
Then = Callable[[], object]
EXPECTED_ERRORS = (AlbumtaleError, OSError, sqlite3.Error)
_POLL_MS = 300


class Desk(QObject):
    changed = Signal(bool)  # whether by this window
    failed = Signal(str, object)  # the message, and a function that tries again or None

    def __init__(self, home: Path | None, parent: QObject) -> None:
        super().__init__(parent)
        self._home = home
        self._thread = ThreadPoolExecutor(1, "library")
        self._courier = Courier(self)
        self._closing = False
        self._seen: object = None
        self.waiting = 0  # calls that are not yet answered
        self.edits = 0  # changes asked for so far
        self.unsaved: deque[tuple[Callable[[Library], object], Then, Then]] = deque()
        self._refusal = ""  # of a change from `unsaved`, until the window hears of it
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._look_for_changes)
        self._poll.start()
        self._look_for_changes()

    @cached_property
    def _library(self) -> Library:
        return Library.open(self._home)

    def ask(
        self,
        read: Callable[[Library], T],
        then: Callable[[T], object],
        otherwise: Callable[[], object] = lambda: None,
    ) -> None:
        def failed(error: Exception) -> None:
            otherwise()
            self.failed.emit(str(error), None)

        self._submit(lambda library: None if self._closing else read(library), then, failed)

    def change(
        self,
        write: Callable[[Library], T],
        then: Callable[[T], object] = lambda _: None,
    ) -> None:
        """Write, even if the window closes first."""

        def done(result: T) -> None:
            then(result)
            self.changed.emit(True)

        def failed(error: Exception) -> None:
            self.failed.emit(str(error), self.save if self.unsaved else None)
            self.changed.emit(True)

        self.edits += 1
        self._submit(write, done, failed)

    def keep(
        self, write: Callable[[Library], object], then: Then, refused: Then = lambda: None
    ) -> None:
        """As `change`, but while the disk is full or locked it waits in `unsaved`, in order."""
        self.unsaved.append((write, then, refused))
        self.save()

    def save(self) -> None:
        self.change(self._save)

    def flush(self) -> str:
        """Wait for what was given to `keep`. Returns why some of it is not saved, or nothing."""
        if self._closing:
            return ""
        error = self.unsaved and self._thread.submit(lambda: self._save(self._library)).exception()
        return str(error or self._refusal)

    def _save(self, library: Library) -> None:
        while self.unsaved:
            write, then, refused = self.unsaved[0]
            try:
                write(library)
            except Exception as error:
                if not isinstance(error.__cause__, sqlite3.Error | OSError):
                    self._refusal = str(error)
                    self.unsaved.popleft()  # refused for what it is, so waiting cannot help
                    self._courier.post(setattr, self, "_refusal", "")
                    self._courier.post(refused)
                raise
            self.unsaved.popleft()
            self._courier.post(then)

    def close(self) -> None:
        if self._closing:
            return
        self._closing = True
        self._poll.stop()
        self._courier.close()
        self._thread.submit(lambda: self._save(self._library))
        self._thread.submit(lambda: self._library.close())
        self._thread.shutdown()

    def _submit(
        self,
        work: Callable[[Library], Any],
        then: Callable[[Any], object],
        failed: Callable[[Exception], object],
    ) -> None:
        def answer(handle: Callable[[Any], object], value: object) -> None:
            self.waiting -= 1
            handle(value)

        def run() -> None:
            try:
                self._courier.post(answer, then, work(self._library))
            except EXPECTED_ERRORS as error:
                self._courier.post(answer, failed, error)
            except Exception as error:
                self._courier.post(answer, failed, error)
                self._courier.post(_raise, error)

        if not self._closing:
            self.waiting += 1
            self._thread.submit(run)

    def _look_for_changes(self) -> None:
        def compare(stamp: object) -> None:
            if stamp != self._seen:
                self._seen = stamp
                self.changed.emit(False)

        if not self.waiting:
            self._submit(lambda library: library.changes(), compare, lambda _: None)


def _raise(error: Exception) -> None:
    raise error


class Feed(QObject, Generic[T]):
    """Keeps a widget supplied with one reading of the library, for as long as it is in sight."""

    def __init__(self, desk: Desk, widget: QWidget, show: Callable[[T], object]) -> None:
        super().__init__(widget)
        self._desk, self._widget, self._show = desk, widget, show
        self._read: Callable[[Library], T] | None = None
        self._last: list[T] = []  # empty until the first reading
        self._busy = self._stale = False
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._catch_up)
        desk.changed.connect(self.refresh)
        widget.installEventFilter(self)

    def follow(self, read: Callable[[Library], T]) -> None:
        self._read, self._last = read, []
        self.refresh()

    def refresh(self, at_once: bool = True) -> None:
        self._stale = True
        if at_once:
            self._rest.stop()
        self._catch_up()

    def _catch_up(self) -> None:
        read, last, edits = self._read, self._last, self._desk.edits
        due = self._stale and not self._busy and not self._rest.isActive()
        if read is None or not due or not self._widget.isVisible():
            return
        self._busy, self._stale = True, False

        def work(library: Library) -> tuple[T, bool, float]:
            started = time.monotonic()
            value = read(library)
            return value, [value] != last, time.monotonic() - started

        def arrived(result: tuple[T, bool, float]) -> None:
            value, differs, seconds = result
            self._busy = False
            if read is not self._read or edits != self._desk.edits:
                self._stale = True  # overtaken: showing it would flash the old state
            else:
                # A scan changes the library all the time: reading it gets a tenth of that time.
                self._rest.start(round(min(9 * seconds, 8) * 1000))
                if differs:
                    self._last = [value]
                    self._show(value)
            self._catch_up()

        self._desk.ask(work, arrived, lambda: setattr(self, "_busy", False))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and self._stale:
            self.refresh()
        return False
