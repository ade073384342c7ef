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


def revert(story_id: int, version_id: int) -> Step:
    return versioned(story_id, lambda library: library.stories.revert(story_id, version_id))


def before_writing(library: Library, story_id: int, since: int) -> int | None:
    """The version that the writer replaced, if it has stored one after version `since`."""
    versions = library.stories.versions(story_id)
    for newer, older in pairwise(versions):
        if newer.change == "written" and newer.id > since:
            return older.id
    return None
