"""Finding a backup's photos in this library."""

import os

from desktop.library.backup.fields import PHOTO, Document, pick
from desktop.library.reading import look_distance
from desktop.library.scanning.matching import ALIKE
from desktop.library.store import Store

_CANDIDATES = """SELECT id, look FROM identities JOIN photos ON photos.id = photo_id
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
    looks = {
        key: look for _, capture in record["identities"] for key, look in store.rows(sql, capture)
    }
    if len(looks) == 1:
        return list(looks)
    distances = sorted((_distance(record["look"], look), key) for key, look in looks.items())
    return [key for distance, key in distances if distance <= ALIKE]


def _same_path(store: Store, record: Document) -> list[int]:
    sql = (
        "SELECT photos.id, look FROM files JOIN photos ON photos.id = photo_id WHERE files.path = ?"
    )
    rows = store.rows(sql, os.fsencode(record["path"]))
    return [key for key, look in rows if _distance(record["look"], look) <= ALIKE]


def _distance(one: int | None, other: int | None) -> int:
    return ALIKE + 1 if one is None or other is None else look_distance(one, other, any_turn=True)
