"""Changes to a story. The way back from each is the version before it."""

from collections.abc import Callable
from itertools import pairwise

from desktop.library import Library
from desktop.ui.services.history import Step, nothing


def versioned(story_id: int, change: Callable[[Library], object]) -> Step:
    def step(library: Library) -> Step:
        before = library.stories.versions(story_id)[:1]
        change(library)
        # A story's first change also keeps a version of how it began.
        before = before or library.stories.versions(story_id)[-1:]
        return revert(story_id, before[0].id) if before else nothing

    return step


def typed(story_id: int, photo_id: int | None, text: str) -> Step:
    """A photo's sentence, or with no photo, the title."""

    def edit(library: Library) -> None:
        if photo_id is None:
            library.stories.edit(story_id, title=text)
        else:
            library.stories.edit(story_id, sentences={photo_id: text})

    def step(library: Library) -> Step:
        story = library.stories.find(story_id)
        lines = story.sentences if story else ()
        blank = {line.photo.id for line in lines if not line.text}
        was_blank = story is None or (not story.title if photo_id is None else photo_id in blank)
        back = versioned(story_id, edit)(library)
        # The version before a blank would also take away what the writer adds meanwhile.
        return typed(story_id, photo_id, "") if was_blank else back

    return step


def revert(story_id: int, version_id: int) -> Step:
    return versioned(story_id, lambda library: library.stories.revert(story_id, version_id))


def before_writing(library: Library, story_id: int, since: int) -> int | None:
    """The version that the writer replaced, if it has stored one after version `since`."""
    versions = library.stories.versions(story_id)
    for newer, older in pairwise(versions):
        if newer.change == "written" and newer.id > since:
            return older.id
    return None
