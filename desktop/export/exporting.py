"""Running an export, for the window and the command line alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from desktop.export.book import Book, Tally, read_contents
from desktop.export.destination import check_folder, check_targets, staging
from desktop.export.formats import FORMATS, Options
from desktop.export.names import UniqueNames, safe_name
from desktop.library import Library
from desktop.library.values import checked
from desktop.wording import count
from engine.errors import AlbumtaleError


@dataclass(frozen=True)
class Report:
    path: Path  # the file, or the folder of a split export
    files: list[Path]
    stories: int
    warnings: list[str]


def open_book(library: Library, story_ids: Sequence[int], options: Options) -> Book:
    checked(options.title, "A title")
    if not (contents := read_contents(library, list(dict.fromkeys(story_ids)))):
        raise AlbumtaleError("There is no story to export.")
    return Book(library, contents, options, Tally(len(contents)))


def file_name(book: Book) -> str:
    return f"{safe_name(book.title)}.{book.options.format}"


def write_book(book: Book, target: Path) -> None:
    import_module(f"desktop.export.{FORMATS[book.options.format].name}").write(book, target)


def export(
    library: Library,
    story_ids: Sequence[int],
    out: Path,
    options: Options,
    *,
    into_folder: bool = False,
    overwrite: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Write the stories to the file `out`, or under names of their own if `out` is a folder.

    `on_progress` gets the stories done and their number, and may raise to cancel.
    """
    try:
        with library.snapshot():
            book = open_book(library, story_ids, options)
            book.tally.on_progress = on_progress
            if options.split:
                folder, volumes = out, _a_book_each(book)
            elif into_folder or out.is_dir():
                folder, volumes = out, {file_name(book): book}
            else:
                folder, volumes = out.parent, {out.name: book}
            files = [folder / name for name in volumes]
            check_folder(library, folder)
            check_targets(library, files, overwrite)
            book.tally.advance(0)
            with staging(library, folder.resolve(), overwrite) as stage:
                for name, volume in volumes.items():
                    write_book(volume, stage / name)
    except OSError as error:
        raise AlbumtaleError(f"Cannot write {out}: {error.strerror or error}.") from error
    return Report(out if options.split else files[0], files, book.tally.total, _warn(book.tally))


def _a_book_each(book: Book) -> dict[str, Book]:
    names, options = UniqueNames(), replace(book.options, title="")
    volumes = {}
    for entry in book.contents:
        day = f"{entry.start.date()} " if entry.start else ""
        name = f"{names.take(day + safe_name(entry.title))}.{options.format}"
        volumes[name] = Book(book.library, [entry], options, book.tally)
    return volumes


def _warn(tally: Tally) -> list[str]:
    warnings = []
    if offline := len(tally.offline):
        photos = count(offline, "photo is", "photos are")
        instead = "its thumbnail was" if offline == 1 else "their thumbnails were"
        remedy = "For full size, connect the drive and scan again."
        warnings.append(f"{photos} offline or unreadable, so {instead} used. {remedy}")
    if missing := len(tally.missing):
        photos = count(missing, "photo was", "photos were")
        warnings.append(f"{photos} left out: offline or unreadable, and with no thumbnail.")
    if tally.unprintable:
        sample = " ".join(sorted(tally.unprintable)[:8])
        warnings.append(f"No font on this computer has {sample}: install one, such as Noto.")
    return warnings
