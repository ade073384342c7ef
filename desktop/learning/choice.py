"""Which writer, in which voice, tells new stories unless another is asked for."""

from dataclasses import dataclass
from pathlib import Path

from desktop.learning.shelf import Shelf, is_plain
from desktop.library import Library
from engine.errors import AlbumtaleError
from engine.story import DEFAULT_WRITER, Voice
from engine.writers import MODEL_PREFIX, shipped_writers


@dataclass(frozen=True)
class Choice:
    writer: str = DEFAULT_WRITER
    voice: Voice = "we"


def chosen(library: Library) -> Choice:
    """A restored backup may name a writer that stayed behind. The usual one then stands in."""
    writer = library.settings.get("writer", DEFAULT_WRITER)
    if is_plain(writer) and not Shelf(library.folder).find(writer):
        writer = DEFAULT_WRITER
    return Choice(writer, library.settings.get("voice", Choice.voice))


def switch(library: Library, writer: str) -> Choice:
    """A learned writer brings its voice along."""
    shelf = Shelf(library.folder)
    shelf.resolve(writer)
    if kept := shelf.find(writer):
        writer = kept.name
    elif writer not in shipped_writers() and not writer.startswith(MODEL_PREFIX):
        writer = str(Path(writer).absolute())
    with library.together():
        library.settings.set("writer", writer)
        if kept and kept.voice:
            library.settings.set("voice", kept.voice)
    return chosen(library)


def delete(library: Library, name: str) -> Choice:
    """Its stories stay. If it was in use, the shipped writer that it came from takes over."""
    shelf = Shelf(library.folder)
    if not (kept := shelf.find(name)):
        raise AlbumtaleError(f"This library keeps no writer called {name!r}.")
    in_use = chosen(library).writer == kept.name
    shelf.delete(kept)  # before anything is written: this may be to free a full disk
    if in_use:
        heir = kept.origin if kept.origin in shipped_writers() else DEFAULT_WRITER
        library.settings.set("writer", heir)
    return chosen(library)
