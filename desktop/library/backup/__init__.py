"""Carrying everything that the user did to a file, and from there into any library."""

import json
from pathlib import Path

from desktop.library.backup.saving import FORMAT, KIND, describe, write
from desktop.library.records import RestoreReport
from desktop.library.store import DATABASE, Store
from engine.errors import AlbumtaleError

MAX_BACKUP_BYTES = 500_000_000


class Backups:
    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, path: Path, overwrite: bool = False) -> int:
        """Write a backup, with the writers' stories too, and return how many stories it holds."""
        if path.is_dir():
            raise AlbumtaleError(f"{path} is a folder: name a file for the backup.")
        if path.resolve().parent == self._store.folder.resolve() and path.name.startswith(DATABASE):
            raise AlbumtaleError(f"{path} is the library itself: name another file.")
        if path.exists() and not overwrite:
            raise AlbumtaleError(f"{path} already exists: name another file, or use --force.")
        document = describe(self._store, everything=True)
        try:
            write(document, path)
        except OSError as error:
            raise AlbumtaleError(f"Cannot write {path}: {error.strerror}.") from error
        return sum(story["told"] for story in document["stories"])

    def restore(self, path: Path) -> RestoreReport:
        """Add a backup to what is here, all of it or none. Nothing here is lost."""
        from desktop.library.backup.restoring import restore

        try:
            if path.stat().st_size > MAX_BACKUP_BYTES:
                limit = f"{MAX_BACKUP_BYTES // 10**6} MB"
                raise AlbumtaleError(f"{path} is too large for a backup: the limit is {limit}.")
            document = json.loads(path.read_bytes())
        except OSError as error:
            raise AlbumtaleError(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            raise AlbumtaleError(
                f"{path} is damaged, or not an Albumtale backup: {error}"
            ) from error
        if not isinstance(document, dict) or document.get("kind") != KIND:
            raise AlbumtaleError(f"{path} is not an Albumtale backup.")
        if isinstance(document.get("format"), int) and document["format"] > FORMAT:
            raise AlbumtaleError(f"{path} was made by a newer Albumtale: update to restore it.")
        return restore(self._store, document, path)
