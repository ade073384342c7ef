"""A title or sentence that reads as print and is edited where it stands."""

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QFont, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QTextEdit, QWidget

from desktop.ui.look import theme

_PAUSE_MS = 700  # between saves while the user types


class ProseEdit(QTextEdit):
    edited = Signal(str)
    grew = Signal()
    left = Signal()  # by Enter or Escape

    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent, acceptRichText=False, tabChangesFocus=True)
        self.setObjectName("prose")
        self.setAccessibleName(name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        option = self.document().defaultTextOption()
        option.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.document().setDefaultTextOption(option)
        self._prompt = ""
        self.run = object()  # stands for the typing that is undone as one
        self._begun: object = None
        self._ahead = self._showing = False  # ahead: of the story as the page last read it
        self._saved: str | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(lambda: self.edited.emit(self.text()))
        self.textChanged.connect(self._changed)

    def text(self) -> str:
        return " ".join(self.toPlainText().split())

    def show_text(self, text: str, prompt: str) -> None:
        """Show the stored or drafted text, unless the user has typed what is newer."""
        self._prompt = prompt
        self.viewport().update()
        if not self._ahead and text != self.text():
            self._showing = True
            position = self.textCursor().position()
            self.setPlainText(text)
            cursor = self.textCursor()
            cursor.setPosition(min(position, self.document().characterCount() - 1))
            self.setTextCursor(cursor)
            self._showing = False

    def start_afresh(self) -> None:
        self._ahead, self.run = False, object()

    def mark_saved(self, text: str) -> None:
        self._saved = text

    def catch_up(self) -> None:
        """The page has read the story again, and so has all that was saved."""
        self._ahead &= self._pause.isActive() or self._saved != self.text()

    def save_now(self) -> None:
        if self._pause.isActive():
            self._pause.stop()
            self.edited.emit(self.text())

    def fit(self, width: int, font: QFont) -> int:
        """Take this width and font, and return the height that the text then needs."""
        if font != self.font():
            self.setFont(font)
        self.resize(width, self.height())
        self.document().setTextWidth(width - 2 * self.frameWidth())
        return round(self.document().size().height()) + 2 * self.frameWidth() + 2

    def _changed(self) -> None:
        if not self._showing:
            self._ahead, self._saved = True, None
            if self._begun is not self.run:
                # At once, which also keeps a regrouping from taking the story away mid-sentence.
                self._begun = self.run
                self.edited.emit(self.text())
            elif not self._pause.isActive():
                self._pause.start()
        self.grew.emit()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
            if event.matches(QKeySequence.StandardKey.Undo) or event.matches(
                QKeySequence.StandardKey.Redo
            ):
                self.save_now()  # the window's history is the only one
                return False
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                self.save_now()  # a shortcut may read the story
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.save_now()
            self.left.emit()
            return
        if event.text() and self.textCursor().hasSelection():
            self._end_run()  # so that Undo brings back exactly what is being typed over
        super().keyPressEvent(event)

    def _end_run(self) -> None:
        self.save_now()
        self.run = object()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._end_run()
        super().focusOutEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.document().isEmpty() and not self.hasFocus():
            with QPainter(self.viewport()) as painter:
                font = self.font()
                font.setItalic(True)
                painter.setFont(font)
                painter.setPen(theme.colour(theme.MUTED))
                area = self.viewport().rect().adjusted(0, 4, 0, 0)
                painter.drawText(area, Qt.AlignmentFlag.AlignHCenter, self._prompt)
