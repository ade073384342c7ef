"""Which glyphs of a shaped line stand for which of its characters."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QTextBoundaryFinder
from PySide6.QtGui import QGlyphRun, QRawFont, QTextLayout, QTextLine

_Flag = QTextLayout.GlyphRunRetrievalFlag
Face = tuple[str, str, bool]  # family, style, and whether it is italic or slanted to seem so


class Glyph(NamedTuple):
    face: Face
    number: int
    x: float
    y: float


class Cluster(NamedTuple):
    """What cannot be drawn in parts: a letter with its accents, a ligature or an emoji."""

    text: str
    glyphs: tuple[Glyph, ...]  # placed from the cluster's left, on the baseline


class ClusterReader:
    def __init__(self) -> None:
        self.faces: dict[Face, QRawFont] = {}

    def read(self, line: QTextLine, utf16: bytes, italic: bool) -> list[tuple[float, Cluster]]:
        """The line's clusters from left to right, each with where it starts."""
        start, end = line.textStart(), line.textStart() + line.textLength()
        baseline = line.y() + line.ascent()
        runs = line.glyphRuns(-1, -1, _Flag.RetrieveAll)
        starts: dict[int, list[Glyph]] = {}
        if len(runs) == 1 and not runs[0].isRightToLeft() and runs[0].sourceString().isascii():
            indexes = runs[0].stringIndexes()
            for index, glyph in zip(indexes, self._glyphs(runs, baseline, italic), strict=True):
                starts.setdefault(index, []).append(glyph)
        else:
            # Where fonts mix, Qt's string indexes are wrong: ask about each character instead.
            last: list[Glyph] = []
            for index, length in _graphemes(utf16, start, end):
                glyphs = self._glyphs(line.glyphRuns(index, length), baseline, italic)
                shared = set(last)  # as by the letters of a ligature
                new = [glyph for glyph in glyphs if glyph not in shared]
                if len(new) < len(glyphs):
                    last += new
                elif new:
                    starts[index] = last = new
        clusters = []
        for (index, glyphs), stop in zip(starts.items(), [*starts, end][1:], strict=True):
            text = utf16[2 * index : 2 * stop].decode("utf-16-le", "ignore")
            left = min(glyph.x for glyph in glyphs)
            placed = tuple(Glyph(f, n, round(x - left, 1), round(y, 1)) for f, n, x, y in glyphs)
            if text != "\n":
                clusters.append((left, Cluster(text.strip() or " ", placed)))
        return sorted(clusters)

    def _glyphs(self, runs: list[QGlyphRun], baseline: float, italic: bool) -> list[Glyph]:
        glyphs = []
        for run in runs:
            font = run.rawFont()
            face = font.familyName(), font.styleName(), italic
            self.faces.setdefault(face, font)
            placed = zip(run.glyphIndexes(), run.positions(), strict=True)
            glyphs += [Glyph(face, number, at.x(), at.y() - baseline) for number, at in placed]
        return glyphs


def _graphemes(utf16: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Where each letter with its marks starts, and its length. Qt counts text in UTF-16."""
    text = utf16[2 * start : 2 * end].decode("utf-16-le", "surrogatepass")
    finder, index = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Grapheme, text), 0
    while (boundary := finder.toNextBoundary()) > 0:
        yield start + index, boundary - index
        index = boundary
