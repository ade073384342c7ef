"""After every changed file has been read: what became of the files that were not found."""

import os
from collections.abc import Sequence

from desktop.library.folders import Boundaries
from desktop.library.scanning.facts import settle
from desktop.library.scanning.listing import Listing
from desktop.library.store import IDS, Store, ids
from desktop.library.values import below, readable

_BATCH = 1000


def reconcile(store: Store, listing: Listing) -> int:
    """Returns how many photos were deleted."""
    mounts = listing.mounts()
    offline, gone = listing.sort_vanished(mounts)
    moved = _moved(store, [listing.unseen[path][0] for path in offline])
    with store.writing():
        if listing.root not in Boundaries(store).roots:
            return 0  # it was removed during the scan
        _note_folders(store, listing, mounts)
        _note_skipped(store, listing)
    newly_offline = [listing.unseen[path][0] for path in offline if not listing.unseen[path][2]]
    _change(store, "UPDATE files SET offline = 0", listing.returned)
    _change(store, "UPDATE files SET offline = 1", newly_offline + listing.unread)
    dropped = [listing.unseen[path][0] for path in {*gone, *moved}]
    photos = _change(store, "DELETE FROM files", dropped)
    sql = f"SELECT count(*) FROM photos WHERE id IN {IDS} AND state = 'deleted'"
    return store.value(sql, ids(photos))


def _change(store: Store, statement: str, file_ids: Sequence[int]) -> list[int]:
    affected = []
    for start in range(0, len(file_ids), _BATCH):
        batch = ids(file_ids[start : start + _BATCH])
        with store.writing():
            photos = store.column(f"SELECT photo_id FROM files WHERE id IN {IDS}", batch)
            store.run(f"{statement} WHERE id IN {IDS}", batch)
            settle(store, photos)
        affected += photos
        store.rest()
    return affected


def _moved(store: Store, vanished: list[int]) -> list[bytes]:
    """Those that were found again, later, somewhere else: they are not waiting on a drive."""
    rows = store.rows(
        f"""SELECT old.path, new.path FROM files AS old JOIN (
            SELECT max(id) AS id, path, photo_id, content FROM files WHERE NOT offline
            AND photo_id IN (SELECT photo_id FROM files WHERE id IN {IDS})
            GROUP BY photo_id, content
        ) AS new USING (photo_id, content) WHERE old.id IN {IDS} AND new.id > old.id""",
        *[ids(vanished)] * 2,
    )
    return [old for old, new in rows if os.path.lexists(new)]


def _note_folders(store: Store, listing: Listing, mounts: dict[bytes, bool]) -> None:
    sql = "SELECT path FROM folders WHERE kind = 'mount' AND path BETWEEN ? AND ?"
    for path in store.column(sql, *below(listing.root)):
        if path not in mounts and listing.owns(path):
            store.run("DELETE FROM folders WHERE path = ?", path)
    for path, offline in {**mounts, listing.root: listing.offline}.items():
        store.run(
            """INSERT INTO folders VALUES (?, 'mount', ?) ON CONFLICT (path)
            DO UPDATE SET offline = excluded.offline WHERE offline != excluded.offline""",
            path,
            offline,
        )


def _note_skipped(store: Store, listing: Listing) -> None:
    sql = """SELECT path, reason FROM skipped
        WHERE file_id IS NULL AND (path = ? OR path BETWEEN ? AND ?)"""
    rows = store.rows(sql, listing.root, *below(listing.root))
    before = {(path, reason) for path, reason in rows if listing.owns(path)}
    now = {(path, readable(reason)) for path, reason in listing.skipped.items()}
    store.run_many("DELETE FROM skipped WHERE path = ? AND reason = ?", before - now)
    store.run_many("INSERT OR IGNORE INTO skipped (path, reason) VALUES (?, ?)", now - before)
