"""Shaped text as PDF, in Type 3 fonts (ISO 32000-1, section 9.6.5) made from its own glyphs.

Each cluster becomes one character that knows the text it stands for. So the page looks the same
everywhere, and can be searched.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath

from desktop.export.chapter import right_to_left
from desktop.export.pdf.clusters import Cluster, ClusterReader, Face, Glyph
from desktop.export.pdf.objects import Objects
from desktop.export.pdf.page import Words
from desktop.export.pdf.typesetting import EM, Typesetter

_UNIT = 1000 / EM  # a PDF font has a thousand units to the em
_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <00> <FF> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


@dataclass
class _Font:
    number: int
    characters: list[tuple[str, int, int]] = field(default_factory=list)  # text, width, drawing
    images: list[int] = field(default_factory=list)


class Lettering:
    def __init__(self, objects: Objects, setter: Typesetter, unprintable: set[str]) -> None:
        self._objects, self._setter, self._unprintable = objects, setter, unprintable
        self._reader = ClusterReader()
        self._faces = self._reader.faces
        self._codes: dict[Cluster, tuple[int, int, int]] = {}  # font, code and width
        self._fonts: list[_Font] = []
        self._is_coloured = cache(self._has_colours)
        self.resource = objects.reserve()

    def show(self, words: Words, page_height: float) -> Iterator[str]:
        size = words.style.size
        utf16 = words.text.replace("\t", " ").encode("utf-16-le")
        for row, line in enumerate(self._setter.lines(words)):
            y = page_height - words.baseline(row)
            clusters = self._reader.read(line, utf16, words.style.italic)
            coded = [(x, *self._code(cluster)) for x, cluster in clusters]
            for font, group in groupby(coded, key=lambda each: each[1]):
                run = list(group)
                pen, shown = round(run[0][0] * _UNIT), []
                for x, _, code, width in run:
                    back, pen = pen - round(x * _UNIT), round(x * _UNIT) + width
                    shown.append(f">{back}<{code:02x}" if back else f"{code:02x}")
                start = f"{words.x + run[0][0] * size / EM:.2f} {y:.2f} Td"
                yield f"BT /F{font} {size:.2f} Tf {start} [<{''.join(shown)}>] TJ ET"

    def finish(self) -> None:
        for font in self._fonts:
            self._add_font(font)
        names = (f"/F{font.number} {font.number} 0 R" for font in self._fonts)
        self._objects.add(" ".join(names), self.resource)

    def _code(self, cluster: Cluster) -> tuple[int, int, int]:
        if cluster not in self._codes:
            if not self._fonts or len(self._fonts[-1].characters) == 256:
                # Readers judge a Type 3 font's size by its first character: a blank half em.
                blank = self._objects.add_stream(b"500 0 0 0 0 0 d1")
                self._fonts.append(_Font(self._objects.reserve(), [(" ", 500, blank)]))
            font = self._fonts[-1]
            width = round(max(map(self._right_edge, cluster.glyphs)) * _UNIT)
            if not all(glyph.number for glyph in cluster.glyphs):
                self._unprintable.add(cluster.text)
            if self._is_coloured(cluster.glyphs[0].face):
                drawing = f"{width} 0 d0 {self._painted(cluster, font)}"
            else:
                drawing = f"{width} 0 {_traced(self._outline(cluster))}"
            self._codes[cluster] = font.number, len(font.characters), width
            # Readers turn right-to-left text around character by character, clusters and all.
            text = cluster.text[::-1] if right_to_left(cluster.text) else cluster.text
            font.characters.append((text, width, self._objects.add_stream(drawing.encode())))
        return self._codes[cluster]

    def _right_edge(self, glyph: Glyph) -> float:
        return glyph.x + self._faces[glyph.face].advancesForGlyphIndexes([glyph.number])[0].x()

    def _outline(self, cluster: Cluster) -> QPainterPath:
        outline = QPainterPath()
        for face, number, x, y in cluster.glyphs:
            outline.addPath(self._faces[face].pathForGlyph(number).translated(x, y))
        return outline

    def _has_colours(self, face: Face) -> bool:
        return any(self._faces[face].fontTable(name).size() for name in ("COLR", "sbix", "CBLC"))

    def _painted(self, cluster: Cluster, font: _Font) -> str:
        """An emoji, as a picture."""
        image = QImage(6 * EM, 3 * EM, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.setFont(self._setter.fonts[False])
            painter.drawText(QPointF(EM, 2 * EM), cluster.text)
        image.convertTo(QImage.Format.Format_RGBA8888)
        canvas = Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits()))
        if not (box := canvas.getbbox()):
            return ""
        emoji, objects = canvas.crop(box), self._objects
        mask = objects.add_image(emoji.getchannel("A").tobytes(), emoji.size, "/DeviceGray")
        colours = Image.alpha_composite(Image.new("RGBA", emoji.size, "white"), emoji)
        number = objects.add_image(
            colours.convert("RGB").tobytes(), emoji.size, "/DeviceRGB", mask=mask
        )
        font.images.append(number)
        matrix = emoji.width, 0, 0, emoji.height, box[0] - EM, 2 * EM - box[3]
        return f"q {' '.join(f'{value * _UNIT:.0f}' for value in matrix)} cm /I{number} Do Q"

    def _add_font(self, font: _Font) -> None:
        texts, widths, drawings = zip(*font.characters, strict=True)
        meanings = "\n".join(
            f"1 beginbfchar <{code:02x}> <{text[:120].encode('utf-16-be').hex()}> endbfchar"
            for code, text in enumerate(texts)
        )
        to_unicode = self._objects.add_stream(_TO_UNICODE.format(meanings).encode())
        self._objects.add(
            f"""/Type /Font /Subtype /Type3 /FontBBox [-1000 -1000 3000 2000]
            /FontMatrix [0.001 0 0 0.001 0 0] /FirstChar 0 /LastChar {len(texts) - 1}
            /Widths [{" ".join(map(str, widths))}] /ToUnicode {to_unicode} 0 R
            /Encoding <</Differences [0 {" ".join(f"/c{n}" for n in drawings)}]>>
            /CharProcs <<{" ".join(f"/c{n} {n} 0 R" for n in drawings)}>>
            /Resources <</XObject <<{" ".join(f"/I{n} {n} 0 R" for n in font.images)}>>>>""",
            font.number,
        )


def _traced(outline: QPainterPath) -> str:
    """The bounds and the filled outline of a glyph. In a PDF, y runs upwards."""

    def point(x: float, y: float) -> str:
        return f"{x * _UNIT:.1f} {-y * _UNIT:.1f}"

    if outline.isEmpty():
        return "0 0 0 0 d1"
    bounds = outline.boundingRect().adjusted(-1, -1, 1, 1)
    steps = [point(bounds.left(), bounds.bottom()), point(bounds.right(), bounds.top()), "d1"]
    elements = (outline.elementAt(index) for index in range(outline.elementCount()))
    for element in elements:
        steps.append(point(element.x, element.y))
        if element.isCurveTo():
            steps += [point(rest.x, rest.y) for rest in (next(elements), next(elements))] + ["c"]
        else:
            steps.append("m" if element.isMoveTo() else "l")
    return " ".join([*steps, "f"])
