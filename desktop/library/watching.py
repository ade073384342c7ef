"""Noticing that folders have changed, or that their drives have come or gone."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from engine.photo.opening import PICTURE_SUFFIXES, RAW_SUFFIXES

_SUFFIXES = PICTURE_SUFFIXES | RAW_SUFFIXES | {".xmp", ".json"}
# Reading a photo raises events too, so a scan would otherwise set off the next.
_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent),
    *(events.FileDeletedEvent, events.DirCreatedEvent, events.DirMovedEvent),
    events.DirDeletedEvent,
]
# While a long copy goes on, report after this many times the usual quiet.
_LONGEST_WAIT = 15
# Network drives report nothing, and the system limits how many folders it watches.
_RESCAN_SECONDS = 15 * 60


class FolderWatcher:
    """Calls `on_change` with the folders to rescan, on its own thread, once they are quiet.

    Changes in `ignore`, such as the library's own folder, do not count.
    """

    def __init__(
        self,
        folders: Iterable[Path],
        on_change: Callable[[list[Path]], None],
        *,
        ignore: Iterable[Path] = (),
        quiet_seconds: float = 2.0,
    ) -> None:
        self._on_change, self._quiet, self._ignore = on_change, quiet_seconds, list(ignore)
        self._seen = {folder: _identity(folder) for folder in folders}
        self._watches: dict[Path, ObservedWatch] = {}
        self._lock = threading.Lock()
        self._changed: set[Path] = set()
        self._first = self._last = self._rescanned = time.monotonic()
        self._closed = threading.Event()
        self.ready = threading.Event()  # setting up walks every folder, so it is done in the thread
        self._observer = Observer()
        self._thread = threading.Thread(target=self._run, name="folder watcher", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if threading.current_thread() is not self._thread:
            self._thread.join(0.5)

    def _run(self) -> None:
        self._observer.start()
        try:
            for folder in self._seen:
                self._watch(folder)
            self.ready.set()
            while not self._closed.wait(self._quiet / 2):
                self._check_drives()
                if due := self._take_due():
                    self._on_change(due)
        finally:
            self._observer.stop()

    def _watch(self, folder: Path) -> None:
        if watch := self._watches.pop(folder, None):
            with suppress(KeyError, OSError):
                self._observer.unschedule(watch)
        handler = _Handler(lambda path: self._note(folder, path))
        with suppress(OSError):  # offline, or past the system's limit: the rescans cover it
            self._watches[folder] = self._observer.schedule(
                handler, str(folder), recursive=True, event_filter=_CHANGES
            )

    def _check_drives(self) -> None:
        for folder, before in self._seen.items():
            if (now := _identity(folder)) != before:
                self._seen[folder] = now
                self._watch(folder)
                self._note(folder, folder)

    def _note(self, folder: Path, path: Path) -> None:
        if path == folder or not any(path.is_relative_to(other) for other in self._ignore):
            with self._lock:
                self._last = time.monotonic()
                self._first = self._first if self._changed else self._last
                self._changed.add(folder)

    def _take_due(self) -> list[Path]:
        with self._lock:
            now = time.monotonic()
            if now - self._rescanned > _RESCAN_SECONDS:
                self._rescanned = now
                return list(self._seen)
            if now < min(self._last + self._quiet, self._first + _LONGEST_WAIT * self._quiet):
                return []
            due, self._changed = sorted(self._changed), set()
            return due


class _Handler(events.FileSystemEventHandler):
    def __init__(self, note: Callable[[Path], None]) -> None:
        self._note = note

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for name in filter(None, (event.src_path, event.dest_path)):
            path = Path(os.fsdecode(name))
            # Windows cannot tell whether what was deleted was a folder.
            maybe_folder = event.is_directory or (os.name == "nt" and event.event_type == "deleted")
            if maybe_folder or path.suffix.lower() in _SUFFIXES:
                self._note(path)


def _identity(folder: Path) -> tuple[int, int] | None:
    try:
        status = folder.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
