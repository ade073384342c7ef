"""Breaking text into lines, in any script. A typesetter stays on the thread that made it."""

from functools import lru_cache

from PySide6.QtCore import QLoggingCategory, Qt
from PySide6.QtGui import QFont, QFontDatabase, QTextLayout, QTextLine, QTextOption

from desktop.export.chapter import right_to_left
from desktop.export.pdf.page import Style, Words
from desktop.ui.look import fonts
from engine.errors import AlbumtaleError

EM = 100  # all text is shaped at this many pixels, and scaled to its size
# Where they are installed, these suit a book face better than the system's first choice.
_COMPANIONS = ("Noto Serif", "Noto Naskh Arabic", "Noto Serif Hebrew", "Noto Serif Devanagari")
_ALIGN = {
    "left": Qt.AlignmentFlag.AlignLeft,
    "centre": Qt.AlignmentFlag.AlignHCenter,
    "right": Qt.AlignmentFlag.AlignRight,
}


class Typesetter:
    def __init__(self) -> None:
        if not QFontDatabase.families():
            raise AlbumtaleError("A PDF needs a font, and there is none: install fonts-noto-core.")
        # Qt would report each font that it passes over on its way to one that has the script.
        QLoggingCategory.setFilterRules("qt.text.font.db=false")
        self.fonts = {italic: _font(italic) for italic in (False, True)}
        self._shaped = lru_cache(64)(self._shape)
        # Only the latest lines are valid. A long text asks for them again on each of its pages.
        self._broken = lru_cache(1)(self._break)

    def lines(self, words: Words) -> list[QTextLine]:
        """In pixels of `EM` to the type size. They last until the next call."""
        return self._broken(words.text, words.style, words.width)[words.lines]

    def count(self, text: str, style: Style, width: float) -> int:
        return len(self._broken(text, style, width)) if text else 0

    def height(self, text: str, style: Style, width: float) -> float:
        return self.count(text, style, width) * style.leading

    def balanced(self, text: str, style: Style, x: float, y: float, width: float) -> Words:
        """Centred lines of about one length, so that no word is left alone on the last."""
        lines, narrow = self.count(text, style, width), width
        while lines > 1 and narrow > width / 2 and self.count(text, style, narrow - 8) == lines:
            narrow -= 8
        return Words(text, style, x + (width - narrow) / 2, y, narrow)

    def _break(self, text: str, style: Style, width: float) -> list[QTextLine]:
        layout, lines = self._shaped(text, style.italic, style.align), []
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width * EM / style.size)
            lines.append(line)
        layout.endLayout()
        return lines

    def _shape(self, text: str, italic: bool, align: str) -> QTextLayout:
        backwards = right_to_left(text)
        side = _ALIGN.get(align, _ALIGN["right" if backwards else "left"])
        option = QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
        option.setTextDirection(
            Qt.LayoutDirection.RightToLeft if backwards else Qt.LayoutDirection.LeftToRight
        )
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        layout = QTextLayout(text.replace("\n", "\u2028").replace("\t", " "), self.fonts[italic])
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        return layout


def _font(italic: bool) -> QFont:
    font = fonts.serif(1, italic=italic)
    font.setFamilies([*font.families(), *filter(QFontDatabase.hasFamily, _COMPANIONS)])
    font.setPixelSize(EM)
    return font
