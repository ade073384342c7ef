"""A story's history. Every change to a story goes through `changing`, so no words are lost."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from desktop.library.store import Row, Store
from engine.errors import AlbumtaleError

FIELDS = ("arranged", "title", "own_title", "topic", "writer")
_FIELDS = ", ".join(FIELDS)


def require_stream(store: Store, stream_id: int) -> Row:
    stream = store.row("SELECT * FROM streams WHERE id = ? AND NOT dismissed", stream_id)
    if stream is None:
        raise AlbumtaleError(f"There is no story {stream_id} in the library.")
    return stream


@contextmanager
def changing(store: Store, stream_id: int, change: str) -> Iterator[Row]:
    """Yield the stream as it is, and keep what the block makes of it as a new version."""
    by_user = change != "written"
    with store.editing() if by_user else store.writing():
        stream = require_stream(store, stream_id)
        before = _state(store, stream_id)
        first = by_user and not store.value("SELECT 1 FROM versions WHERE stream_id = ?", stream_id)
        origin = snapshot(store, stream_id, "chosen") if first else None  # for undoing the first
        yield stream
        if _state(store, stream_id) != before:
            snapshot(store, stream_id, change)
            store.update("streams", stream_id, {"touched": by_user or stream["touched"]})
        elif origin:
            store.run("DELETE FROM versions WHERE id = ?", origin)


def snapshot(store: Store, stream_id: int, change: str) -> int:
    version_id = store.run(
        f"""INSERT INTO versions (stream_id, saved, change, {_FIELDS})
        SELECT id, ?, ?, {_FIELDS} FROM streams WHERE id = ?""",
        time.time(),
        change,
        stream_id,
    ).lastrowid
    store.run(
        """INSERT INTO version_lines SELECT ?, photo_id, position, text, own FROM lines
        WHERE stream_id = ?""",
        version_id,
        stream_id,
    )
    store.run(
        """UPDATE streams SET told = title != '' OR EXISTS (
            SELECT 1 FROM lines WHERE stream_id = streams.id AND position NOT NULL AND text != ''
        ) WHERE id = ?""",
        stream_id,
    )
    return version_id or 0


def apply_version(store: Store, stream_id: int, version_id: int) -> None:
    version = store.row(
        f"SELECT {_FIELDS} FROM versions WHERE id = ? AND stream_id = ?", version_id, stream_id
    )
    if version is None:
        raise AlbumtaleError(f"Story {stream_id} has no version {version_id}.")
    store.update("streams", stream_id, dict(version))
    store.run("UPDATE lines SET position = NULL WHERE stream_id = ?", stream_id)
    store.run(
        """INSERT INTO lines (stream_id, photo_id, position, text, own)
        SELECT ?, photo_id, position, text, own FROM version_lines WHERE version_id = ?
        ON CONFLICT (stream_id, photo_id) DO UPDATE
        SET position = excluded.position, text = excluded.text, own = excluded.own""",
        stream_id,
        version_id,
    )


def _state(store: Store, stream_id: int) -> list[tuple[object, ...]]:
    rows = store.rows(
        f"""SELECT {_FIELDS}, photo_id, position, text, own
        FROM streams LEFT JOIN lines ON stream_id = streams.id
        WHERE streams.id = ? ORDER BY photo_id""",
        stream_id,
    )
    return [tuple(row) for row in rows]
