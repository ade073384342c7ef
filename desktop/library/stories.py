"""Reading, writing and editing stories. A writer never replaces the user's words unasked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby

from desktop.library.photos import to_photo
from desktop.library.records import Sentence, Story, Version
from desktop.library.store import IDS, Row, Store
from desktop.library.store import ids as as_ids
from desktop.library.streams import IN_STORY, LINES
from desktop.library.summaries import place_streams
from desktop.library.values import MAX_SENTENCE_LENGTH, checked, commonest, readable
from desktop.library.versions import apply_version, changing, require_stream
from engine.errors import AlbumtaleError
from engine.story import Telling

_PAGE, _AROUND = 100, 40
# The words for a deleted photo stay readable in a story that is the user's or has photos left.
_OR_DELETED = f"""NOT hidden AND (touched OR EXISTS (
    SELECT 1 FROM lines AS other JOIN photos ON photos.id = other.photo_id
    WHERE other.stream_id = streams.id AND other.position NOT NULL AND {IN_STORY}
))"""


class Stories:
    def __init__(self, store: Store) -> None:
        self._store = store

    def find(self, story_id: int, with_deleted: bool = False) -> Story | None:
        """None if it is not written yet, or if none of its photos can be shown.

        `with_deleted` adds the sentences of photos whose files were deleted.
        """
        return next(self.each([story_id], with_deleted), None)

    def get(self, story_id: int, with_deleted: bool = False) -> Story:
        if (story := self.find(story_id, with_deleted)) is None:
            raise AlbumtaleError(f"There is no story {story_id} in the library.")
        return story

    def ids(
        self,
        event_id: int | None = None,
        trip_id: int | None = None,
        year: int | None = None,
        with_deleted: bool = False,
    ) -> list[int]:
        """In time order, the undated last."""
        filters = {
            "streams.event_id = ?": event_id,
            "streams.event_id IN (SELECT id FROM events WHERE trip_id = ?)": trip_id,
        }
        given = {condition: value for condition, value in filters.items() if value is not None}
        return self._store.column(
            f"""SELECT streams.id FROM {LINES}
            WHERE {" AND ".join([_visible(with_deleted), *given])} GROUP BY streams.id
            HAVING coalesce(? = 0 + strftime('%Y', min(moment), 'unixepoch'), ?)
            ORDER BY min(moment) NULLS LAST, min(path), streams.id""",
            *given.values(),
            year,
            year is None,
        )

    def kept_ids(self) -> list[int]:
        """The user's stories that no event shows, since their folder or their files have gone."""
        return self._store.column(
            f"""SELECT streams.id FROM {LINES} WHERE touched AND {_visible(True)}
            GROUP BY streams.id HAVING NOT max(shown) ORDER BY min(moment)"""
        )

    def each(self, ids: Iterable[int] | None = None, with_deleted: bool = False) -> Iterator[Story]:
        """Those stories in that order, or all in time order, a few in memory at a time."""
        wanted = self.ids(with_deleted=with_deleted) if ids is None else list(ids)
        for start in range(0, len(wanted), _PAGE):
            page = wanted[start : start + _PAGE]
            rows = self._store.rows(
                f"""SELECT photos.*, stream_id, streams.event_id AS story_event, title, own_title,
                    topic, writer, approved, arranged, text, own
                FROM {LINES} WHERE streams.id IN {IDS} AND {_visible(with_deleted)}
                ORDER BY stream_id, position""",
                as_ids(page),
            )
            found = {key: list(lines) for key, lines in groupby(rows, lambda r: r["stream_id"])}
            yield from (self._to_story(found[key]) for key in page if key in found)

    def own(self) -> Iterator[Story]:
        """The stories that the user wrote in or approved: the ones to learn from."""
        touched = self._store.column("SELECT id FROM streams WHERE touched")
        for story in self.each(touched):
            if story.approved or story.own_title or any(line.own for line in story.sentences):
                yield story

    def sentences_around(self, story_id: int) -> list[str]:
        """Its own, and those of the stories that were grouped just before and after it."""
        return self._store.column(
            "SELECT text FROM lines WHERE stream_id BETWEEN ? AND ? AND text != ''",
            story_id - _AROUND,
            story_id + _AROUND,
        )

    def edit(
        self, story_id: int, title: str | None = None, sentences: Mapping[int, str] | None = None
    ) -> None:
        """Keep the user's title, and sentences by photo id. Empty text is left to the writer."""
        with changing(self._store, story_id, "sentence" if sentences else "title") as stream:
            if title is not None and (title := checked(title, "A title")) != stream["title"]:
                self._store.update("streams", story_id, {"title": title, "own_title": bool(title)})
            lines = self._lines(story_id)
            for photo_id, text in (sentences or {}).items():
                if photo_id not in lines:
                    raise AlbumtaleError(f"Photo {photo_id} is not in story {story_id}.")
                text = checked(text, "A sentence", MAX_SENTENCE_LENGTH)
                if text != lines[photo_id]["text"]:
                    line_id = lines[photo_id]["id"]
                    self._store.update("lines", line_id, {"text": text, "own": bool(text)})

    def save(
        self,
        story_id: int,
        telling: Telling,
        photo_ids: Sequence[int],
        writer: str,
        replace_own: bool = False,
        only_photo: int | None = None,
    ) -> int:
        """Keep what a writer wrote for those photos, around what the user has written by now."""
        with changing(self._store, story_id, "written") as stream:
            values: dict[str, object] = {"writer": readable(writer)}
            if only_photo is None or not stream["topic"]:
                values["topic"] = telling.topic
            may_retitle = only_photo is None and (replace_own or not stream["own_title"])
            if telling.title not in ("", stream["title"]) and (may_retitle or not stream["title"]):
                values |= {"title": telling.title, "own_title": False}
            lines = self._lines(story_id)
            for photo_id, text in zip(photo_ids, telling.sentences, strict=True):
                if (line := lines.get(photo_id)) is None or text in ("", line["text"]):
                    continue
                asked = only_photo in (None, photo_id) and (replace_own or not line["own"])
                if asked or not line["text"]:
                    self._store.update("lines", line["id"], {"text": text, "own": False})
                    values["approved"] = False  # the user approved other words
            self._store.update("streams", story_id, values)
        return story_id

    def approve(self, story_id: int, approved: bool = True) -> None:
        with self._store.editing():
            require_stream(self._store, story_id)
            self._store.update("streams", story_id, {"approved": approved, "touched": True})

    def versions(self, story_id: int) -> list[Version]:
        """Newest first; the first is the story as it is now."""
        rows = self._store.rows(
            """SELECT versions.id, saved, change, title, text
            FROM versions JOIN version_lines ON version_id = versions.id AND position NOT NULL
            JOIN photos ON photos.id = photo_id AND NOT hidden
            WHERE stream_id = ? ORDER BY versions.id DESC, position""",
            story_id,
        )
        return [
            Version(key, datetime.fromtimestamp(saved), change, title, tuple(r[4] for r in lines))
            for (key, saved, change, title), lines in groupby(rows, key=lambda row: row[:4])
        ]

    def revert(self, story_id: int, version_id: int) -> None:
        """Go back to a version. That is a change like any other, so it can be undone too."""
        with changing(self._store, story_id, "reverted"):
            apply_version(self._store, story_id, version_id)
            place_streams(self._store, [story_id])

    def _lines(self, story_id: int) -> dict[int, Row]:
        rows = self._store.rows("SELECT * FROM lines WHERE stream_id = ?", story_id)
        return {row["photo_id"]: row for row in rows}

    def _to_story(self, rows: list[Row]) -> Story:
        sentences = tuple(
            Sentence(to_photo(self._store, row), row["text"], bool(row["own"])) for row in rows
        )
        photos = [sentence.photo for sentence in sentences]
        times = [photo.taken for photo in photos if photo.taken and not photo.weak_date]
        first = rows[0]
        return Story(
            id=first["stream_id"],
            event_id=first["story_event"] if any(row["shown"] for row in rows) else None,
            title=first["title"],
            own_title=bool(first["own_title"]),
            topic=first["topic"],
            writer=first["writer"],
            sentences=sentences,
            approved=bool(first["approved"]),
            edited=bool(first["own_title"] or first["arranged"] or any(r["own"] for r in rows)),
            start=min(times, default=None),
            end=max(times, default=None),
            place=commonest(photo.place for photo in photos),
        )


def _visible(with_deleted: bool) -> str:
    return f"told AND NOT dismissed AND {_OR_DELETED if with_deleted else IN_STORY}"
