"""A new story from photos that the user picked."""

from collections.abc import Callable, Sequence
from datetime import datetime

from desktop.library import Library
from desktop.library.records import Photo, Stream
from desktop.ui.services.history import Step, reversible
from desktop.ui.session import Session
from engine.story import MAX_PHOTOS


def make_story(session: Session, photos: Sequence[Photo], then: Callable[[Stream], object]) -> None:
    if len(photos) > MAX_PHOTOS:
        session.told.emit(f"A story takes up to {MAX_PHOTOS} photos: pick fewer.", None)
        return
    ids = [photo.id for photo in sorted(photos, key=lambda photo: photo.taken or datetime.max)]
    made: list[Stream] = []

    def step(library: Library) -> Step:
        made.append(library.streams.get(library.streams.create(ids)))
        return delete_story(made[0].id)

    session.history.do("Make a story", step, lambda: then(made[0]))


def delete_story(stream_id: int) -> Step:
    return reversible(
        lambda library: library.streams.delete(stream_id),
        lambda library: library.streams.undelete(stream_id),
    )
