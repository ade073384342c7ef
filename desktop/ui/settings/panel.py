"""A titled group of settings."""

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from desktop.ui.look import fonts
from desktop.ui.widgets.basics import STRETCH, column, label, row


class Chooser(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the page must not change what passes under the pointer


class Panel(QWidget):
    def __init__(self, title: str, *buttons: QWidget) -> None:
        super().__init__()
        self._entries = column(spacing=14, margins=(18, 14))
        frame = QFrame()
        frame.setObjectName("panel")
        frame.setLayout(self._entries)
        self.setLayout(
            column(row(label(title, fonts.serif(1.55), wrap=False), STRETCH, *buttons), frame)
        )

    def fill(self, *entries: QWidget) -> None:
        while (item := self._entries.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for each in entries:
            self._entries.addWidget(each)


def sheet(title: str, *parts: QWidget, width: int) -> QWidget:
    """A titled column of panels in the middle of a page. `width` is in font heights."""
    content, paper = QWidget(), QWidget()
    content.setMaximumWidth(width * fonts.pixels(fonts.sans()))
    content.setLayout(column(label(title, fonts.serif(2.9)), *parts, STRETCH, spacing=24))
    paper.setLayout(centred := row(STRETCH, content, STRETCH, margins=(36, 18)))
    centred.setStretch(1, 100)
    return paper


def entry(title: str, detail: str = "", *controls: QWidget) -> QWidget:
    """A line of a panel: what it is on the left, what can be done on the right."""
    texts = column(label(title, fonts.sans(1.05)), spacing=2)
    if detail:
        texts.addWidget(label(detail, fonts.sans(0.95), tone="muted"))
    line = QWidget()
    line.setLayout(parts := row(texts, *controls))
    parts.setStretch(0, 1)
    return line
