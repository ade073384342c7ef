"""Drawing a photo or a line of text."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainter, QPalette, QPen, QPixmap, QTransform

from desktop.ui.look import theme

NIGHT = QColor("#0f0e0d")  # behind a photo that is shown alone, in either theme
NIGHT_INK = QColor("#f3eee6")


def paint_photo(painter: QPainter, rect: QRect, pixmap: QPixmap | None, radius: float = 0) -> None:
    """Cover `rect` with the picture, or with a blank until there is one."""
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, radius > 0)
    if pixmap is None:
        painter.setBrush(theme.colour(theme.WELL))
    else:
        scale = max(rect.width() / pixmap.width(), rect.height() / pixmap.height())
        left = rect.left() + (rect.width() - pixmap.width() * scale) / 2
        top = rect.top() + (rect.height() - pixmap.height() * scale) / 2
        brush = QBrush(pixmap)
        brush.setTransform(QTransform(scale, 0, 0, scale, left, top))
        exact = abs(scale * painter.device().devicePixelRatioF() - 1) < 0.005
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not exact)
        painter.setBrush(brush)
    painter.drawRoundedRect(rect, radius, radius)
    painter.restore()


def paint_ring(painter: QPainter, rect: QRect, radius: float, role: QPalette.ColorRole) -> None:
    """An outline just inside `rect`, parted from the picture by a line of paper."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for ink, width in ((theme.PAPER, 5), (role, 3)):
        painter.setPen(QPen(theme.colour(ink), width))
        inset = width / 2
        painter.drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), radius, radius)


def paint_line(
    painter: QPainter, left: int, baseline: int, width: int, text: str, font: QFont, ink: QColor
) -> int:
    """Draw one line, shortened to fit, and return its width."""
    painter.setFont(font)
    painter.setPen(ink)
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    painter.drawText(left, baseline, text)
    return metrics.horizontalAdvance(text)


def fitted(width: int, height: int, within: QRect) -> QRect:
    """The largest rectangle of this shape in the middle of another."""
    size = QSize(width, height).scaled(within.size(), Qt.AspectRatioMode.KeepAspectRatio)
    rect = QRect(within.topLeft(), size.expandedTo(QSize(1, 1)))
    rect.moveCenter(within.center())
    return rect
