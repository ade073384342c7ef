"""Having stories written."""

from collections.abc import Iterator, Sized
from dataclasses import asdict
from pathlib import Path

import click

from desktop.cli.context import App, pass_app
from engine.errors import AlbumtaleError
from engine.story import VOICES, Request, Shot, Voice

_writer = click.option(
    "--writer", help="A name, a trained folder or model:NAME. By default the one in use."
)
_voice = click.option(
    "--voice", type=click.Choice(VOICES), help="Who tells it. By default as chosen, or else we."
)
_seed = click.option("--seed", type=int, default=0, help="Another number gives another take.")


@click.command()
@click.argument("photos", nargs=-1, required=True, type=click.Path(path_type=Path))
@_writer
@click.option("--hint", default="", help="What the photos cannot show, such as the occasion.")
@_voice
@_seed
@pass_app
def tell(
    app: App,
    photos: tuple[Path, ...],
    writer: str | None,
    hint: str,
    voice: Voice | None,
    seed: int,
) -> None:
    """Write one story for 1 to 10 photos, in that order, without the library."""
    from dataclasses import replace

    from desktop.worker.loose_photos import shot_of
    from engine.writers import load_writer

    _, checkpoint, voice = _choose(app, writer, voice)
    request = Request(tuple(map(Shot, photos)), hint, voice, seed)  # refuses before any work
    request = replace(request, shots=tuple(map(shot_of, photos)))
    story = load_writer(checkpoint, app.runtime).write(request)
    told = asdict(story) | {"photos": [str(path.absolute()) for path in photos]}
    app.show(told, "\n".join([story.title, "", *story.sentences]))


@click.command()
@_writer
@click.option("--limit", type=click.IntRange(0), help="Stop after this many stories.")
@_voice
@_seed
@pass_app
def write(app: App, writer: str | None, limit: int | None, voice: Voice | None, seed: int) -> None:
    """Write the stories that are missing, newest first."""
    from desktop.worker.jobs import write_stories
    from desktop.worker.messages import WriteStory
    from engine.photo import UnreadablePhoto
    from engine.writers import load_writer

    writer, checkpoint, voice = _choose(app, writer, voice)
    library, written = app.library, list[int]()
    if not library.photos.count():
        raise AlbumtaleError("The library has no photos: add some with `albumtale scan FOLDER`.")
    if limit != 0 and library.streams.unwritten(1):
        model = load_writer(checkpoint, app.runtime)

        def tell_of(streams: list[int]) -> None:
            try:
                jobs = [WriteStory(stream, writer, voice, seed) for stream in streams]
                written.extend(write_stories(library, app.runtime, model, jobs))
            except UnreadablePhoto as error:
                if len(streams) == 1:
                    click.echo(f"Story {streams[0]} is left for later. {error}", err=True)
                else:
                    for stream in streams:
                        tell_of([stream])

        for streams in _unwritten(app, limit, written, model.at_once):
            tell_of(streams)
    titles = [f"{story.id}  {story.title}" for story in library.stories.each(written)]
    app.show({"written": written}, "\n".join(titles) or "No story is missing.")


def _choose(app: App, writer: str | None, voice: Voice | None) -> tuple[str, str, Voice]:
    """The writer's name, what the engine calls it, and the voice. Creates no library."""
    from desktop.learning.choice import Choice, chosen
    from desktop.learning.shelf import Shelf
    from desktop.library import Library

    usual = chosen(app.library) if Library.exists(app.home) else Choice()
    shelf, name = Shelf(Library.locate(app.home)), usual.writer if writer is None else writer
    if (kept := shelf.find(name)) and kept.name != usual.writer:
        voice = voice or kept.voice
    return kept.name if kept else name, shelf.resolve(name), voice or usual.voice


def _unwritten(app: App, limit: int | None, written: Sized, at_once: int) -> Iterator[list[int]]:
    """Each stream once, after its event is embedded: that changes the choice of photos."""
    from desktop.worker.jobs import embed_photos

    library, tried = app.library, set[int]()
    if limit is None:
        with app.progress("Looking at photos") as advance:
            embed_photos(library, app.runtime, advance)
    with app.progress("Writing stories") as advance:
        while True:
            left = [stream for stream in library.streams.unwritten() if stream not in tried]
            if not (left := left[: None if limit is None else limit - len(written)]):
                return
            advance(len(tried), len(tried) + len(left))
            events = filter(None, [library.streams.get(s).event_id for s in left[:at_once]])
            if limit and any(
                embed_photos(library, app.runtime, lambda *_: None, e) for e in events
            ):
                continue
            tried.update(left[:at_once])
            yield left[:at_once]


COMMANDS = [tell, write]
