"""What the library hands out: snapshots that are safe to pass between threads and processes.

Times are local wall-clock, without a zone. Ids are never used twice.
"""

from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, slots=True)
class Photo:
    """One picture, however many files hold it."""

    id: int
    path: Path
    thumbnail: Path  # may not exist yet; a changed picture gets another name
    width: int  # upright
    height: int
    taken: datetime | None
    offset: int | None  # minutes east of UTC
    date_source: str | None  # "user", or where the file's date was read
    weak_date: bool  # a guess, which is never narrated
    lat: float | None
    lon: float | None
    place: str | None
    country: str | None
    caption: str | None
    people: tuple[str, ...]
    keywords: tuple[str, ...]
    rating: int | None
    event_id: int | None
    favourite: bool
    hidden: bool
    available: bool  # its file could be reached at the last scan
    deleted: bool  # its file has gone from a folder that could be reached


@dataclass(frozen=True, slots=True)
class Event:
    """A card of the timeline. Its figures count only the photos that can be browsed."""

    id: int
    start: datetime | None
    end: datetime | None
    dated: bool  # otherwise it is a folder's undated photos, and its times are the files'
    place: str | None
    name: str | None  # the user's
    title: str | None  # its first story's
    folder_name: str  # of the folder that holds its cover
    photo_count: int
    story_count: int
    cover_id: int
    cover: Path  # the thumbnail, which may not exist yet
    favourite: bool
    trip_id: int | None


@dataclass(frozen=True, slots=True)
class Trip:
    id: int
    name: str | None  # the user's
    places: tuple[str, ...]  # the most photographed first
    start: datetime
    end: datetime
    event_ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Stream:
    """The photos that a story is told about. Its story, once there is one, has the same id."""

    id: int
    event_id: int | None
    photo_ids: tuple[int, ...]  # in order, without the hidden and the deleted
    has_story: bool
    selection: bool  # the user made it


@dataclass(frozen=True, slots=True)
class Sentence:
    photo: Photo
    text: str  # empty until it is written
    own: bool  # the user wrote or edited it


@dataclass(frozen=True, slots=True)
class Story:
    id: int  # also its stream's
    event_id: int | None
    title: str
    own_title: bool
    topic: str
    writer: str  # empty when the user wrote all of it
    sentences: tuple[Sentence, ...]
    approved: bool
    edited: bool  # the user changed its words or its photos
    start: datetime | None  # of its photos with a trusted date
    end: datetime | None
    place: str | None  # where most of its photos were taken


@dataclass(frozen=True, slots=True)
class Version:
    """A story as it was after one change."""

    id: int
    saved: datetime
    change: str  # "chosen", "written", "title", "sentence", "photos", "reverted" or "restored"
    title: str
    sentences: tuple[str, ...]  # without those of hidden photos


@dataclass(frozen=True, slots=True)
class HideRule:
    """Exactly one of a photo, a folder, or a range of days with both ends."""

    id: int
    photo_id: int | None
    folder: Path | None
    first: date | None
    last: date | None
    photo_count: int


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path
    root: bool  # one that the user added
    offline: bool
    photo_count: int  # with its subfolders


@dataclass(frozen=True, slots=True)
class Skipped:
    path: Path
    reason: str


@dataclass(frozen=True, slots=True)
class ScanProgress:
    stage: Literal["listing", "reading", "grouping", "thumbnails"]
    done: int
    total: int  # 0 while unknown


@dataclass(frozen=True, slots=True)
class ScanReport:
    photos: int  # in the whole library
    added: int
    changed: int
    deleted: int
    skipped: int
    offline: tuple[Path, ...]


@dataclass(frozen=True, slots=True)
class RestoreReport:
    stories: int
    photos: int  # that the backup speaks of
    waiting: int  # of those, not found yet: a later scan that finds them brings their stories


@dataclass(frozen=True, slots=True)
class Health:
    path: Path
    schema: int
    photos: int
    stories: int
    problems: tuple[str, ...]
