"""The timeline, and the user's changes to its events."""

import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from desktop.library.photos import IN_TIME_ORDER
from desktop.library.records import Event
from desktop.library.regrouping import regroup, restream
from desktop.library.store import IDS, Store, ids
from desktop.library.summaries import refresh_events
from desktop.library.thumbnails import thumbnail_path
from desktop.library.values import below, checked, readable, to_optional_time
from engine.errors import AlbumtaleError

_SHOWN_LINES = """FROM lines JOIN photos ON photos.id = photo_id
    WHERE stream_id = streams.id AND position NOT NULL AND shown"""
_STORIES = f"""FROM streams WHERE event_id = events.id AND told AND NOT dismissed
    AND EXISTS (SELECT 1 {_SHOWN_LINES})"""
_CARDS = f"""SELECT events.id, start, end, dated, events.place, name,
    (SELECT title {_STORIES} AND title != '' ORDER BY selection, id LIMIT 1),
    cover.folder, photo_count, (SELECT count(*) {_STORIES}),
    cover_id, cover.revision, events.favourite, trip_id
    FROM events CROSS JOIN photos AS cover ON cover.id = cover_id"""


class Events:
    def __init__(self, store: Store) -> None:
        self._store = store

    def timeline(self, folder: Path | None = None, limit: int | None = None) -> list[Event]:
        """Newest first, then the undated. `folder` keeps those with a photo in or under it."""
        if folder is None:
            return self._where("1", limit=limit)
        return self._where(
            """events.id IN (SELECT event_id FROM photos
            WHERE (folder = ? OR folder BETWEEN ? AND ?) AND state = 'present' AND NOT hidden)""",
            os.fsencode(folder),
            *below(os.fsencode(folder)),
            limit=limit,
        )

    def find(self, event_id: int) -> Event | None:
        return next(iter(self._where("events.id = ?", event_id)), None)

    def get(self, event_id: int) -> Event:
        if (event := self.find(event_id)) is None:
            raise AlbumtaleError(f"There is no event {event_id} in the library.")
        return event

    def of_photo(self, photo_id: int) -> Event | None:
        return self.find(self._store.value("SELECT event_id FROM photos WHERE id = ?", photo_id))

    def on_this_day(self, day: date) -> list[Event]:
        """The events of earlier years that began or ended on this day of the year."""
        return self._where(
            """dated AND strftime('%Y', start, 'unixepoch') < ? AND ? IN
            (strftime('%m-%d', start, 'unixepoch'), strftime('%m-%d', end, 'unixepoch'))""",
            f"{day.year:04}",
            f"{day:%m-%d}",
        )

    def rename(self, event_id: int, name: str | None) -> None:
        self._touch(event_id, name=checked(name or "", "A name") or None)

    def set_favourite(self, event_id: int, favourite: bool) -> None:
        self._touch(event_id, favourite=favourite)

    def merge(self, event_ids: Sequence[int]) -> int:
        """Make one event, with the first one's id and all of their names and stories."""
        store, event_ids = self._store, list(dict.fromkeys(event_ids))
        if len(event_ids) < 2:
            raise AlbumtaleError("Choose at least two events to merge.")
        with store.editing():
            events = [store.require("events", "event", event_id) for event_id in event_ids]
            names = dict.fromkeys(event["name"] for event in events if event["name"])
            kept, others = event_ids[0], ids(event_ids[1:])
            favourite = any(event["favourite"] for event in events)
            self._touch(kept, name=" / ".join(names) or None, favourite=favourite)
            for table in ("photos", "streams"):
                store.run(f"UPDATE {table} SET event_id = ? WHERE event_id IN {IDS}", kept, others)
            store.run(f"DELETE FROM events WHERE id IN {IDS}", others)
            refresh_events(store, [kept])
            restream(store, [kept])
        return kept

    def split(self, event_id: int, first_photo_id: int) -> int:
        """Move a photo and those after it to a new event, and return its id."""
        store = self._store
        with store.editing():
            event = store.require("events", "event", event_id)
            photos = store.rows(
                f"SELECT id, shown FROM photos WHERE event_id = ? {IN_TIME_ORDER}", event_id
            )
            if first_photo_id not in [photo_id for photo_id, shown in photos if shown][1:]:
                raise AlbumtaleError("Split an event at one of its photos other than the first.")
            order = [photo["id"] for photo in photos]
            later = ids(order[order.index(first_photo_id) :])
            self._touch(event_id)
            new = store.insert("events", {"locked": True, "trip_id": event["trip_id"]})
            store.run(f"UPDATE photos SET event_id = ? WHERE id IN {IDS}", new, later)
            refresh_events(store, [event_id, new])
            restream(store, [event_id, new])
        return new

    def regroup(self) -> None:
        """Catch up with new embeddings. Costs nothing when nothing changed."""
        regroup(self._store)

    def _touch(self, event_id: int, **values: object) -> None:
        with self._store.editing():
            self._store.require("events", "event", event_id)
            self._store.update("events", event_id, {"locked": True, **values})

    def _where(self, condition: str, *parameters: object, limit: int | None = None) -> list[Event]:
        rows = self._store.rows(
            f"{_CARDS} WHERE {condition} ORDER BY dated DESC, start DESC LIMIT ?",
            *parameters,
            -1 if limit is None else limit,
        )
        return [
            Event(
                id=row[0],
                start=to_optional_time(row[1]),
                end=to_optional_time(row[2]),
                dated=bool(row[3]),
                place=row[4],
                name=row[5],
                title=row[6],
                folder_name=readable(os.path.basename(row[7])),
                photo_count=row[8],
                story_count=row[9],
                cover_id=row[10],
                cover=thumbnail_path(self._store.thumbnails, row[10], row[11]),
                favourite=bool(row[12]),
                trip_id=row[13],
            )
            for row in rows
        ]
