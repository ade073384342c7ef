"""Adding a backup to a library. Where both have an answer, the library's stands."""

import json
import os
import sqlite3
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from desktop.library.backup import fields
from desktop.library.backup.fields import Document, pick
from desktop.library.backup.photo_matching import match_photos
from desktop.library.backup.story_merging import restore_story
from desktop.library.folders import Boundaries
from desktop.library.hiding import add_rule, apply_rules, update_flags
from desktop.library.moving import follow_folders
from desktop.library.records import RestoreReport
from desktop.library.regrouping import regroup
from desktop.library.store import IDS, Row, Store, ids
from desktop.library.summaries import refresh_around, refresh_events
from desktop.library.values import to_optional_time
from engine.errors import AlbumtaleError

Photos = Mapping[int, int]  # from the backup's ids to this library's
_MALFORMED = (LookupError, TypeError, ValueError, OverflowError, OSError)


def restore(store: Store, document: Document, path: Path) -> RestoreReport:
    with store.editing():
        try:
            report = _restore(store, document)
        except (*_MALFORMED, sqlite3.IntegrityError, sqlite3.ProgrammingError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise AlbumtaleError(f"{path} is damaged, so nothing was restored: {cause}") from error
    regroup(store)
    return report


def _restore(store: Store, document: Document) -> RestoreReport:
    photos = match_photos(store, document["photos"])
    moves, redated = {}, []
    for record in document["photos"]:
        here, values = (
            store.require("photos", "photo", photos[record["id"]]),
            pick(record, fields.PHOTO),
        )
        to_optional_time(values["own_time"])  # raises for a time that could never be shown
        del values["look"]
        _fill(store, "photos", here, values)
        if here["own_time"] is None and values["own_time"] is not None:
            redated.append(here["id"])
        if here["state"] == "present":
            moves[os.fsencode(record["path"])] = here["path"]
    left = refresh_around(store, photos.values(), regroup=True)
    store.run(f"UPDATE photos SET event_id = NULL WHERE id IN {IDS}", ids(redated))
    _restore_folders(store, document)
    for record in document["settings"]:
        setting = pick(record, fields.SETTING)
        json.loads(setting["value"])
        store.run("INSERT OR IGNORE INTO settings VALUES (?, ?)", *setting.values())
    for record in document["hide_rules"]:
        _restore_rule(store, record, photos)
    apply_rules(store, redated)
    follow_folders(store, moves, newest_file=2**62)
    for record in document["events"]:
        _restore_event(store, record, photos)
    for record in document["trips"]:
        _restore_trip(store, pick(record, fields.TRIP), photos)
    _restore_stories(store, document["stories"], photos)
    refresh_events(store, left)
    refresh_around(store, photos.values(), regroup=True)
    sql = f"SELECT count(*) FROM photos WHERE id IN {IDS} AND state = 'deleted' AND path != x''"
    return RestoreReport(
        stories=sum(
            bool(story["told"] and not story["dismissed"]) for story in document["stories"]
        ),
        photos=len(photos),
        waiting=store.value(sql, ids(photos.values())),
    )


def _fill(store: Store, table: str, here: Row, values: Document) -> None:
    store.update(table, here["id"], {k: v for k, v in values.items() if v and not here[k]})


def _restore_stories(store: Store, stories: list[Document], photos: Photos) -> None:
    """0.1.0 left out the photos that only a version had. One without a path stands in for each."""
    versions = (version for story in stories for version in story["versions"])
    unlisted = {line["photo_id"] for old in versions for line in old["lines"]} - photos.keys()
    unlisted -= {line["photo_id"] for story in stories for line in story["lines"]}  # real damage
    stand_ins = {key: store.insert("photos", {"state": "deleted"}) for key in unlisted}
    all_photos = {**photos, **stand_ins}
    for story in stories:
        restore_story(store, story, all_photos)
    store.run(
        f"""DELETE FROM photos WHERE id IN {IDS}
        AND NOT EXISTS (SELECT 1 FROM version_lines WHERE photo_id = photos.id)""",
        ids(stand_ins.values()),
    )


def _restore_folders(store: Store, document: Document) -> None:
    for record in document["folder_hints"]:
        path, hint = pick(record, fields.FOLDER_HINT).values()
        store.run("INSERT OR IGNORE INTO folder_hints VALUES (?, ?)", os.fsencode(path), hint)
    if not Boundaries(store).roots:
        for record in document["folders"]:
            path, kind = pick(record, fields.FOLDER).values()
            if kind in ("added", "excluded") and os.path.isabs(path) and os.path.isdir(path):
                store.run(
                    "REPLACE INTO folders (path, kind) VALUES (?, ?)", os.fsencode(path), kind
                )


def _restore_rule(store: Store, record: Document, photos: Photos) -> None:
    rule = pick(record, fields.RULE)
    newest_rule = store.value("SELECT coalesce(max(id), 0) FROM hide_rules")
    if rule["photo_id"] is not None:
        rule_id = add_rule(store, photo_id=photos[rule["photo_id"]])
    elif rule["folder"] is not None:
        rule_id = add_rule(store, folder=os.fsencode(rule["folder"]))
    else:
        first, last = (date.fromisoformat(rule[end]).isoformat() for end in ("first", "last"))
        rule_id = add_rule(store, first=first, last=last)
    # An old exception must not show a photo that the same rule hides here.
    keep = "REPLACE" if rule_id > newest_rule else "INSERT OR IGNORE"
    for caught in record["caught"]:
        photo_id, lifted = pick(caught, fields.CAUGHT).values()
        store.run(f"{keep} INTO hidings VALUES (?, ?, ?)", photos[photo_id], rule_id, lifted)
    update_flags(store, store.column("SELECT photo_id FROM hidings WHERE rule_id = ?", rule_id))


def _restore_event(store: Store, record: Document, photos: Photos) -> None:
    values, members = pick(record, fields.EVENT), ids(photos[key] for key in record["photos"])
    here = store.row(
        f"""SELECT * FROM events WHERE locked
        AND id IN (SELECT event_id FROM photos WHERE id IN {IDS})""",
        members,
    )
    if here:
        _fill(store, "events", here, values)
    elif record["photos"]:
        event_id = store.insert("events", {"locked": True, **values})
        store.run(f"UPDATE photos SET event_id = ? WHERE id IN {IDS}", event_id, members)


def _restore_trip(store: Store, trip: Document, photos: Photos) -> None:
    if trip["anchor_id"] is None:
        return
    trip["anchor_id"] = photos[trip["anchor_id"]]
    here = store.row(
        """SELECT * FROM trips WHERE anchor_id = ? OR id = (
            SELECT trip_id FROM events JOIN photos ON event_id = events.id WHERE photos.id = ?
        )""",
        *[trip["anchor_id"]] * 2,
    )
    if here:
        _fill(store, "trips", here, trip)
    else:
        store.insert("trips", trip)
