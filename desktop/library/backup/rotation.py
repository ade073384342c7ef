"""Automatic backups: one for each of the last few days on which the user did something."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from desktop.library.backup.saving import describe, encode, write
from desktop.library.settings import Settings
from desktop.library.store import Store
from engine.errors import AlbumtaleError

COPIES = 7
_WORK = ("photos", "stories", "hide_rules", "events", "trips", "folder_hints")


def rotate(store: Store) -> None:
    """A failure is passed over: what the user did is in the library, and a later call retries."""
    with suppress(OSError, AlbumtaleError):
        document = describe(store, everything=False)
        store.edited = False
        if not any(document[part] for part in _WORK):
            return
        copies = _copies(store)
        if not copies or copies[-1].read_bytes() != encode(document):
            write(document, store.private_folder("backups") / f"{date.today()}-{_name(store)}.json")
            for old in _copies(store)[:-COPIES]:
                old.unlink()


def start_afresh(store: Store) -> None:
    """Replace the automatic copies, which hold words that the user has asked to erase."""
    folder = store.private_folder("backups")
    for pattern in (f"????-??-??-{'[0-9a-f]' * 8}.json", "library-version-*.db*", ".*.part.*"):
        for copy in folder.glob(pattern):
            copy.unlink()
    rotate(store)


def _name(store: Store) -> str:
    """A library that replaces a damaged one has another name, so it leaves those copies alone."""
    return Settings(store).get("library.name")


def _copies(store: Store) -> list[Path]:
    return sorted((store.folder / "backups").glob(f"????-??-??-{_name(store)}.json"))
