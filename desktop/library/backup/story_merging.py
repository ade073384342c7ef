"""Bringing one story back from a backup, without doubling or overwriting one that is here."""

from collections.abc import Mapping
from datetime import datetime

from desktop.library.backup.fields import (
    LINE,
    STORY,
    VERSION,
    VERSION_LINE,
    Document,
    Fields,
    pick,
)
from desktop.library.store import IDS, Row, Store, ids
from desktop.library.summaries import place_streams
from desktop.library.versions import apply_version, snapshot


def restore_story(store: Store, record: Document, photos: Mapping[int, int]) -> None:
    def lines_of(source: Document, fields: Fields) -> list[Document]:
        return [
            pick(line, fields) | {"photo_id": photos[line["photo_id"]]} for line in source["lines"]
        ]

    story, lines = pick(record, STORY), lines_of(record, LINE)
    versions = [(pick(old, VERSION), lines_of(old, VERSION_LINE)) for old in record["versions"]]
    here = store.row("SELECT * FROM streams WHERE uid = ?", story["uid"])
    if here is None:
        rivals = _rivals(store, lines)
        if not story["touched"] and any(rival["kept"] for rival in rivals):
            return  # a writer's story gives way to whatever tells those photos now
        here = None if story["selection"] else _twin(store, lines)
        store.run(
            f"DELETE FROM streams WHERE id IN {IDS} AND NOT touched", ids(r["id"] for r in rivals)
        )
    if here is None:
        stream_id = store.insert("streams", story)
        for line in lines:
            store.insert("lines", {"stream_id": stream_id, **line})
        for version in versions:
            _add_version(store, stream_id, *version)
    else:
        stream_id = here["id"]
        _merge(store, here, story, versions)
    place_streams(store, [stream_id])


def _rivals(store: Store, lines: list[Document]) -> list[Row]:
    """The streams that grouping chose here for the same stretch of time, or the same photos."""
    chosen = ids(line["photo_id"] for line in lines if line["chosen"])
    return store.rows(
        f"""WITH theirs AS (SELECT id, event_id, moment FROM photos WHERE id IN {IDS})
        SELECT streams.id, kept FROM streams JOIN lines ON stream_id = streams.id AND chosen
        JOIN photos ON photos.id = photo_id
        WHERE streams.id IN (
            SELECT stream_id FROM lines WHERE photo_id IN (SELECT id FROM theirs)
            UNION SELECT id FROM streams WHERE event_id IN (SELECT event_id FROM theirs)
        ) GROUP BY streams.id HAVING 2 <= sum(
            photo_id IN (SELECT id FROM theirs) OR coalesce(moment BETWEEN
                (SELECT min(moment) FROM theirs) AND (SELECT max(moment) FROM theirs), 0)
        )""",
        chosen,
    )


def _twin(store: Store, lines: list[Document]) -> Row | None:
    """A story about exactly these photos that the user has worked on here as well."""
    photo_ids = [line["photo_id"] for line in lines]
    return store.row(
        f"""SELECT * FROM streams WHERE touched AND NOT selection AND id IN (
            SELECT stream_id FROM lines WHERE photo_id IN {IDS} GROUP BY stream_id
            HAVING count(*) = ?
        ) AND (SELECT count(*) FROM lines WHERE stream_id = streams.id) = ?""",
        ids(photo_ids),
        *[len(photo_ids)] * 2,
    )


def _merge(
    store: Store, here: Row, story: Document, versions: list[tuple[Document, list[Document]]]
) -> None:
    """Join two histories. The later one becomes the story, and the other stays in its versions."""
    stream_id = here["id"]
    flags = {name: here[name] or story[name] for name in ("touched", "approved", "hint")}
    flags["dismissed"] = here["dismissed"] and story["dismissed"]
    known = store.mapping(
        "SELECT saved, id FROM versions WHERE stream_id = ? ORDER BY id", stream_id
    )
    new = [version for version in versions if version[0]["saved"] not in known]
    if new:
        ours = max(known.values(), default=None)
        # A restore is no edit: its version only repeats older words under a newer time.
        sql = "SELECT saved FROM versions WHERE stream_id = ? AND change != 'restored'"
        our_edits = set(store.column(sql, stream_id))
        theirs = [_add_version(store, stream_id, *version) for version in new][-1]
        their_edits = {old["saved"] for old, _ in versions if old["change"] != "restored"}
        later = ours is None or max(their_edits, default=0) > max(our_edits, default=0)
        if later:
            apply_version(store, stream_id, theirs)
        if ours and our_edits - their_edits:
            _keep_own_words(store, stream_id, ours if later else theirs)
        snapshot(store, stream_id, "restored")
    store.update("streams", stream_id, flags)


def _keep_own_words(store: Store, stream_id: int, version_id: int) -> None:
    """Where one side has the user's words and the other a writer's, the user's show."""
    version = store.require("versions", "version", version_id)
    if version["own_title"]:
        sql = "UPDATE streams SET title = ?, own_title = 1 WHERE id = ? AND NOT own_title"
        store.run(sql, version["title"], stream_id)
    sql = "SELECT text, photo_id FROM version_lines WHERE version_id = ? AND own"
    store.run_many(
        "UPDATE lines SET text = ?, own = 1 WHERE photo_id = ? AND stream_id = ? AND NOT own",
        [(*line, stream_id) for line in store.rows(sql, version_id)],
    )


def _add_version(store: Store, stream_id: int, version: Document, lines: list[Document]) -> int:
    datetime.fromtimestamp(version["saved"])  # raises for a time that could never be shown
    version_id = store.insert("versions", {"stream_id": stream_id, **version})
    for line in lines:
        store.insert("version_lines", {"version_id": version_id, **line})
    return version_id
