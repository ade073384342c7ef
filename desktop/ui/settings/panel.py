"""A titled group of settings."""

from PySide6.QtWidgets import QFrame, QWidget

from desktop.ui.look import fonts
from desktop.ui.widgets.basics import STRETCH, column, label, row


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


def entry(title: str, detail: str = "", *controls: QWidget) -> QWidget:
    """A line of a panel: what it is on the left, what can be done on the right."""
    texts = column(label(title, fonts.sans(1.05)), spacing=2)
    if detail:
        texts.addWidget(label(detail, fonts.sans(0.95), tone="muted"))
    line = QWidget()
    line.setLayout(parts := row(texts, *controls))
    parts.setStretch(0, 1)
    return line
