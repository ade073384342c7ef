"""What a gallery shows, put together away from the window's thread."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from desktop import wording
from desktop.library.records import Event, Photo
from desktop.ui.gallery.layout import CARD_ASPECT, Section
from desktop.ui.services.pictures import Picture

Subject = Event | Photo


@dataclass
class Sheet:
    sections: list[Section] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    aspects: list[float] = field(default_factory=list)
    keys: list[int] = field(default_factory=list)  # what a row is known by when rows change

    def add(self, section: Section, subjects: Sequence[Subject] = ()) -> "Sheet":
        self.sections.append(section)
        self.subjects += subjects
        for subject in subjects:
            is_photo = isinstance(subject, Photo)
            self.keys.append(subject.id if is_photo else -subject.id)
            self.aspects.append(aspect_of(subject) if isinstance(subject, Photo) else CARD_ASPECT)
        return self

    def add_photos(self, photos: Sequence[Photo], title: str = "", note: str = "") -> "Sheet":
        return self.add(Section(len(photos), title, note=note), photos) if photos else self

    def photos(self) -> list[Photo]:
        return [subject for subject in self.subjects if isinstance(subject, Photo)]


def aspect_of(photo: Photo, narrowest: float = 0.5, widest: float = 3.0) -> float:
    return min(max(photo.width / max(photo.height, 1), narrowest), widest)


def picture_of(subject: Subject) -> Picture:
    if isinstance(subject, Photo):
        return Picture(subject.id, subject.thumbnail)
    return Picture(subject.cover_id, subject.cover)


def title_of(event: Event) -> str:
    return event.name or event.title or event.place or _time_of(event) or event.folder_name


def _time_of(event: Event) -> str:
    return (
        wording.time_of_week(event.start, event.end)
        if event.dated and event.start and event.end
        else ""
    )


def dates_of(event: Event) -> str:
    return wording.days(event.start, event.end) if event.dated else ""


def facts_of(event: Event) -> list[str]:
    """What the title leaves to be said."""
    facts = (dates_of(event), event.place, wording.count(event.photo_count, "photo"))
    return [fact for fact in facts if fact and fact != title_of(event)]


def when_and_where(photo: Photo) -> str:
    if photo.taken is None:
        return photo.place or ""
    when = f"About {wording.day(photo.taken)}" if photo.weak_date else wording.moment(photo.taken)
    return wording.dotted(when, photo.place)


def describe(subject: Subject) -> str:
    """For a screen reader."""
    if isinstance(subject, Event):
        parts = [title_of(subject), *facts_of(subject)]
    else:
        parts = [subject.caption or subject.path.name, when_and_where(subject)]
    return ", ".join(filter(None, [*parts, "favourite" if subject.favourite else ""]))
