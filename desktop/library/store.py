"""One connection to the library's database, and its transactions.

Several processes use a library at once. Readers never wait (WAL). A writer takes the lock before
it reads, so what it decides on cannot change under it, and long work commits in short batches.
"""

import json
import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlite_utils.db import Database, Table

from desktop.library import schema
from desktop.library.problems import code_of, explaining
from engine.errors import AlbumtaleError

DATABASE = "library.db"
PATIENCE_SECONDS = 60
# Long work holds the lock for about a batch, then rests for longer than a waiting writer sleeps.
BATCH_SECONDS = 0.2
_REST_SECONDS = 0.008
_RETRY_SECONDS = 0.002
_RESERVE_BYTES = 256 * 1024

# Stands for a list of ids in SQL: `WHERE id IN {IDS}`, with `ids(...)` as the parameter.
IDS = "(SELECT value FROM json_each(?))"

Row = sqlite3.Row


def ids(values: Iterable[int]) -> str:
    return json.dumps([int(value) for value in values])


class Store:
    """For one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / DATABASE
        self.thumbnails = folder / "thumbnails"
        self.notes = folder / "photo-notes"  # descriptions of photos, left by 0.1.0
        self.edited = False  # the user changed something through this connection
        self._writes = 0
        with explaining(self.folder):
            self._make_private()
            self._keep_reserve()
            self._connection = sqlite3.connect(
                self.path, PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self._connection.close()
                raise

    def _make_private(self) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        # Closing any descriptor of a database drops this process's locks on it, so a file that
        # exists is never opened here. SQLite gives its journal the database's permissions.
        if not self.path.exists():
            if not any(self.folder.iterdir()):
                self.folder.chmod(0o700)
            with suppress(FileExistsError):
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
        self.private_folder("thumbnails")

    def _keep_reserve(self) -> None:
        """Even reading needs a little room, which a full disk gets back from this file."""
        reserve, free = self.folder / f"{DATABASE}-reserve", shutil.disk_usage(self.folder).free
        with suppress(OSError):
            if free < _RESERVE_BYTES:
                reserve.unlink()
            elif free > 4 * _RESERVE_BYTES and not reserve.exists():
                reserve.touch(0o600)
                reserve.write_bytes(os.urandom(_RESERVE_BYTES))  # zeros might be compressed

    def _prepare(self) -> None:
        self.db = Database(self._connection, execute_plugins=False)
        self._connection.row_factory = Row
        version = schema.version_of(self)
        # Ten embeddings fill a page of this size; two would leave a quarter of the default empty.
        self.run("PRAGMA page_size = 16384")
        self._patiently("PRAGMA journal_mode = WAL")
        self._connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -16000;"
            "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 33554432;"
        )
        if version < len(schema.STEPS):
            schema.upgrade(self)

    def private_folder(self, name: str) -> Path:
        folder = self.folder / name
        folder.mkdir(0o700, exist_ok=True)
        return folder

    def close(self) -> None:
        self._connection.close()

    def run(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        return self.db.execute(sql, parameters)

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.executemany(sql, rows)

    def rows(self, sql: str, *parameters: Any) -> list[Row]:
        try:
            return self.run(sql, *parameters).fetchall()
        except OverflowError:  # an id too large for SQLite names nothing
            return []
        except sqlite3.DatabaseError:
            with explaining(self.folder):
                raise

    def row(self, sql: str, *parameters: Any) -> Row | None:
        return next(iter(self.rows(sql, *parameters)), None)

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def mapping(self, sql: str, *parameters: Any) -> dict[Any, Any]:
        return {row[0]: row[1] for row in self.rows(sql, *parameters)}

    def value(self, sql: str, *parameters: Any) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def require(self, table: str, noun: str, key: int) -> Row:
        if (row := self.row(f"SELECT * FROM {table} WHERE id = ?", key)) is None:
            raise AlbumtaleError(f"There is no {noun} {key} in the library.")
        return row

    def insert(self, table: str, values: Mapping[str, Any]) -> int:
        return Table(self.db, table).insert(dict(values)).last_rowid or 0

    def update(self, table: str, key: int, values: Mapping[str, Any]) -> None:
        # `Table.update` first reads the table's definition and the row, at many times the cost.
        if values:
            assignments = ", ".join(f"{name} = ?" for name in values)
            self.run(f"UPDATE {table} SET {assignments} WHERE id = ?", *values.values(), key)

    def changes(self) -> tuple[int, int]:
        return self.value("PRAGMA data_version"), self._writes

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block is on the disk when it ends, or none of it. Blocks may nest."""
        if self._connection.in_transaction:
            yield
            return
        with explaining(self.folder):
            self._patiently("BEGIN IMMEDIATE")
            try:
                before = self._connection.total_changes
                yield
                self.db.commit()
            except BaseException:
                self.db.rollback()
                raise
        self._writes += self._connection.total_changes != before

    @contextmanager
    def editing(self) -> Iterator[None]:
        """As `writing`, for what the user does, which is worth an automatic backup."""
        with self.writing():
            yield
        self.edited = True

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Every query in the block sees the library as it was at the first."""
        with self.db.atomic():
            yield

    def in_batches(self, step: Callable[[], bool], after: Callable[[], None]) -> None:
        """Call `step` in short transactions until it finds no work, and `after` between them."""
        more = True
        while more:
            with self.writing():
                deadline = time.monotonic() + BATCH_SECONDS
                while (more := step()) and time.monotonic() < deadline:
                    pass
            after()
            if more:
                self.rest()

    def scrub(self) -> None:
        """Rewrite the database and empty its journal, so that neither holds what was deleted."""
        with explaining(self.folder):
            self.run("PRAGMA temp_store = FILE")  # the copy is as large as the library
            self._patiently("VACUUM")
            self.run("PRAGMA temp_store = MEMORY")
            self.run("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def rest(self) -> None:
        """Let a waiting writer in."""
        time.sleep(_REST_SECONDS)

    def _patiently(self, sql: str) -> None:
        # SQLite's own waiting backs off to 100 ms, and so misses the rests between batches.
        deadline = time.monotonic() + PATIENCE_SECONDS
        self.run("PRAGMA busy_timeout = 0")
        try:
            while True:
                try:
                    self.run(sql).fetchall()
                    return
                except sqlite3.OperationalError as error:
                    if code_of(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(_RETRY_SECONDS)
        finally:
            self.run(f"PRAGMA busy_timeout = {PATIENCE_SECONDS * 1000}")
