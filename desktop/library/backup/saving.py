"""The backup file: JSON that names photos by their hashes, so that it fits any library."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from desktop.library.backup import fields
from desktop.library.backup.fields import Document
from desktop.library.store import IDS, Store, ids
from desktop.library.values import below
from engine.files import replacing

KIND = "albumtale-backup"
FORMAT = 1

# A version that came from a backup may have photos that the story never had here.
_IN_STORIES = """id IN (
    SELECT photo_id FROM lines JOIN streams ON streams.id = stream_id WHERE {0}
    UNION SELECT photo_id FROM version_lines JOIN versions ON versions.id = version_id
    JOIN streams ON streams.id = stream_id WHERE {0}
)"""
MARKED = "favourite OR hint != '' OR own_time NOT NULL OR own_place NOT NULL"
# The photos that something of the user's depends on.
CARED_FOR = f"""(
    {MARKED}
    OR id IN (SELECT photo_id FROM hidings)
    OR id IN (SELECT anchor_id FROM trips WHERE anchor_id NOT NULL)
    OR coalesce(event_id IN (SELECT id FROM events WHERE locked), 0)
    OR {_IN_STORIES.format("touched")}
)"""


def describe(store: Store, *, everything: bool) -> Document:
    """All that the user did. `everything` adds the stories that only a writer had a hand in."""

    def records(columns: Iterable[str], source: str, *parameters: object) -> list[Document]:
        rows = store.rows(f"SELECT {', '.join(columns)} FROM {source}", *parameters)
        return [dict(row) for row in rows]

    stories = "touched OR told" if everything else "touched"
    with store.reading():
        # A few photos of each folder with a hint show where that folder is in another library.
        samples = [
            photo_id
            for folder in store.column("SELECT path FROM folder_hints")
            for photo_id in store.column(
                "SELECT photo_id FROM files WHERE path BETWEEN ? AND ? LIMIT 5", *below(folder)
            )
        ]
        wanted = f"photos WHERE {CARED_FOR} OR {_IN_STORIES.format(stories)} OR id IN {IDS}"
        document: Document = {
            "kind": KIND,
            "format": FORMAT,
            "folders": records(fields.FOLDER, "folders WHERE kind != 'mount'"),
            "folder_hints": records(fields.FOLDER_HINT, "folder_hints"),
            "settings": records(fields.SETTING, "settings WHERE key NOT LIKE 'library.%'"),
            "photos": records(["id", "path", *fields.PHOTO], wanted, ids(samples)),
            "hide_rules": records(["id", *fields.RULE], "hide_rules"),
            "events": records(["id", *fields.EVENT], "events WHERE locked"),
            "trips": records(fields.TRIP, "trips WHERE name NOT NULL OR hint != ''"),
            "stories": records(["id", *fields.STORY], f"streams WHERE {stories} ORDER BY id"),
        }
        for photo in document["photos"]:
            sql = "SELECT content, capture FROM identities WHERE photo_id = ?"
            photo["identities"] = [list(row) for row in store.rows(sql, photo["id"])]
        for rule in document["hide_rules"]:
            rule["caught"] = records(fields.CAUGHT, "hidings WHERE rule_id = ?", rule.pop("id"))
        for event in document["events"]:
            sql = "SELECT id FROM photos WHERE event_id = ?"
            event["photos"] = store.column(sql, event.pop("id"))
        for story in document["stories"]:
            story["lines"] = records(fields.LINE, "lines WHERE stream_id = ?", story["id"])
            source = "versions WHERE stream_id = ? ORDER BY id"
            story["versions"] = records(["id", *fields.VERSION], source, story.pop("id"))
            for version in story["versions"]:
                source = "version_lines WHERE version_id = ?"
                version["lines"] = records(fields.VERSION_LINE, source, version.pop("id"))
    return document


def encode(document: Document) -> bytes:
    return json.dumps(document, default=os.fsdecode).encode()


def write(document: Document, path: Path) -> None:
    with replacing(path) as temporary:
        temporary.touch(0o600)
        temporary.write_bytes(encode(document))
