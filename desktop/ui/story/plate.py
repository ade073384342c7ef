"""One photo of a story: it opens on a click, and can be dragged to another place."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QEnterEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from desktop.library.records import Photo
from desktop.ui.gallery.sheet import describe, picture_of
from desktop.ui.look import theme
from desktop.ui.look.painting import paint_photo, paint_ring
from desktop.ui.services.pictures import Pictures
from desktop.ui.story.editor import Editor
from desktop.ui.widgets.actions import action, passing_menu
from desktop.ui.widgets.basics import Button, row


class Plate(QAbstractButton):
    dragged = Signal(QPoint)  # the pointer, in the parent's coordinates
    dropped = Signal(QPoint)

    def __init__(self, photo: Photo, pictures: Pictures, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent)
        self._pictures, self._editor = pictures, editor
        self._grip: QPoint | None = None
        self.carried = self.targeted = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.show_photo(photo)
        own = photo.id
        self.view = action(self, "View", self.click, "Return", "Enter")
        self.rewrite = action(
            self, "Rewrite its sentence", lambda: editor.rewrite_sentence(own), "R"
        )
        self.swap = action(self, "Swap the photo…", lambda: editor.swap(own), "S")
        action(self, "Move earlier", lambda: self._shift(-1), "Ctrl+Left")
        action(self, "Move later", lambda: self._shift(1), "Ctrl+Right")
        self.remove = action(self, "Remove from the story", lambda: editor.remove(own), "Del")
        self._tools = QWidget(self)
        tools = {"retry": self.rewrite, "swap": self.swap, "close": self.remove}
        buttons = [
            Button(tool.text(), tool.trigger, glyph=glyph, look="overlay", bare=True)
            for glyph, tool in tools.items()
        ]
        for button in buttons:
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard has the menu
        self._tools.setLayout(row(*buttons, spacing=6, margins=(10, 10)))
        self._tools.adjustSize()
        self._tools.hide()
        pictures.loaded.connect(self._loaded)

    def show_photo(self, photo: Photo) -> None:
        self.photo = photo
        self.setAccessibleName(describe(photo))
        self.update()

    def _shift(self, by: int) -> None:
        self._editor.move(self.photo.id, self._editor.tale.photo_ids.index(self.photo.id) + by)

    def _loaded(self, photo_id: int) -> None:
        if photo_id == self.photo.id:
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        pixmap = self._pictures.get(picture_of(self.photo), self.size(), self)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(0.8 if self.carried else 1)
            paint_photo(painter, self.rect(), pixmap, 4)
            if self.hasFocus() or self.targeted:
                paint_ring(painter, self.rect(), 4, theme.ACCENT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._tools.move(self.width() - self._tools.width(), self.height() - self._tools.height())

    def enterEvent(self, event: QEnterEvent) -> None:
        self._tools.show()

    def leaveEvent(self, event: QEvent) -> None:
        self._tools.hide()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = passing_menu(self)
        menu.addActions(self.actions())
        menu.popup(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip = event.position().toPoint()
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()  # the second click of one that opened the page

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            return
        point = event.position().toPoint()
        self.carried |= (point - self._grip).manhattanLength() > QApplication.startDragDistance()
        if self.carried:
            pointer = self.mapToParent(point)
            self.raise_()
            self.move(pointer - self._grip)
            self.dragged.emit(pointer)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, carried = self._grip is not None, self.carried
        self._grip, self.carried = None, False
        if carried:
            self.dropped.emit(self.mapToParent(event.position().toPoint()))
        elif pressed:
            self.click()
