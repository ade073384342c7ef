"""A story played on the whole screen: its title, then each photo with its sentence."""

from PySide6.QtCore import QAbstractAnimation, QRect, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from desktop.ui.gallery.sheet import picture_of
from desktop.ui.look import fonts
from desktop.ui.look.painting import NIGHT, NIGHT_INK, fitted, paint_photo
from desktop.ui.services.pictures import Pictures
from desktop.ui.story.reading import Tale
from desktop.ui.widgets.actions import action
from desktop.ui.widgets.basics import STRETCH, Button, column, row

_FADE_MS, _LOOK_MS, _WORD_MS = 700, 3000, 220
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class Slideshow(QWidget):
    def __init__(self, parent: QWidget, pictures: Pictures, tale: Tale) -> None:
        super().__init__(parent.window(), Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setWindowTitle(tale.title or "Slideshow")
        self.setMouseTracking(True)
        self._pictures, self._tale = pictures, tale
        self.slide, self.playing = 0, True  # slide 0 is the title
        self._before = QPixmap()
        self._fade = QVariantAnimation(self, startValue=1.0, endValue=0.0, duration=_FADE_MS)
        self._fade.valueChanged.connect(self._repaint)
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(lambda: self._step(1))
        self._pause = Button("Pause", self._toggle, glyph="pause", look="overlay", bare=True)
        leave = Button("Close", self.close, glyph="close", look="overlay", bare=True)
        self._controls = QWidget()
        self._controls.setLayout(row(self._pause, leave))
        self.setLayout(column(row(STRETCH, self._controls), STRETCH, margins=(20, 20)))
        self._still = QTimer(self, singleShot=True, interval=2500)
        self._still.timeout.connect(lambda: self._show_controls(False))
        action(self, "Next", lambda: self._step(1), "Right", "PgDown")
        action(self, "Previous", lambda: self._step(-1), "Left", "PgUp")
        action(self, "Pause", self._toggle, "Space")
        action(self, "Close", self.close, "Esc")
        pictures.loaded.connect(self._repaint)
        self.setGeometry(parent.screen().geometry())
        self.showFullScreen()
        self.setFocus()
        self._show_controls(True)
        self._step(0)

    @property
    def text(self) -> str:
        return self._tale.lines[self.slide - 1].text if self.slide else self._tale.title

    def _repaint(self) -> None:
        self.update()

    def _step(self, by: int) -> None:
        if self.slide + by > len(self._tale.lines):
            self.close()
            return
        if by and self.slide + by >= 0:
            self._before = self.grab()
            self.slide += by
            self._fade.stop()
            self._fade.start()
        self.setAccessibleName(self.text)
        if self.playing:
            self.timer.start(_LOOK_MS + _WORD_MS * len(self.text.split()))

    def _toggle(self) -> None:
        self.playing = not self.playing
        self._pause.dress(*(("Pause", "pause") if self.playing else ("Play", "play")))
        self.timer.stop()
        self._step(0)
        self._show_controls(True)

    def _show_controls(self, shown: bool) -> None:
        self._controls.setVisible(shown or not self.playing)
        self.setCursor(Qt.CursorShape.ArrowCursor if shown else Qt.CursorShape.BlankCursor)
        if shown:
            self._still.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._show_controls(True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._step(1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._show_controls(True)

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = fonts.page_scale(self.width())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), NIGHT)
            painter.setPen(NIGHT_INK)
            if self.slide:
                frame, pixmap = self._photo(self.slide - 1)
                paint_photo(painter, frame, pixmap)
                top, side = frame.bottom(), self.width() // 8
                words = QRect(side, top, self.width() - 2 * side, self.height() - top)
                painter.setFont(fonts.serif((1.9 if len(self.text) < 170 else 1.3) * scale))
                painter.drawText(words, _CENTRED, self.text)
            else:
                self._paint_title(painter, scale)
            if self._fade.state() == QAbstractAnimation.State.Running:
                painter.setOpacity(self._fade.currentValue())
                painter.drawPixmap(0, 0, self._before)
        if self.slide < len(self._tale.lines):
            self._photo(self.slide)  # so that the next is sharp when its turn comes

    def _photo(self, position: int) -> tuple[QRect, QPixmap | None]:
        photo, margin = self._tale.photos[position], self.height() // 24
        room = self.rect().adjusted(margin, margin, -margin, -self.height() // 6)
        frame = fitted(photo.width, photo.height, room)
        return frame, self._pictures.get(picture_of(photo), frame.size(), self)

    def _paint_title(self, painter: QPainter, scale: float) -> None:
        cover = self._tale.photos[len(self._tale.lines) // 2]
        if pixmap := self._pictures.get(picture_of(cover), self.size(), self):
            paint_photo(painter, self.rect(), pixmap)
            painter.fillRect(self.rect(), QColor(15, 14, 13, 150))
        page = self.rect().adjusted(self.width() // 10, 0, -self.width() // 10, 0)
        painter.setFont(fonts.serif(5 * scale))
        title = painter.boundingRect(page, _CENTRED, self.text)
        painter.drawText(page, _CENTRED, self.text)
        painter.setFont(fonts.capitals(1.1 * scale))
        line = QRect(page.left(), title.bottom(), page.width(), round(60 * scale))
        painter.drawText(line, _CENTRED, self._tale.dateline)
