"""What a format is given: a title, a table of contents, and chapters that are read as needed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from desktop.export.chapter import Chapter, one_line, to_chapter
from desktop.export.formats import Options
from desktop.library import Library
from desktop.library.records import Photo
from desktop.wording import days


@dataclass(frozen=True, slots=True)
class Entry:
    """The little that stays in memory about each story."""

    id: int
    event_id: int | None
    title: str
    where: str
    dateline: str
    start: datetime | None
    end: datetime | None
    photo_count: int
    cover: tuple[int, int] | None  # its best photo's merit as a cover, and its id


@dataclass
class Tally:
    """How an export is going. `on_progress` may raise to cancel it."""

    total: int = 0
    on_progress: Callable[[int, int], None] = lambda done, total: None
    done: int = 0
    offline: set[int] = field(default_factory=set)  # photos that a thumbnail stood in for
    missing: set[int] = field(default_factory=set)  # photos with no thumbnail either
    unprintable: set[str] = field(default_factory=set)  # characters that no font has

    def advance(self, stories: int = 1) -> None:
        self.done += stories
        self.on_progress(self.done, self.total)


def read_chapters(library: Library, story_ids: Sequence[int]) -> Iterator[Chapter]:
    return map(to_chapter, library.stories.each(story_ids, with_deleted=True))


def read_contents(library: Library, story_ids: Sequence[int]) -> list[Entry]:
    entries = []
    for chapter in read_chapters(library, story_ids):
        story = chapter.story
        words = chapter.title, chapter.where, chapter.dateline
        cover = max(((_merit(photo), photo.id) for photo in chapter.photos), default=None)
        photos = len(chapter.photos), cover
        entries.append(Entry(story.id, story.event_id, *words, story.start, story.end, *photos))
    return entries


def _merit(photo: Photo) -> int:
    """A cover is within reach, then liked, then large enough, then wider than tall."""
    liked = 6 if photo.favourite else max(photo.rating or 0, 0)
    size = min(photo.width // 500, 3)
    return 1000 * photo.available + 10 * liked + 2 * size + (1.2 < photo.width / photo.height < 1.8)


@dataclass
class Book:
    library: Library
    contents: list[Entry]
    options: Options
    tally: Tally = field(default_factory=Tally)

    @property
    def single(self) -> bool:
        """One story under its own title needs no second heading and no contents."""
        return len(self.contents) == 1 and self.title == self.contents[0].title

    @cached_property
    def title(self) -> str:
        return one_line(self.options.title) or one_line(self._natural_title())

    @cached_property
    def when(self) -> str:
        if not (dates := [d for entry in self.contents for d in (entry.start, entry.end) if d]):
            return ""
        first, last = min(dates), max(dates)
        if (last - first).days < 90:
            return days(first, last)
        if first.year == last.year:
            return f"{first:%B} – {last:%B} {last.year}"
        return f"{first.year}–{last.year}"

    @cached_property
    def cover(self) -> Photo | None:
        best = max((entry.cover for entry in self.contents if entry.cover), default=None)
        return self.library.photos.get(best[1]) if best else None

    def opening(self, stories: int) -> "Book":
        """The same book, cut short for a preview."""
        short = replace(self, contents=self.contents[:stories])
        short.title, short.when, short.cover = self.title, self.when, self.cover
        return short

    def chapters(self) -> Iterator[Chapter]:
        return read_chapters(self.library, [entry.id for entry in self.contents])

    def counted(self) -> Iterator[Chapter]:
        """The chapters, each reported as done when the next is asked for."""
        for chapter in self.chapters():
            yield chapter
            self.tally.advance()

    def _natural_title(self) -> str:
        if len(self.contents) == 1:
            return self.contents[0].title
        places = Counter(entry.where for entry in self.contents if entry.where)
        named = [place for place, _ in places.most_common(3)]
        where = " and ".join(filter(None, (", ".join(named[:-1]), *named[-1:])))
        events = {entry.event_id or 0 for entry in self.contents}
        if len(events) == 1 and (event := self.library.events.find(min(events))):
            return event.name or where or self.contents[0].title
        for trip in self.library.trips.all():
            if events <= set(trip.event_ids) and (trip.name or where):
                return trip.name or where
        years = {entry.start and entry.start.year for entry in self.contents}
        return f"Stories of {years.pop()}" if len(years) == 1 and all(years) else "Our stories"
