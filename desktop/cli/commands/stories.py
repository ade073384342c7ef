"""Listing and editing stories."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from desktop.cli.context import App, pass_app
from desktop.wording import count, moment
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


def _show_versions(app: App, story_id: int) -> None:
    app.library.streams.get(story_id)
    versions, lines = app.library.stories.versions(story_id), []
    for version in versions:
        lines.append(f"Version {version.id}, {moment(version.saved)} ({version.change})")
        lines += [f"  {text}" for text in (version.title, *version.sentences) if text]
    value = [asdict(version) | {"saved": version.saved.isoformat()} for version in versions]
    app.show(value, "\n".join(lines) or "It has not been written yet.")


@click.command()
@click.option("--versions", type=int, metavar="STORY", help="List its versions, newest first.")
@pass_app
def stories(app: App, versions: int | None) -> None:
    """List the stories in time order."""
    if versions is not None:
        _show_versions(app, versions)
        return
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
@click.option("--revert", type=int, metavar="VERSION", help="Go back to an earlier version.")
@pass_app
def edit(
    app: App,
    story_id: int,
    title: str | None,
    sentences: tuple[tuple[int, str], ...],
    revert: int | None,
) -> None:
    """Put your own words in a story. Earlier versions are kept."""
    if title is None and not sentences and revert is None:
        raise AlbumtaleError("Say what to change: --title TEXT, or --sentence N TEXT.")
    if not all(text.strip() for text in [title, *dict(sentences).values()] if text is not None):
        raise AlbumtaleError("A title or a sentence cannot be empty.")
    library = app.library
    with library.together():
        if revert is not None:
            library.stories.revert(story_id, revert)
        photo_ids = _numbered_photos(app, story_id)
        for number, _ in sentences:
            if not 1 <= number <= len(photo_ids):
                length = count(len(photo_ids), "sentence")
                raise AlbumtaleError(f"Story {story_id} has {length}: there is no number {number}.")
        library.stories.edit(story_id, title, {photo_ids[n - 1]: text for n, text in sentences})
    if story := library.stories.find(story_id, with_deleted=True):
        app.show(story_json(story), story_lines(story))
    else:
        app.show(None, f"Story {story_id} is unwritten again.")


def _numbered_photos(app: App, story_id: int) -> list[int]:
    """As `stories` numbers them. A stream that has no story yet can be written by hand."""
    if story := app.library.stories.find(story_id, with_deleted=True):
        return [sentence.photo.id for sentence in story.sentences]
    if photo_ids := app.library.streams.get(story_id).photo_ids:
        return list(photo_ids)
    raise AlbumtaleError(f"All the photos of story {story_id} are hidden or deleted.")


COMMANDS = [stories, edit]
