"""The line icons in resources/icons, in any colour and sharp at any size."""

import json
from functools import cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

import resources

APP_ICON = resources.ROOT / "icons" / "albumtale.svg"
_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{path}" fill="{fill}" '
    'stroke="{ink}" stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


@cache
def _paths() -> dict[str, str]:
    return json.loads((resources.ROOT / "icons" / "glyphs.json").read_bytes())


def _renderer(name: str, ink: str) -> QSvgRenderer:
    """A name that ends in `-filled` is the same outline, filled in."""
    outline = name.removesuffix("-filled")
    svg = _SVG.format(path=_paths()[outline], ink=ink, fill="none" if outline == name else ink)
    return QSvgRenderer(svg.encode())


def paint_glyph(painter: QPainter, name: str, rect: QRect, ink: QColor) -> None:
    _renderer(name, ink.name()).render(painter, QRectF(rect))


def glyph_icon(name: str, ink: QColor) -> QIcon:
    return _icon(name, ink.name())


@cache
def _icon(name: str, ink: str) -> QIcon:
    icon = QIcon()
    for side in (18, 36, 54):
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint_glyph(painter, name, pixmap.rect(), QColor(ink))
        icon.addPixmap(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
