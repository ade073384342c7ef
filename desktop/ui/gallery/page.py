"""A gallery that follows the library, with its selection, menu and keys."""

from collections.abc import Callable

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from desktop.library import Library
from desktop.library.records import Event
from desktop.ui.gallery.commands import Commands
from desktop.ui.gallery.selection_bar import SelectionBar
from desktop.ui.gallery.sheet import Sheet, Subject
from desktop.ui.gallery.view import GalleryView
from desktop.ui.services.desk import Feed
from desktop.ui.session import Session
from desktop.ui.timeline.scrubber import Scrubber
from desktop.ui.widgets.actions import passing_menu
from desktop.ui.widgets.basics import column
from desktop.ui.widgets.empty_note import EmptyNote

Read = Callable[[Library], Sheet]


class GalleryPage(QWidget):
    def __init__(self, session: Session, name: str, *, years: bool = False) -> None:
        super().__init__()
        self._session = session
        self.view = GalleryView(name, session.pictures)
        self.commands = Commands(session, self, self._in_hand, self.view.clearSelection)
        self.commands.bind_keys()
        self.setLayout(column(self.view))
        self.setFocusProxy(self.view)
        self.bar = SelectionBar(self, self.view, self.commands)
        self.note = EmptyNote(self.view)
        self._when_empty = ("", "")
        self._next: Read | None = None
        self._feed: Feed[Sheet] = Feed(session.desk, self, self._show)
        self.view.opened.connect(self._open)
        self.view.customContextMenuRequested.connect(self._offer_menu)
        if years:
            self.scrubber = Scrubber()
            self.view.setVerticalScrollBar(self.scrubber)
            self.view.arranged.connect(self._mark_years)

    @property
    def subjects(self) -> list[Subject]:
        return self.view.items.sheet.subjects

    def follow(
        self, read: Read, title: str = "", advice: str = "", *, first: Read | None = None
    ) -> None:
        """Show `read`, after the quicker `first` if given. The texts are for when it is empty."""
        self._when_empty, self._next = (title, advice), read if first else None
        self._feed.follow(first or read)

    def explain(self, title: str, advice: str) -> None:
        self._when_empty = title, advice
        self.note.say(title, advice, when=self.note.isVisibleTo(self))

    def clear(self) -> None:
        self.view.items.show(Sheet())
        self.note.hide()

    def _show(self, sheet: Sheet) -> None:
        self.view.items.show(sheet)
        self.note.say(*self._when_empty, when=not sheet.subjects)
        if self._next:
            self.follow(self._next, *self._when_empty)

    def _in_hand(self) -> list[Subject]:
        current = self.view.currentIndex().row() if self.view.ringed else -1
        rows = self.view.selected_rows() or [current]
        return [self.subjects[row] for row in rows if row >= 0]

    def _open(self, row: int) -> None:
        subject = self.subjects[row]
        if isinstance(subject, Event):
            self._session.event_wanted.emit(subject.id, 0)
        else:
            photos = self.view.items.sheet.photos()
            self._session.photos_wanted.emit(photos, row - (len(self.subjects) - len(photos)))

    def _offer_menu(self, point: QPoint) -> None:
        # A mouse press takes the ring away, so with the ring on, the menu key was pressed.
        index = self.view.currentIndex() if self.view.ringed else self.view.indexAt(point)
        if index.isValid():
            if not self.view.selectionModel().isSelected(index):
                self.view.clearSelection()
            self.view.setCurrentIndex(index)
            self.view.ring(True)
            if not (tile := self.view.visualRect(index)).contains(point):
                point = tile.center()
        if self._in_hand():
            menu = passing_menu(self)
            self.commands.fill(menu)
            menu.popup(self.view.viewport().mapToGlobal(point))

    def _mark_years(self) -> None:
        headings = self.view.plan.headings
        self.scrubber.mark([(section.year, box[1]) for section, box in headings if section.year])
