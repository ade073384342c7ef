"""A scan in a process of its own, where its Python cannot hold up the window's. No Qt."""

import os
import signal
import sqlite3
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from desktop.library import Library
from desktop.library.records import ScanProgress
from engine.errors import AlbumtaleError

_REPORT_EVERY = 0.1  # seconds


def scan(home: Path | None, folders: list[Path], window: Connection) -> None:
    """Send ScanProgress, then a ScanReport or a message. Stops if the window has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window hears it too, and ends this
    if hasattr(os, "nice"):
        os.nice(5)
    reported = 0.0

    def report(progress: ScanProgress) -> None:
        nonlocal reported
        if time.monotonic() - reported > _REPORT_EVERY:
            reported = time.monotonic()
            window.send(progress)

    with suppress(BrokenPipeError):
        try:
            with Library.open(home) as library:
                window.send(library.scan(folders, report))
        except (AlbumtaleError, OSError, sqlite3.Error) as error:
            window.send(str(error))
