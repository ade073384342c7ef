"""Folders of made-up photos, and a stand-in for a writer, for tests that need a library."""

from datetime import datetime, timedelta

from engine.story import Telling
from tests.pictures import make_photo


def make_album(folder, start="2021-06-05 14:00", count=5, minutes=4, prefix="p", **facts):
    """One outing. Returns the photos' paths in time order."""
    first = datetime.fromisoformat(start)
    return [
        make_photo(folder / f"{prefix}{i:02}.jpg", first + timedelta(minutes=minutes * i), **facts)
        for i in range(count)
    ]


def write(library, stream_id, take="Take", **options):
    """Store a story as a writer would."""
    photo_ids = library.streams.get(stream_id).photo_ids
    telling = Telling(f"{take} title", "outing", tuple(f"{take} {i}." for i in photo_ids))
    return library.stories.save(stream_id, telling, photo_ids, "narrator", **options)


def write_all(library):
    return [write(library, stream_id) for stream_id in library.streams.unwritten()]


def photo_at(library, path):
    (photo,) = [photo for photo in library.photos.each() if photo.path == path]
    return photo


def ids_by_name(library):
    return {photo.path.name: photo.id for photo in library.photos.each()}


def words(story):
    return [story.title, *(sentence.text for sentence in story.sentences)]


def grouping(library):
    """The names of each event's photos, oldest event first."""
    return [
        [photo.path.name for photo in library.photos.of_event(event.id)]
        for event in reversed(library.events.timeline())
    ]
