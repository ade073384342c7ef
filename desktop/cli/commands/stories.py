"""Listing and editing stories."""

from typing import TYPE_CHECKING, Any

import click

from desktop.cli.context import App, pass_app
from desktop.wording import count
from engine.errors import AlbumtaleError

if TYPE_CHECKING:
    from desktop.library.records import Story


def story_json(story: "Story") -> dict[str, Any]:
    return {
        "id": story.id,
        "title": story.title,
        "sentences": [sentence.text for sentence in story.sentences],
        "photos": [sentence.photo.id for sentence in story.sentences],
        "writer": story.writer,
        "edited": story.edited,
        "topic": story.topic,
        "event": story.event_id,
        "approved": story.approved,
        "deleted_photos": [line.photo.id for line in story.sentences if line.photo.deleted],
    }


def story_lines(story: "Story") -> str:
    lines = [f"Story {story.id}: {story.title}{'  (edited)' if story.edited else ''}"]
    for number, sentence in enumerate(story.sentences, 1):
        note = "  (photo deleted)" if sentence.photo.deleted else ""
        lines.append(f"  {number}. {sentence.text}{note}")
    return "\n".join(lines)


@click.command()
@pass_app
def stories(app: App) -> None:
    """List the stories in time order."""
    found = list(app.library.stories.each(with_deleted=True))
    text = "\n\n".join(map(story_lines, found)) or "No stories yet: `albumtale write` writes them."
    app.show([story_json(story) for story in found], text)


@click.command()
@click.argument("story_id", metavar="STORY", type=int)
@click.option("--title", help="The new title.")
@click.option(
    "--sentence",
    "sentences",
    type=(int, str),
    multiple=True,
    metavar="N TEXT",
    help="The new text of sentence N, counted from 1. May be repeated.",
)
@pass_app
def edit(
    app: App, story_id: int, title: str | None, sentences: tuple[tuple[int, str], ...]
) -> None:
    """Put your own words in a story. Earlier versions are kept."""
    if title is None and not sentences:
        raise AlbumtaleError("Say what to change: --title TEXT, or --sentence N TEXT.")
    if not all(text.strip() for text in [title, *dict(sentences).values()] if text is not None):
        raise AlbumtaleError("A title or a sentence cannot be empty.")
    library = app.library
    if story := library.stories.find(story_id, with_deleted=True):
        photo_ids = tuple(sentence.photo.id for sentence in story.sentences)
    elif not (photo_ids := library.streams.get(story_id).photo_ids):
        raise AlbumtaleError(f"All the photos of story {story_id} are hidden or deleted.")
    for number, _ in sentences:
        if not 1 <= number <= len(photo_ids):
            length = count(len(photo_ids), "sentence")
            raise AlbumtaleError(
                f"Story {story_id} has {length}, so there is no sentence {number}."
            )
    library.stories.edit(story_id, title, {photo_ids[n - 1]: text for n, text in sentences})
    story = library.stories.get(story_id, with_deleted=True)
    app.show(story_json(story), story_lines(story))


COMMANDS = [stories, edit]
