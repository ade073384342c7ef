"""What can be done to the photos or events in hand, wherever they are shown."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from desktop import wording
from desktop.library import Library
from desktop.library.records import Event, Photo, Stream, Trip
from desktop.ui.gallery import steps
from desktop.ui.gallery.sheet import Subject, title_of
from desktop.ui.services.history import Step
from desktop.ui.session import Session
from desktop.ui.story.making import make_story
from desktop.ui.timeline.sheets import trip_name
from desktop.ui.widgets.actions import action
from desktop.ui.widgets.export import export
from desktop.ui.widgets.prompt import Prompt, TimeField, ask_text


class Commands(QObject):
    def __init__(
        self,
        session: Session,
        owner: QWidget,
        in_hand: Callable[[], Sequence[Subject]],
        done: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(owner)
        self._session, self._owner, self.in_hand, self._done = session, owner, in_hand, done

    def bind_keys(self) -> None:
        action(self._owner, "Favourite", self.favourite, ".")
        action(self._owner, "Hide", self.hide, "Del", "Ctrl+Backspace")
        action(self._owner, "Rename", self.rename, "F2")

    def fill(self, menu: QMenu) -> None:
        subjects = self.in_hand()
        events = [each for each in subjects if isinstance(each, Event)]
        photo = subjects[0] if len(subjects) == 1 and isinstance(subjects[0], Photo) else None
        if not subjects:
            menu.addAction("Nothing is selected").setEnabled(False)
            return
        if self.all_hidden():
            action(menu, "Show again", self.hide)
            return
        liked = all(each.favourite for each in subjects)
        action(menu, "Remove from favourites" if liked else "Add to favourites", self.favourite)
        if len(events) == 1 == len(subjects):
            action(menu, "Rename event…", self.rename)
        elif len(events) == len(subjects):
            action(menu, "Merge events", self.merge)
        if not events:
            action(menu, "Make a story", self.make_story)
        menu.addSeparator()
        action(menu, "Change date…", self.change_date)
        action(menu, "Change place…", self.change_place)
        if photo and photo.event_id:
            action(menu, "Start a new event here", lambda: self._split(photo))
            menu.addSeparator()
            action(
                menu, "Go to its event", lambda: self._session.event_wanted.emit(photo.event_id, 0)
            )
            folder = QUrl.fromLocalFile(str(photo.path.parent))
            action(menu, "Open its folder", lambda: QDesktopServices.openUrl(folder))
        if events:
            menu.addSeparator()
            self._fill_exports(menu, events)
        menu.addSeparator()
        action(menu, "Hide", self.hide)

    def _fill_exports(self, menu: QMenu, events: list[Event]) -> None:
        def offer(text: str, read: Callable[[Library], list[int]]) -> None:
            action(menu, text, lambda: export(self._session, self._owner, read))

        offer(
            "Export…",
            lambda library: [i for e in events for i in library.stories.ids(event_id=e.id)],
        )
        first = events[0]
        if first.dated and (start := first.start):
            offer(f"Export all of {start.year}…", lambda lib: lib.stories.ids(year=start.year))
        if trip_id := first.trip_id:
            offer("Export the trip…", lambda library: library.stories.ids(trip_id=trip_id))
            action(menu, "Rename the trip…", lambda: self._rename_trip(trip_id))

    def all_hidden(self) -> bool:
        return all(isinstance(each, Photo) and each.hidden for each in self.in_hand())

    def favourite(self) -> None:
        if subjects := self.in_hand():
            wanted = not all(each.favourite for each in subjects)
            self._session.history.do("Favourite", steps.favourite(subjects, wanted))

    def hide(self) -> None:
        if subjects := self.in_hand():
            number = sum(each.photo_count if isinstance(each, Event) else 1 for each in subjects)
            photos, back = wording.count(number, "photo"), self.all_hidden()
            text = f"Brought back {photos}." if back else f"Hid {photos}. No file was touched."
            self._session.do("Show again" if back else "Hide", steps.hide(subjects, not back), text)
            self._done()

    def merge(self) -> None:
        covers = [each.cover_id for each in self.in_hand() if isinstance(each, Event)]
        self._session.do("Merge events", steps.merge(covers), f"Merged {len(covers)} events.")
        self._done()

    def _split(self, photo: Photo) -> None:
        self._session.do("Split event", steps.split(photo.id), "A new event starts at that photo.")
        self._done()

    def make_story(self) -> None:
        def show(stream: Stream) -> None:
            self._done()
            self._session.event_wanted.emit(stream.event_id, stream.id)

        make_story(
            self._session, [each for each in self.in_hand() if isinstance(each, Photo)], show
        )

    def rename(self) -> None:
        subjects = self.in_hand()
        if len(subjects) == 1 and isinstance(event := subjects[0], Event):
            why = "Without a name, an event goes by the title of its story."
            self._ask_name(
                "Rename event", why, event.name, title_of(event), partial(steps.rename, event)
            )

    def _rename_trip(self, trip_id: int) -> None:
        def ask(trips: list[Trip]) -> None:
            for trip in trips:
                why = "Without a name, a trip goes by its places."
                self._ask_name(
                    "Rename trip", why, trip.name, trip_name(trip), partial(steps.rename_trip, trip)
                )

        self._session.desk.ask(lambda lib: [t for t in lib.trips.all() if t.id == trip_id], ask)

    def _ask_name(
        self, title: str, why: str, old: str | None, shown: str, step: Callable[[str], Step]
    ) -> None:
        def rename(name: str) -> None:
            self._session.history.do(title, step(name))

        ask_text(self._owner, title, why, old or "", example=shown, verb="Rename", then=rename)

    def change_date(self) -> None:
        subjects = self.in_hand()
        times = (each.start if isinstance(each, Event) else each.taken for each in subjects)
        field = TimeField("Date and time", min(filter(None, times), default=datetime.now()))
        original = QCheckBox("Go back to the dates in the files")
        original.toggled.connect(field.setDisabled)

        def change() -> None:
            step = steps.set_date(subjects, None if original.isChecked() else field.value())
            self._session.do("Change date", step, "The date is changed.")
            self._done()

        why = "The first photo gets this time, and the rest move with it. No file is changed."
        Prompt(self._owner, "Change date", why, field, original, verb="Change", then=change)

    def change_place(self) -> None:
        subjects = self.in_hand()

        def change(place: str) -> None:
            step = steps.set_place(subjects, place or None)
            self._session.do("Change place", step, "The place is changed.")
            self._done()

        why = "Leave it empty to go back to where the camera says. No file is changed."
        place = subjects[0].place or ""
        ask_text(self._owner, "Change place", why, place, verb="Change", then=change)
