"""One page that holds its own pictures, and needs neither scripts nor a network."""

from base64 import b64encode
from pathlib import Path

from markupsafe import Markup

from desktop.export.book import Book
from desktop.export.pictures import illustrated, side_within_one_file
from desktop.export.templating import templates

_LONGEST, _QUALITY = 1400, 80


def write(book: Book, target: Path) -> None:
    page = templates.get_template("page.html.jinja").generate(
        book=book,
        chapters=illustrated(book, side_within_one_file(book, _LONGEST), _QUALITY),
        base64=lambda data: Markup(b64encode(data).decode()),
    )
    with target.open("w", encoding="utf-8") as file:
        file.writelines(page)
