"""One photo as large as the window, with the arrow keys for its neighbours."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QWidget

from desktop import wording
from desktop.library.records import Photo
from desktop.ui.gallery.commands import Commands
from desktop.ui.gallery.sheet import describe, picture_of, when_and_where
from desktop.ui.look.painting import NIGHT, NIGHT_INK, fitted, paint_photo
from desktop.ui.services.desk import Feed
from desktop.ui.session import Session
from desktop.ui.widgets.actions import action
from desktop.ui.widgets.basics import STRETCH, Button, column, label, row

_BAR = 56


class Viewer(QWidget):
    left = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._pictures = session.pictures
        self.photos: list[Photo] = []
        self.position, self._heading = 0, 1
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.commands = Commands(
            session, self, lambda: self.photos[self.position : self.position + 1]
        )
        self.commands.bind_keys()
        self.caption, self._count = label(centred=True), label(wrap=False)
        for each in (self.caption, self._count):
            each.setStyleSheet(f"color: {NIGHT_INK.name()}")
        self.like = _round("Favourite", "heart", self.commands.favourite)
        more, self._menu = _round("More", "more"), QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        more.setMenu(self._menu)
        self._previous = _round("Previous photo", "back", lambda: self._go(self.position - 1))
        self._next = _round("Next photo", "forward", lambda: self._go(self.position + 1))
        close = _round("Close", "close", self.left.emit)
        top = row(close, 6, self._count, self.caption, 40, self.like, more)
        top.setStretch(3, 1)
        sides = row(self._previous, STRETCH, self._next)
        self.setLayout(column(top, STRETCH, sides, STRETCH, margins=(14, 11)))
        action(self, "Previous", lambda: self._go(self.position - 1), "Left", "Up", "PgUp")
        action(self, "Next", lambda: self._go(self.position + 1), "Right", "Down", "PgDown")
        action(self, "First", lambda: self._go(0), "Home")
        action(self, "Last", lambda: self._go(len(self.photos) - 1), "End")
        self._feed: Feed[Photo] = Feed(session.desk, self, self._refresh)
        session.pictures.loaded.connect(self._repaint)

    def open(self, photos: list[Photo], position: int) -> None:
        self.photos, self.position = list(photos), position
        self._go(position)

    def _go(self, position: int) -> None:
        if 0 <= position < len(self.photos):
            self._heading = -1 if position < self.position else 1
            self.position, photo_id = position, self.photos[position].id
            self._describe()
            self._feed.follow(lambda library: library.photos.get(photo_id))

    def _refresh(self, photo: Photo) -> None:
        if photo.hidden == self.photos[self.position].hidden and not photo.deleted:
            self.photos[self.position] = photo
            self._describe()
        elif len(self.photos) > 1:
            del self.photos[self.position]
            self._go(min(self.position, len(self.photos) - 1))
        else:
            self.left.emit()

    def _describe(self) -> None:
        photo = self.photos[self.position]
        away = "" if photo.available else "A small copy: its drive is not connected"
        caption = self.fontMetrics().elidedText(
            photo.caption or "", Qt.TextElideMode.ElideRight, 420
        )
        self.caption.setText(wording.dotted(caption, when_and_where(photo), away))
        self._count.setText(f"{self.position + 1:,} of {len(self.photos):,}")
        self.like.dress(
            *(
                ("Remove from favourites", "heart-filled")
                if photo.favourite
                else ("Favourite", "heart")
            )
        )
        self._previous.setVisible(self.position > 0)
        self._next.setVisible(self.position < len(self.photos) - 1)
        self.setAccessibleName(describe(photo))
        self.update()

    def _fill_menu(self) -> None:
        self._menu.clear()
        self.commands.fill(self._menu)

    def _repaint(self) -> None:
        self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._menu.popup(event.globalPos())

    def _frame(self, photo: Photo) -> QRect:
        return fitted(photo.width, photo.height, self.rect().adjusted(14, _BAR, -14, -14))

    def paintEvent(self, event: QPaintEvent) -> None:
        # The newest request is decoded first, so the next photo is asked for before this one.
        if 0 <= (ahead := self.position + self._heading) < len(self.photos):
            coming = self.photos[ahead]
            self._pictures.get(picture_of(coming), self._frame(coming).size(), self)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), NIGHT)
            for photo in self.commands.in_hand():
                frame = self._frame(self.photos[self.position])
                if pixmap := self._pictures.get(picture_of(photo), frame.size(), self):
                    paint_photo(painter, frame, pixmap)


def _round(name: str, glyph: str, on_click: Callable[[], object] | None = None) -> Button:
    return Button(name, on_click, glyph=glyph, look="overlay", bare=True)
