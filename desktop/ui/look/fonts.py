"""Type: a book face for titles and sentences, the system's own for everything else."""

from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QFontInfo
from PySide6.QtWidgets import QApplication

# The best book face that macOS, Windows and the Linux desktops each come with.
_BOOK_FACES = ("Iowan Old Style", "Palatino Linotype", "P052", "Noto Serif", "Georgia")
USUAL_PIXELS = 13  # the height of a desktop's font before anyone enlarges it


@cache
def _book_face() -> str:
    return next(filter(QFontDatabase.hasFamily, _BOOK_FACES), "serif")


def sans(scale: float = 1.0, *, bold: bool = False) -> QFont:
    """Sizes are multiples of the system's, so that a larger system font enlarges everything."""
    font = QApplication.font()
    font.setPointSizeF(max(font.pointSizeF(), 10) * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def serif(scale: float, *, italic: bool = False) -> QFont:
    font = sans(scale)
    font.setFamilies([_book_face()])
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setItalic(italic)
    return font


def capitals(scale: float = 0.85) -> QFont:
    """Small spaced capitals, for the line above a title."""
    font = sans(scale, bold=True)
    font.setCapitalization(QFont.Capitalization.AllUppercase)
    font.setLetterSpacing(QFont.SpacingType.PercentageSpacing, 112)
    return font


def pixels(font: QFont) -> int:
    return QFontInfo(font).pixelSize()


def page_scale(width: int) -> float:
    """How much to enlarge a page's type and spacing, so that a big screen is a big book."""
    return min(max(round((width / 1400) ** 0.8, 1), 1.0), 2.4)
