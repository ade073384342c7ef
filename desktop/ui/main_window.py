"""The window: which page is showing, and the way back from it."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget, QWidget

from desktop.library import Library
from desktop.library.records import Photo, Stream
from desktop.ui.gallery.commands import Commands
from desktop.ui.gallery.page import GalleryPage
from desktop.ui.look.theme import Theme
from desktop.ui.menus import Menus
from desktop.ui.photos.viewer import Viewer
from desktop.ui.services.desk import Feed
from desktop.ui.session import Session
from desktop.ui.story.event_page import EventPage
from desktop.ui.timeline.browser import Browser
from desktop.ui.timeline.sidebar import Place
from desktop.ui.welcome_page import WelcomePage
from desktop.ui.widgets.activity_bar import ActivityBar
from desktop.ui.widgets.banner import Banner
from desktop.ui.widgets.basics import column
from desktop.ui.widgets.prompt import Prompt

_ROOMY_SCREEN = 860  # on a lower one, the first window takes all of it


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self.session, self._theme = session, theme
        self._must_save = True
        session.setParent(self)
        self.setWindowTitle("Albumtale")
        self.setAcceptDrops(True)
        self.setMinimumSize(860, 560)
        self._pages, self._trail = QStackedWidget(), list[QWidget]()
        self.browser, self.activity, centre = Browser(session), ActivityBar(session), QWidget()
        centre.setLayout(column(self._pages, self.activity, spacing=0))
        self.setCentralWidget(centre)
        self.banner = Banner(self._pages)
        self.menus = Menus(self)
        self._has_folders = self._has_roots = bool(session.library.folders.roots())
        self._start_at(self.browser if self._has_folders else self.welcome)
        session.warned.connect(self.banner.warn)
        session.told.connect(self.banner.tell)
        session.history.indexChanged.connect(self.banner.let_pass)  # its Undo is out of date
        session.event_wanted.connect(self.open_event)
        session.history.revisited.connect(self._show_story)
        session.photos_wanted.connect(self._view)
        session.settings_wanted.connect(lambda: self.go("settings"))
        session.learning_wanted.connect(lambda: self.go("learning"))
        session.preferences.changed.connect(self._follow_preference)
        session.scanner.progressed.connect(self._scan_moved)
        if not self.restoreGeometry(
            QByteArray.fromBase64(session.preferences["window_geometry"].encode())
        ):
            screen = self.screen().availableSize()
            self.resize(screen * 0.85)
            if screen.height() < _ROOMY_SCREEN:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def begin_work(self) -> None:
        """Start what goes on behind the pages: watching, rescanning and writing."""
        Feed[list[Path]](self.session.desk, self, self._show_roots).follow(_roots)
        self.session.resume()

    @cached_property
    def welcome(self) -> WelcomePage:
        return WelcomePage(self.session)

    @cached_property
    def event_page(self) -> EventPage:
        page = EventPage(self.session)
        page.left.connect(self.back)
        return page

    @cached_property
    def viewer(self) -> Viewer:
        viewer = Viewer(self.session)
        viewer.left.connect(self.back)
        return viewer

    @property
    def page(self) -> QWidget:
        return self._pages.currentWidget() or self.browser

    def commands(self) -> Commands | None:
        """Those of the photos or events in hand on the page that is showing."""
        if gallery := self._gallery():
            return gallery.commands
        return self.page.commands if isinstance(self.page, EventPage | Viewer) else None

    def go(self, place: Place) -> None:
        self.browser.go(place)
        self._start_at(self.browser)

    def open_event(self, event_id: int, stream_id: int = 0) -> None:
        self.event_page.open(event_id, stream_id)
        self._trail = [self.browser]
        self._turn_to(self.event_page)

    def back(self) -> None:
        if (gallery := self._gallery()) and gallery.view.selectionModel().hasSelection():
            gallery.view.clearSelection()
        elif self._trail:
            self._turn_to(self._trail.pop())
        elif self.browser.place != "timeline" or not self._has_folders:
            self.browser.go("timeline")
            self._start_at(self.browser if self._has_folders else self.welcome)
        elif self.isFullScreen():
            self.showNormal()

    def _gallery(self) -> GalleryPage | None:
        return next(
            (each for each in self.page.findChildren(GalleryPage) if each.isVisible()), None
        )

    def _show_story(self, story_id: int) -> None:
        def show(stream: Stream) -> None:
            self.open_event(stream.event_id or 0, story_id)

        if not (isinstance(self.page, EventPage) and self.page.editor.tale.id == story_id):
            self.session.desk.ask(lambda library: library.streams.get(story_id), show)

    def _view(self, photos: list[Photo], position: int) -> None:
        self.viewer.open(photos, position)
        self._trail.append(self.page)
        self._turn_to(self.viewer)

    def _start_at(self, page: QWidget) -> None:
        self._trail = []
        self._turn_to(page)

    def _turn_to(self, page: QWidget) -> None:
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        self._pages.setCurrentWidget(page)
        page.setFocus()
        self.banner.raise_()

    def _show_roots(self, roots: list[Path]) -> None:
        self.session.scanner.watch(roots)
        self._has_roots = bool(roots)
        self._leave_or_show_welcome()

    def _leave_or_show_welcome(self) -> None:
        has_folders = self._has_roots or self.session.scanner.progress is not None
        if has_folders != self._has_folders:
            self._has_folders = has_folders
            self.browser.go("timeline")
            self._start_at(self.browser if has_folders else self.welcome)

    def _scan_moved(self) -> None:
        if self.session.scanner.progress is None:
            self.session.desk.ask(_roots, self._show_roots)
        else:
            self._leave_or_show_welcome()

    def _follow_preference(self, key: str) -> None:
        if key == "appearance":
            self._theme.choose(self.session.preferences[key])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self.back()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _paths(event.mimeData()):
            # Never the proposed action: after a move, a file manager may delete the source.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        paths = _paths(event.mimeData())
        if folders := [path for path in paths if path.is_dir()]:
            self.session.scan(folders)
        elif paths:
            holder = paths[0].parent
            remedy = ("Add its folder", lambda: self.session.scan([holder]))
            self.banner.warn(f"Albumtale reads whole folders. That file is in {holder}.", remedy)

    def quit_regardless(self) -> None:
        self._must_save = False
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if isinstance(self.page, EventPage):
            self.page.spread.save_now()
        if self._must_save and (why := self.session.desk.flush()):
            event.ignore()
            Prompt(
                self,
                "Quit without saving?",
                f"Your last changes could not be saved. {why}",
                verb="Quit",
                then=self.quit_regardless,
                dangerous=True,
            )
            return
        self.session.preferences.set(
            "window_geometry", self.saveGeometry().toBase64().toStdString()
        )
        for dialog in self.findChildren(QDialog):
            dialog.done(QDialog.DialogCode.Rejected)  # which ends an export that is under way
        self.hide()
        self.session.close()
        event.accept()
        self.closed.emit()


def _roots(library: Library) -> list[Path]:
    return [folder.path for folder in library.folders.roots()]


def _paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
