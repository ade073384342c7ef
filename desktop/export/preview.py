"""How an export will begin. Needs a Qt application, and runs on any thread.

Text and the photo book are shown exactly. A browser or a word processor has the last word on the
other formats, so theirs is a sketch.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from desktop.export import docx
from desktop.export.book import Book
from desktop.export.exporting import write_book
from desktop.export.formats import PAPERS
from desktop.export.pdf import binding
from desktop.export.pdf.page import ACCENT, Box, Page, Plate, Style, Words
from desktop.export.pdf.typesetting import EM, Typesetter
from desktop.export.pictures import Picture, with_pictures
from desktop.library.records import Photo

_PHONE = 390.0, 640.0
_TITLE, _SENTENCE = Style(26, 31, align="centre"), Style(12, 17, align="centre")
_DATELINE = Style(12, 22, ACCENT, italic=True, align="centre")


def as_text(book: Book) -> str:
    with tempfile.TemporaryDirectory() as folder:
        write_book(book, target := Path(folder, "preview"))
        return target.read_text(encoding="utf-8")


def as_pages(book: Book, width: int) -> Iterator[QImage]:
    """Pictures of the pages, each that many pixels wide."""
    setter, name = Typesetter(), book.options.format
    paper = PAPERS[book.options.paper] if name in ("pdf", "docx") else _PHONE
    pages = binding.pages(book, setter) if name == "pdf" else _sketch(book, paper, setter)

    def wanted(page: Page) -> list[tuple[Photo, int]]:
        return [(photo, round(max(box[2:]) * width / paper[0]) + 1) for photo, box in page.plates]

    for page, pictures in with_pictures(pages, wanted, 90, book.tally):
        binding.add_notes(page, pictures)
        image = QImage(width, round(width * paper[1] / paper[0]), QImage.Format.Format_RGB32)
        image.fill(QColor("#faf7f1" if name == "html" else "white"))
        with QPainter(image) as painter:
            painter.scale(width / paper[0], width / paper[0])
            _paint(painter, page, pictures, setter)
        yield image


def _sketch(book: Book, paper: tuple[float, float], setter: Typesetter) -> Iterator[Page]:
    """One photo under another."""
    phone = paper == _PHONE
    margin = 22 if phone else docx.MARGIN
    widest, tallest = (paper[0], 440) if phone else (docx.WIDEST, docx.TALLEST)
    width = paper[0] - 2 * margin
    sentence = Style(17, 25) if phone else _SENTENCE

    def put(page: Page, text: str, style: Style, y: float) -> float:
        page.words.append(Words(text, style, margin, y, width))
        return y + setter.height(text, style, width)

    if not book.single:
        page = Page()
        put(page, book.when, _DATELINE, put(page, book.title, _TITLE, paper[1] * 0.3))
        yield page
    for chapter in book.chapters():
        page = Page()
        y = put(page, chapter.dateline, _DATELINE, put(page, chapter.title, _TITLE, margin + 8))
        for passage in chapter.passages:
            shape = passage.photo.width / passage.photo.height if passage.photo else None
            height = min(widest / shape, tallest) if shape else 0
            needed = height + 27 + setter.height(passage.text, sentence, width)
            if y + needed > paper[1] - margin:
                yield page
                page, y = Page(), margin - 20
            if passage.photo:
                page.plates.append(Plate(passage.photo, Box(0, y + 20, paper[0], height)))
            y = put(page, passage.text, sentence, y + height + 27)
        yield page


def _paint(painter: QPainter, page: Page, pictures: dict[int, Picture], setter: Typesetter) -> None:
    hint = QPainter.RenderHint
    painter.setRenderHints(hint.Antialiasing | hint.SmoothPixmapTransform)
    for box, colour in page.rules:
        painter.fillRect(QRectF(*box), QColor(colour))
    for photo, box in page.plates:
        if (picture := pictures[photo.id]).jpeg:
            frame = QRectF(*box.fitted(picture.width / picture.height))
            painter.drawImage(frame, QImage.fromData(picture.jpeg))
    for words in page.words:
        painter.setPen(QColor(words.style.colour))
        for row, line in enumerate(setter.lines(words)):
            painter.save()
            painter.translate(words.x, words.baseline(row))
            painter.scale(words.style.size / EM, words.style.size / EM)
            line.draw(painter, QPointF(0, -line.y() - line.ascent()))
            painter.restore()
