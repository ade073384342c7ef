"""The stories as data. docs/export.md describes every field."""

import json
from datetime import datetime
from pathlib import Path
from textwrap import indent
from typing import Any

from desktop.export.book import Book
from desktop.export.chapter import Chapter
from desktop.library.records import Photo
from desktop.library.values import readable

KIND, VERSION = "albumtale-stories", 1


def write(book: Book, target: Path) -> None:
    empty = _dump({"kind": KIND, "version": VERSION, "title": book.title, "stories": []})
    before, _, after = empty.rpartition("[]")
    with target.open("w", encoding="utf-8") as file:
        separator = f"{before}[\n"
        for chapter in book.counted():
            file.write(separator + indent(_dump(_story(chapter, book.options.locations)), "    "))
            separator = ",\n"
        file.write(f"\n  ]{after}\n")


def _story(chapter: Chapter, locations: bool) -> dict[str, Any]:
    story = chapter.story
    return {
        "id": story.id,
        "event": story.event_id,
        "title": chapter.title,
        "start": _iso(story.start),
        "end": _iso(story.end),
        "place": chapter.where or None,
        "topic": story.topic or None,
        # A writer that the user trained goes by the path of its folder.
        "writer": story.writer.replace("\\", "/").rstrip("/").rpartition("/")[2] or None,
        "edited": story.edited,
        "approved": story.approved,
        "sentences": [passage.text for passage in chapter.passages],
        "photos": [each.photo and _photo(each.photo, locations) for each in chapter.passages],
    }


def _photo(photo: Photo, locations: bool) -> dict[str, Any]:
    where = {"path": readable(str(photo.path)), "lat": photo.lat, "lon": photo.lon}
    return {
        "id": photo.id,
        "file": readable(photo.path.name),
        "taken": None if photo.weak_date else _iso(photo.taken),
        "place": photo.place,
        "width": photo.width,
        "height": photo.height,
        "available": photo.available,
    } | (where if locations else {})


def _iso(time: datetime | None) -> str | None:
    return time.isoformat(timespec="seconds") if time else None


def _dump(value: dict[str, Any]) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
