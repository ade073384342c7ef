"""A calm message that floats over the page, with a way forward."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from desktop.ui.widgets.basics import Button, label, row

Remedy = tuple[str, Callable[[], object]]  # a button's text, and what it does
_PASSING_MS = 8000


class Banner(QFrame):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.setObjectName("banner")
        self._over = over
        self._remedy: Remedy | None = None
        self.message = label()
        self.button = Button("OK", self._act, look="primary")
        dismiss = Button("Dismiss", self.hide, glyph="close", look="quiet", bare=True)
        line = row(6, self.message, self.button, dismiss, spacing=10, margins=(10, 8))
        line.setStretch(1, 1)
        self.setLayout(line)
        self._timer = QTimer(self, singleShot=True, interval=_PASSING_MS)
        self._timer.timeout.connect(self.hide)
        over.installEventFilter(self)
        self.hide()

    def warn(self, text: str, remedy: Remedy | None = None) -> None:
        """Show a message until it is dismissed."""
        self._timer.stop()
        self._remedy = remedy
        self.message.setText(text)
        self.button.setVisible(remedy is not None)
        self.button.dress(remedy[0] if remedy else "OK")
        self.setAccessibleName(text)
        self._place()
        self.show()
        self.raise_()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def tell(self, text: str, remedy: Remedy | None = None) -> None:
        """Show a message for a few seconds, unless a warning is still waiting to be read."""
        if self.isVisible() and not self._timer.isActive() and remedy is None:
            return
        self.warn(text, remedy)
        self._timer.start()

    def let_pass(self) -> None:
        if self._timer.isActive():
            self.hide()

    def _act(self) -> None:
        self.hide()
        if self._remedy:
            self._remedy[1]()

    def _place(self) -> None:
        wanted = self.message.fontMetrics().horizontalAdvance(self.message.text()) + 100
        wanted += self.button.sizeHint().width() + 10 if self._remedy else 0
        width = min(wanted, 720, self._over.width() - 40)
        height = self.heightForWidth(width)
        self.setGeometry(
            (self._over.width() - width) // 2, self._over.height() - height - 20, width, height
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
