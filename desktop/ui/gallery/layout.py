"""Where each tile and heading of a gallery goes. Plain arithmetic, with no Qt."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

Box = tuple[int, int, int, int]  # left, top, width, height
Row = tuple[list[float], int]  # the widths of its tiles, and its height
CARD_ASPECT = 1.5


@dataclass(frozen=True)
class Section:
    """A run of tiles, and the heading above it."""

    count: int
    title: str = ""
    overline: str = ""  # small capitals above a minor title
    note: str = ""
    major: bool = True
    cards: bool = False  # events with captions, not photos in their own shapes
    year: int | None = None  # marks the scrubber


@dataclass(frozen=True)
class Metrics:
    """Sizes in pixels at a scale of 1."""

    scale: float = 1.0

    def __call__(self, pixels: float) -> int:
        return round(pixels * self.scale)

    @property
    def margin(self) -> int:
        return self(36)

    @property
    def caption(self) -> int:
        return self(74)


@dataclass
class Layout:
    tiles: list[Box] = field(default_factory=list)
    headings: list[tuple[Section, Box]] = field(default_factory=list)
    height: int = 0

    def between(self, top: int, bottom: int) -> range:
        """The tiles that reach into a band of the page."""
        first = bisect_right(self.tiles, top, key=lambda box: box[1] + box[3])
        return range(first, bisect_right(self.tiles, bottom, key=lambda box: box[1]))

    def nearest_in_row(self, tile: int, distance: int) -> int:
        """The tile most nearly in line with `tile`, in the first row over `distance` away."""
        left, top, width, _ = self.tiles[tile]
        if distance > 0:
            other = bisect_left(self.tiles, top + distance, key=lambda box: box[1])
        else:
            other = bisect_right(self.tiles, top + distance, key=lambda box: box[1]) - 1
        row = self.tiles[min(max(other, 0), len(self.tiles) - 1)][1]
        return min(
            self.between(row, row),
            key=lambda n: abs(2 * (self.tiles[n][0] - left) + self.tiles[n][2] - width),
        )


def arrange(
    sections: Sequence[Section], aspects: Sequence[float], width: int, px: Metrics
) -> Layout:
    """Fill rows from edge to edge with pictures of these shapes, section by section."""
    layout = Layout()
    margin = px.margin
    span = max(width - 2 * margin, 100)
    top, start, under_heading = px(4), 0, True
    for section in sections:
        if section.title:
            tall = px(78 if section.major else 72)
            layout.headings.append((section, (margin, top, span, tall)))
            top += tall
        elif not under_heading:
            layout.headings.append((section, (margin, top, span, px(36))))
            top += px(36)
        under_heading = not section.count
        if section.cards:
            gap, rows = px(22), _card_rows(section.count, span, px)
        else:
            gap, rows = px(6), _photo_rows(aspects[start : start + section.count], span, px)
        for widths, height in rows:
            left = float(margin)
            for each in widths:
                layout.tiles.append((round(left), top, round(left + each) - round(left), height))
                left += each + gap
            top += height + gap
        start += section.count
    layout.height = top + margin
    return layout


def _card_rows(count: int, span: int, px: Metrics) -> Iterator[Row]:
    """Full rows only: the first ones take fewer, larger cards. A lone card is a spread."""
    gap = px(22)
    rows = -(-count // max((span + gap) // px(290), 2))
    for row in range(rows):
        across = (count + row) // rows
        if across == 1:
            yield [span], round((span - gap) / 2 / CARD_ASPECT)
        else:
            width = (span - gap * (across - 1)) / across
            yield [width] * across, round(width / CARD_ASPECT) + px.caption


def _photo_rows(aspects: Sequence[float], span: int, px: Metrics) -> Iterator[Row]:
    gap, tallest = px(6), px(250)
    start, total = 0, 0.0
    for end, aspect in enumerate(aspects, 1):
        total += aspect
        height = min((span - gap * (end - start - 1)) / total, tallest)
        if height < tallest or end == len(aspects):
            yield [each * height for each in aspects[start:end]], round(height)
            start, total = end, 0.0
