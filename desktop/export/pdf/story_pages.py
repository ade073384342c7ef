"""Laying a story out on pages. No photo is cropped, and each sentence stays by its photo.

A page is a stack of rows of one width. Of all the ways to deal the photos into rows and pages,
the one that fills its pages best with the largest pictures wins.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from desktop.export.chapter import Chapter, Passage, right_to_left
from desktop.export.pdf.page import ACCENT, Box, Page, Plate, Style, Words
from desktop.export.pdf.typesetting import Typesetter
from desktop.library.records import Photo

_SENTENCE = Style(12.5, 17)
_DATELINE = Style(11.5, 16, ACCENT, italic=True, align="centre")
_GUTTER, _ABOVE_WORDS, _BETWEEN_ROWS = 16, 8, 22
_BESIDE = 0.62  # of a row's width, for an upright photo that has its sentence at its side
_NARROWEST = 0.5  # of the text area
# The photos in each row of a page; 0 is one photo with its sentence at its side.
_PLANS = [(1,), (2,), *product((1, 2, 0), repeat=2), (1, 1, 1)]
_Row = list[tuple[Photo, str]]


class _Stack:
    """Rows of one width, placed from their own top left corner."""

    def __init__(self, width: float, setter: Typesetter) -> None:
        self.width, self.height, self._setter = width, 0.0, setter
        self.plates: list[Plate] = []
        self.words: list[Words] = []

    def add_under(self, row: _Row) -> None:
        """Photos of one height, with their sentences under them."""
        x, y = 0.0, self._next_top()
        height = (self.width - _GUTTER * (len(row) - 1)) / sum(_shape(photo) for photo, _ in row)
        for photo, text in row[::-1] if all(right_to_left(text) for _, text in row) else row:
            box = Box(x, y, height * _shape(photo), height)
            measure = box.width - 4 * (len(row) - 1)
            self._add(photo, box, Words(text, _SENTENCE, x, box.bottom + _ABOVE_WORDS, measure))
            x += box.width + _GUTTER

    def add_beside(self, row: _Row) -> None:
        """A photo with its sentence at its foot: on the left in a first row, else on the right."""
        ((photo, text),) = row
        y, wide = self._next_top(), self.width * _BESIDE
        measure = self.width - wide - _GUTTER
        x, words_x = (self.width - wide, 0.0) if y else (0.0, wide + _GUTTER)
        box = Box(x, y, wide, wide / _shape(photo))
        style = _SENTENCE._replace(align="right" if y else "left")
        top = max(y, box.bottom - self._setter.height(text, style, measure) + 4)
        self._add(photo, box, Words(text, style, words_x, top, measure))

    def _next_top(self) -> float:
        return self.height + _BETWEEN_ROWS if self.plates else 0

    def _add(self, photo: Photo, box: Box, words: Words) -> None:
        self.plates.append(Plate(photo, box))
        self.height = max(self.height, box.bottom)
        if words.text:
            self.words.append(words)
            bottom = words.y + self._setter.height(words.text, words.style, words.width)
            self.height = max(self.height, bottom)


def lay_out(chapter: Chapter, area: Box, setter: Typesetter) -> list[Page]:
    heading, top = _heading(chapter, area, setter)
    first = Box(area.x, top, area.width, area.bottom - top)
    passages = chapter.passages
    if not chapter.photos:
        pages = _flowing(Passage("\n\n".join(p.text for p in passages), None), first, area, setter)
    else:
        # The cheapest way to set the passages from each one to the end.
        best: dict[int, tuple[float, list[Page]]] = {len(passages): (0, [])}
        for start in reversed(range(len(passages))):
            room = area if start else first
            ways = list(_ways(passages[start:], room, setter, centred=start > 0))
            ways = ways or [(1, 1, _flowing(passages[start], room, area, setter))]
            best[start] = min(
                ((cost + best[start + n][0], made + best[start + n][1]) for n, cost, made in ways),
                key=lambda way: way[0],
            )
        pages = best[0][1]
    pages[0].words[:0] = heading
    pages[0].bookmark, pages[-1].ends_story = chapter.title, True
    return pages


def title_style(title: str, size: float, width: float, lines: int, setter: Typesetter) -> Style:
    """That size, or less if the title would take more lines."""
    style = Style(size, size * 1.2, align="centre")
    if size > 10 and setter.count(title, style, width) > lines:
        return title_style(title, size * 0.85, width, lines + 1, setter)
    return style


def _heading(chapter: Chapter, area: Box, setter: Typesetter) -> tuple[list[Words], float]:
    words, y = [], area.y + 6
    title = title_style(chapter.title, 28, area.width, 2, setter)
    for text, style in ((chapter.title, title), (chapter.dateline, _DATELINE)):
        if text:
            words.append(setter.balanced(text, style, area.x, y, area.width))
            y += setter.height(text, style, area.width) + 4
    return words, y + 18


def _ways(
    passages: Sequence[Passage], room: Box, setter: Typesetter, centred: bool
) -> Iterator[tuple[int, float, list[Page]]]:
    """Each page that could come next: how many passages it takes, and how poor it looks."""
    for plan in _PLANS:
        rows, taken = [], 0
        for photos in plan:
            row = [(p.photo, p.text) for p in passages[taken : taken + (photos or 1)] if p.photo]
            if len(row) < (photos or 1) or (not photos and _shape(row[0][0]) > 1.05):
                break
            rows.append((row, not photos))
            taken += len(row)
        else:
            if stack := _fit(rows, room, setter):
                yield taken, _cost(stack, room), [_placed(stack, room, centred)]


def _fit(rows: list[tuple[_Row, bool]], room: Box, setter: Typesetter) -> _Stack | None:
    """The rows, as wide as the room's height allows."""
    steepness = sum(
        (_BESIDE if beside else 1) / sum(_shape(photo) for photo, _ in row) for row, beside in rows
    )
    width = min(room.width, room.height / steepness)
    while width >= room.width * _NARROWEST:
        stack = _Stack(width, setter)
        for row, beside in rows:
            (stack.add_beside if beside else stack.add_under)(row)
        if (excess := stack.height - room.height) <= 0:
            return stack
        width -= excess / steepness + 0.5
    return None


def _cost(stack: _Stack, room: Box) -> float:
    cost = 0.03 + (1 - stack.height / room.height) ** 2 + (1 - stack.width / room.width) ** 2
    for photo, box in stack.plates:
        cost += 0.6 * max(0, 1 - (box.width * box.height) ** 0.5 / 290) ** 2  # small
        cost += 0.3 * max(0, 1 - photo.width / box.width / 2) ** 2  # under 144 dots to the inch
    return cost + sum(0.3 * max(0, 1 - words.width / 150) for words in stack.words)


def _placed(stack: _Stack, room: Box, centred: bool) -> Page:
    x = room.x + (room.width - stack.width) / 2
    y = room.y + (0.4 * (room.height - stack.height) if centred else 0)
    return Page(
        [words._replace(x=words.x + x, y=words.y + y) for words in stack.words],
        [Plate(photo, Box(b.x + x, b.y + y, b.width, b.height)) for photo, b in stack.plates],
    )


def _flowing(passage: Passage, room: Box, area: Box, setter: Typesetter) -> list[Page]:
    """Words that are too many for one page with their photo run on, as in any book."""
    pages, y = [Page()], room.y
    x, width = area.x + area.width * 0.1, area.width * 0.8
    if photo := passage.photo:
        height = min(width / _shape(photo), room.height * 0.55)
        pages[0].plates.append(Plate(photo, Box(x, y, width, height)))
        y += height + 2 * _ABOVE_WORDS
    done, total = 0, setter.count(passage.text, _SENTENCE, width)
    while True:
        end = done + max(0, int((area.bottom - y) / _SENTENCE.leading))
        pages[-1].words.append(Words(passage.text, _SENTENCE, x, y, width, slice(done, end)))
        if end >= total:
            return pages
        pages.append(Page())
        done, y = end, area.y


def _shape(photo: Photo) -> float:
    """Width over height of the space that a photo gets. A very tall one stands in the middle."""
    return max(photo.width / photo.height, 0.5)
