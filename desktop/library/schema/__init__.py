"""The database's versions: `N.sql` takes a library from version N - 1 to N."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import AlbumtaleError
from engine.files import replacing

if TYPE_CHECKING:
    from desktop.library.store import Store

APPLICATION_ID = int.from_bytes(b"Albm")
STEPS = sorted(Path(__file__).parent.glob("*.sql"), key=lambda step: int(step.stem))


def version_of(store: "Store") -> int:
    """The stored version. Refuses, untouched, a database that this release cannot use."""
    ((version, application, tables),) = store.rows(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    )
    if tables and application != APPLICATION_ID:
        raise AlbumtaleError(f"{store.path} is not an Albumtale library.")
    if version > len(STEPS):
        raise AlbumtaleError(
            f"{store.path} was made by a newer Albumtale (library version {version}, and this "
            f"release knows up to {len(STEPS)}): update Albumtale to open it."
        )
    return version


def upgrade(store: "Store") -> None:
    """Apply the missing steps, all or none, after copying the library as it was."""
    with store.writing():
        # Another process may have done it while this one waited for the lock.
        version = version_of(store)
        if 0 < version < len(STEPS):
            _copy(store, store.private_folder("backups") / f"library-version-{version}.db")
        for step in STEPS[version:]:
            store.db.executescript(step.read_text(encoding="utf-8"))
        store.run(f"PRAGMA application_id = {APPLICATION_ID}")
        store.run(f"PRAGMA user_version = {len(STEPS)}")


def _copy(store: "Store", target: Path) -> None:
    # A connection cannot be copied from while it holds the write lock, so a second one reads.
    with replacing(target) as temporary:
        temporary.touch(0o600)
        with (
            closing(sqlite3.connect(store.path)) as old,
            closing(sqlite3.connect(temporary)) as new,
        ):
            old.backup(new)
