"""Reading the headers of new and changed files into the library, in short transactions."""

import os
import time
from collections import deque
from collections.abc import Callable, Sequence

from desktop.library.folders import Boundaries
from desktop.library.moving import follow_folders, moved_files
from desktop.library.reading import PhotoFile
from desktop.library.records import ScanProgress
from desktop.library.scanning.facts import Reading, read, settle
from desktop.library.scanning.listing import Listing
from desktop.library.scanning.matching import Matcher, Unsure, file_under, look_of
from desktop.library.scanning.reconciling import reconcile
from desktop.library.settings import Settings
from desktop.library.store import BATCH_SECONDS, Store
from engine.photo import UnreadablePhoto

_PROGRESS_EVERY = 500  # files listed
_LATE_BATCH = 20
# The newest file from before a scan that met moved files and has not yet followed their folders.
_BEFORE_MOVES = "library.before_moves"


class Catalogue:
    """One pass over some added folders. `advance` may raise to stop it: what is read stays."""

    def __init__(
        self, store: Store, roots: Sequence[bytes], advance: Callable[[ScanProgress], None]
    ) -> None:
        self._store, self._advance = store, advance
        boundaries = Boundaries(store)
        self.listings = [Listing(store, root, boundaries) for root in roots]
        self.added: list[int] = []
        self.changed = self.deleted = 0
        self._matcher = Matcher(store)
        self._waiting: deque[tuple[Listing, PhotoFile]] = deque()
        self._unsure: list[Reading] = []
        self._moves: dict[bytes, bytes] = {}
        self._done = self._total = 0
        self._unfinished = Settings(store).get(_BEFORE_MOVES)
        self._newest_file = self._unfinished or store.value(
            "SELECT coalesce(max(id), 0) FROM files"
        )

    def run(self) -> None:
        self._list()
        self._total = self._done + len(self._waiting)
        if self._waiting:
            self._matcher.expect(
                known[0] for listing in self.listings for known in listing.unseen.values()
            )
        while self._waiting:
            self._read_batch()
        for start in range(0, len(self._unsure), _LATE_BATCH):
            readings = self._unsure[start : start + _LATE_BATCH]
            looks = {r.path: look_of(r) if self._matcher.lost(r) else None for r in readings}
            self._file(readings, looks)
        if self.changed or self._unfinished:
            self._follow_moves()
        for listing in self.listings:
            self.deleted += reconcile(self._store, listing)

    def _follow_moves(self) -> None:
        moves = self._moves | moved_files(self._store, self._newest_file)
        with self._store.writing():
            follow_folders(self._store, moves, self._newest_file)
            self._store.run("DELETE FROM settings WHERE key = ?", _BEFORE_MOVES)

    def _list(self) -> None:
        # New folders are read while they are listed, so that their first photos show at once.
        # Known ones are listed first: telling a move from a new photo needs to know what has gone.
        eager = not any(listing.unseen for listing in self.listings)
        listed, turn_ends = 0, time.monotonic() + BATCH_SECONDS
        for listing in self.listings:
            for file in listing.changes():
                if listed % _PROGRESS_EVERY == 0 and not self._done:
                    self._advance(ScanProgress("listing", listed, 0))
                listed += 1
                if file:
                    self._waiting.append((listing, file))
                if eager and time.monotonic() > turn_ends:
                    self._read_batch()
                    turn_ends = time.monotonic() + BATCH_SECONDS

    def _read_batch(self) -> None:
        readings, deadline = [], time.monotonic() + BATCH_SECONDS
        while self._waiting:
            listing, file = self._waiting.popleft()
            self._done += 1
            try:
                readings.append(read(file))
            except UnreadablePhoto as error:
                path = os.fsencode(file.path)
                listing.skipped[path] = error.reason
                sql = "SELECT id FROM files WHERE path = ? AND NOT offline"
                listing.unread += self._store.column(sql, path)
            if time.monotonic() > deadline:
                break
        self._file(readings)

    def _file(self, readings: list[Reading], looks: dict[bytes, int | None] | None = None) -> None:
        """With `looks`, every exact match has been made, so the doubtful ones can be decided."""
        store, affected = self._store, []
        with store.writing():
            boundaries = Boundaries(store)
            for reading in readings:
                if boundaries.root_of(reading.path) is None:
                    continue  # its folder was removed during the scan
                if looks is None:
                    photo_id = self._matcher.match(reading)
                else:
                    photo_id = self._matcher.match_last(reading, looks[reading.path])
                if photo_id is Unsure.LATER:
                    self._unsure.append(reading)
                    continue
                if photo_id:
                    self._note_move(photo_id, reading.path)
                    self.changed += 1
                affected += (photos := file_under(store, reading, photo_id))
                if photo_id is None:
                    self.added.append(photos[0])
            settle(store, affected)
        self._advance(ScanProgress("reading", self._done, self._total))

    def _note_move(self, photo_id: int, path: bytes) -> None:
        old = self._store.require("photos", "photo", photo_id)
        if old["state"] != "present":  # it has no file for `moved_files` to find
            same_name = os.path.basename(path) == os.path.basename(old["path"])
            if same_name or old["path"] not in self._moves:
                self._moves[old["path"]] = path
        elif not self._unfinished and not os.path.lexists(old["path"]):
            self._unfinished = self._newest_file
            Settings(self._store).set(_BEFORE_MOVES, self._newest_file)
