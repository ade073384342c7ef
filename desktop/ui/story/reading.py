"""All that an event's page shows, read in one go on the desk's thread."""

from dataclasses import dataclass, replace

from desktop import wording
from desktop.library import Library
from desktop.library.records import Event, Photo, Sentence, Stream
from desktop.ui.gallery.sheet import dates_of


@dataclass(frozen=True)
class Tale:
    """A stream with its words, however many of them are written."""

    id: int
    title: str
    own_title: bool
    lines: tuple[Sentence, ...]
    hint: str
    approved: bool
    dateline: str

    @property
    def photos(self) -> list[Photo]:
        return [line.photo for line in self.lines]

    @property
    def photo_ids(self) -> list[int]:
        return [line.photo.id for line in self.lines]

    @property
    def begun(self) -> bool:
        return bool(self.title) or any(line.text for line in self.lines)

    @property
    def whole(self) -> bool:
        return bool(self.title) and all(line.text for line in self.lines)

    @property
    def has_own_words(self) -> bool:
        return self.own_title or any(line.own for line in self.lines)

    def with_typed(self, photo_id: int | None, text: str) -> "Tale":
        """As it will be read once this sentence, or with no photo this title, is saved."""
        if photo_id is None:
            return self if text == self.title else replace(self, title=text, own_title=bool(text))
        lines = (
            Sentence(line.photo, text, bool(text))
            if line.photo.id == photo_id and line.text != text
            else line
            for line in self.lines
        )
        return replace(self, lines=tuple(lines))


@dataclass(frozen=True)
class Reading:
    event: Event
    streams: tuple[Stream, ...]
    tale: Tale | None


def read_event(library: Library, event_id: int, photo_id: int, stream_id: int) -> Reading | None:
    """Regrouping can replace an event or a stream: then a photo of it leads to its successor."""
    with library.snapshot():
        event = library.events.find(event_id) or library.events.of_photo(photo_id)
        if event is None:
            return None
        streams = tuple(library.streams.of_event(event.id))
        wanted = [each for each in streams if each.id == stream_id] or streams
        return Reading(event, streams, _tale(library, event, wanted[0]) if wanted else None)


def _tale(library: Library, event: Event, stream: Stream) -> Tale:
    story = library.stories.find(stream.id)
    blank = (Sentence(photo, "", False) for photo in library.photos.by_ids(stream.photo_ids))
    lines = story.sentences if story else tuple(blank)
    times = [line.photo.taken for line in lines if line.photo.taken and not line.photo.weak_date]
    dates = wording.days(min(times), max(times)) if times else dates_of(event)
    return Tale(
        stream.id,
        story.title if story else "",
        bool(story and story.own_title),
        lines,
        library.hints.get("story", stream.id),
        bool(story and story.approved),
        wording.dotted(event.name, dates, event.place),
    )
