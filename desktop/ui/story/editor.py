"""What the user can do to the story on screen."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from desktop.library.records import Photo
from desktop.ui.services.history import reversible
from desktop.ui.services.models import Outcome
from desktop.ui.session import Session
from desktop.ui.story import steps
from desktop.ui.story.making import delete_story
from desktop.ui.story.photo_picker import PhotoPicker
from desktop.ui.story.reading import Tale
from desktop.ui.widgets.prompt import Prompt, ask_text
from desktop.worker.messages import Finished
from engine.story import MAX_HINT_LENGTH, MAX_PHOTOS

_BLANK = Tale(0, "", False, (), "", False, "")


class Editor(QObject):
    acting = Signal()  # on the story, so what is being typed must reach `type` now

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self._session, self._page = session, page
        self.tale, self.event_id = _BLANK, 0

    def show(self, tale: Tale | None, event_id: int) -> None:
        if tale and tale.id == self.tale.id and tale.photo_ids != self.tale.photo_ids:
            self._session.scribe.stop(tale.id)  # it is writing about other photos
        self.tale, self.event_id = tale or _BLANK, event_id

    def type(
        self, photo_id: int | None, text: str, run: object, saved: Callable[[], object]
    ) -> None:
        """Keep the user's sentence for a photo, or with no photo, their title."""
        story_id, scribe = self.tale.id, self._session.scribe
        for job in scribe.jobs(story_id):
            if job.replace_own and job.only_photo in (None, photo_id):
                self._session.models.cancel(job)  # leave to replace was for the earlier words
        self.tale = self.tale.with_typed(photo_id, text)
        step = steps.typed(story_id, photo_id, text)
        self._session.history.do("Typing", step, saved, story=story_id, run=run)

    def rewrite(self, only_photo: int | None = None, *, replace_own: bool = False) -> None:
        """Have the story or one sentence written again, as a step that can be undone."""
        self.acting.emit()
        story_id, session = self.tale.id, self._session
        if only_photo is None:
            session.scribe.stop(story_id)
        since = [0]

        def ended(outcome: Outcome) -> None:
            if isinstance(outcome, Finished):
                session.desk.ask(lambda lib: steps.before_writing(lib, story_id, since[0]), record)

        def record(replaced: int | None) -> None:
            if replaced is not None:
                back = steps.revert(story_id, replaced)
                if replace_own:
                    session.do("Rewrite", lambda _: back, "Your words were replaced.", story_id)
                else:
                    session.history.do("Rewrite", lambda _: back, story=story_id)

        def begin(newest: list[int]) -> None:
            since[0] = max(newest, default=0)
            session.scribe.write(
                story_id, then=ended, only_photo=only_photo, replace_own=replace_own
            )

        # Through the desk, so that the worker finds a hint or an edit made a moment ago.
        session.desk.ask(lambda lib: [each.id for each in lib.stories.versions(story_id)], begin)

    def rewrite_sentence(self, photo_id: int) -> None:
        self.acting.emit()
        own = any(line.own and line.photo.id == photo_id for line in self.tale.lines)
        self.rewrite(photo_id, replace_own=own)

    def rewrite_all(self) -> None:
        Prompt(
            self._page,
            "Replace your own words too?",
            "What you wrote stays among the earlier versions, and Undo brings it back.",
            verb="Rewrite everything",
            then=lambda: self.rewrite(replace_own=True),
            dangerous=True,
        )

    def ask_hint(self) -> None:
        story_id, old = self.tale.id, self.tale.hint

        def give(hint: str) -> None:
            step = reversible(
                lambda library: library.hints.set("story", story_id, hint),
                lambda library: library.hints.set("story", story_id, old),
            )
            self._session.history.do("Hint", step, story=story_id)
            self.rewrite()

        ask_text(
            self._page,
            "Give a hint",
            "Say what the photos cannot: who was there, or what the day was for. "
            "Your own sentences stay as they are.",
            old,
            example="Grandad’s 80th birthday",
            limit=MAX_HINT_LENGTH,
            verb="Write again",
            then=give,
        )

    def choose(self, preference: str, value: str) -> None:
        """Take another voice or writer, for this story and those to come."""
        if value != self._session.preferences[preference]:
            self._session.preferences.set(preference, value)
            if self.tale.id:
                self.rewrite()

    def arrange(self, text: str, photo_ids: list[int]) -> None:
        story_id = self.tale.id
        if photo_ids != self.tale.photo_ids:
            step = steps.versioned(
                story_id, lambda lib: lib.streams.set_photos(story_id, photo_ids)
            )
            self._session.history.do(text, step, story=story_id)

    def move(self, photo_id: int, position: int) -> None:
        order = [each for each in self.tale.photo_ids if each != photo_id]
        order.insert(max(position, 0), photo_id)
        self.arrange("Move photo", order)

    def remove(self, photo_id: int) -> None:
        if rest := [each for each in self.tale.photo_ids if each != photo_id]:
            self.arrange("Remove photo", rest)

    def swap(self, photo_id: int) -> None:
        def swap_for(photo: Photo) -> None:
            ids = [photo.id if each == photo_id else each for each in self.tale.photo_ids]
            self.arrange("Swap photo", ids)

        self._pick("Swap for…", swap_for)

    def add(self) -> None:
        def insert(photo: Photo) -> None:
            times = [each.taken for each in self.tale.photos]
            later = (n for n, t in enumerate(times) if t and photo.taken and t > photo.taken)
            ids = self.tale.photo_ids
            ids.insert(next(later, len(ids)), photo.id)
            self.arrange("Add photo", ids)

        if len(self.tale.lines) < MAX_PHOTOS:
            self._pick("Add a photo", insert)

    def _pick(self, title: str, then: Callable[[Photo], None]) -> None:
        event_id, used = self.event_id, self.tale.photo_ids

        def offer(photos: list[Photo]) -> None:
            if others := [photo for photo in photos if photo.id not in used]:
                PhotoPicker(self._page, self._session.pictures, title, others, then)
            else:
                self._session.told.emit("Every photo of this event is in the story already.", None)

        self._session.desk.ask(lambda library: library.photos.of_event(event_id), offer)

    def approve(self) -> None:
        story_id, was = self.tale.id, self.tale.approved
        step = reversible(
            lambda library: library.stories.approve(story_id, not was),
            lambda library: library.stories.approve(story_id, was),
        )
        self._session.history.do("Approve", step, story=story_id)

    def delete(self) -> None:
        self._session.scribe.stop(self.tale.id)
        self._session.do("Delete story", delete_story(self.tale.id), "The story is deleted.")

    def copy(self) -> None:
        from desktop.export.txt import story_text

        def put(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._session.told.emit("The story is on the clipboard.", None)

        story_id = self.tale.id
        self._session.desk.ask(lambda library: story_text(library.stories.get(story_id)), put)
