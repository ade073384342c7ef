"""The library's front page: the sidebar, and whichever place it points to."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop.ui.gallery.page import GalleryPage, Read
from desktop.ui.session import Session
from desktop.ui.settings.page import SettingsPage
from desktop.ui.timeline import sheets
from desktop.ui.timeline.hidden_page import HiddenPage
from desktop.ui.timeline.search_page import SearchPage
from desktop.ui.timeline.sidebar import PLACES, Place, Sidebar
from desktop.ui.widgets.basics import row

_FIRST_SCREEN = 60  # events to read before all the rest


class Browser(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.sidebar, self._stack = Sidebar(session), QStackedWidget()
        self.setLayout(row(self.sidebar, self._stack, spacing=0))
        self.timeline = GalleryPage(session, "Timeline", years=True)
        self.timeline.follow(
            sheets.timeline, first=lambda library: sheets.timeline(library, limit=_FIRST_SCREEN)
        )
        self._pages: dict[str, QWidget] = {}
        self.place: Place = ""
        self.sidebar.went.connect(self.go)
        self.sidebar.searched.connect(self._search)
        self.sidebar.search.returnPressed.connect(lambda: self.page.setFocus())
        session.scanner.progressed.connect(self._explain_timeline)
        self.go("timeline")

    @property
    def page(self) -> QWidget:
        return self._stack.currentWidget() or self.timeline

    def go(self, place: Place) -> None:
        self.sidebar.mark(place)
        if place == self.place:
            return
        self.place = place
        page = self._turn_to("folder" if isinstance(place, Path) else place)
        if isinstance(place, Path) and isinstance(page, GalleryPage):
            page.clear()
            page.follow(lambda library: sheets.timeline(library, place), "No photos to show here")

    def _search(self, text: str) -> None:
        if text:
            self.sidebar.mark(None)
            self.place = "search"
            if isinstance(page := self._turn_to("search"), SearchPage):
                page.search(text)
        elif self.place == "search":
            self.go("timeline")

    def _turn_to(self, name: str) -> QWidget:
        """Pages are made when first wanted, so that the window opens sooner."""
        session = self._session
        makers: dict[str, Callable[[], QWidget]] = {
            "timeline": lambda: self.timeline,
            "today": lambda: self._gallery(
                name,
                sheets.on_this_day,
                "Nothing from this day",
                "Other years’ memories of today appear here.",
            ),
            "favourites": lambda: self._gallery(
                name,
                sheets.favourites,
                "No favourites yet",
                "Give a photo or an event a heart to keep it here.",
            ),
            "hidden": lambda: HiddenPage(session),
            "folder": lambda: GalleryPage(session, "Events in this folder", years=True),
            "search": lambda: SearchPage(session),
            "settings": lambda: SettingsPage(session),
            "learning": self._learning,
        }
        if name not in self._pages:
            self._pages[name] = makers[name]()
            self._stack.addWidget(self._pages[name])
        self._stack.setCurrentWidget(self._pages[name])
        self.setFocusProxy(self._pages[name])
        return self._pages[name]

    def _learning(self) -> QWidget:
        from desktop.ui.learning.page import LearningPage

        return LearningPage(self._session)

    def _gallery(self, place: str, read: Read, title: str, advice: str) -> GalleryPage:
        page = GalleryPage(self._session, PLACES[place][0])
        page.follow(read, title, advice)
        return page

    def _explain_timeline(self) -> None:
        if self._session.scanner.progress:
            self.timeline.explain("Gathering your photos…", "The first ones appear in a moment.")
        else:
            self.timeline.explain("No photos to show", "Add a folder, or drop one on this window.")
