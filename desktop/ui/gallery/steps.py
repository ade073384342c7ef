"""Changes to photos and events, each with its way back."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from desktop.library import Library
from desktop.library.records import Event, HideRule, Photo, Trip
from desktop.ui.gallery.sheet import Subject
from desktop.ui.services.history import Step, reversible


def photos_of(library: Library, subjects: Sequence[Subject]) -> list[Photo]:
    """The photos as they now are, with every event standing for all of its own."""
    photos = library.photos.by_ids([each.id for each in subjects if isinstance(each, Photo)])
    for event in subjects:
        if isinstance(event, Event):
            photos += library.photos.of_event(event.id)
    return photos


def favourite(subjects: Sequence[Subject], wanted: bool) -> Step:
    changing = [each for each in subjects if each.favourite != wanted]

    def mark(library: Library, value: bool) -> None:
        library.photos.set_favourite([s.id for s in changing if isinstance(s, Photo)], value)
        for event in changing:
            if isinstance(event, Event):
                library.events.set_favourite(_id_now(library, event), value)

    return reversible(lambda lib: mark(lib, wanted), lambda lib: mark(lib, not wanted))


def hide(subjects: Sequence[Subject], wanted: bool = True) -> Step:
    def step(library: Library) -> Step:
        photos = [photo for photo in photos_of(library, subjects) if photo.hidden != wanted]
        apply = library.hiding.hide_photos if wanted else library.hiding.unhide_photos
        apply([photo.id for photo in photos])
        return hide(photos, not wanted)

    return step


def add_rule(rule: HideRule) -> Step:
    """Hide a folder or a range of days. Only those fields of the rule matter."""

    def step(library: Library) -> Step:
        before = {each.id for each in library.hiding.rules()}
        if rule.folder:
            library.hiding.hide_path(rule.folder)
        elif rule.first and rule.last:
            library.hiding.hide_dates(rule.first, rule.last)
        return remove_rules(
            [each for each in library.hiding.rules() if each.id not in before], rule
        )

    return step


def remove_rules(rules: Sequence[HideRule], like: HideRule) -> Step:
    def step(library: Library) -> Step:
        for rule in rules:
            library.hiding.remove(rule.id)
        return add_rule(like)

    return step


def rename(event: Event, name: str) -> Step:
    return reversible(
        lambda library: library.events.rename(_id_now(library, event), name),
        lambda library: library.events.rename(_id_now(library, event), event.name or ""),
    )


def rename_trip(trip: Trip, name: str) -> Step:
    return reversible(
        lambda library: library.trips.rename(trip.id, name),
        lambda library: library.trips.rename(trip.id, trip.name or ""),
    )


def _event_ids(library: Library, photo_ids: Sequence[int]) -> list[int]:
    """Merging and splitting make new events, so their steps know an event by a photo of it."""
    events = (library.events.of_photo(photo_id) for photo_id in photo_ids)
    return list(dict.fromkeys(event.id for event in events if event))


def _id_now(library: Library, event: Event) -> int:
    return (library.events.find(event.id) or library.events.of_photo(event.cover_id) or event).id


def merge(photo_ids: Sequence[int]) -> Step:
    """Make one event of those that hold these photos."""

    def step(library: Library) -> Step:
        ids = _event_ids(library, photo_ids)
        parts = {library.photos.of_event(each)[0].id: library.events.get(each) for each in ids}
        merged = library.events.merge(ids)
        firsts = [photo.id for photo in library.photos.of_event(merged) if photo.id in parts]

        def back(library: Library) -> Step:
            for first in firsts[1:]:
                split(first)(library)
            for first, was in parts.items():
                for event_id in _event_ids(library, [first]):
                    library.events.rename(event_id, was.name or "")
                    library.events.set_favourite(event_id, was.favourite)
            return step

        return back

    return step


def split(photo_id: int) -> Step:
    """Begin a new event at this photo."""

    def step(library: Library) -> Step:
        (event_id,) = _event_ids(library, [photo_id])
        first = library.photos.of_event(event_id)[0]
        library.events.split(event_id, photo_id)
        return merge([first.id, photo_id])

    return step


def set_date(subjects: Sequence[Subject], when: datetime | None) -> Step:
    def step(library: Library) -> Step:
        photos = photos_of(library, subjects)
        library.photos.set_date([photo.id for photo in photos], when)

        def back(library: Library) -> Step:
            for group in _moved_together(library, photos):
                own = [p.taken for p in group if p.taken and p.date_source == "user"]
                library.photos.set_date([p.id for p in group], min(own, default=None))
            return set_date(photos, when)

        return back

    return step


def _moved_together(library: Library, before: Sequence[Photo]) -> list[list[Photo]]:
    """Photos that one change of date takes back. One at a time, they would leave their event."""
    now = {photo.id: photo.taken for photo in library.photos.by_ids(p.id for p in before)}
    groups = defaultdict[object, list[Photo]](list)
    for was in before:
        if was.date_source != "user":
            groups["to their files’ dates"].append(was)
        elif was.taken and (taken := now.get(was.id)):
            groups[round((taken - was.taken).total_seconds(), 3)].append(was)
        else:
            groups["undated", was.id].append(was)
    return list(groups.values())


def set_place(subjects: Sequence[Subject], place: str | None) -> Step:
    def step(library: Library) -> Step:
        before = photos_of(library, subjects)
        ids = [photo.id for photo in before]
        library.photos.set_place(ids, place)

        def back(library: Library) -> Step:
            library.photos.set_place(ids, None)
            for was, now in zip(before, library.photos.by_ids(ids), strict=True):
                if was.place != now.place:
                    library.photos.set_place([was.id], was.place)
            return set_place(before, place)

        return back

    return step
