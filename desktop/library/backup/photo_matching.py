"""Finding a backup's photos in this library."""

import os

from desktop.library.backup.fields import PHOTO, Document, pick
from desktop.library.scanning.matching import likeliest
from desktop.library.store import Row, Store

_CANDIDATES = """SELECT DISTINCT id, look, path FROM identities JOIN photos ON photos.id = photo_id
    WHERE {} ORDER BY state != 'present', id LIMIT 50"""


def match_photos(store: Store, records: list[Document]) -> dict[int, int]:
    """Each record's photo here. One that is not here yet gets a row for a later scan to fill."""
    found: dict[int, int] = {}
    taken: set[int] = set()
    for rule in (_same_file, _same_pixels, _same_exposure, _same_path):  # the surest first
        for record in records:
            if record["id"] not in found:
                free = (photo_id for photo_id in rule(store, record) if photo_id not in taken)
                if photo_id := next(free, None):
                    found[record["id"]] = photo_id
                    taken.add(photo_id)
    for record in records:
        if record["id"] not in found:
            path = os.fsencode(record["path"])
            values = {"path": path, "folder": os.path.dirname(path), **pick(record, PHOTO)}
            found[record["id"]] = store.insert("photos", values)
        for content, capture in record["identities"]:
            identity = (content, capture, found[record["id"]])
            store.run("INSERT OR IGNORE INTO identities VALUES (?, ?, ?)", *identity)
    return found


def _same_file(store: Store, record: Document) -> list[int]:
    sql = _CANDIDATES.format("content = ? AND capture = ?")
    return [key for identity in record["identities"] for key in store.column(sql, *identity)]


def _same_pixels(store: Store, record: Document) -> list[int]:
    sql = _CANDIDATES.format("content = ?")
    found = {key for content, _ in record["identities"] for key in store.column(sql, content)}
    return list(found) if len(found) == 1 else []


def _same_exposure(store: Store, record: Document) -> list[int]:
    """Edited since the backup. Of a burst, the frame that looks most like it."""
    sql = _CANDIDATES.format("capture = ? AND capture != ''")
    rows = [row for _, capture in record["identities"] for row in store.rows(sql, capture)]
    return _likeliest(list({row["id"]: row for row in rows}.values()), record, same_capture=True)


def _same_path(store: Store, record: Document) -> list[int]:
    sql = """SELECT id, look, path FROM photos
        WHERE id = (SELECT photo_id FROM files WHERE path = ?)"""
    return _likeliest(store.rows(sql, os.fsencode(record["path"])), record, same_capture=False)


def _likeliest(photos: list[Row], record: Document, *, same_capture: bool) -> list[int]:
    path = os.fsencode(record["path"])
    photo_id = likeliest(photos, path, record["look"], same_capture=same_capture)
    return [photo_id] if photo_id else []
