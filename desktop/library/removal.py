"""Removing a folder, which keeps what the user did, and forgetting one, which erases it."""

import shutil
from collections.abc import Sequence

from desktop.library.backup.rotation import start_afresh
from desktop.library.backup.saving import CARED_FOR
from desktop.library.folders import Boundaries
from desktop.library.regrouping import regroup
from desktop.library.scanning.facts import settle
from desktop.library.store import IDS, Store, ids
from desktop.library.summaries import refresh_around, refresh_events
from desktop.library.thumbnails import sweep_thumbnails
from desktop.library.values import below

_AT_OR_UNDER = "({0} = ? OR {0} BETWEEN ? AND ?)"


def remove_folder(store: Store, folder: bytes) -> None:
    with store.editing():
        photos = _detach(store, folder)
        sql = f"SELECT id FROM photos WHERE id IN {IDS} AND NOT {CARED_FOR}"
        store.run(
            f"""DELETE FROM streams WHERE NOT touched AND id IN (
                SELECT stream_id FROM lines WHERE photo_id IN {IDS}
                EXCEPT SELECT stream_id FROM lines WHERE photo_id NOT IN {IDS}
            )""",
            *[ids(photos)] * 2,
        )
        _erase(store, store.column(sql, ids(photos)))
    sweep_thumbnails(store)
    regroup(store)


def forget_folder(store: Store, folder: bytes) -> None:
    inside = (folder, *below(folder))
    with store.editing():
        photos = _detach(store, folder)
        events = store.column(f"SELECT event_id FROM photos WHERE id IN {IDS}", ids(photos))
        trips = store.column(f"SELECT id FROM trips WHERE anchor_id IN {IDS}", ids(photos))
        _erase(store, photos)
        store.run(
            f"""DELETE FROM events WHERE id IN {IDS}
            AND NOT EXISTS (SELECT 1 FROM photos WHERE event_id = events.id)""",
            ids(set(events) - {None}),
        )
        store.run(
            f"""UPDATE trips SET anchor_id = (
                SELECT cover_id FROM events WHERE trip_id = trips.id ORDER BY photo_count DESC
            ) WHERE id IN {IDS}""",
            ids(trips),
        )
        store.run(f"DELETE FROM trips WHERE id IN {IDS} AND anchor_id IS NULL", ids(trips))
        store.run(f"DELETE FROM folder_hints WHERE {_AT_OR_UNDER.format('path')}", *inside)
        store.run(f"DELETE FROM hide_rules WHERE {_AT_OR_UNDER.format('folder')}", *inside)
        # The search index only marks rows as deleted until it is rebuilt.
        store.run("INSERT INTO words (words) VALUES ('rebuild')")
    sweep_thumbnails(store)
    regroup(store)
    if store.notes.exists():
        shutil.rmtree(store.notes)
    start_afresh(store)
    store.scrub()


def _detach(store: Store, folder: bytes) -> list[int]:
    """Drop a folder's files, and return its photos that have no file elsewhere."""
    inside, under = (folder, *below(folder)), _AT_OR_UNDER.format("path")
    photos = store.column(
        f"""SELECT photo_id FROM files WHERE {under}
        UNION SELECT id FROM photos WHERE {_AT_OR_UNDER.format("folder")}""",
        *inside * 2,
    )
    for table in ("files", "skipped", "folders"):
        store.run(f"DELETE FROM {table} WHERE {under}", *inside)
    if Boundaries(store).root_of(folder):
        store.run("INSERT INTO folders (path, kind) VALUES (?, 'excluded')", folder)
    elsewhere = store.column(
        f"SELECT DISTINCT photo_id FROM files WHERE photo_id IN {IDS}", ids(photos)
    )
    settle(store, elsewhere)
    alone = list(set(photos).difference(elsewhere))
    store.run(
        f"""UPDATE photos SET state = 'removed', offline = 0, dirty = 0
        WHERE id IN {IDS} AND state = 'present'""",
        ids(alone),
    )
    return alone


def _erase(store: Store, photo_ids: Sequence[int]) -> None:
    photos = ids(photo_ids)
    removed = store.column("SELECT id FROM photos WHERE NOT shown AND state = 'removed'")
    events = refresh_around(store, [*photo_ids, *removed], regroup=True)
    streams = store.column(f"SELECT DISTINCT stream_id FROM lines WHERE photo_id IN {IDS}", photos)
    store.run(f"DELETE FROM photos WHERE id IN {IDS}", photos)
    # A backup's stand-in for a photo is in no folder, so it must not keep a story alive.
    store.run(
        f"""DELETE FROM streams WHERE id IN {IDS} AND NOT EXISTS (
            SELECT 1 FROM lines JOIN photos ON photos.id = photo_id
            WHERE stream_id = streams.id AND position NOT NULL AND path != x''
        )""",
        ids(streams),
    )
    refresh_events(store, events)
