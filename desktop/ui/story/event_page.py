"""One event: its stories as chapters, and all of its photos."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu, QProgressBar, QStackedWidget, QTabBar, QWidget

from desktop import wording
from desktop.library import Library
from desktop.library.records import Event, Stream
from desktop.ui.gallery.commands import Commands
from desktop.ui.gallery.page import GalleryPage
from desktop.ui.gallery.sheet import Sheet, facts_of, title_of
from desktop.ui.services.desk import Feed
from desktop.ui.session import Session
from desktop.ui.story.editor import Editor
from desktop.ui.story.menu import StoryMenu
from desktop.ui.story.reading import Reading, read_event
from desktop.ui.story.spread import Spread
from desktop.ui.story.starter import Starter
from desktop.ui.widgets.basics import STRETCH, Button, column, label, row
from desktop.worker.messages import Finished, Notice, WriteStory

_PHOTOS = -1  # the tab that is no stream's


class EventPage(QWidget):
    left = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.reading: Reading | None = None
        self._event_id = self._photo_id = self._tab = 0
        self.editor = Editor(session, self)
        self.spread = Spread(session, self.editor)
        self.gallery = GalleryPage(session, "The event’s photos")
        self.menu = StoryMenu(session, self.editor, self)
        self.commands = Commands(session, self, self._in_hand)
        self._starter = Starter(session, self)
        self.tabs = QTabBar(expanding=False, usesScrollButtons=True)
        self.tabs.setAccessibleName("Chapters and photos")
        self.tabs.currentChanged.connect(lambda n: self._turn_to(self.tabs.tabData(n)))
        self.status = label(tone="muted", wrap=False)
        self._pulse = QProgressBar(maximum=0, textVisible=False)
        self._pulse.setFixedWidth(56)
        self._pulse.setAccessibleName("Writing")
        self.take = Button("Another take", self._take_or_stop, glyph="retry", look="quiet")
        self._story_buttons = [
            self.take,
            Button("Hint", self.menu.hint.trigger, glyph="hint", look="quiet"),
            Button("Play", self.menu.play.trigger, glyph="play", look="quiet"),
            Button("Export", self.menu.export.trigger, glyph="export", look="quiet", bare=True),
        ]
        self.like = Button(
            "Favourite", self.commands.favourite, glyph="heart", look="quiet", bare=True
        )
        more, self._more = Button("More", glyph="more", look="quiet", bare=True), QMenu(self)
        self._more.aboutToShow.connect(self._fill_more)
        more.setMenu(self._more)
        back = Button("Back", self.left.emit, glyph="back", look="quiet")
        buttons = (*self._story_buttons, self.like, more)
        bar = row(
            back,
            10,
            self.tabs,
            STRETCH,
            self._pulse,
            8,
            self.status,
            8,
            *buttons,
            spacing=2,
            margins=(14, 4),
        )
        self._stack, self._blank = QStackedWidget(), QWidget()
        for each in (self._blank, self.spread, self.gallery):
            self._stack.addWidget(each)
        self.setLayout(column(bar, self._stack, spacing=0))
        self._feed: Feed[Reading | None] = Feed(session.desk, self, self._show)
        session.models.noticed.connect(self._hear)
        self._starter.prepared.connect(self._follow)

    def open(self, event_id: int, stream_id: int = 0) -> None:
        self.spread.save_now()
        self.reading, self._event_id, self._photo_id, self._tab = None, event_id, 0, stream_id
        self.editor.show(None, event_id)
        self._starter.forget()
        self.gallery.clear()
        self.tabs.hide()
        self._show_progress()
        self._stack.setCurrentWidget(self._blank)
        self.setFocusProxy(self._blank)
        self._follow()

    def _in_hand(self) -> list[Event]:
        return [self.reading.event] if self.reading else []

    def _turn_to(self, tab: int) -> None:
        self.spread.save_now()
        self._tab = tab
        self._follow()

    def _follow(self) -> None:
        where = self._event_id, self._photo_id, self._tab
        self._feed.follow(lambda library: read_event(library, *where))

    def _show(self, reading: Reading | None) -> None:
        if reading is None:
            self.left.emit()
            return
        self.spread.save_now()
        first, before = self.reading is None, self.reading and self.reading.event
        self.reading, event = reading, reading.event
        tale = None if self._tab == _PHOTOS else reading.tale
        self._event_id, self._photo_id = event.id, event.cover_id
        self.editor.show(tale, event.id)
        self._show_tabs(reading, tale.id if tale else _PHOTOS)
        self.like.dress(
            *(
                ("Remove from favourites", "heart-filled")
                if event.favourite
                else ("Favourite", "heart")
            )
        )
        if event != before:
            self.gallery.follow(lambda library: _photos(library, event, bool(reading.streams)))
        page = self.spread if tale else self.gallery
        self._stack.setCurrentWidget(page)
        self.setFocusProxy(page)
        self.spread.show_photos()
        if first:
            page.setFocus()
            self._follow()  # from now on by its cover too
        if tale:
            self._starter.consider(event, tale)
        self._show_progress()

    def _show_tabs(self, reading: Reading, current: int) -> None:
        tabs = [(stream.id, _chapter_name(stream, reading.streams)) for stream in reading.streams]
        tabs.append((_PHOTOS, wording.count(reading.event.photo_count, "photo")))
        self.tabs.show()
        with QSignalBlocker(self.tabs):
            if tabs != [
                (self.tabs.tabData(n), self.tabs.tabText(n)) for n in range(self.tabs.count())
            ]:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for key, text in tabs:
                    self.tabs.setTabData(self.tabs.addTab(text), key)
            self.tabs.setCurrentIndex([key for key, _ in tabs].index(current))

    def _hear(self, notice: Notice) -> None:
        if isinstance(notice.job, WriteStory) and notice.job.stream_id == self.editor.tale.id:
            if isinstance(notice, Finished):
                self._follow()  # the draft stays up until the stored story takes its place
            else:
                self.spread.show_words()
        self._show_progress()

    def _show_progress(self) -> None:
        tale, models = self.editor.tale, self._session.models
        jobs = self._session.scribe.jobs(tale.id)
        if not tale.id or not (jobs or self._starter.preparing):
            status = ""
        elif models.download:
            status = "Waiting for the download…"
        else:
            status = "Writing…" if jobs else "Looking at the photos…"
        self.status.setText(status)
        self._pulse.setVisible(bool(status))
        if self.spread.preparing != self._starter.preparing and tale.id:
            self.spread.preparing = self._starter.preparing
            self.spread.show_words()
        dress = ("Another take", "retry") if tale.begun else ("Write the story", "pen")
        self.take.dress(*(("Stop", "close") if status else dress))
        for button in self._story_buttons:
            button.setVisible(bool(tale.id))
        self.menu.refresh()
        self._story_buttons[-1].setEnabled(tale.begun)

    def _take_or_stop(self) -> None:
        if self.status.text():
            self._starter.stop(self.editor.tale)
        else:
            self.menu.take.trigger()

    def _fill_more(self) -> None:
        self._more.clear()
        if self.editor.tale.id:
            self._more.addActions(self.menu.actions()[3:])
            self._more.addSeparator()
            event_menu = QMenu("This event", self._more)
            self._more.addMenu(event_menu)
            self.commands.fill(event_menu)
        else:
            self.commands.fill(self._more)

    def hideEvent(self, event: QHideEvent) -> None:
        self.spread.save_now()


def _chapter_name(stream: Stream, streams: tuple[Stream, ...]) -> str:
    alike = [each for each in streams if each.selection == stream.selection]
    if len(alike) == 1:
        return "Your selection" if stream.selection and len(streams) > 1 else "Story"
    return f"{'Selection' if stream.selection else 'Chapter'} {alike.index(stream) + 1}"


def _photos(library: Library, event: Event, has_story: bool) -> Sheet:
    advice = "" if has_story else "Tick some photos to make a story of them"
    note = wording.dotted(*facts_of(event), advice)
    return Sheet().add_photos(library.photos.of_event(event.id), title_of(event), note)
