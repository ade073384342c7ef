"""Deciding which photo a file holds, so that a photo keeps its id whatever happens to its files."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum

from desktop.library.backup.saving import MARKED
from desktop.library.reading import look_distance
from desktop.library.reading.thumbnails import THUMBNAIL_SIZE, appearance
from desktop.library.scanning.facts import Reading, best_files
from desktop.library.store import IDS, Row, Store, ids
from desktop.library.values import readable, to_path
from engine.photo import UnreadablePhoto, load_photo

_MOST_CANDIDATES = 50  # frames of a burst, or black frames with the same pixels
# Bits of the look that may differ when the camera's record agrees, and when only the size does.
_ALIKE, _SAME = 10, 4


class Unsure(Enum):
    """The answer depends on files that have not been read yet, or on how this one looks."""

    LATER = "later"


def look_of(reading: Reading) -> int | None:
    try:
        return appearance(load_photo(to_path(reading.path), THUMBNAIL_SIZE)).look
    except UnreadablePhoto:
        return None


def likeliest(
    photos: Sequence[Row], path: bytes, look: int | None, *, same_capture: bool
) -> int | None:
    """Which of these photos (id, look, path) a file is, after it was turned, cropped or redated."""
    if same_capture:
        for photo in photos:
            if os.path.basename(photo["path"]) == os.path.basename(path):
                return photo["id"]
        if len(photos) == 1 and None in (look, photos[0]["look"]):
            return photos[0]["id"]
    distances = [
        (look_distance(look, photo["look"], any_turn=True), photo["id"])
        for photo in photos
        if look is not None and photo["look"] is not None
    ]
    distance, photo_id = min(distances, default=(_ALIKE + 1, None))
    return photo_id if distance <= (_ALIKE if same_capture else _SAME) else None


class Matcher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._gone_by_size: dict[frozenset[int], list[int]] = defaultdict(list)

    def expect(self, vanished_files: Iterable[int]) -> None:
        """Note files that have gone, since one with no camera's record may turn up re-saved."""
        for photo_id, width, height in self._store.rows(
            f"""SELECT photo_id, width, height FROM files JOIN photos ON photos.id = photo_id
            WHERE files.id IN {IDS} AND capture = ''""",
            ids(vanished_files),
        ):
            self._gone_by_size[frozenset((width, height))].append(photo_id)

    def match(self, reading: Reading) -> int | Unsure | None:
        """The photo that this file certainly holds, or None if it is certainly a new one."""
        known = self._known(reading)
        if known and known["content"] == reading.metadata.content:
            return known["photo_id"]
        if photo_id := self._same_pixels(reading):
            return photo_id
        if known:
            return Unsure.LATER
        return self._same_shot(reading) or (Unsure.LATER if self.lost(reading) else None)

    def match_last(self, reading: Reading, look: int | None) -> int | None:
        """The same, once every exact match has been made."""
        if (certain := self.match(reading)) is not Unsure.LATER:
            return certain
        if (known := self._known(reading)) and self._edited_in_place(known, reading):
            return known["photo_id"]
        lost, sure = self.lost(reading), bool(reading.capture)
        return self._same_shot(reading) or likeliest(lost, reading.path, look, same_capture=sure)

    def _same_shot(self, reading: Reading) -> int | None:
        """The photo of its RAW twin, its original or its edited copy."""
        sql = "SELECT photo_id FROM files WHERE shot = ? AND path != ? LIMIT 1"
        return self._store.value(sql, reading.metadata.shot, reading.path)

    def lost(self, reading: Reading) -> list[Row]:
        """Photos that have lost their files, and that this one might be."""
        metadata = reading.metadata
        if reading.capture:
            candidates = self._store.column(
                f"""SELECT * FROM (SELECT photo_id FROM identities
                    WHERE capture = ? AND capture != '' LIMIT {_MOST_CANDIDATES})
                UNION SELECT * FROM (SELECT photo_id FROM identities WHERE content = ? LIMIT 2)""",
                reading.capture,
                metadata.content,
            )
        else:
            size = frozenset((metadata.width, metadata.height))
            candidates = self._gone_by_size.get(size, [])[:_MOST_CANDIDATES]
        lost = [photo_id for photo_id in candidates if not self._holders(photo_id)]
        sql = f"SELECT id, look, path FROM photos WHERE id IN {IDS}"
        return self._store.rows(sql, ids(lost)) if lost else []

    def _known(self, reading: Reading) -> Row | None:
        return self._store.row("SELECT * FROM files WHERE path = ?", reading.path)

    def _same_pixels(self, reading: Reading) -> int | None:
        """Equal pixels are one photo, unless the camera says that they are two exposures."""
        sql, content = "SELECT photo_id FROM identities WHERE content = ?", reading.metadata.content
        if not reading.capture:
            return self._store.value(f"{sql} LIMIT 1", content)
        sql += " AND capture IN (?, '') ORDER BY capture DESC LIMIT 1"
        return self._store.value(sql, content, reading.capture)

    def _edited_in_place(self, known: Row, reading: Reading) -> bool:
        if known["capture"] and reading.capture:
            return known["capture"] == reading.capture  # or else a camera reused the name
        # The old picture under another name means that this one only took over the name.
        return not any(
            file["content"] == known["content"] and file["id"] != known["id"]
            for file in self._holders(known["photo_id"])
        )

    def _holders(self, photo_id: int) -> list[Row]:
        return [file for file in best_files(self._store, photo_id) if os.path.lexists(file["path"])]


def file_under(store: Store, reading: Reading, photo_id: int | None) -> list[int]:
    """Record a file as holding a photo, or a new one. Returns the photos to settle, that first."""
    metadata = reading.metadata
    photo_id = photo_id or store.insert("photos", {"state": "deleted"})
    values = {
        "path": reading.path,
        "photo_id": photo_id,
        "stamp": reading.stamp,
        "offline": False,
        "broken": False,
        "content": metadata.content,
        "capture": reading.capture,
        "shot": metadata.shot,
        "rank": metadata.rank,
        "facts": json.dumps(reading.facts, separators=(",", ":")),
    }
    affected = [photo_id]
    if known := store.row("SELECT id, photo_id FROM files WHERE path = ?", reading.path):
        store.update("files", file_id := known["id"], values)
        store.run("DELETE FROM skipped WHERE file_id = ?", file_id)
        affected.append(known["photo_id"])
    else:
        file_id = store.insert("files", values)
    identity = (metadata.content, reading.capture, photo_id)
    store.run("INSERT OR IGNORE INTO identities VALUES (?, ?, ?)", *identity)
    for sidecar in metadata.skipped:
        note = (os.fsencode(sidecar.path), readable(sidecar.reason), file_id)
        store.run("REPLACE INTO skipped VALUES (?, ?, ?)", *note)
    return affected + _absorb_twins(store, metadata.shot, photo_id)


def _absorb_twins(store: Store, shot: str, photo_id: int) -> list[int]:
    """A RAW file that was read before its JPEG, itself a duplicate, joins that photo now.

    A photo that a story, a hide rule or anything else of the user's depends on stays as it is.
    """
    twins = store.column(
        f"""SELECT DISTINCT photo_id FROM (
            SELECT photo_id FROM files WHERE shot = ? AND photo_id < ?
            UNION ALL SELECT photo_id FROM files WHERE shot = ? AND photo_id > ?
        ) AS files WHERE NOT EXISTS (SELECT 1 FROM hidings WHERE photo_id = files.photo_id)
        AND NOT EXISTS (SELECT 1 FROM photos WHERE id = files.photo_id AND (
            {MARKED} OR event_id IN (SELECT id FROM events WHERE locked)))
        AND NOT EXISTS (SELECT 1 FROM lines JOIN streams ON streams.id = stream_id
            WHERE photo_id = files.photo_id AND kept)""",
        *(shot, photo_id) * 2,
    )
    for twin in twins:
        store.run("UPDATE files SET photo_id = ? WHERE photo_id = ?", photo_id, twin)
        store.run(
            "UPDATE OR REPLACE identities SET photo_id = ? WHERE photo_id = ?", photo_id, twin
        )
    return twins
