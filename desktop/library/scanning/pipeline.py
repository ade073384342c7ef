"""A scan: headers, then events, then thumbnails. Each step is stored, so it can stop anywhere."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from os import fsencode
from pathlib import Path

from filelock import FileLock, Timeout

from desktop.library.backup.rotation import rotate
from desktop.library.folders import Boundaries, Folders
from desktop.library.hiding import respell_rules
from desktop.library.photos import Photos
from desktop.library.records import ScanProgress, ScanReport
from desktop.library.regrouping import regroup
from desktop.library.scanning.cataloguing import Catalogue
from desktop.library.scanning.thumbnailing import make_thumbnails
from desktop.library.store import IDS, Store, ids
from desktop.library.values import below, to_path, within
from engine.errors import AlbumtaleError

OnProgress = Callable[[ScanProgress], None]

# Regrouping along the way takes at most one part in this many of a scan's time.
_GROUPING_SHARE = 5


def scan(store: Store, folders: Sequence[Path], on_progress: OnProgress) -> ScanReport:
    before = Boundaries(store).roots
    with store.writing():
        given = [fsencode(Folders(store).add(folder)) for folder in folders]
    advance = _Regrouping(store, on_progress)
    with _turn(store, on_progress):
        roots = [
            root
            for root in Boundaries(store).roots
            if not given or any(within(root, folder) for folder in given)
        ]
        respell_rules(store)
        catalogue = Catalogue(store, roots, advance)
        catalogue.run()
    advance.catch_up()
    make_thumbnails(store, advance)
    advance.catch_up()
    _refuse_empty(store, [root for root in given if root not in before], len(given))
    rotate(store)
    present = f"SELECT count(*) FROM photos WHERE id IN {IDS} AND +state = 'present'"
    return ScanReport(
        photos=Photos(store).count(),
        added=store.value(present, ids(catalogue.added)),
        changed=catalogue.changed,
        deleted=catalogue.deleted,
        skipped=store.value("SELECT count(*) FROM skipped"),
        offline=tuple(map(to_path, store.column("SELECT path FROM folders WHERE offline"))),
    )


class _Regrouping:
    """Passes progress on, and regroups now and then, so that the timeline fills as a scan runs."""

    def __init__(self, store: Store, on_progress: OnProgress) -> None:
        self._store, self._on_progress = store, on_progress
        self._due = 0.0

    def __call__(self, progress: ScanProgress) -> None:
        if progress.stage != "listing" and (start := time.monotonic()) >= self._due:
            regroup(self._store, lambda: self._on_progress(progress))
            self._due = start + (time.monotonic() - start) * _GROUPING_SHARE
        self._on_progress(progress)

    def catch_up(self) -> None:
        report = partial(self._on_progress, ScanProgress("grouping", 0, 0))
        report()
        regroup(self._store, report)


@contextmanager
def _turn(store: Store, on_progress: OnProgress) -> Iterator[None]:
    """One process compares folders at a time. The system frees the lock if it is killed."""
    lock = FileLock(store.folder / "scan.lock", mode=0o600)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            on_progress(ScanProgress("listing", 0, 0))
    try:
        yield
    finally:
        lock.release()


def _refuse_empty(store: Store, new_roots: list[bytes], given: int) -> None:
    """Naming only folders without photos is a mistake, so they are not kept."""
    sql = "SELECT 1 FROM files WHERE path BETWEEN ? AND ? AND NOT broken LIMIT 1"
    if not given or len(new_roots) < given or any(store.value(sql, *below(r)) for r in new_roots):
        return
    root = new_roots[0]
    inside = "path = ? OR path BETWEEN ? AND ?"
    example = store.row(f"SELECT path, reason FROM skipped WHERE {inside}", root, *below(root))
    with store.writing():
        for empty in new_roots:
            store.run("DELETE FROM folders WHERE path = ?", empty)
            for table in ("files", "skipped"):
                store.run(f"DELETE FROM {table} WHERE {inside}", empty, *below(empty))
    why = f" (skipped {to_path(example['path']).name}: {example['reason']})" if example else ""
    raise AlbumtaleError(f"No photos in {', '.join(str(to_path(r)) for r in new_roots)}{why}.")
