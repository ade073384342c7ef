"""The photos of each story, written or not, and the user's changes to them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby

import numpy as np

from desktop.library.embeddings import VECTOR
from desktop.library.photos import to_photo
from desktop.library.records import Photo, Stream
from desktop.library.store import Row, Store
from desktop.library.summaries import place_streams
from desktop.library.versions import changing, require_stream
from engine.errors import AlbumtaleError
from engine.story import MAX_PHOTOS, Shot

LINES = """streams JOIN lines ON stream_id = streams.id AND position NOT NULL
    JOIN photos ON photos.id = lines.photo_id"""
# A story keeps the photos of a removed folder, which browsing no longer shows.
IN_STORY = "NOT hidden AND state != 'deleted'"


class Streams:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, stream_id: int) -> Stream:
        with self._store.reading():
            stream = require_stream(self._store, stream_id)
            return _to_stream(stream, [row["id"] for row in self._photo_rows(stream_id)])

    def of_event(self, event_id: int) -> list[Stream]:
        """Its chapters in time order, then the user's selections."""
        rows = self._store.rows(
            f"""SELECT streams.id, streams.event_id, told, selection, photo_id, moment, path
            FROM {LINES} WHERE streams.event_id = ? AND NOT dismissed AND {IN_STORY}
            ORDER BY streams.id, position""",
            event_id,
        )
        streams = [list(lines) for _, lines in groupby(rows, key=lambda row: row["id"])]
        streams.sort(key=lambda s: min((r["selection"], r["moment"] or 0, r["path"]) for r in s))
        return [_to_stream(lines[0], [line["photo_id"] for line in lines]) for lines in streams]

    def photos(self, stream_id: int) -> list[Photo]:
        require_stream(self._store, stream_id)
        return [to_photo(self._store, row) for row in self._photo_rows(stream_id)]

    def shots(self, stream_id: int, fingerprint: str | None) -> dict[int, Shot]:
        """What a writer may know about each photo, by its id and in order."""
        require_stream(self._store, stream_id)
        shots = {}
        for row in self._photo_rows(stream_id):
            photo = to_photo(self._store, row)
            vector = self._store.value(
                "SELECT vector FROM embeddings WHERE photo_id = ? AND fingerprint = ?",
                photo.id,
                fingerprint,
            )
            shots[photo.id] = Shot(
                path=photo.thumbnail if photo.thumbnail.exists() else photo.path,
                embedding=vector and np.frombuffer(vector, VECTOR).astype(np.float32),
                taken=None if photo.weak_date else photo.taken,
                place=photo.place,
                people=photo.people,
                caption=" ".join(filter(None, [row["hint"], photo.caption])) or None,
                latitude=photo.lat,
            )
        return shots

    def unwritten(self, limit: int | None = None) -> list[int]:
        """Newest first, the streams that lack a title or a sentence and can be looked at."""
        return self._store.column(
            f"""SELECT streams.id FROM {LINES} WHERE NOT dismissed AND {IN_STORY}
            GROUP BY streams.id HAVING max(text = '' OR title = '') AND max(shown)
                AND min(NOT offline OR look NOT NULL)
            ORDER BY max(moment) DESC, streams.id LIMIT ?""",
            -1 if limit is None else min(limit, 2**62),
        )

    def create(self, photo_ids: Sequence[int]) -> int:
        """A stream of the user's selection, in that order."""
        with self._store.editing():
            stream_id = self._store.insert("streams", {"selection": True, "touched": True})
            self._arrange(stream_id, photo_ids)
        return stream_id

    def set_photos(self, stream_id: int, photo_ids: Sequence[int]) -> None:
        """Reorder, swap, add or remove. A sentence leaves and returns with its photo."""
        with changing(self._store, stream_id, "photos"):
            if list(photo_ids) != [row["id"] for row in self._photo_rows(stream_id)]:
                self._arrange(stream_id, photo_ids)
                self._store.update("streams", stream_id, {"arranged": True})

    def delete(self, stream_id: int) -> None:
        """Put a stream and its story out of sight. Regrouping does not bring it back."""
        self._dismiss(stream_id, True)

    def undelete(self, stream_id: int) -> None:
        self._dismiss(stream_id, False)

    @contextmanager
    def pinned(self, stream_id: int) -> Iterator[None]:
        """Keep regrouping from changing the stream while it is written.

        After a crash the pin stays, which only means that its photos are not chosen again.
        """
        count = "UPDATE streams SET pinned = pinned + ? WHERE id = ?"
        with self._store.writing():
            require_stream(self._store, stream_id)
            self._store.run(count, 1, stream_id)
        try:
            yield
        finally:
            with suppress(AlbumtaleError), self._store.writing():
                self._store.run(count, -1, stream_id)

    def _dismiss(self, stream_id: int, dismissed: bool) -> None:
        with self._store.editing():
            self._store.require("streams", "story", stream_id)
            self._store.update("streams", stream_id, {"dismissed": dismissed, "touched": True})

    def _arrange(self, stream_id: int, photo_ids: Sequence[int]) -> None:
        store, order = self._store, list(dict.fromkeys(photo_ids))
        if not 1 <= len(order) <= MAX_PHOTOS:
            raise AlbumtaleError(f"A story takes 1 to {MAX_PHOTOS} photos, not {len(order)}.")
        for photo_id in order:
            store.require("photos", "photo", photo_id)
        # The user cannot see hidden and deleted photos, so they keep their places if there is room.
        for photo_id, position in store.rows(
            f"""SELECT photo_id, position FROM {LINES}
            WHERE streams.id = ? AND NOT ({IN_STORY}) ORDER BY position""",
            stream_id,
        ):
            if photo_id not in order and len(order) < MAX_PHOTOS:
                order.insert(position, photo_id)
        store.run("UPDATE lines SET position = NULL WHERE stream_id = ?", stream_id)
        store.run_many(
            """INSERT INTO lines (stream_id, photo_id, position) VALUES (?, ?, ?)
            ON CONFLICT (stream_id, photo_id) DO UPDATE SET position = excluded.position""",
            [(stream_id, photo_id, position) for position, photo_id in enumerate(order)],
        )
        place_streams(store, [stream_id])

    def _photo_rows(self, stream_id: int) -> list[Row]:
        return self._store.rows(
            f"SELECT photos.* FROM {LINES} WHERE streams.id = ? AND {IN_STORY} ORDER BY position",
            stream_id,
        )


def _to_stream(row: Row, photo_ids: list[int]) -> Stream:
    return Stream(
        row["id"], row["event_id"], tuple(photo_ids), bool(row["told"]), bool(row["selection"])
    )
