"""The library as a whole."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import platformdirs

from desktop.library import schema
from desktop.library.backup import Backups
from desktop.library.backup.rotation import rotate
from desktop.library.embeddings import Embeddings
from desktop.library.events import Events
from desktop.library.folders import Folders
from desktop.library.hiding import Hiding
from desktop.library.hints import Hints
from desktop.library.photos import Photos
from desktop.library.records import Health, Photo, ScanProgress, ScanReport
from desktop.library.settings import Settings
from desktop.library.store import DATABASE, Store
from desktop.library.stories import Stories
from desktop.library.streams import Streams
from desktop.library.thumbnails import Thumbnails
from desktop.library.trips import Trips

if TYPE_CHECKING:
    from desktop.library.search import Search


class Library:
    """Open one for each thread or process that needs it. Every method is one whole change."""

    def __init__(self, home: Path) -> None:
        self.home = self.folder = home.absolute()
        self._store = store = Store(self.folder)
        self.photos = Photos(store)
        self.events = Events(store)
        self.trips = Trips(store)
        self.streams = Streams(store)
        self.stories = Stories(store)
        self.hints = Hints(store)
        self.hiding = Hiding(store)
        self.folders = Folders(store)
        self.embeddings = Embeddings(store)
        self.backups = Backups(store)
        self.settings = Settings(store)
        self.thumbnails = Thumbnails()

    @staticmethod
    def locate(home: Path | None = None) -> Path:
        """The library's folder: the one given, or else the platform's place for data."""
        return Path(home) if home else platformdirs.user_data_path("albumtale", appauthor=False)

    @classmethod
    def exists(cls, home: Path | None = None) -> bool:
        return (cls.locate(home) / DATABASE).exists()

    @classmethod
    def open(cls, home: Path | None = None) -> Self:
        """Open the library, creating it if there is none."""
        return cls(cls.locate(home))

    def close(self) -> None:
        try:
            if self._store.edited:
                rotate(self._store)
        finally:
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def snapshot(self) -> AbstractContextManager[None]:
        """Every read in the block sees the same moment, whatever other processes do."""
        return self._store.reading()

    def together(self) -> AbstractContextManager[None]:
        """The changes in the block are all made or, if it raises, none."""
        return self._store.editing()

    def changes(self) -> tuple[int, int]:
        """Differs from its last value once anyone has changed the library."""
        return self._store.changes()

    def scan(
        self,
        folders: Sequence[Path] = (),
        on_progress: Callable[[ScanProgress], None] | None = None,
    ) -> ScanReport:
        """Add and scan these folders, or rescan all. No model is needed.

        `on_progress` may raise to cancel, and the next scan goes on from there.
        """
        from desktop.library.scanning.pipeline import scan

        return scan(self._store, folders, on_progress or (lambda _: None))

    def search(
        self,
        text: str,
        vector: np.ndarray | None = None,
        fingerprint: str | None = None,
        limit: int = 200,
    ) -> list[Photo]:
        """Photos by date, place and words, and by meaning if the text's vector is given."""
        return self.photos.by_ids(self._search.find(text, vector, fingerprint, limit))

    def search_needs_meaning(self, text: str) -> bool:
        """False when a vector would add nothing, so that no model need be loaded."""
        return self.embeddings.any() and self._search.needs_meaning(text)

    @cached_property
    def _search(self) -> "Search":
        from desktop.library.search import Search

        return Search(self._store)

    def health(self) -> Health:
        """Reads the whole database."""
        store = self._store
        problems = [line for line in store.column("PRAGMA quick_check(10)") if line != "ok"]
        if broken := len(store.rows("PRAGMA foreign_key_check")):
            problems.append(f"{broken} rows refer to something that is missing")
        stories = len(self.stories.ids(with_deleted=True))
        version = schema.version_of(store)
        return Health(store.path, version, self.photos.count(), stories, tuple(problems))
