"""The stories that there are to learn from. Nothing hidden is among them."""

from desktop import wording
from desktop.library import Library
from desktop.library.records import Photo, Story
from desktop.worker.folder_names import folder_hint
from engine.errors import AlbumtaleError
from training.learning.lessons import FEWEST_STORIES, MOST_STORIES, Lesson, tidy


def own_stories(library: Library) -> list[Story]:
    """Those with words that the user wrote or approved, whose photos can be looked at."""
    return [
        story
        for story in library.stories.own()
        if all(_can_be_seen(line.photo) for line in story.sentences)
        if any(tidy(text) for text in _own_texts(story))
    ]


def shortage(count: int) -> str:
    """What to tell a user who has that many stories. Empty if they are enough."""
    if count >= FEWEST_STORIES:
        return ""
    more = wording.count(FEWEST_STORIES - count, "more story", "more stories")
    return (
        f"Learning needs {more}: you have written, edited or approved {count} "
        f"of the {FEWEST_STORIES} that it takes."
    )


def require_enough(library: Library) -> list[Story]:
    """The newest, if there are very many."""
    stories = own_stories(library)
    if message := shortage(len(stories)):
        raise AlbumtaleError(message)
    stories.sort(key=lambda story: library.stories.versions(story.id)[0].id)
    return sorted(stories[-MOST_STORIES:], key=lambda story: story.id)


def lesson_of(library: Library, story: Story, fingerprint: str) -> Lesson:
    """`fingerprint` is the encoder's."""
    shots, photos = library.streams.shots(story.id, fingerprint), [x.photo for x in story.sentences]
    return Lesson(
        story.id,
        story.event_id or -story.id,
        tuple(photo.id for photo in photos),
        tuple(shots[photo.id] for photo in photos),
        tuple(tidy(line.text) for line in story.sentences),
        tuple(line.own or story.approved for line in story.sentences),
        tidy(story.title).rstrip(".") if story.own_title or story.approved else "",
        library.hints.for_stream(story.id) or folder_hint(library, story.id),
        tuple(photo.country for photo in photos if photo.country),
        cased=not all(text.islower() for text in _own_texts(story)),
    )


def _own_texts(story: Story) -> list[str]:
    texts = [(story.title, story.own_title), *((x.text, x.own) for x in story.sentences)]
    return [text for text, own in texts if text and (own or story.approved)]


def _can_be_seen(photo: Photo) -> bool:
    return photo.available or photo.thumbnail.exists()
