"""The loss, step by step."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from desktop.ui.look import fonts, theme

_WINDOW = 8  # steps that the line averages: each is one story, and stories differ
_FEWEST_PLACES = 30


class Curve(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.losses: list[float] = []
        self.setAccessibleName("Loss curve")
        self.setFixedHeight(10 * fonts.pixels(fonts.sans()))
        self.hide()

    def plot(self, losses: Sequence[float]) -> None:
        if list(losses) != self.losses:
            self.losses = list(losses)
            self.setAccessibleDescription(self._caption() if losses else "")
            self.setVisible(bool(losses))
            self.update()

    def _smooth(self) -> list[float]:
        parts = (self.losses[max(0, i - _WINDOW) : i] for i in range(1, len(self.losses) + 1))
        return [sum(part) / len(part) for part in parts]

    def _caption(self) -> str:
        return f"Surprise at your words: {self._smooth()[-1]:.2f} after step {len(self.losses)}"

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.losses:
            return
        area = QRectF(self.rect()).adjusted(3, self.fontMetrics().height() + 8, -3, -2)
        top, places = max(self.losses) or 1, max(len(self.losses) - 1, _FEWEST_PLACES)

        def points(values: Sequence[float]) -> list[QPointF]:
            return [
                area.bottomLeft() + QPointF(area.width() * i / places, -area.height() * value / top)
                for i, value in enumerate(values)
            ]

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour(theme.MUTED))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight, self._caption())
            painter.setPen(QPen(theme.colour(theme.RULE), 1.5))
            painter.drawLine(area.bottomLeft(), area.bottomRight())
            painter.drawPolyline(points(self.losses))
            painter.setPen(QPen(theme.colour(theme.ACCENT), 2.5))
            painter.drawPolyline(points(self._smooth()))
