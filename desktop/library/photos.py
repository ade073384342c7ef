"""Looking up photos, and what the user says about them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from desktop.library.hiding import apply_rules
from desktop.library.records import Photo
from desktop.library.regrouping import regroup
from desktop.library.store import IDS, Row, Store, ids
from desktop.library.summaries import refresh_around
from desktop.library.thumbnails import thumbnail_path
from desktop.library.values import below, checked, to_optional_time, to_path, to_seconds
from engine.errors import AlbumtaleError

_PAGE = 1000
_LATEST = to_seconds(datetime(9000, 1, 1))
IN_TIME_ORDER = "ORDER BY moment, path, id"
_OF_EVENT = f"event_id = ? AND shown {IN_TIME_ORDER}"


def to_photo(store: Store, row: Row) -> Photo:
    corrected = row["own_time"] is not None
    return Photo(
        id=row["id"],
        path=to_path(row["path"]),
        thumbnail=thumbnail_path(store.thumbnails, row["id"], row["revision"]),
        width=row["width"],
        height=row["height"],
        taken=to_optional_time(row["time"]),
        offset=None if corrected else row["file_offset"],
        date_source="user" if corrected else row["file_source"],
        weak_date=bool(row["weak"]),
        lat=row["lat"],
        lon=row["lon"],
        place=row["place"],
        country=None if row["own_place"] else row["country"],
        caption=row["caption"],
        people=tuple(row["people"].splitlines()),
        keywords=tuple(row["keywords"].splitlines()),
        rating=row["rating"],
        event_id=row["event_id"],
        favourite=bool(row["favourite"]),
        hidden=bool(row["hidden"]),
        available=row["state"] == "present" and not row["offline"],
        deleted=row["state"] == "deleted",
    )


class Photos:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, photo_id: int) -> Photo:
        return to_photo(self._store, self._store.require("photos", "photo", photo_id))

    def by_ids(self, photo_ids: Iterable[int]) -> list[Photo]:
        """In that order, with the hidden ones, and without those that the library has dropped."""
        photo_ids = list(photo_ids)
        found = {photo.id: photo for photo in self._where(f"id IN {IDS}", ids(photo_ids))}
        return [found[photo_id] for photo_id in photo_ids if photo_id in found]

    def each(self) -> Iterator[Photo]:
        """Every photo in time order, with the hidden ones."""
        photo_ids = self._store.column(
            "SELECT id FROM photos WHERE state = 'present' ORDER BY time, path"
        )
        for start in range(0, len(photo_ids), _PAGE):
            yield from self.by_ids(photo_ids[start : start + _PAGE])

    def count(self, hidden: bool = False) -> int:
        sql = "SELECT count(*) FROM photos WHERE +state = 'present' AND hidden = ?"
        return self._store.value(sql, hidden)

    def ids_of_event(self, event_id: int) -> list[int]:
        return self._store.column(f"SELECT id FROM photos WHERE {_OF_EVENT}", event_id)

    def of_event(self, event_id: int) -> list[Photo]:
        return self._where(_OF_EVENT, event_id)

    def in_folder(self, folder: Path) -> list[Photo]:
        """With its subfolders."""
        path = os.fsencode(folder)
        inside = "(folder = ? OR folder BETWEEN ? AND ?)"
        return self._where(f"{inside} AND shown {IN_TIME_ORDER}", path, *below(path))

    def favourites(self) -> list[Photo]:
        return self._where("favourite AND shown ORDER BY time DESC")

    def hidden(self) -> list[Photo]:
        return self._where("NOT shown AND hidden AND state != 'deleted' ORDER BY time DESC")

    def set_favourite(self, photo_ids: Sequence[int], favourite: bool) -> None:
        self._set("favourite", favourite, photo_ids)

    def set_place(self, photo_ids: Sequence[int], place: str | None) -> None:
        """None goes back to the place that the file gives."""
        self._set("own_place", checked(place or "", "A place") or None, photo_ids)

    def set_date(self, photo_ids: Sequence[int], taken: datetime | None) -> None:
        """The earliest photo gets this time and the others keep their distance from it, as when
        a camera's clock was wrong. None goes back to the files' dates.
        """
        store = self._store
        with store.editing():
            rows = store.rows(
                f"SELECT id, moment FROM photos WHERE id IN {IDS} {IN_TIME_ORDER}", ids(photo_ids)
            )
            first = min((row["moment"] for row in rows if row["moment"] is not None), default=0)
            for index, (photo_id, moment) in enumerate(rows):
                # Undated photos follow their names, a second apart.
                after = index if moment is None else moment - first
                time = to_seconds(taken) + after if taken else None
                if time is not None and time > _LATEST:
                    raise AlbumtaleError("A photo's date must be before the year 9000.")
                store.update("photos", photo_id, {"own_time": time})
            self._leave_events(photo_ids)
            apply_rules(store, photo_ids)
        regroup(store)

    def _leave_events(self, photo_ids: Sequence[int]) -> None:
        """Redated photos look for a new event, unless all of theirs moves with them."""
        store, moved = self._store, ids(photo_ids)
        events = refresh_around(store, photo_ids, regroup=True)
        store.run(
            f"""UPDATE photos SET event_id = NULL WHERE id IN {IDS} AND event_id IN (
                SELECT event_id FROM photos WHERE event_id IN {IDS} AND shown AND id NOT IN {IDS}
            )""",
            moved,
            ids(events),
            moved,
        )

    def _set(self, column: str, value: object, photo_ids: Sequence[int]) -> None:
        with self._store.editing():
            sql = f"UPDATE photos SET {column} = ? WHERE id IN {IDS}"
            self._store.run(sql, value, ids(photo_ids))
            refresh_around(self._store, photo_ids)

    def _where(self, condition: str, *parameters: object) -> list[Photo]:
        rows = self._store.rows(f"SELECT * FROM photos WHERE {condition}", *parameters)
        return [to_photo(self._store, row) for row in rows]
