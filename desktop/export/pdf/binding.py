"""The whole book in order: its cover, its contents, and its stories on numbered pages."""

from collections.abc import Iterator

from desktop.export.book import Book
from desktop.export.formats import PAPERS
from desktop.export.pdf.page import ACCENT, FAINT, MUTED, Box, Page, Plate, Style, Words, text_area
from desktop.export.pdf.story_pages import lay_out, title_style
from desktop.export.pdf.typesetting import Typesetter
from desktop.export.pictures import Picture

_SUBTITLE = Style(15, 20, ACCENT, italic=True, align="centre")
_HEADING = Style(22, 28, align="centre")
_ENTRY = Style(12.5, 16, align="left")
_ENTRY_DATE = Style(9.5, 13, MUTED, italic=True, align="left")
_ENTRY_PAGE = Style(11, 16, ACCENT, align="right")
_FOLIO = Style(9, 12, MUTED, align="centre")
_NOTE = Style(7.5, 10, MUTED, italic=True, align="right")


def pages(book: Book, setter: Typesetter) -> Iterator[Page]:
    """Stories are laid out twice, first to number them, so that none need stay in memory."""
    paper = PAPERS[book.options.paper]
    area = text_area(paper)
    yield _cover(book, paper, setter)
    for number, page in enumerate(_inside(book, area, setter), 2):
        page.words.append(Words(str(number), _FOLIO, area.x, area.bottom + 24, area.width))
        yield page


def add_notes(page: Page, pictures: dict[int, Picture]) -> None:
    """Say, above each picture that is not the photo itself, what it is."""
    for photo, frame in page.plates:
        box = frame.fitted(photo.width / photo.height)
        if note := pictures[photo.id].note:
            page.words.append(Words(note, _NOTE, box.x + box.width - 200, box.y - 11, 200))
        if not pictures[photo.id].jpeg:
            page.rules.append((box, FAINT))


def _inside(book: Book, area: Box, setter: Typesetter) -> Iterator[Page]:
    if len(book.contents) > 1:
        lengths = []
        for chapter in book.chapters():
            lengths.append(len(lay_out(chapter, area, setter)))
            book.tally.advance(0)
        listing = sum(1 for _ in _contents(book, lengths, 0, area, setter))
        yield from _contents(book, lengths, 2 + listing, area, setter)
    for chapter in book.chapters():
        yield from lay_out(chapter, area, setter)


def _cover(book: Book, paper: tuple[float, float], setter: Typesetter) -> Page:
    area, page = text_area(paper), Page()
    style = title_style(book.title, 44, area.width, 2, setter)
    under = book.contents[0].dateline if len(book.contents) == 1 else book.when
    title_height = setter.height(book.title, style, area.width)
    words = title_height + 36 + setter.height(under, _SUBTITLE, area.width)
    y = area.y + (area.height - words) * 0.4
    if photo := book.cover:
        shape = photo.width / photo.height
        height = max(1, min(area.width / shape, area.height - words - 70))
        top = area.y + (area.height - height - words - 50) * 0.45
        page.plates.append(Plate(photo, Box(area.x, top, area.width, height)))
        y = top + height + 50
    page.words.append(setter.balanced(book.title, style, area.x, y, area.width))
    if under:
        y += title_height + 15
        page.rules.append((Box(paper[0] / 2 - 20, y, 40, 0.7), ACCENT))
        page.words.append(Words(under, _SUBTITLE, area.x, y + 19, area.width))
    return page


def _contents(
    book: Book, lengths: list[int], number: int, area: Box, setter: Typesetter
) -> Iterator[Page]:
    """`number` is that of the first story's page."""
    page = Page([Words("Contents", _HEADING, area.x, area.y + 6, area.width)], bookmark="Contents")
    x, width, y = area.x + 50, area.width - 100, area.y + 56
    for entry, length in zip(book.contents, lengths, strict=True):
        title = setter.height(entry.title, _ENTRY, width - 44)
        height = title + setter.height(entry.dateline, _ENTRY_DATE, width - 44) + 11
        if y + height > area.bottom and page.links:
            yield page
            page, y = Page(), area.y
        page.rules.append((Box(x, y, width, 0.4), FAINT))
        page.words += [
            Words(entry.title, _ENTRY, x, y + 6, width - 44),
            Words(str(number), _ENTRY_PAGE, x, y + 6, width),
            Words(entry.dateline, _ENTRY_DATE, x, y + 6 + title, width - 44),
        ]
        page.links.append((Box(x, y, width, height), number))
        y, number = y + height, number + length
    yield page
