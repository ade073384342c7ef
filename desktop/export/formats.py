"""The formats, and the choices that an export takes. Light enough for `--help` to import."""

from dataclasses import dataclass

PAPERS = {"a4": (595, 842), "letter": (612, 792)}  # in points


@dataclass(frozen=True)
class Format:
    """Written by `write(book, target)` in the module of this package that has its name."""

    name: str  # also its files' suffix
    label: str
    about: str
    paged: bool = False


FORMATS = {
    each.name: each
    for each in (Format("txt", "Plain text", "The words alone, with titles, dates and places."),)
}


@dataclass(frozen=True)
class Options:
    format: str
    title: str = ""  # of the whole; by default it is named after what it holds
    paper: str = "a4"
    split: bool = False  # a file for each story
    locations: bool = False  # JSON only: the photos' paths and positions
