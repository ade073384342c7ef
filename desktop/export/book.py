"""What a format is given: a title, a table of contents, and chapters that are read as needed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from desktop.export.chapter import Chapter, one_line, to_chapter
from desktop.export.formats import Options
from desktop.library import Library
from desktop.wording import days


@dataclass(frozen=True, slots=True)
class Entry:
    """The little that stays in memory about each story."""

    id: int
    event_id: int | None
    title: str
    when: str
    where: str
    start: datetime | None
    end: datetime | None
    photo_count: int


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
        words = chapter.title, chapter.when, chapter.where
        photos = len(chapter.photos)
        entries.append(Entry(story.id, story.event_id, *words, story.start, story.end, photos))
    return entries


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
        events = {entry.event_id for entry in self.contents}
        if len(events) == 1 and (event := self.library.events.find(min(events) or 0)):
            return event.name or where or self.contents[0].title
        for trip in self.library.trips.all():
            if events <= set(trip.event_ids) and (trip.name or where):
                return trip.name or where
        years = {entry.start and entry.start.year for entry in self.contents}
        return f"Stories of {years.pop()}" if len(years) == 1 and all(years) else "Our stories"
