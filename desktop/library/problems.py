"""SQLite's failures, as lines that say what happened to the user's work."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import AlbumtaleError

_DAMAGED = (
    "The library in {} is damaged: move library.db aside, scan your folders again, "
    "and restore the newest file in its backups folder."
)
_PROBLEMS = {
    sqlite3.SQLITE_FULL: "The disk that holds {} is full, so the last change was not saved.",
    sqlite3.SQLITE_IOERR: "The disk that holds {} is full or failing, so nothing was changed.",
    sqlite3.SQLITE_BUSY: "Another program is keeping the library in {} locked: try again.",
    sqlite3.SQLITE_READONLY: "The library in {} is read-only, so the last change was not saved.",
    sqlite3.SQLITE_CANTOPEN: "The library in {} cannot be opened: check its permissions.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


def code_of(error: sqlite3.Error) -> int:
    """Its primary result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def explaining(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if (problem := _PROBLEMS.get(code_of(error))) is None:
            raise
        raise AlbumtaleError(problem.format(folder)) from error
    except OSError as error:
        raise AlbumtaleError(f"Cannot use the library in {folder}: {error}") from error
