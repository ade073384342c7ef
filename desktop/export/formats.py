"""The formats, and the choices that an export takes. Light enough for `--help` to import."""

from dataclasses import dataclass

PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}  # in points


@dataclass(frozen=True)
class Format:
    """Written by `write(book, target)` in the module of this package that has its name."""

    name: str  # also its files' suffix
    label: str
    about: str
    paged: bool = False


FORMATS = {
    each.name: each
    for each in (
        Format("pdf", "Photo book (PDF)", "To print, with a cover and contents.", paged=True),
        Format(
            "html", "Web page", "One file with its pictures inside, which reads well on a phone."
        ),
        Format(
            "docx", "Word document", "To edit further in Word, Pages or LibreOffice.", paged=True
        ),
        Format("md", "Markdown", "For notes and blogs, with a folder of pictures beside it."),
        Format("txt", "Plain text", "The words alone, with titles, dates and places."),
        Format("json", "JSON", "The words, dates and places as data, for other programs."),
    )
}


@dataclass(frozen=True)
class Options:
    format: str
    title: str = ""  # of the whole; by default it is named after what it holds
    paper: str = "a4"
    split: bool = False  # a file for each story
    locations: bool = False  # JSON only: the photos' paths and positions
