"""A Word document with named styles, so that one change restyles all of it.

The parts are streamed into the archive: the usual libraries hold every picture in memory.
"""

import shutil
import tempfile
import unicodedata
from itertools import groupby
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from desktop.export.book import Book
from desktop.export.chapter import right_to_left
from desktop.export.formats import PAPERS
from desktop.export.pictures import Picture, illustrated, side_within_one_file
from desktop.export.templating import templates

_LONGEST, _QUALITY = 1600, 85
MARGIN, WIDEST, TALLEST = 64, 420, 250  # points: two photos and their sentences fill a page
_EMU = 12_700  # in a point
_PARTS = {
    "[Content_Types].xml": "types",
    "_rels/.rels": "package",
    "docProps/core.xml": "properties",
    "word/_rels/document.xml.rels": "relations",
    "word/styles.xml": "styles",
    "word/settings.xml": "settings",
    "word/footer.xml": "footer",
}


def write(book: Book, target: Path) -> None:
    with (
        ZipFile(target, "w", ZIP_DEFLATED) as archive,
        tempfile.TemporaryFile(dir=target.parent) as body,
    ):

        def embed(picture: Picture) -> tuple[int, int, int]:
            """Store the picture, and give its number and its size on the page."""
            number = len(archive.filelist) + 1
            archive.writestr(f"word/media/{number}.jpg", picture.jpeg, ZIP_STORED)
            scale = _EMU * min(WIDEST / picture.width, TALLEST / picture.height)
            return number, round(picture.width * scale), round(picture.height * scale)

        document = templates.get_template("docx/document.xml.jinja").generate(
            book=book,
            chapters=illustrated(book, side_within_one_file(book, _LONGEST), _QUALITY),
            paper=PAPERS[book.options.paper],
            margin=MARGIN,
            embed=embed,
            runs=_runs,
            right_to_left=right_to_left,
        )
        body.writelines(piece.encode() for piece in document)
        pictures = len(archive.filelist)
        for name, template in _PARTS.items():
            part = templates.get_template(f"docx/{template}.xml.jinja")
            archive.writestr(name, part.render(book=book, pictures=pictures))
        body.seek(0)
        with archive.open("word/document.xml", "w") as stored:
            shutil.copyfileobj(body, stored)


def _runs(text: str) -> list[tuple[bool, str]]:
    """Word wants each stretch of right-to-left text marked. Punctuation goes with its words."""
    backwards = right_to_left(text)

    def direction(character: str) -> bool:
        nonlocal backwards
        if (kind := unicodedata.bidirectional(character)) in ("L", "R", "AL"):
            backwards = kind != "L"
        return backwards

    return [(rtl, "".join(run)) for rtl, run in groupby(text, direction)]
