"""Labels, buttons and rows, as every page makes them."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from desktop.ui.look import theme
from desktop.ui.look.glyphs import glyph_icon

STRETCH = None  # in a row or column, the room that is left over
Part = QWidget | QBoxLayout | int | None


def label(
    text: str = "",
    font: QFont | None = None,
    *,
    tone: str = "",
    centred: bool = False,
    wrap: bool = True,
) -> QLabel:
    """A label that shows markup as the text it is."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("tone", tone)
    if font:
        made.setFont(font)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def plain_list(name: str, lines: list[str]) -> QListWidget:
    made = QListWidget()
    made.setObjectName("plain")
    made.setAccessibleName(name)
    made.ensurePolished()  # or its rows are measured without their padding
    made.addItems(lines)
    return made


def tooltip(text: str) -> str:
    """Tooltips guess whether they hold markup, so a user's text goes in escaped."""
    return f'<p style="white-space: pre">{escape(text)}</p>'


def literal(text: str) -> str:
    """A user's text for a menu, tab or button, where a lone & marks a shortcut."""
    return text.replace("&", "&&")


class Button(QPushButton):
    """A button whose icon follows the theme. With `bare`, its text is only its name."""

    def __init__(
        self,
        text: str,
        on_click: Callable[[], object] | None = None,
        *,
        glyph: str = "",
        look: str = "",
        bare: bool = False,
    ) -> None:
        super().__init__()
        self._look, self._bare, self._glyph = look, bare, glyph
        self.setProperty("look", look)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setIconSize(QSize(18, 18))
        self.dress(text, glyph)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def dress(self, text: str, glyph: str = "") -> None:
        self._glyph = glyph
        self.setAccessibleName(text)
        if self._bare:
            self.setToolTip(text)
        else:
            self.setText(f" {text}" if glyph else text)
        self._tint()

    def _tint(self) -> None:
        if self._glyph:
            ink = theme.colour(theme.ON_ACCENT if self._look == "primary" else theme.INK)
            self.setIcon(
                glyph_icon(self._glyph, QColor("white") if self._look == "overlay" else ink)
            )

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._tint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def row(*parts: Part, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margins)


def _fill(
    box: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int]
) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QWidget):
            box.addWidget(part)
        else:
            box.addLayout(part)
    return box
