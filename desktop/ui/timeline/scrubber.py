"""A scroll bar that is a ruler of years."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar

from desktop.ui.look import fonts, theme

_END = 26  # room above the first year and below the last


class Scrubber(QScrollBar):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.setAccessibleName("Years")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, False)
        self._years: list[tuple[int, int]] = []

    def mark(self, years: list[tuple[int, int]]) -> None:
        """Label these (year, offset down the page)."""
        self._years = years
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(round(fonts.sans().pointSizeF() * 5.8), 200)

    def position_of(self, offset: int) -> float:
        return _END + (self.height() - 2 * _END) * offset / (self.maximum() + self.pageStep())

    def _labels(self) -> list[tuple[int, int, float]]:
        """The years that there is room to print, each with its offset and position."""
        labels: list[tuple[int, int, float]] = []
        current, room = self._current_year(), self.fontMetrics().height() + 2
        for year, offset in sorted(self._years, key=lambda mark: mark[0] != current):
            y = self.position_of(offset)
            if all(abs(y - other) >= room for _, _, other in labels):
                labels.append((year, offset, y))
        return labels

    def _current_year(self) -> int | None:
        reading = self.value() + self.pageStep() // 4
        return next((year for year, offset in reversed(self._years) if offset <= reading), None)

    def _scrub(self, y: float) -> None:
        share = (y - _END) / max(self.height() - 2 * _END, 1)
        self.setValue(round(share * (self.maximum() + self.pageStep())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        y, labels = event.position().y(), self._labels()
        self._scrub(y)
        for _, offset, position in labels:
            if abs(position - y) < 9:
                self.setValue(offset)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self._scrub(event.position().y())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour(theme.PAPER))
            if not self.maximum():
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            rail, current = self.width() - 12, self._current_year()
            painter.setPen(theme.colour(theme.RULE))
            painter.drawLine(QPointF(rail, _END), QPointF(rail, self.height() - _END))
            flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            for year, _, y in self._labels():
                painter.setFont(fonts.sans(0.85, bold=year == current))
                painter.setPen(theme.colour(theme.ACCENT if year == current else theme.MUTED))
                painter.drawText(QRectF(0, y - 12, rail - 9, 24), flags, str(year))
            top = self.position_of(self.value())
            tall = max(self.position_of(self.value() + self.pageStep()) - top, 14)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(theme.ACCENT))
            painter.drawRoundedRect(QRectF(rail - 2, top, 4, tall), 2, 2)
