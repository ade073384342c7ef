"""What the user tells the writer about a photo, a story, a trip or a folder."""

import os
from pathlib import Path
from typing import Literal

from desktop.library.store import Store
from desktop.library.streams import IN_STORY, LINES
from desktop.library.trips import touch_trip
from desktop.library.values import checked, within
from desktop.library.versions import require_stream
from engine.story import MAX_HINT_LENGTH

Kind = Literal["photo", "story", "trip", "folder"]
_TABLES = {"photo": "photos", "story": "streams", "trip": "trips"}


class Hints:
    """The key is a path for a folder, and an id for the rest."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, kind: Kind, key: int | Path) -> str:
        if isinstance(key, Path):
            sql = "SELECT hint FROM folder_hints WHERE path = ?"
            return self._store.value(sql, os.fsencode(key)) or ""
        return self._store.require(_TABLES[kind], kind, key)["hint"]

    def set(self, kind: Kind, key: int | Path, text: str) -> None:
        store, text = self._store, checked(text, "A hint", MAX_HINT_LENGTH)
        with store.editing():
            if text == self.get(kind, key):
                return
            if isinstance(key, Path):
                store.run("REPLACE INTO folder_hints VALUES (?, ?)", os.fsencode(key), text)
                store.run("DELETE FROM folder_hints WHERE hint = ''")
            elif kind == "trip":
                touch_trip(store, key, hint=text)
            elif kind == "story":
                store.update("streams", key, {"hint": text, "touched": True})
            else:
                store.update("photos", key, {"hint": text})

    def for_stream(self, stream_id: int) -> str:
        """The story's hint, then as many wider ones as fit: the event's name, folders, the trip."""
        store = self._store
        stream = require_stream(store, stream_id)
        name, trip_hint = store.row(
            """SELECT events.name, hint FROM events LEFT JOIN trips ON trips.id = trip_id
            WHERE events.id = ?""",
            stream["event_id"],
        ) or (None, None)
        folders = store.column(
            f"SELECT folder FROM {LINES} WHERE streams.id = ? AND {IN_STORY}", stream_id
        )
        folder_hints = [
            hint
            for path, hint in store.rows("SELECT * FROM folder_hints ORDER BY length(path) DESC")
            if 2 * sum(within(folder, path) for folder in folders) > len(folders)
        ]
        whole = ""
        for hint in dict.fromkeys(filter(None, [stream["hint"], name, *folder_hints, trip_hint])):
            if len(longer := f"{whole}; {hint}" if whole else hint) <= MAX_HINT_LENGTH:
                whole = longer
        return whole
