"""What a view says when it has nothing to show."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop.ui.look import fonts
from desktop.ui.widgets.basics import STRETCH, column, label


class EmptyNote(QWidget):
    def __init__(self, over: QWidget) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.title = label("", fonts.serif(2.0), centred=True)
        self._advice = label("", fonts.sans(1.05), tone="muted", centred=True)
        self.setLayout(column(STRETCH, self.title, self._advice, STRETCH, margins=(60, 0)))
        over.setLayout(column(self))
        self.hide()

    def say(self, title: str, advice: str = "", *, when: bool = True) -> None:
        self.title.setText(title)
        self._advice.setText(advice)
        self.setVisible(when)
